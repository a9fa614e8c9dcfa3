/* Checks a request, and runs it on as many threads as it asks for. */
#include "solvers/enumerate/enumerate_progress.h"
#include "solvers/enumerate/enumerate_visits.h"

#include <stdio.h>
#include <stdlib.h>

static const char *fault_in(const tri_enumeration *request) {
    if (!request) return "the enumeration is NULL";
    if ((unsigned)request->solver > TRI_SOLVER_SAT) return "the solver is not a tri_solver";
    if (request->threads > TRI_MOST_THREADS) return "the threads are past the limit of 1024";
    if (request->shards > TRI_MOST_SHARDS) return "the shards are past the limit of 1000000";
    if (request->shard > request->shards || (request->shards && !request->shard))
        return "`shard` must be from 1 to `shards`";
    if (!request->generator != !request->generated)
        return "`generator` and `generated` must be given together";
    if (request->predicate && request->generator)
        return "a generator is followed by the invariants, not by a C predicate";
    if (request->predicate && request->solver == TRI_SOLVER_SAT)
        return "a C predicate cannot be enumerated by SAT";
    return NULL;
}

/* Keeps the first failure, whose message is on the thread where it happened. */
static void finish(struct crew *crew, tri_status status) {
    pthread_mutex_lock(&crew->lock);
    if (status != TRI_OK && crew->status == TRI_OK) {
        crew->status = status;
        crew->has_stopped = true;
        snprintf(crew->message, sizeof crew->message, "%s", tri_message());
    }
    crew->running--;
    pthread_cond_signal(&crew->posted);
    pthread_mutex_unlock(&crew->lock);
}

static void *run_thread(void *context) {
    struct worker *worker = context;
    tri_status status = tri_set_options(&worker->crew->options);
    finish(worker->crew, status == TRI_OK ? worker_enumerate(worker) : status);
    return NULL;
}

static void run_workers(struct crew *crew) {
    unsigned count = crew->running = crew->request.threads;
    for (unsigned i = 0; i < count; i++) {
        struct worker *worker = &crew->workers[i];
        worker->crew = crew;
        visits_connect(worker);
        if (i == 0) continue;
        int error = pthread_create(&worker->thread, NULL, run_thread, worker);
        worker->has_thread = !error;
        if (error)
            finish(crew, status_fail(TRI_NO_MEMORY, "cannot start thread %u of %u: %s", i + 1,
                                     count, strerror(error)));
    }
    finish(crew, worker_enumerate(crew->workers));
    visits_serve_to_the_end(crew);
    for (unsigned i = 0; i < count; i++)
        if (crew->workers[i].has_thread) pthread_join(crew->workers[i].thread, NULL);
}

static tri_status conclude(const struct crew *crew, tri_tally *total) {
    for (unsigned i = 0; i < crew->request.threads; i++) {
        total->valid += crew->workers[i].client.tally.valid;
        total->explored += crew->workers[i].client.tally.explored;
    }
    if (crew->request.shards > 1) total->parts = crew->workers[0].client.tally.parts;
    if (crew->status != TRI_OK) return status_fail(crew->status, "%s", crew->message);
    if (total->valid || crew->request.shards > 1) return TRI_OK;
    return status_fail(TRI_UNSATISFIABLE, "no %s is valid within the bounds, at %s %zu",
                       crew->type->name, crew->request.up_to ? "any size up to" : "size",
                       crew->request.size);
}

tri_status tri_enumerate_(tri_description *type, const tri_enumeration *enumeration,
                          tri_visitor *visit, void *context, tri_tally *tally) {
    tri_tally unwanted;
    if (!tally) tally = &unwanted;
    *tally = (tri_tally){0};
    const char *fault = fault_in(enumeration);
    if (fault) return status_fail(TRI_BAD_INPUT, "%s", fault);
    tri_enumeration request = *enumeration;
    if (!request.threads) request.threads = 1;
    if (!request.shards) request.shard = request.shards = 1;

    size_t bytes = sizeof(struct crew) + request.threads * sizeof(struct worker);
    struct crew *crew = aligned_alloc(_Alignof(struct crew), bytes);
    if (!crew) return status_fail(TRI_NO_MEMORY, "out of memory");
    *crew = (struct crew){.type = type,
                          .request = request,
                          .options = tri_get_options(),
                          .visit = visit,
                          .context = context,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .posted = PTHREAD_COND_INITIALIZER,
                          .visited = PTHREAD_COND_INITIALIZER};
    memset(crew->workers, 0, request.threads * sizeof(struct worker));
    enumerate_progress_start(crew);
    run_workers(crew);
    enumerate_progress_end(crew);
    tri_status status = conclude(crew, tally);
    free(crew);
    return status;
}
