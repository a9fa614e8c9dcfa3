/* Visitors, loops, threads and bad requests, on a tree that is described as a user would. */
#include "tests/support/statuses.h"
#include "tests/support/tree.h"

#include <pthread.h>
#include <stdatomic.h>
#include <tritium/enumerate.h>

static size_t count_nodes(const struct node *node) {
    return node ? 1 + count_nodes(node->left) + count_nodes(node->right) : 0;
}

struct visits {
    pthread_t caller;
    atomic_size_t count, elsewhere;
    size_t stop_at;
};

static bool note_visit(const void *structure, void *context) {
    (void)structure;
    struct visits *visits = context;
    visits->elsewhere += !pthread_equal(pthread_self(), visits->caller);
    return ++visits->count != visits->stop_at;
}

Test(enumerate, the_visitor_stays_on_the_calling_thread) {
    struct visits visits = {.caller = pthread_self()};
    tri_assert_ok(TRI_ENUMERATE(tree, &(tri_enumeration){.size = 7, .threads = 4}, note_visit,
                                &visits, NULL));
    cr_expect_eq(visits.count, 429);
    cr_expect_eq(visits.elsewhere, 0);
}

Test(enumerate, a_visitor_may_ask_for_all_threads) {
    struct visits visits = {.caller = pthread_self()};
    tri_enumeration enumeration = {.size = 9, .threads = 4, .visits_in_parallel = true};
    tri_assert_ok(TRI_ENUMERATE(tree, &enumeration, note_visit, &visits, NULL));
    cr_expect_eq(visits.count, 4862);
}

Test(enumerate, no_visit_follows_a_stop) {
    for (unsigned threads = 1; threads <= 3; threads++) {
        struct visits visits = {.stop_at = 10};
        tri_tally tally;
        tri_assert_ok(TRI_ENUMERATE(tree, &(tri_enumeration){.size = 8, .threads = threads},
                                    note_visit, &visits, &tally));
        cr_expect_eq(visits.count, 10);
        cr_expect_eq(tally.valid, 10);
    }
}

Test(enumerate, a_loop_sees_the_smallest_first) {
    size_t by_size[6] = {0}, last = 0;
    tri_status status = TRI_GAVE_UP;
    TRI_FOR_EACH(tree, t, &status, &(tri_enumeration){.size = 5, .up_to = true}) {
        tri_assert_invariants(tree, t);
        cr_assert_geq(count_nodes(t->root), last);
        by_size[last = count_nodes(t->root)]++;
    }
    cr_expect_eq(status, TRI_OK);
    /* Catalan's numbers, times the ways to choose so many of five keys. */
    cr_expect_arr_eq(by_size, ((size_t[]){1, 5, 20, 50, 70, 42}), sizeof by_size);
}

static long first_root(unsigned threads) {
    TRI_FOR_EACH(tree, t, NULL, &(tri_enumeration){.size = 6, .threads = threads})
        if (t->root->key == 3) return t->root->key;
    return -1;
}

Test(enumerate, loops_nest_and_may_be_left) {
    int pairs = 0;
    TRI_FOR_EACH(tree, a, NULL, &(tri_enumeration){.size = 3}) {
        TRI_FOR_EACH(tree, b, NULL, &(tri_enumeration){.size = 4, .threads = 2})
            pairs += count_nodes(a->root) + count_nodes(b->root) == 7;
        if (pairs == 3 * 14) break;
    }
    cr_expect_eq(pairs, 3 * 14);
    cr_expect_eq(first_root(1), 3);
    cr_expect_eq(first_root(2), 3);
}

Test(enumerate, a_loop_reports_its_failure) {
    tri_status status = TRI_OK;
    TRI_FOR_EACH(tree, t, &status, &(tri_enumeration){.size = 65}) cr_assert_fail();
    assert_fails(status, TRI_BAD_INPUT, "65", "limit");
}

TRI_STRUCT(reordered_node, struct node, TRI_INT(key), TRI_LINK(right, reordered_node),
           TRI_LINK(left, reordered_node));
TRI_STRUCT(reordered, struct tree, TRI_LINK(root, reordered_node));

TRI_INVARIANT(reordered, t) {
    TRI_TERM(reordered_node) nodes = tri_reach(t->root, right, left);
    tri_clause("right", tri_all(n, nodes, tri_gt(tri_reach(n->right, right, left)->key, n->key)));
    tri_clause("left", tri_all(n, nodes, tri_lt(tri_reach(n->left, right, left)->key, n->key)));
    tri_clause("tree", tri_tree(t->root, right, left));
}

Test(enumerate, the_order_of_clauses_matters_little) {
    tri_tally usual, reordered;
    tri_enumeration enumeration = {.size = 8};
    tri_assert_ok(TRI_ENUMERATE(tree, &enumeration, NULL, NULL, &usual));
    tri_assert_ok(TRI_ENUMERATE(reordered, &enumeration, NULL, NULL, &reordered));
    cr_expect_eq(usual.valid, 1430);
    cr_expect_eq(reordered.valid, 1430);
    cr_expect_leq(reordered.explored, 4 * usual.explored);
}

#define assert_refused(words, ...)                                                         \
    assert_fails(TRI_ENUMERATE(tree, (&(tri_enumeration){__VA_ARGS__}), NULL, NULL, NULL), \
                 TRI_BAD_INPUT, words)

static bool anything(const void *structure) { return structure; }

Test(enumerate, bad_requests_are_refused) {
    assert_fails(TRI_ENUMERATE(tree, NULL, NULL, NULL, NULL), TRI_BAD_INPUT, "NULL");
    assert_refused("limit of 64", .size = 1000, .threads = 2);
    assert_refused("limit of 1024", .threads = TRI_MOST_THREADS + 1);
    assert_refused("limit of 1000000", .shard = 1, .shards = TRI_MOST_SHARDS + 1);
    assert_refused("from 1 to", .shard = 0, .shards = 2);
    assert_refused("from 1 to", .shard = 3, .shards = 2);
    assert_refused("together", .generated = "root left right");
    assert_refused("SAT", .predicate = anything, .solver = TRI_SOLVER_SAT);
    assert_refused("names no described type", .bounds = (tri_bound[]){{"nod", 0, 1}, {0}});
    assert_refused("is empty", .bounds = (tri_bound[]){{"node.key", 1, 0}, {0}});
    assert_refused("65536", .bounds = (tri_bound[]){{"node.key", 0, 1 << 20}, {0}});
}

Test(enumerate, no_structure_at_all_is_no_pass) {
    tri_enumeration too_few_keys = {.size = 3, .bounds = (tri_bound[]){{"node.key", 0, 1}, {0}}};
    assert_fails(TRI_ENUMERATE(tree, &too_few_keys, NULL, NULL, NULL), TRI_UNSATISFIABLE,
                 "no tree is valid");
}
