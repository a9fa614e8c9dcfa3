/* A set of integers in an unbalanced binary search tree. A zeroed one is empty. */
#ifndef STRUCTURES_BST_H
#define STRUCTURES_BST_H

#include <stdbool.h>

struct bst_node {
    int key;
    struct bst_node *left, *right;
};

struct bst {
    struct bst_node *root;
};

/* These two return whether the set changed. */
bool bst_add(struct bst *tree, int key);
bool bst_remove(struct bst *tree, int key);

bool bst_find(const struct bst *tree, int key);
void bst_each(const struct bst *tree, void (*visit)(int key, void *context), void *context);
void bst_clear(struct bst *tree);

#endif
