#include "solvers/enumerate/enumerate_visits.h"

/* A structure that is found after the visitor has stopped is neither visited nor counted. */
static bool visit_unless_stopped(const void *structure, void *context) {
    struct worker *worker = context;
    struct crew *crew = worker->crew;
    if (crew->has_stopped)
        worker->client.tally.valid--;
    else if (!crew->visit(structure, crew->context))
        crew->has_stopped = true;
    return !crew->has_stopped;
}

/* The worker waits for the visit to end, since the structure is its pool. */
static bool hand_over(const void *structure, void *context) {
    struct worker *worker = context;
    struct crew *crew = worker->crew;
    pthread_mutex_lock(&crew->lock);
    worker->structure = structure;
    crew->waiting++;
    pthread_cond_signal(&crew->posted);
    while (worker->structure) pthread_cond_wait(&crew->visited, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    return !crew->has_stopped;
}

void visits_connect(struct worker *worker) {
    const struct crew *crew = worker->crew;
    bool visits_itself = worker == crew->workers || crew->request.visits_in_parallel;
    if (crew->visit) worker->client.visit = visits_itself ? visit_unless_stopped : hand_over;
    worker->client.context = worker;
}

/* The lock is held, except during each visit. */
static void visit_waiting(struct crew *crew) {
    for (unsigned i = 1; i < crew->request.threads; i++) {
        struct worker *worker = &crew->workers[i];
        if (!worker->structure) continue;
        pthread_mutex_unlock(&crew->lock);
        visit_unless_stopped(worker->structure, worker);
        pthread_mutex_lock(&crew->lock);
        worker->structure = NULL;
        crew->waiting--;
    }
    pthread_cond_broadcast(&crew->visited);
}

void visits_serve(struct crew *crew) {
    if (!crew->waiting) return;
    pthread_mutex_lock(&crew->lock);
    visit_waiting(crew);
    pthread_mutex_unlock(&crew->lock);
}

void visits_serve_to_the_end(struct crew *crew) {
    pthread_mutex_lock(&crew->lock);
    while (crew->running) {
        if (crew->waiting)
            visit_waiting(crew);
        else
            pthread_cond_wait(&crew->posted, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}
