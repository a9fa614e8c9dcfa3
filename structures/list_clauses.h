/* What the contracts of all lists share. A list `l` has the sequences `nodes` and `keys`, and
 * `relink(l)` states what may change in it. */
#ifndef STRUCTURES_LIST_CLAUSES_H
#define STRUCTURES_LIST_CLAUSES_H

#include <tritium.h>

#define LIST_APPENDS(l, x, node_type, relink)                                            \
    tri_fresh(node_type, 1);                                                             \
    relink(l);                                                                           \
    tri_clause("the key is appended", tri_eq(l->keys, tri_append(tri_old(l->keys), x))); \
    tri_returns(true)

#define LIST_REMOVES(l, x, relink)                                                              \
    TRI_WHEN(tri_in(x, l->keys)) {                                                              \
        tri_releases(tri_at(l->nodes, tri_index_of(l->keys, x)));                               \
        relink(l);                                                                              \
        tri_clause("the first occurrence is removed",                                           \
                   tri_eq(l->keys, tri_old(tri_remove_at(l->keys, tri_index_of(l->keys, x))))); \
        tri_returns(true);                                                                      \
    }                                                                                           \
    TRI_OTHERWISE { tri_returns(false); }

#endif
