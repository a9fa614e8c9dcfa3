/* The real implementations meet their contracts, and the contracts catch planted bugs. */
#include "structures/array_heap.h"
#include "structures/avl_tree.h"
#include "structures/bst.h"
#include "structures/int_tree_map.h"
#include "structures/linked_list.h"
#include "tests/structures/model.h"

#include <limits.h>
#include <string.h>
#include <tritium/criterion.h>

static tri_status compare(const tri_structure *structure, tri_mode mode, size_t limit, int steps) {
    return model_compare(structure,
                         (struct comparison){.mode = mode, .limit = limit, .steps = steps});
}

Test(implementations, meet_their_contracts_and_match_the_model) {
    for (const char *const *name = bundled_structures; *name; name++) {
        const tri_structure *structure = structure_named(*name);
        tri_assert_ok(compare(structure, TRI_MODE_CHECK, 4, 1000));
        tri_assert_ok(compare(structure, TRI_MODE_CHECK, 100, 3000));
        tri_assert_ok(compare(structure, TRI_MODE_IMPLEMENTATION, 1000, 8000));
    }
}

static void expect_next(int key, void *context) {
    int *next = context;
    INSIST(key == (*next)++);
}

Test(implementations, a_tree_that_is_one_long_path_needs_no_stack) {
    enum { LENGTH = 500000 };
    struct bst tree = {0};
    for (int key = 0; key < LENGTH; key++) {
        struct bst top = {0};
        bst_add(&top, key);
        top.root->left = tree.root;
        tree = top;
    }
    cr_assert(bst_remove(&tree, 0));
    int next = 1;
    bst_each(&tree, expect_next, &next);
    cr_assert_eq(next, LENGTH);
    bst_clear(&tree);
    cr_assert_null(tree.root);
}

static bool bst_remove_changes_another(struct bst *tree, int key) {
    bool removed = bst_remove(tree, key);
    if (removed && tree->root && !tree->root->right) tree->root->key = INT_MAX;
    return removed;
}

static bool bst_add_mirrors_the_root(struct bst *tree, int key) {
    if (!bst_add(tree, key)) return false;
    *tree->root = (struct bst_node){tree->root->key, tree->root->right, tree->root->left};
    return true;
}

static bool bst_find_misses_the_root(const struct bst *tree, int key) {
    return bst_find(tree, key) && tree->root->key != key;
}

static bool avl_remove_leaves_a_stale_height(struct avl_tree *tree, int key) {
    int height = tree->root ? tree->root->height : 0;
    bool removed = avl_tree_remove(tree, key);
    if (tree->root) tree->root->height = height;
    return removed;
}

static bool avl_add_never_rotates_the_root(struct avl_tree *tree, int key) {
    struct avl_node *root = tree->root;
    if (!root || key == root->key) return avl_tree_add(tree, key);
    struct avl_node **link = key < root->key ? &root->left : &root->right;
    struct avl_tree below = {*link};
    bool added = avl_tree_add(&below, key);
    *link = below.root;
    if (below.root->height == root->height) root->height++;
    return added;
}

static bool map_add_overwrites(struct int_tree_map *map, int key, int value) {
    if (map->root && map->root->key == key) map->root->value = value;
    return int_tree_map_add(map, key, value);
}

static bool map_remove_swaps_values(struct int_tree_map *map, int key) {
    if (!int_tree_map_remove(map, key)) return false;
    if (!map->root || !map->root->left) return true;
    int value = map->root->value;
    map->root->value = map->root->left->value;
    map->root->left->value = value;
    return true;
}

static bool map_add_blackens(struct int_tree_map *map, int key, int value) {
    if (!int_tree_map_add(map, key, value)) return false;
    if (map->root->left) map->root->left->red = false;
    return true;
}

static bool map_add_reddens(struct int_tree_map *map, int key, int value) {
    if (!int_tree_map_add(map, key, value)) return false;
    if (map->size == 4) map->root->left->red = map->root->right->red = true;
    return true;
}

static bool map_add_orphans(struct int_tree_map *map, int key, int value) {
    if (!int_tree_map_add(map, key, value)) return false;
    if (map->root->right) map->root->right->parent = NULL;
    return true;
}

static bool map_get_clobbers(const struct int_tree_map *map, int key, int *value) {
    *value = -1;
    return int_tree_map_get(map, key, value);
}

static bool list_add_keeps_the_tail(struct linked_list *list, int key) {
    linked_list_add(list, key);
    if (list->tail->previous) list->tail = list->tail->previous;
    return true;
}

static bool list_add_forgets_previous(struct linked_list *list, int key) {
    linked_list_add(list, key);
    list->tail->previous = NULL;
    return true;
}

static bool list_remove_keeps_the_size(struct linked_list *list, int key) {
    bool removed = linked_list_remove(list, key);
    list->size += removed;
    return removed;
}

static bool list_remove_reorders(struct linked_list *list, int key) {
    if (!linked_list_remove(list, key)) return false;
    if (!list->head) return true;
    int first = list->head->key;
    list->head->key = list->tail->key;
    list->tail->key = first;
    return true;
}

static bool heap_remove_never_sifts(struct array_heap *heap, int key) {
    for (size_t i = 0; i < heap->size; i++) {
        if (heap->keys[i] != key) continue;
        heap->keys[i] = heap->keys[--heap->size];
        return true;
    }
    return false;
}

static bool heap_add_drops_duplicates(struct array_heap *heap, int key) {
    return array_heap_find(heap, key) || array_heap_add(heap, key);
}

#define BUG(structure, verb, function, words) \
    { structure, #function, TRI_VERB_##verb, (tri_any_function *)(function), words }

static const struct bug {
    const char *structure, *name;
    tri_verb verb;
    tri_any_function *function;
    const char *words; /* in the explanation */
} bugs[] = {
    BUG("bst", REMOVE, bst_remove_changes_another, "the key is removed"),
    BUG("bst", ADD, bst_add_mirrors_the_root, "keys are"),
    BUG("bst", FIND, bst_find_misses_the_root, "returns"),
    BUG("avl-tree", REMOVE, avl_remove_leaves_a_stale_height, "the stored height is right"),
    BUG("avl-tree", ADD, avl_add_never_rotates_the_root, "balanced"),
    BUG("int-tree-map", ADD, map_add_overwrites, "value"),
    BUG("int-tree-map", REMOVE, map_remove_swaps_values, "tri_without"),
    BUG("int-tree-map", ADD, map_add_blackens, "as many black nodes"),
    BUG("int-tree-map", ADD, map_add_reddens, "no red child"),
    BUG("int-tree-map", ADD, map_add_orphans, "point to their parent"),
    BUG("int-tree-map", GET, map_get_clobbers, "tri_old(value)"),
    BUG("linked-list", ADD, list_add_keeps_the_tail, "the tail is the last node"),
    BUG("linked-list", ADD, list_add_forgets_previous, "previous mirrors next"),
    BUG("linked-list", REMOVE, list_remove_keeps_the_size, "size counts the nodes"),
    BUG("linked-list", REMOVE, list_remove_reorders, "the first occurrence is removed"),
    BUG("array-heap", REMOVE, heap_remove_never_sifts, "smaller than its parent"),
    BUG("array-heap", ADD, heap_add_drops_duplicates, "tri_union"),
};

Test(implementations, each_planted_bug_breaks_the_clause_that_it_should) {
    for (const struct bug *bug = bugs; bug < bugs + sizeof bugs / sizeof *bugs; bug++) {
        tri_structure buggy = *structure_named(bug->structure);
        buggy.methods[bug->verb].function = bug->function;
        tri_status status = compare(&buggy, TRI_MODE_CHECK, 12, 2000);
        cr_expect(status == TRI_VIOLATED && strstr(tri_message(), bug->words), "%s: %s\n%s",
                  bug->name, tri_status_name(status), tri_message());
    }
}
