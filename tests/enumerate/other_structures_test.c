/* Structures that are not among Korat's subjects, against counts that are known or easily derived.
 */
#include <tritium/criterion.h>
#include <tritium/enumerate.h>

struct node {
    int key, height;
    struct node *a, *b, *c;
};

struct holder {
    struct node *root, *tail, *buckets[3], head;
    int rows[4];
};

#define assert_count(type, n, expected)                                               \
    for (tri_solver solver = TRI_SOLVER_SEARCH; solver <= TRI_SOLVER_SAT; solver++) { \
        tri_tally tally;                                                              \
        tri_enumeration enumeration = {.size = n, .solver = solver};                  \
        tri_assert_ok(TRI_ENUMERATE(type, &enumeration, NULL, NULL, &tally));         \
        cr_assert_eq(tally.valid, expected);                                          \
    }

TRI_STRUCT(ternary_node, struct node, TRI_LINK(a, ternary_node), TRI_LINK(b, ternary_node),
           TRI_LINK(c, ternary_node));
TRI_STRUCT(ternary, struct holder, TRI_LINK(root, ternary_node));
TRI_INVARIANT(ternary, t) { tri_clause("a tree", tri_tree(t->root, a, b, c)); }

Test(other_structures, ternary_trees_follow_the_fuss_catalan_numbers) {
    assert_count(ternary, 4, 55);
}

TRI_STRUCT(avl_node, struct node, TRI_INT(height), TRI_LINK(a, avl_node), TRI_LINK(b, avl_node));
TRI_STRUCT(avl, struct holder, TRI_LINK(root, avl_node));
TRI_INVARIANT(avl, t) { tri_clause("a tree", tri_tree(t->root, a, b)); }
TRI_INVARIANT(avl_node, n) {
    tri_clause("balanced",
               tri_le(tri_abs(tri_sub(tri_sum(n->a->height), tri_sum(n->b->height))), 1));
    tri_clause("height", tri_eq(n->height, tri_add(1, tri_max(n->a->height, n->b->height, 0))));
}

Test(other_structures, stored_heights_need_no_bound) {
    assert_count(avl, 5, 6);
    tri_tally tally;
    tri_assert_ok(TRI_ENUMERATE(avl, &(tri_enumeration){.size = 10}, NULL, NULL, &tally));
    cr_assert_eq(tally.valid, 60);
}

TRI_STRUCT(cell, struct node, TRI_LINK(a, cell));
TRI_STRUCT(loose, struct holder, TRI_LINK(root, cell), TRI_LINK(tail, cell));
TRI_INVARIANT(loose, l) { tri_clause("the chain ends", tri_tree(l->root, a)); }

/* The chain has two nodes, one or none, and the one link left over has three values each time. */
Test(other_structures, a_link_that_may_leave_the_tree_loses_nothing) { assert_count(loose, 2, 9); }

TRI_STRUCT(entry, struct node, TRI_INT(key), TRI_LINK(a, entry));
TRI_STRUCT(table, struct holder, TRI_FIXED(buckets, link entry));
TRI_INVARIANT(table, t) {
    tri_clause("chains are apart", tri_tree(tri_set(t->buckets), a));
    tri_clause("keys differ", tri_distinct(tri_reach(tri_set(t->buckets), a)->key));
    tri_clause("each is in its bucket", tri_all(i, tri_indexes(t->buckets),
                                                tri_all(e, tri_reach(tri_at(t->buckets, i), a),
                                                        tri_eq(tri_mod(e->key, 3), i))));
}

/* Two of the three buckets hold two keys, in either order. */
Test(other_structures, a_hash_table_has_each_order_of_each_chain) { assert_count(table, 5, 4); }

TRI_STRUCT(member, struct node, TRI_LINK(a, member), TRI_LINK(b, member));
TRI_STRUCT(ring, struct holder, TRI_EMBEDDED(head, member));
TRI_INVARIANT(member, n) {
    tri_clause("mirrored", tri_and(tri_eq(n->a->b, n), tri_eq(n->b->a, n)));
}

Test(other_structures, a_ring_through_an_embedded_head_has_one_shape) { assert_count(ring, 4, 1); }

TRI_STRUCT(queens, struct holder, TRI_FIXED(rows, int));
TRI_INVARIANT(queens, q) {
    tri_int columns = tri_indexes(q->rows);
    tri_clause("rows", tri_distinct(q->rows));
    tri_clause("rising", tri_distinct(tri_map(i, columns, tri_add(i, tri_at(q->rows, i)))));
    tri_clause("falling", tri_distinct(tri_map(i, columns, tri_sub(i, tri_at(q->rows, i)))));
}

Test(other_structures, four_queens_stand_in_two_ways) { assert_count(queens, 4, 2); }
