/* A set of integers in an AVL tree. A zeroed one is empty. */
#ifndef STRUCTURES_AVL_TREE_H
#define STRUCTURES_AVL_TREE_H

#include <stdbool.h>

struct avl_node {
    int key;
    int height; /* 1 for a leaf */
    struct avl_node *left, *right;
};

struct avl_tree {
    struct avl_node *root;
};

/* These two return whether the set changed. */
bool avl_tree_add(struct avl_tree *tree, int key);
bool avl_tree_remove(struct avl_tree *tree, int key);

bool avl_tree_find(const struct avl_tree *tree, int key);
void avl_tree_each(const struct avl_tree *tree, void (*visit)(int key, void *context),
                   void *context);
void avl_tree_clear(struct avl_tree *tree);

#endif
