/* A leftist min-heap with stored ranks. It can remove only its least key. */
#ifndef TESTS_STRUCTURES_LEFTIST_HEAP_H
#define TESTS_STRUCTURES_LEFTIST_HEAP_H

#include "structures/memory.h"
#include "structures/search_tree.h"
#include "structures/tree_clauses.h"

#include <tritium/structure.h>

struct leftist_node {
    int key;
    int rank; /* the number of nodes on the rightmost path */
    struct leftist_node *left, *right;
};

struct leftist_heap {
    struct leftist_node *root;
};

TRI_STRUCT(leftist_node, struct leftist_node, TRI_INT(key), TRI_INT(rank),
           TRI_LINK(left, leftist_node), TRI_LINK(right, leftist_node));
TRI_STRUCT(leftist_heap, struct leftist_heap, TRI_LINK(root, leftist_node),
           TRI_DERIVED(nodes, leftist_node), TRI_DERIVED_BAG(keys, int));

TRI_DEFINE(leftist_heap, nodes, h) { return tri_reach(h->root, left, right); }
TRI_DEFINE(leftist_heap, keys, h) { return tri_bag(h->nodes->key); }

static tri_int rank_of(TRI_TERM(leftist_node) n) { return tri_if(tri_some(n), n->rank, 0); }

TRI_INVARIANT(leftist_heap, h) { TREE_CLAUSE(h); }

TRI_INVARIANT(leftist_node, n) {
    tri_clause("no child is smaller",
               tri_and(tri_le(n->key, n->left->key), tri_le(n->key, n->right->key)));
    tri_clause("the stored rank is right", tri_eq(n->rank, tri_add(1, rank_of(n->right))));
    tri_clause("leans left", tri_ge(rank_of(n->left), rank_of(n->right)));
}

TRI_CONTRACT(void, leftist_add, (leftist_heap, h), (int, x)) {
    tri_fresh(leftist_node, 1);
    tri_modifies(h->root, h->nodes->left, h->nodes->right, h->nodes->rank);
    tri_ensures(tri_eq(h->keys, tri_union(tri_old(h->keys), x)));
}

TRI_CONTRACT(int, leftist_remove_min, (leftist_heap, h)) {
    tri_requires(tri_some(h->root));
    tri_releases(h->root);
    tri_modifies(h->root, h->nodes->left, h->nodes->right, h->nodes->rank);
    tri_returns(tri_old(tri_min(h->keys)));
    tri_ensures(tri_eq(h->keys, tri_minus(tri_old(h->keys), tri_result)));
}

TRI_CONTRACT(bool, leftist_find, (const leftist_heap, h), (int, x)) {
    tri_returns(tri_in(x, h->keys));
}

static int leftist_rank(const struct leftist_node *node) { return node ? node->rank : 0; }

static struct leftist_node *leftist_merge(struct leftist_node *a, struct leftist_node *b) {
    if (!a || !b) return a ? a : b;
    if (b->key < a->key) return leftist_merge(b, a);
    struct leftist_node *kept = a->left, *merged = leftist_merge(a->right, b);
    bool swaps = leftist_rank(kept) < leftist_rank(merged);
    a->left = swaps ? merged : kept;
    a->right = swaps ? kept : merged;
    a->rank = 1 + leftist_rank(a->right);
    return a;
}

static void leftist_add(struct leftist_heap *heap, int key) {
    struct leftist_node *node = must_allocate(sizeof *node);
    *node = (struct leftist_node){.key = key, .rank = 1};
    heap->root = leftist_merge(heap->root, node);
}

static int leftist_remove_min(struct leftist_heap *heap) {
    struct leftist_node old = *heap->root;
    free(heap->root);
    heap->root = leftist_merge(old.left, old.right);
    return old.key;
}

static bool leftist_holds(const struct leftist_node *node, int key) {
    return node && node->key <= key &&
           (node->key == key || leftist_holds(node->left, key) || leftist_holds(node->right, key));
}

static bool leftist_find(const struct leftist_heap *heap, int key) {
    return leftist_holds(heap->root, key);
}

static void leftist_each(const struct leftist_heap *heap, tri_key_visitor *visit, void *context) {
    TREE_EACH_KEY(heap->root, visit, context);
}

static void leftist_clear(struct leftist_heap *heap) { TREE_CLEAR(heap->root); }

/* `remove K` removes the least key, and answers whether that was K. */
static tri_status leftist_call_remove(tri_runner *run, tri_any_function *function, void *heap,
                                      int key, int *value TRI_UNUSED_, bool *truth) {
    struct tri_call_leftist_remove_min call = {.h = heap};
    tri_status status = run(&tri_routine_leftist_remove_min, function, &call, TRI_HERE_);
    *truth = call.tri_result == key;
    return status;
}

/* A part for TRI_REGISTER, which has none for a function that takes no key. */
#define LEFTIST_REMOVE_DEFINE(...)
#define LEFTIST_REMOVE_NAME(adapter, c_type, name) \
    TRI_METHOD_NAME(leftist_call_remove, c_type, TRI_VERB_REMOVE, (), name, name)

TRI_REGISTER(leftist_heap, "leftist-heap", TRI_LIKE_HEAP, "Leftist heap", TRI_ADD(leftist_add),
             (LEFTIST_REMOVE_, leftist_remove_min), TRI_FIND(leftist_find),
             TRI_EACH_KEY(leftist_each), TRI_CLEAR(leftist_clear));

#endif
