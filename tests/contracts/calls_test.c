/* Contracts around calls of real functions: cases, old values, allocation and frames. */
#include "tests/support/statuses.h"
#include "tests/support/tree.h"

#include <setjmp.h>
#include <signal.h>

Test(calls, a_correct_function_passes_in_each_case_and_gives_its_result) {
    OWNED_TREE t = TREE_OF(5, 3);
    bool added = false;
    tri_assert_call(tree_add, tree_insert, &added, &t, 4);
    cr_assert(added);
    tri_assert_call(tree_add, tree_insert, &added, &t, 4);
    cr_assert_not(added);
    cr_assert(TRI_CHECKED(tree_add, tree_insert, &t, 9));
}

static bool add_the_next_key(struct tree *t, long x) { return tree_insert(t, x + 1); }
static bool add_and_deny_it(struct tree *t, long x) { return !tree_insert(t, x); }

Test(calls, a_broken_postcondition_shows_both_sides_and_the_arguments) {
    OWNED_TREE t = TREE_OF(5, 3);
    bool added = false;
    assert_fails(TRI_CHECK_CALL(tree_add, add_the_next_key, &added, &t, 7), TRI_VIOLATED,
                 "tree_add: the postcondition \"x is added\"", "t->nodes->key = {5, 3, 8}",
                 "the first has an extra 8", "with x = 7", "called at ", __FILE__);
    cr_assert_not(added);
    assert_fails(TRI_CHECK_CALL(tree_add, add_and_deny_it, NULL, &t, 1), TRI_VIOLATED,
                 "\"returns true\"", "the result = false");
}

static bool add_on_top(struct tree *t, long x) {
    struct tree top = TREE_OF(x);
    top.root->left = t->root;
    *t = top;
    return true;
}

Test(calls, broken_invariants_blame_the_function_after_and_the_caller_before) {
    OWNED_TREE t = TREE_OF(5);
    assert_fails(TRI_CHECK_CALL(tree_add, add_on_top, NULL, &t, 2), TRI_VIOLATED,
                 "left keys are smaller\" is broken after the call");
    assert_fails(TRI_CHECK_CALL(tree_add, tree_insert, NULL, &t, 9), TRI_PRECONDITION,
                 "is broken before the call");
    cr_assert_null(t.root->right, "the function was called");
}

static void remove_leaf(struct tree *t, long x) {
    struct node **place = tree_place(t, x);
    free(*place);
    *place = NULL;
}

static void leave_it_linked(struct tree *t, long x) { (void)t, (void)x; }

Test(calls, released_objects_must_be_unlinked) {
    OWNED_TREE t = TREE_OF(5, 3, 8);
    tri_assert_call(tree_remove, remove_leaf, NULL, &t, 3);
    assert_fails(TRI_CHECK_CALL(tree_remove, remove_leaf, NULL, &t, 3), TRI_PRECONDITION,
                 "the precondition \"tri_in(x, t->nodes->key)\"", "t->nodes->key = {5, 8}");
    assert_fails(TRI_CHECK_CALL(tree_remove, leave_it_linked, NULL, &t, 8), TRI_VIOLATED,
                 "t->root->right points to an object that the call releases");
}

TRI_CONTRACT(void, renew_root, (tree, t)) {
    tri_releases(t->root);
    tri_modifies(t->root);
    tri_ensures(tri_eq(t->root, tri_fresh(node, 1)));
    tri_ensures(tri_eq(t->root->key, tri_add(tri_old(t->root->key), 1)));
}

static void renew_in_place(struct tree *t) { t->root->key++; }

Test(calls, a_fresh_object_may_have_the_address_of_a_released_one) {
    OWNED_TREE t = TREE_OF(5);
    tri_assert_call(renew_root, renew_in_place, NULL, &t);
}

TRI_CONTRACT(void, grow, (tree, t), (int, count)) {
    tri_fresh(node, 1, 2);
    tri_modifies(t->nodes->right);
}

static void grow(struct tree *t, int count) {
    static long next = 100;
    while (count--) tree_insert(t, next++);
}

Test(calls, fresh_objects_are_counted) {
    OWNED_TREE t = TREE_OF(5);
    assert_fails(TRI_CHECK_CALL(grow, grow, NULL, &t, 0), TRI_VIOLATED, "0 fresh", "1 to 2");
    tri_assert_call(grow, grow, NULL, &t, 1);
    tri_assert_call(grow, grow, NULL, &t, 2);
    assert_fails(TRI_CHECK_CALL(grow, grow, NULL, &t, 3), TRI_VIOLATED, "3 fresh");
}

TRI_CONTRACT(void, raise_leaves, (tree, t), (long, x)) {
    tri_modifies(tri_filter(n, t->nodes, tri_none(tri_union(n->left, n->right)))->key);
}

static void raise_key(struct tree *t, long x) { (*tree_place(t, x))->key++; }
static struct node *cut_off;
static void cut_below(struct tree *t, long x) {
    struct node *node = *tree_place(t, x);
    cr_assert_not_null(node);
    cut_off = node->left;
    node->left = NULL;
}

Test(calls, the_frame_is_one_field_of_one_set_of_objects) {
    OWNED_TREE t = TREE_OF(50, 30, 80, 10);
    tri_assert_call(raise_leaves, raise_key, NULL, &t, 10);
    assert_fails(TRI_CHECK_CALL(raise_leaves, raise_key, NULL, &t, 30), TRI_VIOLATED,
                 "t->root->left->key changed", "before: 30", "after: 31");
    assert_fails(TRI_CHECK_CALL(raise_leaves, cut_below, NULL, &t, 31), TRI_VIOLATED,
                 "t->root->left->left changed", "after: NULL");
    free(cut_off);
}

TRI_CONTRACT(void, drop_all, (tree, t), (long, x)) {
    tri_modifies(t->root);
    tri_ensures(tri_none(t->root));
    tri_clause("old object, new field", tri_eq(tri_old(t->root)->key, tri_old(t->root->key)));
}

static void drop_all(struct tree *t, long x) {
    t->root->key += x > 0;
    if (x < 0) t->root->left->key--;
    t->root = NULL;
}

Test(calls, objects_that_leave_the_structure_are_still_watched) {
    struct node leaf = {.key = 1}, top = {&leaf, NULL, 5};
    tri_assert_call(drop_all, drop_all, NULL, &(struct tree){&top}, 0);
    assert_fails(TRI_CHECK_CALL(drop_all, drop_all, NULL, &(struct tree){&top}, 1), TRI_VIOLATED,
                 "tri_old(t->root)->key = 6", "tri_old(t->root->key) = 5");
    assert_fails(TRI_CHECK_CALL(drop_all, drop_all, NULL, &(struct tree){&top}, -1), TRI_VIOLATED,
                 "t->root->left->key changed");
}

TRI_CONTRACT(int, classify, (int, x), (int, answer)) {
    TRI_WHEN(tri_gt(x, 0)) {
        tri_clause("positive", tri_gt(tri_result, 0));
    }
    TRI_WHEN(tri_gt(x, 10)) {
        tri_requires(tri_ne(x, 13));
        TRI_WHEN(tri_eq(tri_div(100, tri_sub(x, 20)), 1)) {
            tri_returns(100);
        }
        TRI_OTHERWISE { tri_clause("large", tri_gt(tri_result, 10)); }
    }
}

static int second(int x, int answer) { return (void)x, answer; }

Test(calls, every_matching_case_must_hold_and_one_must_match) {
    tri_assert_call(classify, second, NULL, 1, 1);
    tri_assert_call(classify, second, NULL, 11, 11);
    tri_assert_call(classify, second, NULL, 120, 100);
    assert_fails(TRI_CHECK_CALL(classify, second, NULL, 11, 0), TRI_VIOLATED, "positive");
    assert_fails(TRI_CHECK_CALL(classify, second, NULL, 11, 1), TRI_VIOLATED, "large");
    assert_fails(TRI_CHECK_CALL(classify, second, NULL, 120, 11), TRI_VIOLATED, "returns 100");
    assert_fails(TRI_CHECK_CALL(classify, second, NULL, 0, 1), TRI_PRECONDITION,
                 "none of the cases");
    assert_fails(TRI_CHECK_CALL(classify, second, NULL, 13, 13), TRI_PRECONDITION, "tri_ne(x, 13)");
    assert_fails(TRI_CHECK_CALL(classify, second, NULL, 20, 20), TRI_PRECONDITION, "a guard",
                 "a divisor is zero");
}

static jmp_buf way_out;
static void leave(tri_status status, const char *message) {
    longjmp(way_out, strstr(message, "positive") ? (int)status : -1);
}

Test(calls, a_checked_call_goes_to_the_handler_which_may_jump_out) {
    cr_assert_null(tri_set_handler(leave));
    switch (setjmp(way_out)) {
    case 0: TRI_CHECKED(classify, second, 1, 0); cr_assert_fail("the call returned");
    case TRI_VIOLATED: break;
    default: cr_assert_fail("the handler was told something else");
    }
    cr_assert_eq(TRI_CHECKED(classify, second, 1, 7), 7);
    cr_assert_eq(tri_set_handler(NULL), leave);
}

static void ignore(tri_status status, const char *message) { (void)status, (void)message; }

Test(calls, a_handler_that_returns_aborts_the_program, .signal = SIGABRT) {
    tri_set_handler(ignore);
    TRI_CHECKED(classify, second, 1, 0);
}

static bool add_with_checks(struct tree *t, long x) {
    return TRI_CHECK(tree, t) == TRI_OK && TRI_CHECKED(tree_add, tree_insert, t, x);
}

Test(calls, checks_nest) {
    OWNED_TREE t = TREE_OF(5);
    tri_assert_call(tree_add, add_with_checks, NULL, &t, 7);
}
