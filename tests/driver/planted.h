/* Bugs planted in the bundled implementations, of kinds that real containers have had. Each
 * smallest size is argued by hand beside its bug. */
#ifndef TESTS_DRIVER_PLANTED_H
#define TESTS_DRIVER_PLANTED_H

#include "structures/array_heap.h"
#include "structures/avl_tree.h"
#include "structures/bst.h"
#include "structures/int_tree_map.h"
#include "structures/linked_list.h"
#include "structures/search_tree.h"

#include <signal.h>
#include <tritium/structure.h>
#include <tritium/test.h>

/* The last key must be below the hole's parent, and so in another subtree: index 5 and index 3. */
static bool remove_sifting_only_down(struct array_heap *heap, int key) {
    int *keys = heap->keys;
    size_t hole = 0;
    while (hole < heap->size && keys[hole] != key) hole++;
    if (hole == heap->size) return false;
    int last = keys[--heap->size];
    for (size_t child = 2 * hole + 1; child < heap->size; hole = child, child = 2 * hole + 1) {
        if (child + 1 < heap->size && keys[child + 1] < keys[child]) child++;
        if (last <= keys[child]) break;
        keys[hole] = keys[child];
    }
    keys[hole] = last;
    return true;
}

/* A tie needs one key to tie with. */
static bool add_dropping_a_tie(struct array_heap *heap, int key) {
    return array_heap_find(heap, key) || array_heap_add(heap, key);
}

static int remeasure(struct avl_node *node) {
    if (!node) return 0;
    int left = remeasure(node->left), right = remeasure(node->right);
    return node->height = 1 + (left > right ? left : right);
}

/* The root's height falls when its only child goes. */
static bool remove_leaving_a_stale_height(struct avl_tree *tree, int key) {
    int height = tree->root ? tree->root->height : 0;
    bool was_there = avl_tree_remove(tree, key);
    if (tree->root && height) tree->root->height = height;
    return was_there;
}

/* The successor is unlinked with no rebalancing above it. The smallest right subtree that this
 * unbalances has four nodes, and the root then needs a left one of two. */
static bool remove_missing_a_rebalance(struct avl_tree *tree, int key) {
    struct avl_node *node = tree->root;
    if (!node || node->key != key || !node->right || !node->right->left)
        return avl_tree_remove(tree, key);
    struct avl_node **least = &node->right;
    while ((*least)->left) least = &(*least)->left;
    struct avl_node *successor = *least;
    *least = successor->right;
    *successor = (struct avl_node){successor->key, 0, node->left, node->right};
    tree->root = successor;
    free(node);
    remeasure(successor);
    return true;
}

/* Removing the last of two nodes leaves the tail NULL, as if the list were empty. */
static bool remove_losing_the_tail(struct linked_list *list, int key) {
    const struct list_node *tail = list->tail;
    bool was_there = linked_list_remove(list, key);
    if (list->tail != tail) list->tail = NULL;
    return was_there;
}

/* The wrong one of two equal keys goes. */
static bool remove_the_last_occurrence(struct linked_list *list, int key) {
    struct list_node *node = list->tail;
    while (node && node->key != key) node = node->previous;
    if (!node) return false;
    *(node->previous ? &node->previous->next : &list->head) = node->next;
    *(node->next ? &node->next->previous : &list->tail) = node->previous;
    free(node);
    list->size--;
    return true;
}

/* A look-up that moves what it finds to the front, which shows on the second of two keys. */
static bool find_moving_the_key(const struct linked_list *list, int key) {
    struct list_node *node = list->head;
    while (node && node->key != key) node = node->next;
    if (node) node->key = list->head->key, list->head->key = key;
    return node;
}

/* The back link points at the link before it, as in a tail queue, and not at the element. */
static bool add_linking_to_the_handle(struct linked_list *list, int key) {
    struct list_node *old = list->tail;
    linked_list_add(list, key);
    if (old) list->tail->previous = (struct list_node *)&old->next;
    return true;
}

/* A node with two children is the least that has a successor to splice in. */
static bool remove_crashing(struct bst *tree, int key) {
    const struct bst_node *node = TREE_SEARCH(tree->root, key);
    if (node && node->left && node->right) raise(SIGSEGV);
    return bst_remove(tree, key);
}

/* Adding a key that is present overwrites its value. */
static bool add_overwriting(struct int_tree_map *map, int key, int value) {
    struct int_tree_node *node = TREE_SEARCH(map->root, key);
    if (node) node->value = value;
    return int_tree_map_add(map, key, value);
}

static const struct planted_bug {
    const char *name, *structure;
    tri_verb verb;
    tri_any_function *function;
    size_t smallest_size;
    const char *symptom;
} planted_bugs[] = {
#define PLANTED(function, structure, verb, size, symptom) \
    { #function, structure, TRI_VERB_##verb, (tri_any_function *)function, size, symptom }
    PLANTED(remove_sifting_only_down, "array-heap", REMOVE, 6, "smaller than its parent"),
    PLANTED(add_dropping_a_tie, "array-heap", ADD, 1, "postcondition"),
    PLANTED(remove_leaving_a_stale_height, "avl-tree", REMOVE, 2, "the stored height is right"),
    PLANTED(remove_missing_a_rebalance, "avl-tree", REMOVE, 7, "balanced"),
    PLANTED(remove_losing_the_tail, "linked-list", REMOVE, 2, "the tail is the last node"),
    PLANTED(remove_the_last_occurrence, "linked-list", REMOVE, 2, "that the call releases"),
    PLANTED(find_moving_the_key, "linked-list", FIND, 2, "key"),
    PLANTED(add_linking_to_the_handle, "linked-list", ADD, 1, "previous"),
    PLANTED(remove_crashing, "bst", REMOVE, 3, "the function "),
    PLANTED(add_overwriting, "int-tree-map", ADD, 1, "value"),
#undef PLANTED
};

enum { PLANTED_BUGS = sizeof planted_bugs / sizeof *planted_bugs };

static inline tri_status test_bundled(const char *name, tri_verb verb, tri_any_function *function,
                                      tri_test test) {
    const tri_structure *structure;
    tri_status status = tri_find_structure(name, &structure);
    if (status != TRI_OK) return status;
    test.grow = structure->methods[TRI_VERB_ADD].contract;
    return tri_run_test_(structure->methods[verb].contract,
                         function ? function : structure->methods[verb].function, &test);
}

static inline tri_status test_planted(const struct planted_bug *bug, tri_test test) {
    return test_bundled(bug->structure, bug->verb, bug->function, test);
}

#endif
