/* Korat's three trees, and red-black trees as shapes and colours alone. All describe one C type. */
#include "structures/korat/visits.h"
#include "structures/tree_clauses.h"

#include <limits.h>
#include <tritium/subject.h>

struct node {
    struct node *left, *right, *parent;
    int key;
    bool red;
};

struct tree {
    struct node *root;
    int size;
};

/* The description and the clauses that the four share. */
#define TREE(name, node)                                                                          \
    TRI_STRUCT(name, struct tree, TRI_LINK(root, node), TRI_INT(size), TRI_DERIVED(nodes, node)); \
    TRI_DEFINE(name, nodes, t) { return tri_reach(t->root, left, right); }                        \
    static tri_bounds name##_bounds(long long size) {                                             \
        return (tri_bounds){{{#name ".size", size, size}}};                                       \
    }

#define SIZED_TREE_CLAUSES(t) \
    TREE_CLAUSE(t);           \
    tri_clause("size counts the nodes", tri_eq(t->size, tri_count(t->nodes)))

#define IS_RED(n) (n)->red

/* Reads breadth first, as Korat's examples do. */
static inline bool is_tree(const struct tree *tree, bool has_parents) {
    struct visits queue;
    queue.count = 0;
    const struct node *root = TRI_READ(tree->root);
    if (root && has_parents && TRI_READ(root->parent)) return false;
    if (root) visit_once(&queue, root);
    for (int head = 0; head < queue.count; head++) {
        const struct node *node = queue.at[head];
        for (int side = 0; side < 2; side++) {
            const struct node *child = side ? TRI_READ(node->right) : TRI_READ(node->left);
            if (!child) continue;
            if (!visit_once(&queue, child)) return false;
            if (has_parents && TRI_READ(child->parent) != node) return false;
        }
    }
    return queue.count == TRI_READ(tree->size);
}

static bool is_ordered(const struct node *node, long long above, long long below) {
    if (!node) return true;
    int key = TRI_READ(node->key);
    return above < key && key < below && is_ordered(TRI_READ(node->left), above, key) &&
           is_ordered(TRI_READ(node->right), key, below);
}

/* Returns -1 where a colour rule is broken. */
static int count_black_nodes(const struct node *node, bool may_be_red) {
    if (!node) return 0;
    bool red = TRI_READ(node->red);
    if (red && !may_be_red) return -1;
    int left = count_black_nodes(TRI_READ(node->left), !red);
    return left >= 0 && left == count_black_nodes(TRI_READ(node->right), !red) ? left + !red : -1;
}

/* Binary trees. */

TRI_STRUCT(binary_node, struct node, TRI_LINK(left, binary_node), TRI_LINK(right, binary_node));
TREE(binary_tree, binary_node)

TRI_INVARIANT(binary_tree, t) { SIZED_TREE_CLAUSES(t); }

static bool is_binary_tree(const void *structure) { return is_tree(structure, false); }

TRI_GENERATOR(binary_shapes, binary_node, nodes, count) {
    if (!count) return NULL;
    size_t left = tri_choose(count);
    nodes[0]->left = binary_shapes(nodes + 1, left);
    nodes[0]->right = binary_shapes(nodes + 1 + left, count - 1 - left);
    return nodes[0];
}

TRI_SUBJECT(binary_tree, "korat/binary-tree", "Binary trees of N nodes",
            .bounds = binary_tree_bounds, .predicate = is_binary_tree,
            .generator = TRI_GENERATOR_OF(binary_shapes), .generated = "root left right");

/* Search trees. */

TRI_STRUCT(search_node, struct node, TRI_LINK(left, search_node), TRI_LINK(right, search_node),
           TRI_INT(key));
TREE(search_tree, search_node)

TRI_INVARIANT(search_tree, t) { SIZED_TREE_CLAUSES(t); }
TRI_INVARIANT(search_node, n) { ORDER_CLAUSES(n); }

static bool is_search_tree(const void *structure) {
    const struct tree *tree = structure;
    return is_tree(tree, false) && is_ordered(TRI_READ(tree->root), LLONG_MIN, LLONG_MAX);
}

TRI_SUBJECT(search_tree, "korat/search-tree", "Search trees of the keys 0 to N-1",
            .bounds = search_tree_bounds, .predicate = is_search_tree);

/* Red-black trees, whose root may be red. */

TRI_STRUCT(red_black_node, struct node, TRI_LINK(left, red_black_node),
           TRI_LINK(right, red_black_node), TRI_LINK(parent, red_black_node), TRI_INT(key),
           TRI_BOOL(red), TRI_RECURSIVE(black_height, int, 0));
TREE(red_black_tree, red_black_node)

TRI_DEFINE(red_black_node, black_height, n) { return BLACK_HEIGHT(n, IS_RED); }

TRI_INVARIANT(red_black_tree, t) {
    SIZED_TREE_CLAUSES(t);
    PARENT_CLAUSES(t);
}

TRI_INVARIANT(red_black_node, n) {
    ORDER_CLAUSES(n);
    RED_BLACK_CLAUSES(n, IS_RED);
}

static bool is_red_black_tree(const void *structure) {
    const struct tree *tree = structure;
    const struct node *root = TRI_READ(tree->root);
    return is_tree(tree, true) && count_black_nodes(root, true) >= 0 &&
           is_ordered(root, LLONG_MIN, LLONG_MAX);
}

TRI_SUBJECT(red_black_tree, "korat/red-black-tree", "Red-black trees of the keys 0 to N-1",
            .bounds = red_black_tree_bounds, .predicate = is_red_black_tree);

/* Red-black trees with a black root, and neither keys nor parents. */

TRI_STRUCT(coloured_node, struct node, TRI_LINK(left, coloured_node),
           TRI_LINK(right, coloured_node), TRI_BOOL(red), TRI_RECURSIVE(black_height, int, 0));
TREE(coloured_tree, coloured_node)

TRI_DEFINE(coloured_node, black_height, n) { return BLACK_HEIGHT(n, IS_RED); }

TRI_INVARIANT(coloured_tree, t) {
    SIZED_TREE_CLAUSES(t);
    BLACK_ROOT_CLAUSE(t, IS_RED);
}

TRI_INVARIANT(coloured_node, n) { RED_BLACK_CLAUSES(n, IS_RED); }

static bool is_coloured_tree(const void *structure) {
    const struct tree *tree = structure;
    return is_tree(tree, false) && count_black_nodes(TRI_READ(tree->root), false) >= 0;
}

/* The sizes that a tree with `height` black nodes on each path can have. */
static size_t fewest_nodes(unsigned height) { return ((size_t)1 << height) - 1; }
static size_t most_nodes(unsigned height, bool may_be_red) {
    return fewest_nodes(2 * height + may_be_red);
}

/* Offers only the colours and splits that can be completed. `count` must suit `height`. */
static struct node *grow(struct node *const *nodes, size_t count, unsigned height,
                         bool may_be_red) {
    if (!count) return NULL;
    bool can_be_red = may_be_red && count >= fewest_nodes(height + 1);
    bool red = can_be_red && (count > most_nodes(height, false) || tri_choose(2));
    unsigned below = height - !red;
    size_t rest = count - 1, most = most_nodes(below, !red), least = fewest_nodes(below);
    if (rest > most + least) least = rest - most;
    size_t left = least + tri_choose(rest - 2 * least + 1);
    nodes[0]->red = red;
    nodes[0]->left = grow(nodes + 1, left, below, !red);
    nodes[0]->right = grow(nodes + 1 + left, rest - left, below, !red);
    return nodes[0];
}

TRI_GENERATOR(coloured_shapes, coloured_node, nodes, count) {
    unsigned lowest = 0, heights = 1;
    while (most_nodes(lowest, false) < count) lowest++;
    while (fewest_nodes(lowest + heights) <= count) heights++;
    return grow(nodes, count, lowest + (unsigned)tri_choose(heights), false);
}

TRI_SUBJECT(coloured_tree, "red-black-shapes", "Shapes and colours of black-rooted red-black trees",
            .bounds = coloured_tree_bounds, .predicate = is_coloured_tree,
            .generator = TRI_GENERATOR_OF(coloured_shapes), .generated = "root left right red");
