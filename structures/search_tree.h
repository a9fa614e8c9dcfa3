/* What the implementations of all search trees share. These are macros, because each tree has a
 * node type of its own, with members named `key`, `left` and `right`. */
#ifndef STRUCTURES_SEARCH_TREE_H
#define STRUCTURES_SEARCH_TREE_H

#include <stdlib.h>

/* The link that leads to the key `wanted`, or the empty one where it belongs. */
#define TREE_LINK_TO(root, wanted)                                                 \
    __extension__({                                                                \
        __typeof__(*(root)) **place = &(root);                                     \
        while (*place && (*place)->key != (wanted))                                \
            place = (wanted) < (*place)->key ? &(*place)->left : &(*place)->right; \
        place;                                                                     \
    })

/* The node with the key `wanted`, or NULL. */
#define TREE_SEARCH(root, wanted)          \
    __extension__({                        \
        __typeof__(*(root)) *top = (root); \
        *TREE_LINK_TO(top, wanted);        \
    })

/* Visits the keys in order. This is Morris's walk, which borrows empty right links for the way back
 * and so needs no stack, however deep the tree. */
#define TREE_EACH_KEY(root, visit, context)                                            \
    for (__auto_type at = (root); at;) {                                               \
        __auto_type before = at->left;                                                 \
        while (before && before->right && before->right != at) before = before->right; \
        if (before && !before->right) {                                                \
            before->right = at;                                                        \
            at = at->left;                                                             \
        } else {                                                                       \
            if (before) before->right = NULL;                                          \
            (visit)(at->key, context);                                                 \
            at = at->right;                                                            \
        }                                                                              \
    }

/* Frees every node, by rotating until the root has no left child. */
#define TREE_CLEAR(root)               \
    while (root) {                     \
        __auto_type top = (root);      \
        if (top->left) {               \
            (root) = top->left;        \
            top->left = (root)->right; \
            (root)->right = top;       \
        } else {                       \
            (root) = top->right;       \
            free(top);                 \
        }                              \
    }

#endif
