/* Allocation for the real implementations, whose results have no way to say that it failed. */
#ifndef STRUCTURES_MEMORY_H
#define STRUCTURES_MEMORY_H

#include <stdio.h>
#include <stdlib.h>

/* As reallocarray, but ends the program with the command's status for "gave up". */
static inline void *must_resize(void *memory, size_t count, size_t size) {
    void *resized = reallocarray(memory, count, size);
    if (resized) return resized;
    fputs("tritium: the implementation ran out of memory\n", stderr);
    exit(3);
}

static inline void *must_allocate(size_t size) { return must_resize(NULL, 1, size); }

#endif
