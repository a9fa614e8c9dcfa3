/* Deals an enumeration's parts to shards and threads.
 *
 * Every worker is offered every part, in the same order. A part's shard follows from its number
 * alone, and within a shard whichever worker is free takes the next. */
#ifndef SOLVERS_ENUMERATE_PARTS_H
#define SOLVERS_ENUMERATE_PARTS_H

#include "solvers/enumerate/scope.h"

#include <pthread.h>
#include <stdatomic.h>

struct worker {
    _Alignas(128) struct client client; /* first; on cache lines of its own */
    struct crew *crew;
    pthread_t thread;
    bool has_thread;
    const void *structure; /* that waits for the calling thread to visit it; under the lock */
    uint64_t own_parts;    /* of this shard, among those offered */
    uint64_t first, end;   /* which of those it takes next */
    bool is_skipping;
    uint64_t explored_before_skipping;
};

/* One enumeration. It is on the heap, so a visitor that leaves by longjmp leaves
 * nothing dangling. */
struct crew {
    tri_description *type;
    tri_enumeration request; /* with its defaults filled in */
    tri_options options;
    tri_visitor *visit;
    void *context;
    atomic_bool has_stopped;

    /* Progress asks for the number of parts once a run has turned out to be long. */
    bool shows_progress;
    atomic_bool wants_part_count;
    _Atomic uint64_t part_count;

    _Alignas(
        128) _Atomic uint64_t dealt; /* of the shard's parts; away from what each visit reads */

    _Alignas(128) pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t posted, visited;
    unsigned running;
    atomic_uint waiting; /* workers with a structure; may be read without the lock */
    tri_status status;
    char message[8192];

    struct worker workers[];
};

/* Does the parts that fall to `worker`. */
tri_status worker_enumerate(struct worker *worker);

#endif
