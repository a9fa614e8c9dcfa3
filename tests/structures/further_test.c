/* Four structures that are not bundled, and have no generator. */
#include "tests/structures/leftist_heap.h"
#include "tests/structures/model.h"
#include "tests/structures/sized_tree.h"
#include "tests/structures/sorted_ring.h"
#include "tests/structures/treap.h"

#include <limits.h>
#include <tritium/criterion.h>

static void inspect_priorities(const struct treap_node *node, int highest) {
    if (!node) return;
    INSIST(node->priority <= highest);
    inspect_priorities(node->left, node->priority);
    inspect_priorities(node->right, node->priority);
}

static void inspect_treap(const void *treap) {
    inspect_priorities(((const struct treap *)treap)->root, INT_MAX);
}

static size_t true_size(const struct sized_node *node) {
    if (!node) return 0;
    INSIST(node->size == 1 + true_size(node->left) + true_size(node->right));
    return node->size;
}

static void inspect_sized_tree(const void *tree) {
    true_size(((const struct sized_tree *)tree)->root);
}

static int true_rank(const struct leftist_node *node, int least) {
    if (!node) return 0;
    int left = true_rank(node->left, node->key), right = true_rank(node->right, node->key);
    INSIST(node->key >= least && left >= right && node->rank == right + 1);
    return node->rank;
}

static void inspect_leftist_heap(const void *heap) {
    true_rank(((const struct leftist_heap *)heap)->root, INT_MIN);
}

static void inspect_ring(const void *ring) {
    const struct ring_node *head = ((const struct ring *)ring)->head;
    int count = 0;
    for (const struct ring_node *node = head; node && node->next != head; node = node->next)
        INSIST(node->next && node->key <= node->next->key && ++count < MODEL_CAPACITY);
}

/* The real code meets the contracts, and then takes turns with them. */
static void check_and_execute(const char *name, struct comparison comparison) {
    comparison.mode = TRI_MODE_CHECK;
    comparison.limit = 60;
    comparison.steps = 1500;
    tri_assert_ok(model_compare(structure_named(name), comparison));
    comparison.mode = TRI_MODE_EXECUTE;
    comparison.limit = 12;
    comparison.steps = 300;
    comparison.interleaves_real_calls = true;
    tri_assert_ok(model_compare(structure_named(name), comparison));
}

Test(further, treap) { check_and_execute("treap", (struct comparison){.inspect = inspect_treap}); }

Test(further, sized_tree) {
    check_and_execute("sized-tree", (struct comparison){.inspect = inspect_sized_tree});
}

Test(further, leftist_heap) {
    check_and_execute("leftist-heap",
                      (struct comparison){.inspect = inspect_leftist_heap, .removes_least = true});
}

Test(further, sorted_ring) {
    check_and_execute("sorted-ring", (struct comparison){.inspect = inspect_ring});
}
