/* The AVL tree's invariants and contracts. */
#include "structures/avl_tree.h"
#include "structures/tree_clauses.h"

#include <tritium/structure.h>

TRI_STRUCT(node, struct avl_node, TRI_INT(key), TRI_INT(height), TRI_LINK(left, node),
           TRI_LINK(right, node), TRI_RECURSIVE(levels, int, 0));
TRI_STRUCT(avl_tree, struct avl_tree, TRI_LINK(root, node), TRI_DERIVED(nodes, node));

TRI_DEFINE(node, levels, n) { return tri_add(1, tri_max(n->left->levels, n->right->levels)); }
TRI_DEFINE(avl_tree, nodes, t) { return tri_reach(t->root, left, right); }

TRI_INVARIANT(avl_tree, t) { TREE_CLAUSE(t); }

TRI_INVARIANT(node, n) {
    ORDER_CLAUSES(n);
    tri_clause("the stored height is right", tri_eq(n->height, n->levels));
    tri_clause("balanced", tri_le(tri_abs(tri_sub(n->left->levels, n->right->levels)), 1));
}

static void reshape(TRI_TERM(avl_tree) t) {
    tri_generate(t->root, tri_balanced_tree(left, right));
    tri_modifies(t->nodes->key, t->nodes->height);
}

TRI_CONTRACT(bool, avl_tree_add, (avl_tree, t), (int, x)) { SET_ADDS(t, x, node, reshape); }
TRI_CONTRACT(bool, avl_tree_remove, (avl_tree, t), (int, x)) { SET_REMOVES(t, x, reshape); }

TRI_CONTRACT(bool, avl_tree_find, (const avl_tree, t), (int, x)) {
    tri_returns(tri_in(x, t->nodes->key));
}

TRI_REGISTER(avl_tree, "avl-tree", TRI_LIKE_SET, "AVL tree with stored heights",
             TRI_ADD(avl_tree_add), TRI_REMOVE(avl_tree_remove), TRI_FIND(avl_tree_find),
             TRI_EACH_KEY(avl_tree_each), TRI_CLEAR(avl_tree_clear));
