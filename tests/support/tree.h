/* A search tree, described as a user would describe it. */
#ifndef TESTS_SUPPORT_TREE_H
#define TESTS_SUPPORT_TREE_H

#include <stdlib.h>
#include <tritium.h>

struct node {
    struct node *left, *right;
    long key;
};

struct tree {
    struct node *root;
};

TRI_STRUCT(node, struct node, TRI_LINK(left, node), TRI_LINK(right, node), TRI_INT(key),
           TRI_RECURSIVE(height, int, 0));
TRI_STRUCT(tree, struct tree, TRI_LINK(root, node), TRI_DERIVED(nodes, node));

TRI_DEFINE(node, height, n) { return tri_add(1, tri_max(n->left->height, n->right->height)); }
TRI_DEFINE(tree, nodes, t) { return tri_reach(t->root, left, right); }

TRI_INVARIANT(tree, t) { tri_clause("is a tree", tri_tree(t->root, left, right)); }
TRI_INVARIANT(node, n) {
    tri_clause("left keys are smaller", tri_lt(tri_reach(n->left, left, right)->key, n->key));
    tri_clause("right keys are larger", tri_gt(tri_reach(n->right, left, right)->key, n->key));
}

TRI_CONTRACT(bool, tree_add, (tree, t), (long, x)) {
    TRI_WHEN(tri_in(x, t->nodes->key)) {
        tri_returns(false);
    }
    TRI_OTHERWISE {
        tri_fresh(node, 1);
        tri_modifies(t->root, t->nodes->left, t->nodes->right);
        tri_clause("x is added", tri_eq(t->nodes->key, tri_union(tri_old(t->nodes->key), x)));
        tri_returns(true);
    }
}

TRI_CONTRACT(void, tree_remove, (tree, t), (long, x)) {
    tri_requires(tri_in(x, t->nodes->key));
    tri_releases(tri_filter(n, t->nodes, tri_eq(n->key, x)));
    tri_modifies(t->root, t->nodes->left, t->nodes->right);
    tri_clause("x is removed", tri_eq(t->nodes->key, tri_minus(tri_old(t->nodes->key), x)));
}

/* The link that holds `key`, or would. */
static inline struct node **tree_place(struct tree *tree, long key) {
    struct node **place = &tree->root;
    while (*place && (*place)->key != key)
        place = key < (*place)->key ? &(*place)->left : &(*place)->right;
    return place;
}

static inline bool tree_insert(struct tree *tree, long key) {
    struct node **place = tree_place(tree, key);
    if (*place) return false;
    if (!(*place = calloc(1, sizeof **place))) abort();
    (*place)->key = key;
    return true;
}

/* Adds the keys in order, up to the first that is 0. */
static inline struct tree tree_from(const long *keys) {
    struct tree tree = {NULL};
    while (*keys) tree_insert(&tree, *keys++);
    return tree;
}
#define TREE_OF(...) tree_from((const long[]){__VA_ARGS__, 0})

static inline void nodes_free(struct node *node) {
    if (!node) return;
    nodes_free(node->left);
    nodes_free(node->right);
    free(node);
}

/* Declares a tree that is freed at the end of the block. */
static inline void tree_free(struct tree *tree) { nodes_free(tree->root); }
#define OWNED_TREE __attribute__((cleanup(tree_free))) struct tree

#endif
