/* The shipped shapes, judged by plain C at every small size. */
#include "tests/support/solving.h"

struct node {
    struct node *left, *right, *parent;
    long key;
};

struct holder {
    struct node *root;
};

TRI_STRUCT(node, struct node, TRI_LINK(left, node), TRI_LINK(right, node), TRI_LINK(parent, node),
           TRI_INT(key), TRI_RECURSIVE(height, int, 0));
TRI_STRUCT(holder, struct holder, TRI_LINK(root, node));
TRI_DEFINE(node, height, n) { return tri_add(1, tri_max(n->left->height, n->right->height)); }

enum { LARGEST = 20 };

/* Declares name(size), which hands the shape a chain of `size` nodes and gives the new root. */
#define SHAPE(name, ...)                                                          \
    TRI_CONTRACT(void, name, (holder, h)) { tri_generate(h->root, __VA_ARGS__); } \
    static struct node *name(int size) { return TRI_EXECUTE(name, chain_of(size)), holder.root; }

static struct node nodes[LARGEST];
static struct holder holder;

static struct holder *chain_of(int size) {
    for (int i = 0; i < size; i++)
        nodes[i] = (struct node){.left = i + 1 < size ? &nodes[i + 1] : NULL, .key = i * 7 % 23};
    holder.root = size ? nodes : NULL;
    return &holder;
}

#define FOR_EACH_SIZE(size) \
    FOR_EACH_SOLVER()       \
        for (int size = 0; size <= LARGEST; size++)

SHAPE(balanced, tri_balanced_tree(left, right, parent))
SHAPE(complete, tri_complete_tree(left, right, parent))
SHAPE(chain, tri_chain(left, parent))
SHAPE(ring, tri_ring(left, parent))
SHAPE(forest, tri_binomial_forest(left, right, parent))

static int balanced_size(const struct node *node, const struct node *parent) {
    if (!node) return 0;
    cr_assert_eq(node->parent, parent);
    int left = balanced_size(node->left, node), right = balanced_size(node->right, node);
    cr_assert_leq(abs(left - right), 1);
    return left + right + 1;
}

Test(shapes, a_balanced_tree_splits_evenly_at_each_node) {
    FOR_EACH_SIZE(size) {
        cr_assert_eq(balanced_size(balanced(size), NULL), size);
    }
}

static void assert_complete(const struct node *node, const struct node *parent, int position,
                            int size) {
    cr_assert_eq(node != NULL, position <= size);
    if (!node) return;
    cr_assert_eq(node->parent, parent);
    assert_complete(node->left, node, 2 * position, size);
    assert_complete(node->right, node, 2 * position + 1, size);
}

Test(shapes, a_complete_tree_fills_its_levels_from_the_left) {
    FOR_EACH_SIZE(size) {
        assert_complete(complete(size), NULL, 1, size);
    }
}

Test(shapes, a_chain_keeps_its_order_and_a_ring_closes) {
    FOR_EACH_SIZE(size) {
        cr_assert_eq(chain(size), size ? nodes : NULL);
        for (int i = 0; i < size; i++)
            cr_assert(nodes[i].left == (i + 1 < size ? &nodes[i + 1] : NULL) &&
                      nodes[i].parent == (i ? &nodes[i - 1] : NULL));
        cr_assert_eq(ring(size), size ? nodes : NULL);
        for (int i = 0; i < size; i++)
            cr_assert(nodes[i].left == &nodes[(i + 1) % size] &&
                      nodes[i].left->parent == &nodes[i]);
    }
}

static void assert_binomial(const struct node *top, const struct node *parent, int degree) {
    cr_assert(top && top->parent == parent);
    const struct node *child = top->left;
    for (; degree-- > 0; child = child->right) assert_binomial(child, top, degree);
    cr_assert_null(child);
}

Test(shapes, a_binomial_forest_has_a_tree_for_each_bit_of_its_size) {
    FOR_EACH_SIZE(size) {
        const struct node *top = forest(size);
        for (int degree = 0; size >> degree; degree++) {
            if (!(size >> degree & 1)) continue;
            assert_binomial(top, NULL, degree);
            top = top->right;
        }
        cr_assert_null(top);
    }
}

TRI_CONTRACT(void, reshape, (holder, h), (int, on_the_left), (int, height)) {
    tri_generate(h->root, tri_any_tree(left, right));
    tri_ensures(tri_eq(tri_count(tri_reach(h->root->left, left, right)), on_the_left));
    tri_ensures(tri_eq(h->root->height, height));
}

static int height_of(const struct node *node) {
    if (!node) return 0;
    int left = height_of(node->left), right = height_of(node->right);
    return 1 + (left > right ? left : right);
}

Test(shapes, any_tree_tries_each_of_the_catalan_many) {
    FOR_EACH_SOLVER() {
        tri_assert_executes(reshape, NULL, chain_of(6), 0, 5);
        cr_assert(!holder.root->left && height_of(holder.root) == 5);
        assert_fails(TRI_TRY_EXECUTE(reshape, NULL, chain_of(5), 2, 2), TRI_BAD_GENERATOR,
                     "tri_any_tree");
        cr_assert_eq(tri_last_statistics().shapes, 42);
    }
}

static void state_order(TRI_TERM(holder) h) {
    TRI_TERM(node) all = tri_reach(h->root, left, right);
    tri_ensures(tri_eq(all->key, tri_old(all->key)));
    tri_ensures(tri_all(n, all,
                        tri_and(tri_lt(tri_reach(n->left, left, right)->key, n->key),
                                tri_gt(tri_reach(n->right, left, right)->key, n->key))));
}

TRI_CONTRACT(void, deal_keys, (holder, h)) {
    tri_generate(h->root, tri_balanced_tree(left, right, parent));
    tri_modifies(tri_reach(h->root, left, right)->key);
    state_order(h);
}

TRI_CONTRACT(void, deal_nodes, (holder, h)) {
    tri_arrange(h->root, tri_balanced_tree(left, right, parent));
    state_order(h);
}

static void assert_in_order(const struct node *node, long above, long below) {
    if (!node) return;
    cr_assert(above < node->key && node->key < below);
    assert_in_order(node->left, above, node->key);
    assert_in_order(node->right, node->key, below);
}

Test(shapes, tri_generate_deals_keys_and_tri_arrange_deals_nodes) {
    FOR_EACH_SIZE(size) {
        tri_assert_executes(deal_keys, NULL, chain_of(size));
        cr_assert_eq(balanced_size(holder.root, NULL), size);
        assert_in_order(holder.root, -1, 23);
        tri_assert_executes(deal_nodes, NULL, chain_of(size));
        cr_assert_eq(balanced_size(holder.root, NULL), size);
        assert_in_order(holder.root, -1, 23);
        for (int i = 0; i < size; i++) cr_assert_eq(nodes[i].key, i * 7 % 23);
    }
}
