/* The AVL tree's implementation. Each change rebalances on the way back from its recursion. */
#include "structures/avl_tree.h"

#include "structures/memory.h"
#include "structures/search_tree.h"

#include <assert.h>

static int height(const struct avl_node *node) { return node ? node->height : 0; }
static int lean(const struct avl_node *node) { return height(node->right) - height(node->left); }

static void measure(struct avl_node *node) {
    node->height = 1 + height(lean(node) > 0 ? node->right : node->left);
}

static struct avl_node **child(struct avl_node *node, bool right) {
    return right ? &node->right : &node->left;
}

/* Puts a child of the node at `link` in that node's place. */
static void lift(struct avl_node **link, bool right) {
    struct avl_node *top = *link, *lifted = *child(top, right);
    *child(top, right) = *child(lifted, !right);
    *child(lifted, !right) = top;
    *link = lifted;
    measure(top);
    measure(lifted);
}

static void rebalance(struct avl_node **link) {
    measure(*link);
    int excess = lean(*link);
    if (abs(excess) < 2) return;
    bool right = excess > 0;
    struct avl_node **taller = child(*link, right);
    assert(*taller);
    if (lean(*taller) == (right ? -1 : 1)) lift(taller, !right);
    lift(link, right);
}

static bool insert(struct avl_node **link, int key) {
    if (!*link) {
        *link = must_allocate(sizeof **link);
        **link = (struct avl_node){.key = key, .height = 1};
        return true;
    }
    if (key == (*link)->key || !insert(child(*link, key > (*link)->key), key)) return false;
    rebalance(link);
    return true;
}

static struct avl_node *detach_least(struct avl_node **link) {
    struct avl_node *least = *link;
    if (least->left) {
        least = detach_least(&least->left);
        rebalance(link);
    } else {
        *link = least->right;
    }
    return least;
}

static bool erase(struct avl_node **link, int key) {
    struct avl_node *node = *link;
    if (!node) return false;
    if (key != node->key) {
        if (!erase(child(node, key > node->key), key)) return false;
    } else if (node->right) {
        *link = detach_least(&node->right);
        (*link)->left = node->left;
        (*link)->right = node->right;
        free(node);
    } else {
        *link = node->left;
        free(node);
    }
    if (*link) rebalance(link);
    return true;
}

bool avl_tree_add(struct avl_tree *tree, int key) { return insert(&tree->root, key); }
bool avl_tree_remove(struct avl_tree *tree, int key) { return erase(&tree->root, key); }
bool avl_tree_find(const struct avl_tree *tree, int key) { return TREE_SEARCH(tree->root, key); }

void avl_tree_each(const struct avl_tree *tree, void (*visit)(int key, void *context),
                   void *context) {
    TREE_EACH_KEY(tree->root, visit, context);
}

void avl_tree_clear(struct avl_tree *tree) { TREE_CLEAR(tree->root); }
