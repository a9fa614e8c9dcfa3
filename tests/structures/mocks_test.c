/* What the contracts build is sound by checks in plain C, and the real code can carry on from it.
 */
#include "structures/array_heap.h"
#include "structures/avl_tree.h"
#include "structures/int_tree_map.h"
#include "structures/linked_list.h"
#include "tests/structures/model.h"

#include <stdlib.h>
#include <tritium/criterion.h>

static int avl_height(const struct avl_node *node) {
    if (!node) return 0;
    int left = avl_height(node->left), right = avl_height(node->right);
    INSIST(abs(left - right) < 2 && node->height == 1 + (left > right ? left : right));
    return node->height;
}

static void inspect_avl_tree(const void *tree) {
    avl_height(((const struct avl_tree *)tree)->root);
}

static int black_height(const struct int_tree_node *node, const struct int_tree_node *parent,
                        size_t *count) {
    if (!node) return 0;
    ++*count;
    int left = black_height(node->left, node, count),
        right = black_height(node->right, node, count);
    INSIST(node->parent == parent && left == right && (!node->red || (parent && !parent->red)));
    return left + !node->red;
}

static void inspect_map(const void *object) {
    const struct int_tree_map *map = object;
    size_t count = 0;
    black_height(map->root, NULL, &count);
    INSIST(map->size == count);
}

static void inspect_list(const void *object) {
    const struct linked_list *list = object;
    const struct list_node *last = NULL;
    size_t count = 0;
    for (const struct list_node *node = list->head; node; last = node, node = node->next, count++)
        INSIST(node->previous == last);
    INSIST(list->tail == last && list->size == count);
}

/* Writing the dead slots lets a sanitizer see a capacity that overstates the allocation. */
static void inspect_heap(const void *object) {
    const struct array_heap *heap = object;
    INSIST(heap->size <= heap->capacity);
    for (size_t i = 1; i < heap->size; i++) INSIST(heap->keys[(i - 1) / 2] <= heap->keys[i]);
    for (size_t i = heap->size; i < heap->capacity; i++) heap->keys[i] = -1;
}

/* The order of a search tree shows in what the real code finds there. */
static void interleave(const char *name, void (*inspect)(const void *object)) {
    for (int no_generator = 0; no_generator < 2; no_generator++) {
        tri_assert_ok(tri_set_options(&(tri_options){.no_generator = no_generator}));
        tri_assert_ok(
            model_compare(structure_named(name), (struct comparison){.mode = TRI_MODE_EXECUTE,
                                                                     .limit = 40,
                                                                     .steps = 500,
                                                                     .interleaves_real_calls = true,
                                                                     .inspect = inspect}));
    }
}

Test(mocks, bst) { interleave("bst", NULL); }
Test(mocks, avl_tree) { interleave("avl-tree", inspect_avl_tree); }
Test(mocks, int_tree_map) { interleave("int-tree-map", inspect_map); }
Test(mocks, linked_list) { interleave("linked-list", inspect_list); }
Test(mocks, array_heap) { interleave("array-heap", inspect_heap); }

Test(mocks, get_accepts_no_place_for_the_value) {
    struct int_tree_map map = {0};
    int_tree_map_add(&map, 1, 2);
    const tri_method *get = &structure_named("int-tree-map")->methods[TRI_VERB_GET];
    for (int key = 0; key < 2; key++) {
        bool found;
        tri_assert_ok(get->call(tri_execute_, NULL, &map, key, NULL, &found));
        cr_assert_eq(found, key == 1);
    }
    int_tree_map_clear(&map);
}
