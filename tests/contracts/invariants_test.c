/* Invariants alone: what is caught, how it is explained, and heaps that are not well formed. */
#include "tests/support/shell.h"
#include "tests/support/statuses.h"
#include "tests/support/tree.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>

Test(invariants, hold_on_good_trees_whatever_the_keys) {
    OWNED_TREE tree = TREE_OF(5, LONG_MIN, LONG_MAX, -1, 7);
    tri_assert_invariants(tree, &tree);
    tri_assert_invariants(tree, &(struct tree){NULL});
    tri_assert_invariants(tree, (struct tree *)NULL);
}

Test(invariants, a_failure_gives_the_clause_its_place_and_the_witnesses) {
    OWNED_TREE t = TREE_OF(5, 3, 8, 4);
    t.root->left->right->key = 9;
    char checked_at[64];
    snprintf(checked_at, sizeof checked_at, "checked at %s:%d", __FILE__, __LINE__ + 1);
    tri_status status = TRI_CHECK(tree, &t);
    assert_fails(status, TRI_VIOLATED, "\"left keys are smaller\"", "n = t.root {key = 5}",
                 "9 is at t.root->left->right {key = 9}", checked_at);
    assert_mentions(tri_message(), shell_run("grep -Hn 'left keys are' tests/support/tree.h | "
                                             "cut -d: -f1,2")
                                       .output);
}

Test(invariants, paths_start_from_the_argument_as_it_was_written) {
    OWNED_TREE tree = TREE_OF(5, 3);
    tree.root->left->key = 5;
    struct tree *trees[] = {&tree}, *t = &tree;
    assert_fails(TRI_CHECK(tree, t), TRI_VIOLATED, "5 is at t->root->left ");
    assert_fails(TRI_CHECK(tree, trees[0]), TRI_VIOLATED, "(trees[0])->root->left ");
}

Test(invariants, cycles_and_sharing_are_violations) {
    struct node leaf = {.key = 1}, left = {&leaf, NULL, 2}, right = {&leaf, NULL, 4};
    struct node top = {&left, &right, 3};
    struct tree t = {&top};
    assert_fails(TRI_CHECK(tree, &t), TRI_VIOLATED, "is a tree",
                 "two paths lead to t.root->left->left {key = 1}");
    right.left = &top;
    assert_fails(TRI_CHECK(tree, &t), TRI_VIOLATED, "two paths lead to t.root {key = 3}");
}

Test(invariants, wild_links_are_named_and_not_followed) {
    struct node top[2] = {{.key = 1}};
    struct tree t = {top};
    top->right = (struct node *)16;
    assert_fails(TRI_CHECK(tree, &t), TRI_VIOLATED, "t.root->right points into the first page");
    top->right = (struct node *)((uintptr_t)top + 1);
    assert_fails(TRI_CHECK(tree, &t), TRI_VIOLATED, "t.root->right is misaligned");
}

enum { MILLION = 1000000 };

static struct node *spine(int count) {
    struct node *nodes = calloc((size_t)count, sizeof *nodes);
    cr_assert_not_null(nodes);
    for (int i = 0; i < count; i++)
        nodes[i] = (struct node){NULL, i + 1 < count ? &nodes[i + 1] : NULL, i};
    return nodes;
}

TRI_CONTRACT(long, height, (const node, n)) { tri_returns(n->height); }

static long a_million(const struct node *n) { return n ? MILLION : 0; }

static void *check_a_million(void *statuses) {
    tri_status *status = statuses;
    struct node *nodes = spine(MILLION);
    struct tree t = {nodes};
    *status++ = TRI_CHECK_CALL(height, a_million, NULL, nodes);
    for (int i = 0; i < MILLION; i++) nodes[i].left = nodes[i].right;
    *status++ = TRI_CHECK(tree, &t);
    nodes[MILLION - 1].right = nodes;
    *status++ = TRI_CHECK(node, nodes);
    free(nodes);
    return NULL;
}

Test(invariants, a_million_nodes_deep_shared_or_cyclic_fit_a_small_stack) {
    tri_status statuses[3];
    pthread_attr_t small_stack;
    pthread_t thread;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 512 << 10);
    cr_assert_eq(pthread_create(&thread, &small_stack, check_a_million, statuses), 0);
    pthread_join(thread, NULL);
    cr_assert_eq(statuses[0], TRI_OK);
    cr_assert_eq(statuses[1], TRI_VIOLATED);
    cr_assert_eq(statuses[2], TRI_VIOLATED);
}

Test(invariants, a_long_path_is_shortened) {
    struct node *nodes = spine(5000);
    nodes[4000].key = -1;
    assert_fails(TRI_CHECK(node, nodes), TRI_VIOLATED, "-1 is at nodes->right{4000 times} ");
    cr_assert_lt(strlen(tri_graphviz()), 10000);
    assert_mentions(tri_graphviz(), "key = -1\", color=red", "\"...\"");
    free(nodes);
}

/* What dot makes of the latest drawing, with a line for each node and edge. */
static const char *laid_out(void) {
    setenv("DRAWING", tri_graphviz(), 1);
    struct shell_result result = shell_run("printf %%s \"$DRAWING\" | dot -Tplain 2>&1");
    cr_assert_eq(result.status, 0, "%s", result.output);
    cr_assert_null(strstr(result.output, "Warning"), "%s", result.output);
    return result.output;
}

static int count_of(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

Test(invariants, dot_draws_the_heap_with_its_witnesses_marked) {
    OWNED_TREE t = TREE_OF(5, 3, 8, 4);
    t.root->left->right->key = 9;
    tri_assert_status(TRI_CHECK(tree, &t + (strlen("\\\"<&>") & 0)), TRI_VIOLATED);
    const char *layout = laid_out();
    cr_assert_eq(count_of(layout, "\nnode "), 6, "%s", layout);
    cr_assert_eq(count_of(layout, "\nedge "), 5, "%s", layout);
    cr_assert_eq(count_of(layout, " red "), 2, "%s", layout);
}

static void *check_often(void *tree) {
    for (int i = 0; i < 200; i++) {
        bool is_broken = ((struct tree *)tree)->root->key == 1;
        if (TRI_CHECK(tree, (struct tree *)tree) != (is_broken ? TRI_VIOLATED : TRI_OK) ||
            (strstr(tri_message(), "left keys") != NULL) != is_broken)
            return tree;
    }
    return NULL;
}

Test(invariants, threads_share_a_description_and_keep_their_own_messages) {
    struct node leaf = {.key = 2}, tops[] = {{&leaf, NULL, 1}, {&leaf, NULL, 3}};
    struct tree trees[] = {{&tops[0]}, {&tops[1]}};
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, check_often, &trees[i % 2]);
    for (int i = 0; i < 4; i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        cr_assert_null(failed);
    }
}
