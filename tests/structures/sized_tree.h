/* A search tree whose nodes store the sizes of their subtrees. */
#ifndef TESTS_STRUCTURES_SIZED_TREE_H
#define TESTS_STRUCTURES_SIZED_TREE_H

#include "structures/memory.h"
#include "structures/search_tree.h"
#include "structures/tree_clauses.h"

#include <tritium/structure.h>

struct sized_node {
    int key;
    size_t size;
    struct sized_node *left, *right;
};

struct sized_tree {
    struct sized_node *root;
};

TRI_STRUCT(sized_node, struct sized_node, TRI_INT(key), TRI_INT(size), TRI_LINK(left, sized_node),
           TRI_LINK(right, sized_node));
TRI_STRUCT(sized_tree, struct sized_tree, TRI_LINK(root, sized_node),
           TRI_DERIVED(nodes, sized_node));

TRI_DEFINE(sized_tree, nodes, t) { return tri_reach(t->root, left, right); }

TRI_INVARIANT(sized_tree, t) { TREE_CLAUSE(t); }

TRI_INVARIANT(sized_node, n) {
    ORDER_CLAUSES(n);
    tri_clause("size counts the subtree",
               tri_eq(n->size, tri_add(1, tri_sum(n->left->size), tri_sum(n->right->size))));
}

static void sized_reshape(TRI_TERM(sized_tree) t) {
    tri_modifies(t->root, t->nodes->left, t->nodes->right, t->nodes->size);
}

TRI_CONTRACT(bool, sized_add, (sized_tree, t), (int, x)) {
    SET_ADDS(t, x, sized_node, sized_reshape);
}

TRI_CONTRACT(bool, sized_remove, (sized_tree, t), (int, x)) { SET_REMOVES(t, x, sized_reshape); }

TRI_CONTRACT(bool, sized_find, (const sized_tree, t), (int, x)) {
    tri_returns(tri_in(x, t->nodes->key));
}

static bool sized_find(const struct sized_tree *tree, int key) {
    return TREE_SEARCH(tree->root, key);
}

/* Changes the sizes above the place of `key`. */
static void sized_count(struct sized_node *node, int key, int change) {
    for (; node && node->key != key; node = key < node->key ? node->left : node->right)
        node->size += (size_t)change;
}

static bool sized_add(struct sized_tree *tree, int key) {
    struct sized_node **link = TREE_LINK_TO(tree->root, key);
    if (*link) return false;
    sized_count(tree->root, key, 1);
    *link = must_allocate(sizeof **link);
    **link = (struct sized_node){.key = key, .size = 1};
    return true;
}

static struct sized_node *sized_join(struct sized_node *smaller, struct sized_node *larger) {
    if (!smaller || !larger) return smaller ? smaller : larger;
    smaller->size += larger->size;
    smaller->right = sized_join(smaller->right, larger);
    return smaller;
}

static bool sized_remove(struct sized_tree *tree, int key) {
    struct sized_node **link = TREE_LINK_TO(tree->root, key), *node = *link;
    if (!node) return false;
    sized_count(tree->root, key, -1);
    *link = sized_join(node->left, node->right);
    free(node);
    return true;
}

static void sized_each(const struct sized_tree *tree, tri_key_visitor *visit, void *context) {
    TREE_EACH_KEY(tree->root, visit, context);
}

static void sized_clear(struct sized_tree *tree) { TREE_CLEAR(tree->root); }

TRI_REGISTER(sized_tree, "sized-tree", TRI_LIKE_SET, "Search tree with subtree sizes",
             TRI_ADD(sized_add), TRI_REMOVE(sized_remove), TRI_FIND(sized_find),
             TRI_EACH_KEY(sized_each), TRI_CLEAR(sized_clear));

#endif
