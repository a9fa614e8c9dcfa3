/* The set of objects that a C predicate has met, for finding one that is reached twice. */
#ifndef STRUCTURES_KORAT_VISITS_H
#define STRUCTURES_KORAT_VISITS_H

#include <tritium/enumerate.h>

/* In the order of the visits, so that it can serve as a queue. Only `count` needs a first value. */
struct visits {
    const void *at[TRI_LARGEST_SIZE];
    int count;
};

static inline bool was_visited(const struct visits *visits, const void *object) {
    for (int i = 0; i < visits->count; i++)
        if (visits->at[i] == object) return true;
    return false;
}

/* Adds `object`, unless it is there already. */
static inline bool visit_once(struct visits *visits, const void *object) {
    if (was_visited(visits, object) || visits->count == TRI_LARGEST_SIZE) return false;
    visits->at[visits->count++] = object;
    return true;
}

#endif
