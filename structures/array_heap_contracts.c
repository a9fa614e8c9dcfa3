/* The binary heap's invariants and contracts. Its shape is only a length. */
#include "structures/array_heap.h"

#include <tritium/structure.h>

TRI_STRUCT(heap, struct array_heap, TRI_ARRAY(keys, int, size, capacity), TRI_INT(size),
           TRI_INT(capacity), TRI_DERIVED_BAG(contents, int));

TRI_DEFINE(heap, contents, h) { return tri_bag(h->keys); }

static tri_int parent(tri_int index) { return tri_div(tri_sub(index, 1), 2); }

TRI_INVARIANT(heap, h) {
    tri_clause(
        "no key is smaller than its parent",
        tri_all(i, tri_range(1, h->size), tri_le(tri_at(h->keys, parent(i)), tri_at(h->keys, i))));
}

TRI_PREPARER(lengthen, heap, h) { h->size++; }
TRI_PREPARER(shorten, heap, h) { h->size--; }

TRI_CONTRACT(bool, array_heap_add, (heap, h), (int, x)) {
    tri_prepare(lengthen, h, h->size);
    tri_resizes(h->keys);
    tri_modifies(h->keys);
    tri_ensures(tri_eq(h->contents, tri_union(tri_old(h->contents), x)));
    tri_returns(true);
}

TRI_CONTRACT(bool, array_heap_remove, (heap, h), (int, x)) {
    TRI_WHEN(tri_in(x, h->keys)) {
        tri_prepare(shorten, h, h->size);
        tri_modifies(h->keys);
        tri_ensures(tri_eq(h->contents, tri_minus(tri_old(h->contents), x)));
        tri_returns(true);
    }
    TRI_OTHERWISE { tri_returns(false); }
}

TRI_CONTRACT(bool, array_heap_find, (const heap, h), (int, x)) { tri_returns(tri_in(x, h->keys)); }

TRI_REGISTER(heap, "array-heap", TRI_LIKE_HEAP, "Binary min-heap in an array that grows",
             TRI_ADD(array_heap_add), TRI_REMOVE(array_heap_remove), TRI_FIND(array_heap_find),
             TRI_EACH_KEY(array_heap_each), TRI_CLEAR(array_heap_clear));
