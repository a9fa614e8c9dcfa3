/* The binary heap's implementation. Both changes open a hole, and move it to where a key fits. */
#include "structures/array_heap.h"

#include "structures/memory.h"

static void fill(struct array_heap *heap, size_t hole, int key) {
    int *keys = heap->keys;
    for (; hole && key < keys[(hole - 1) / 2]; hole = (hole - 1) / 2)
        keys[hole] = keys[(hole - 1) / 2];
    for (size_t child = 2 * hole + 1; child < heap->size; hole = child, child = 2 * hole + 1) {
        if (child + 1 < heap->size && keys[child + 1] < keys[child]) child++;
        if (key <= keys[child]) break;
        keys[hole] = keys[child];
    }
    keys[hole] = key;
}

bool array_heap_add(struct array_heap *heap, int key) {
    if (heap->size == heap->capacity) {
        heap->capacity = heap->capacity ? 2 * heap->capacity : 4;
        heap->keys = must_resize(heap->keys, heap->capacity, sizeof *heap->keys);
    }
    fill(heap, heap->size++, key);
    return true;
}

/* The size, if the key is absent. */
static size_t index_of(const struct array_heap *heap, int key) {
    size_t index = 0;
    while (index < heap->size && heap->keys[index] != key) index++;
    return index;
}

bool array_heap_remove(struct array_heap *heap, int key) {
    size_t hole = index_of(heap, key);
    if (hole == heap->size) return false;
    if (hole < --heap->size) fill(heap, hole, heap->keys[heap->size]);
    return true;
}

bool array_heap_find(const struct array_heap *heap, int key) {
    return index_of(heap, key) < heap->size;
}

void array_heap_each(const struct array_heap *heap, void (*visit)(int key, void *context),
                     void *context) {
    for (size_t i = 0; i < heap->size; i++) visit(heap->keys[i], context);
}

void array_heap_clear(struct array_heap *heap) {
    free(heap->keys);
    *heap = (struct array_heap){0};
}
