/* A user's Criterion suite, in which each of Tritium's assertions passes once and fails once. */
#include "tests/support/tree.h"

#include <tritium/criterion.h>

static struct node leaf = {.key = 9}, top = {&leaf, NULL, 5};
static struct tree good = {&leaf}, bad = {&top};

static bool pretend(struct tree *tree, long key) { return tree->root->key != key; }

Test(user, passes) {
    tri_set_handler(tri_fail_test);
    tri_assert_invariants(tree, &good);
    tri_assert_call(tree_add, pretend, NULL, &good, 9);
    tri_assert_status(TRI_CHECK(tree, &bad), TRI_VIOLATED);
    TRI_CHECKED(tree_add, pretend, &good, 9);
}

Test(user, invariants) { tri_assert_invariants(tree, &bad); }
Test(user, call) { tri_assert_call(tree_add, pretend, NULL, &good, 1); }
Test(user, status) { tri_assert_status(TRI_CHECK(tree, &good), TRI_GAVE_UP); }

Test(user, handler) {
    tri_set_handler(tri_fail_test);
    TRI_CHECKED(tree_add, pretend, &bad, 1);
}
