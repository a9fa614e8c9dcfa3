/* The binary search tree's invariants and contracts. */
#include "structures/bst.h"
#include "structures/tree_clauses.h"

#include <tritium/structure.h>

TRI_STRUCT(node, struct bst_node, TRI_INT(key), TRI_LINK(left, node), TRI_LINK(right, node));
TRI_STRUCT(bst, struct bst, TRI_LINK(root, node), TRI_DERIVED(nodes, node));

TRI_DEFINE(bst, nodes, t) { return tri_reach(t->root, left, right); }

TRI_INVARIANT(bst, t) { TREE_CLAUSE(t); }
TRI_INVARIANT(node, n) { ORDER_CLAUSES(n); }

static void reshape(TRI_TERM(bst) t) {
    tri_generate(t->root, tri_balanced_tree(left, right));
    tri_modifies(t->nodes->key);
}

TRI_CONTRACT(bool, bst_add, (bst, t), (int, x)) { SET_ADDS(t, x, node, reshape); }
TRI_CONTRACT(bool, bst_remove, (bst, t), (int, x)) { SET_REMOVES(t, x, reshape); }
TRI_CONTRACT(bool, bst_find, (const bst, t), (int, x)) { tri_returns(tri_in(x, t->nodes->key)); }

TRI_REGISTER(bst, "bst", TRI_LIKE_SET, "Unbalanced binary search tree", TRI_ADD(bst_add),
             TRI_REMOVE(bst_remove), TRI_FIND(bst_find), TRI_EACH_KEY(bst_each),
             TRI_CLEAR(bst_clear));
