/* A bag of integers in a binary min-heap. A zeroed one is empty. */
#ifndef STRUCTURES_ARRAY_HEAP_H
#define STRUCTURES_ARRAY_HEAP_H

#include <stdbool.h>
#include <stddef.h>

struct array_heap {
    int *keys; /* the children of index i are at 2i + 1 and 2i + 2 */
    size_t size, capacity;
};

/* Keeps duplicates, and returns true. */
bool array_heap_add(struct array_heap *heap, int key);
/* Removes one occurrence, and returns whether there was one. */
bool array_heap_remove(struct array_heap *heap, int key);

bool array_heap_find(const struct array_heap *heap, int key);
void array_heap_each(const struct array_heap *heap, void (*visit)(int key, void *context),
                     void *context);
void array_heap_clear(struct array_heap *heap);

#endif
