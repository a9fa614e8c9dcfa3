/* The red-black tree's implementation. Mirror cases are written once, with the side as a bool. */
#include "structures/int_tree_map.h"

#include "structures/memory.h"
#include "structures/search_tree.h"

static bool is_red(const struct int_tree_node *node) { return node && node->red; }
static bool is_right_child(const struct int_tree_node *node) { return node == node->parent->right; }

static struct int_tree_node **child(struct int_tree_node *node, bool right) {
    return right ? &node->right : &node->left;
}

static void adopt(struct int_tree_node *parent, bool right, struct int_tree_node *node) {
    *child(parent, right) = node;
    if (node) node->parent = parent;
}

/* Hangs `heir`, which may be NULL, where `node` hangs. */
static void replace(struct int_tree_map *map, struct int_tree_node *node,
                    struct int_tree_node *heir) {
    *(node->parent ? child(node->parent, is_right_child(node)) : &map->root) = heir;
    if (heir) heir->parent = node->parent;
}

/* Rotates `node` above its parent. */
static void lift(struct int_tree_map *map, struct int_tree_node *node) {
    struct int_tree_node *parent = node->parent;
    bool right = is_right_child(node);
    replace(map, parent, node);
    adopt(parent, right, *child(node, !right));
    adopt(node, !right, parent);
}

/* `node` is red, and its parent may be too. */
static void mend_double_red(struct int_tree_map *map, struct int_tree_node *node) {
    while (is_red(node->parent)) {
        struct int_tree_node *parent = node->parent, *grandparent = parent->parent;
        struct int_tree_node *uncle = *child(grandparent, !is_right_child(parent));
        grandparent->red = true;
        if (is_red(uncle)) {
            parent->red = uncle->red = false;
            node = grandparent;
            continue;
        }
        struct int_tree_node *middle =
            is_right_child(node) == is_right_child(parent) ? parent : node;
        if (middle == node) lift(map, middle);
        lift(map, middle);
        middle->red = false;
        break;
    }
    map->root->red = false;
}

bool int_tree_map_add(struct int_tree_map *map, int key, int value) {
    struct int_tree_node *parent = NULL, **link = &map->root;
    for (; *link; link = child(parent, key > parent->key)) {
        parent = *link;
        if (parent->key == key) return false;
    }
    *link = must_allocate(sizeof **link);
    **link = (struct int_tree_node){.key = key, .value = value, .red = true, .parent = parent};
    mend_double_red(map, *link);
    map->size++;
    return true;
}

/* The paths through the black `node` are about to lose one black node. */
static void mend_missing_black(struct int_tree_map *map, struct int_tree_node *node) {
    while (node->parent && !node->red) {
        struct int_tree_node *parent = node->parent;
        bool right = is_right_child(node);
        struct int_tree_node *sibling = *child(parent, !right);
        struct int_tree_node *near = *child(sibling, right), *far = *child(sibling, !right);
        if (sibling->red) {
            sibling->red = false;
            parent->red = true;
            lift(map, sibling);
        } else if (is_red(far)) {
            sibling->red = parent->red;
            parent->red = far->red = false;
            lift(map, sibling);
            return;
        } else if (is_red(near)) {
            near->red = false;
            sibling->red = true;
            lift(map, near);
        } else {
            sibling->red = true;
            node = parent;
        }
    }
    node->red = false;
}

/* Takes out a node that has at most one child. Such a child is a red leaf. */
static void detach(struct int_tree_map *map, struct int_tree_node *node) {
    struct int_tree_node *heir = node->left ? node->left : node->right;
    if (heir)
        heir->red = false;
    else
        mend_missing_black(map, node);
    replace(map, node, heir);
}

bool int_tree_map_remove(struct int_tree_map *map, int key) {
    struct int_tree_node *node = TREE_SEARCH(map->root, key);
    if (!node) return false;
    if (node->left && node->right) {
        struct int_tree_node *successor = node->right;
        while (successor->left) successor = successor->left;
        detach(map, successor);
        successor->red = node->red;
        replace(map, node, successor);
        adopt(successor, false, node->left);
        adopt(successor, true, node->right);
    } else {
        detach(map, node);
    }
    free(node);
    map->size--;
    return true;
}

bool int_tree_map_find(const struct int_tree_map *map, int key) {
    return int_tree_map_get(map, key, NULL);
}

bool int_tree_map_get(const struct int_tree_map *map, int key, int *value) {
    const struct int_tree_node *node = TREE_SEARCH(map->root, key);
    if (node && value) *value = node->value;
    return node;
}

void int_tree_map_each(const struct int_tree_map *map, void (*visit)(int key, void *context),
                       void *context) {
    TREE_EACH_KEY(map->root, visit, context);
}

void int_tree_map_clear(struct int_tree_map *map) {
    TREE_CLEAR(map->root);
    map->size = 0;
}
