/* The cells that a solver may change. */
#ifndef SOLVERS_GROUND_WINDOW_H
#define SOLVERS_GROUND_WINDOW_H

#include "contracts/heap.h"
#include "solvers/circuit/circuit.h"

/* What `is_open` holds for a link that may only keep its target or point into the region. */
enum { DOORWAY = 2 };

struct window {
    uint8_t *is_open;       /* by cell; the others keep the values that the state after has now */
    id_vector cells;        /* pairs of an open cell's object and its place in the row */
    id_vector targets;      /* where open links may point; every object if there are none */
    uint32_t inner_targets; /* the first few, which are all that a doorway may point to */
    const struct bounds *ranges; /* by field: bounds tighter than those of the C types, or NULL */
    bool is_relaxation; /* closures may hold anything, so only a refutation means something */
};

static inline void window_open(const struct heap *heap, struct window *window, uint32_t object,
                               const struct field *field) {
    uint32_t cell = heap_cell(heap, object, field);
    if (window->is_open[cell]) return;
    window->is_open[cell] = true;
    RESERVE(&heap->work->lasting, &window->cells, (size_t)window->cells.count + 2);
    window->cells.at[window->cells.count++] = object;
    window->cells.at[window->cells.count++] = field->cell;
}

static inline void window_clear(const struct heap *heap, struct window *window) {
    for (uint32_t i = 0; i < window->cells.count; i += 2)
        window->is_open[heap->objects.at[window->cells.at[i]].row + window->cells.at[i + 1]] =
            false;
    window->cells.count = window->targets.count = 0;
}

#endif
