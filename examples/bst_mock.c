/* A set with no algorithm written: bst_add executes its own contract. */
#include <tritium.h>

/* clang-format off */
struct node { int key; struct node *left, *right; };
struct bst { struct node *root; };

TRI_STRUCT(node, struct node, TRI_INT(key), TRI_LINK(left, node), TRI_LINK(right, node));
TRI_STRUCT(bst, struct bst, TRI_LINK(root, node), TRI_DERIVED(nodes, node));

TRI_DEFINE(bst, nodes, t) { return tri_reach(t->root, left, right); }

TRI_INVARIANT(bst, t) { tri_clause("a tree", tri_tree(t->root, left, right)); }
TRI_INVARIANT(node, n) {
    tri_clause("left is smaller", tri_lt(tri_reach(n->left, left, right)->key, n->key));
    tri_clause("right is larger", tri_gt(tri_reach(n->right, left, right)->key, n->key));
}

TRI_CONTRACT(bool, bst_add, (bst, t), (int, x)) {
    TRI_WHEN(tri_in(x, t->nodes->key)) { tri_returns(false); }
    TRI_OTHERWISE {
        tri_fresh(node, 1);
        tri_modifies(t->root, t->nodes->left, t->nodes->right);
        tri_ensures(tri_eq(t->nodes->key, tri_union(tri_old(t->nodes->key), x)));
        tri_returns(true);
    }
}

bool bst_add(struct bst *t, int x) { return TRI_EXECUTE(bst_add, t, x); }
/* clang-format on */

#include <stdlib.h>

enum { KEYS = 20 };

/* Prints and frees the subtree in order. Returns whether its keys count up from `*next`. */
static bool consume(struct node *node, int *next) {
    if (!node) return true;
    bool is_right = consume(node->left, next);
    printf("%d ", node->key);
    is_right &= node->key == (*next)++;
    is_right &= consume(node->right, next);
    free(node);
    return is_right;
}

int main(void) {
    struct bst tree = {0};
    int added = 0, next = 0;
    for (int i = 0; i < 2 * KEYS; i++) added += bst_add(&tree, i * 7 % KEYS);
    bool is_right = consume(tree.root, &next) && next == KEYS && added == KEYS;
    puts(is_right ? "\nEach key is there once, in order." : "\nThe tree is wrong.");
    return !is_right;
}
