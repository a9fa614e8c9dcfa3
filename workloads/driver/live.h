/* Builds an input as real objects, each an allocation of its own, and frees what a call leaves. */
#ifndef WORKLOADS_DRIVER_LIVE_H
#define WORKLOADS_DRIVER_LIVE_H

#include "workloads/driver/input.h"

#include <tritium/test.h>

struct maker {
    tri_allocator allocator;
    void (*prepare)(const char *type, void *object); /* may be NULL */
};

/* Returns the struct of the call, which like its out-parameters belongs to the draft's work. */
void *live_build(struct draft draft, const struct maker *maker);

/* Frees the objects and arrays that are there in `moment`. */
void live_free(const struct heap *heap, enum moment moment, const struct maker *maker);

#endif
