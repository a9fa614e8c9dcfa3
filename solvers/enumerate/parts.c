#include "solvers/enumerate/parts.h"

#include "solvers/enumerate/enumerate_visits.h"
#include "solvers/enumerate/predicate.h"

enum { PARTS_FOR_EACH_TAKEN = 4096 };

static tri_status enumerate(struct work *work, void *context) {
    struct worker *worker = context;
    const tri_enumeration *request = &worker->crew->request;
    struct scope scope =
        scope_resolve(work, model_of_type(work, worker->crew->type), request, !request->predicate);
    (request->predicate ? enumerate_by_predicate : enumerate_by_clauses)(work, &scope,
                                                                         &worker->client);
    return TRI_OK;
}

static enum claim count_part(struct client *client) {
    client->tally.parts++;
    return CLAIM_SKIP;
}

static void count_parts(struct crew *crew) {
    struct worker counter = {.client.claim = count_part, .crew = crew};
    if (work_run(enumerate, &counter) == TRI_OK) crew->part_count = counter.client.tally.parts;
}

/* Each round gives every shard one part. It starts at a scattered shard, so that no period in the
 * sizes of parts favours one. */
static bool is_in_shard(const tri_enumeration *request, uint64_t part) {
    if (request->shards == 1) return true;
    uint64_t start = hash_word(hash_word(part / request->shards));
    return (part + start) % request->shards == request->shard - 1;
}

/* Where parts are very many they are small, and a worker takes several at a time. */
static bool is_next_part_mine(struct worker *worker) {
    uint64_t part = worker->own_parts++;
    if (part >= worker->end) {
        uint64_t count = 1 + part / PARTS_FOR_EACH_TAKEN / worker->crew->request.threads;
        worker->first = atomic_fetch_add(&worker->crew->dealt, count);
        worker->end = worker->first + count;
    }
    return part >= worker->first;
}

/* All workers repeat the way from one part to the next. It counts for the one that took the former,
 * so the totals do not depend on who took what. */
static void forget_skipped_work(struct worker *worker) {
    if (worker->is_skipping) worker->client.tally.explored = worker->explored_before_skipping;
}

static enum claim claim(struct client *client) {
    struct worker *worker = (struct worker *)client;
    struct crew *crew = worker->crew;
    forget_skipped_work(worker);
    if (worker == crew->workers) visits_serve(crew);
    if (crew->has_stopped) return CLAIM_STOP;
    if (crew->wants_part_count && atomic_exchange(&crew->wants_part_count, false))
        count_parts(crew);
    worker->explored_before_skipping = client->tally.explored;
    worker->is_skipping = true;
    if (!is_in_shard(&crew->request, client->tally.parts++)) return CLAIM_SKIP;
    worker->is_skipping = !is_next_part_mine(worker);
    return worker->is_skipping ? CLAIM_SKIP : CLAIM_TAKE;
}

tri_status worker_enumerate(struct worker *worker) {
    const struct crew *crew = worker->crew;
    if (crew->request.threads > 1 || crew->request.shards > 1 || crew->shows_progress)
        worker->client.claim = claim;
    worker->is_skipping = worker != crew->workers || crew->request.shard > 1;
    tri_status status = work_run(enumerate, worker);
    forget_skipped_work(worker);
    return status;
}
