/* Korat's max-heaps in an array, whose unused cells hold -1. */
#include <tritium/subject.h>

enum { UNUSED = -1 };

struct heap {
    int *cells;
    int length, size;
};

TRI_STRUCT(heap, struct heap, TRI_ARRAY(cells, int, length), TRI_INT(length), TRI_INT(size));

TRI_INVARIANT(heap, h) {
    tri_clause("the heap fits the array", tri_le(h->size, h->length));
    tri_clause("the first cells are used",
               tri_all(i, tri_range(0, h->size), tri_ne(tri_at(h->cells, i), UNUSED)));
    tri_clause("the rest are not",
               tri_all(i, tri_range(h->size, h->length), tri_eq(tri_at(h->cells, i), UNUSED)));
    tri_clause("no key is larger than its parent",
               tri_all(i, tri_range(1, h->size),
                       tri_le(tri_at(h->cells, i), tri_at(h->cells, tri_div(tri_sub(i, 1), 2)))));
}

static bool is_heap(const void *structure) {
    const struct heap *heap = structure;
    int size = TRI_READ(heap->size), length = TRI_READ(heap->length);
    const int *cells = TRI_READ(heap->cells);
    if (size > length) return false;
    for (int i = size; i < length; i++)
        if (TRI_READ(cells[i]) != UNUSED) return false;
    for (int i = 0; i < size; i++)
        if (TRI_READ(cells[i]) == UNUSED ||
            (i && TRI_READ(cells[i]) > TRI_READ(cells[(i - 1) / 2])))
            return false;
    return true;
}

static tri_bounds bounds(long long n) { return (tri_bounds){{{"heap.cells", UNUSED, n}}}; }

TRI_SUBJECT(heap, "korat/heap-array", "Max-heaps in arrays of up to N cells", .bounds = bounds,
            .predicate = is_heap);
