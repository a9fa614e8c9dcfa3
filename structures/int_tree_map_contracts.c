/* The red-black map's invariants and contracts. */
#include "structures/int_tree_map.h"
#include "structures/tree_clauses.h"

#include <tritium/structure.h>

TRI_STRUCT(node, struct int_tree_node, TRI_INT(key), TRI_INT(value), TRI_BOOL(red),
           TRI_LINK(left, node), TRI_LINK(right, node), TRI_LINK(parent, node),
           TRI_RECURSIVE(black_height, int, 0));
TRI_STRUCT(map, struct int_tree_map, TRI_LINK(root, node), TRI_INT(size), TRI_DERIVED(nodes, node),
           TRI_DERIVED_MAP(entries, int, int));

static tri_formula is_red(TRI_TERM(node) n) { return n->red; }

TRI_DEFINE(node, black_height, n) { return BLACK_HEIGHT(n, is_red); }
TRI_DEFINE(map, nodes, m) { return tri_reach(m->root, left, right); }
TRI_DEFINE(map, entries, m) { return tri_pairs(n, m->nodes, n->key, n->value); }

TRI_INVARIANT(map, m) {
    TREE_CLAUSE(m);
    PARENT_CLAUSES(m);
    BLACK_ROOT_CLAUSE(m, is_red);
    tri_clause("size counts the nodes", tri_eq(m->size, tri_count(m->nodes)));
}

TRI_INVARIANT(node, n) {
    ORDER_CLAUSES(n);
    RED_BLACK_CLAUSES(n, is_red);
}

static void reshape(TRI_TERM(map) m) {
    tri_generate(m->root, tri_balanced_tree(left, right, parent));
    tri_modifies(m->size, m->nodes->key, m->nodes->value, m->nodes->red);
}

TRI_CONTRACT(bool, int_tree_map_add, (map, m), (int, key), (int, value)) {
    TRI_WHEN(tri_has(m->entries, key)) {
        tri_returns(false);
    }
    TRI_OTHERWISE {
        tri_fresh(node, 1);
        reshape(m);
        tri_ensures(tri_eq(m->entries, tri_put(tri_old(m->entries), key, value)));
        tri_returns(true);
    }
}

TRI_CONTRACT(bool, int_tree_map_remove, (map, m), (int, key)) {
    TRI_WHEN(tri_has(m->entries, key)) {
        tri_releases(NODE_WITH_KEY(m, key));
        reshape(m);
        tri_ensures(tri_eq(m->entries, tri_without(tri_old(m->entries), key)));
        tri_returns(true);
    }
    TRI_OTHERWISE { tri_returns(false); }
}

TRI_CONTRACT(bool, int_tree_map_find, (const map, m), (int, key)) {
    tri_returns(tri_has(m->entries, key));
}

TRI_CONTRACT(bool, int_tree_map_get, (const map, m), (int, key), (out int, value)) {
    TRI_WHEN(tri_has(m->entries, key)) {
        tri_ensures(tri_eq(value, tri_get(m->entries, key)));
        tri_returns(true);
    }
    TRI_OTHERWISE {
        tri_ensures(tri_eq(value, tri_old(value)));
        tri_returns(false);
    }
}

TRI_REGISTER(map, "int-tree-map", TRI_LIKE_MAP, "Red-black tree with parent links",
             TRI_PUT(int_tree_map_add), TRI_REMOVE(int_tree_map_remove),
             TRI_FIND(int_tree_map_find), TRI_GET(int_tree_map_get),
             TRI_EACH_KEY(int_tree_map_each), TRI_CLEAR(int_tree_map_clear));
