/* A treap: a search tree by key and a heap by priority, which the caller supplies. It registers as
 * a map from keys to priorities. Only links may change, so each call has few answers. */
#ifndef TESTS_STRUCTURES_TREAP_H
#define TESTS_STRUCTURES_TREAP_H

#include "structures/memory.h"
#include "structures/search_tree.h"
#include "structures/tree_clauses.h"

#include <tritium/structure.h>

struct treap_node {
    int key, priority;
    struct treap_node *left, *right;
};

struct treap {
    struct treap_node *root;
};

TRI_STRUCT(treap_node, struct treap_node, TRI_INT(key), TRI_INT(priority),
           TRI_LINK(left, treap_node), TRI_LINK(right, treap_node));
TRI_STRUCT(treap, struct treap, TRI_LINK(root, treap_node), TRI_DERIVED(nodes, treap_node));

TRI_DEFINE(treap, nodes, t) { return tri_reach(t->root, left, right); }

TRI_INVARIANT(treap, t) { TREE_CLAUSE(t); }

TRI_INVARIANT(treap_node, n) {
    ORDER_CLAUSES(n);
    tri_clause("no child outranks its parent",
               tri_le(tri_union(n->left, n->right)->priority, n->priority));
}

TRI_CONTRACT(bool, treap_add, (treap, t), (int, x), (int, priority)) {
    TRI_WHEN(tri_in(x, t->nodes->key)) {
        tri_returns(false);
    }
    TRI_OTHERWISE {
        TRI_TERM(treap_node) added = tri_fresh(treap_node, 1);
        tri_modifies(t->root, t->nodes->left, t->nodes->right);
        tri_ensures(tri_and(tri_eq(added->key, x), tri_eq(added->priority, priority)));
        tri_ensures(tri_eq(t->nodes, tri_union(tri_old(t->nodes), added)));
        tri_returns(true);
    }
}

TRI_CONTRACT(bool, treap_remove, (treap, t), (int, x)) {
    TRI_WHEN(tri_in(x, t->nodes->key)) {
        tri_releases(NODE_WITH_KEY(t, x));
        tri_modifies(t->root, t->nodes->left, t->nodes->right);
        tri_ensures(tri_eq(t->nodes, tri_old(tri_minus(t->nodes, NODE_WITH_KEY(t, x)))));
        tri_returns(true);
    }
    TRI_OTHERWISE { tri_returns(false); }
}

TRI_CONTRACT(bool, treap_find, (const treap, t), (int, x)) {
    tri_returns(tri_in(x, t->nodes->key));
}

TRI_CONTRACT(bool, treap_get, (const treap, t), (int, x), (out int, priority)) {
    TRI_WHEN(tri_in(x, t->nodes->key)) {
        tri_ensures(tri_eq(priority, NODE_WITH_KEY(t, x)->priority));
        tri_returns(true);
    }
    TRI_OTHERWISE { tri_returns(false); }
}

static bool treap_find(const struct treap *treap, int key) { return TREE_SEARCH(treap->root, key); }

static bool treap_get(const struct treap *treap, int key, int *priority) {
    const struct treap_node *node = TREE_SEARCH(treap->root, key);
    if (node) *priority = node->priority;
    return node;
}

static bool treap_add(struct treap *treap, int key, int priority) {
    if (treap_find(treap, key)) return false;
    struct treap_node **link = &treap->root, *added = must_allocate(sizeof *added);
    while (*link && (*link)->priority >= priority)
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    *added = (struct treap_node){.key = key, .priority = priority};
    struct treap_node **smaller = &added->left, **larger = &added->right;
    for (struct treap_node *node = *link; node;) {
        struct treap_node ***side = node->key < key ? &smaller : &larger;
        **side = node;
        *side = node->key < key ? &node->right : &node->left;
        node = **side;
    }
    *smaller = *larger = NULL;
    *link = added;
    return true;
}

static struct treap_node *treap_join(struct treap_node *smaller, struct treap_node *larger) {
    if (!smaller || !larger) return smaller ? smaller : larger;
    if (smaller->priority < larger->priority) {
        larger->left = treap_join(smaller, larger->left);
        return larger;
    }
    smaller->right = treap_join(smaller->right, larger);
    return smaller;
}

static bool treap_remove(struct treap *treap, int key) {
    struct treap_node **link = TREE_LINK_TO(treap->root, key), *node = *link;
    if (!node) return false;
    *link = treap_join(node->left, node->right);
    free(node);
    return true;
}

static void treap_each(const struct treap *treap, tri_key_visitor *visit, void *context) {
    TREE_EACH_KEY(treap->root, visit, context);
}

static void treap_clear(struct treap *treap) { TREE_CLEAR(treap->root); }

TRI_REGISTER(treap, "treap", TRI_LIKE_MAP, "Treap", TRI_PUT(treap_add), TRI_REMOVE(treap_remove),
             TRI_FIND(treap_find), TRI_GET(treap_get), TRI_EACH_KEY(treap_each),
             TRI_CLEAR(treap_clear));

#endif
