/* The binary search tree's implementation. Nothing recurses, since the tree may be one long path.
 */
#include "structures/bst.h"

#include "structures/memory.h"
#include "structures/search_tree.h"

bool bst_add(struct bst *tree, int key) {
    struct bst_node **link = TREE_LINK_TO(tree->root, key);
    if (*link) return false;
    *link = must_allocate(sizeof **link);
    **link = (struct bst_node){.key = key};
    return true;
}

static struct bst_node *detach_least(struct bst_node **link) {
    while ((*link)->left) link = &(*link)->left;
    struct bst_node *least = *link;
    *link = least->right;
    return least;
}

bool bst_remove(struct bst *tree, int key) {
    struct bst_node **link = TREE_LINK_TO(tree->root, key), *node = *link;
    if (!node) return false;
    if (node->left && node->right) {
        struct bst_node *successor = detach_least(&node->right);
        successor->left = node->left;
        successor->right = node->right;
        *link = successor;
    } else {
        *link = node->left ? node->left : node->right;
    }
    free(node);
    return true;
}

bool bst_find(const struct bst *tree, int key) { return TREE_SEARCH(tree->root, key); }

void bst_each(const struct bst *tree, void (*visit)(int key, void *context), void *context) {
    TREE_EACH_KEY(tree->root, visit, context);
}

void bst_clear(struct bst *tree) { TREE_CLEAR(tree->root); }
