/* Korat's binomial heaps. Roots ascend by degree, and a node's children descend. */
#include "structures/korat/visits.h"

#include <tritium/subject.h>

struct node {
    struct node *parent, *sibling, *child;
    int key, degree;
};

struct heap {
    struct node *first;
    int size;
};

TRI_STRUCT(node, struct node, TRI_LINK(parent, node), TRI_LINK(sibling, node),
           TRI_LINK(child, node), TRI_INT(key), TRI_INT(degree));
TRI_STRUCT(heap, struct heap, TRI_LINK(first, node), TRI_INT(size));

TRI_INVARIANT(heap, h) {
    tri_clause("the nodes form a tree", tri_tree(h->first, child, sibling));
    tri_clause("size counts the nodes",
               tri_eq(h->size, tri_count(tri_reach(h->first, child, sibling))));
    tri_clause("the first root has no parent", tri_none(h->first->parent));
}

/* `next` has the degree below that of `n`, or is NULL if there is none. */
static tri_formula counts_down(TRI_TERM(node) n, TRI_TERM(node) next) {
    return tri_if(tri_some(next), tri_eq(next->degree, tri_sub(n->degree, 1)),
                  tri_eq(n->degree, 0));
}

TRI_INVARIANT(node, n) {
    tri_clause("the child points to its parent", tri_mirrors(n, parent, child));
    tri_clause("siblings have one parent",
               tri_implies(tri_some(n->sibling), tri_eq(n->sibling->parent, n->parent)));
    tri_clause("the first child has the next lower degree", counts_down(n, n->child));
    tri_clause("roots ascend by degree, and children descend",
               tri_if(tri_some(n->parent), counts_down(n, n->sibling),
                      tri_lt(n->degree, n->sibling->degree)));
    tri_clause("no key is below its parent's", tri_le(n->parent->key, n->key));
}

static bool is_binomial_tree(const struct node *node, const struct node *parent, int degree,
                             struct visits *visits) {
    if (!node || !visit_once(visits, node) || TRI_READ(node->parent) != parent ||
        TRI_READ(node->degree) != degree)
        return false;
    const struct node *child = TRI_READ(node->child);
    for (; degree > 0; child = TRI_READ(child->sibling))
        if (!is_binomial_tree(child, node, --degree, visits)) return false;
    return !child;
}

static bool is_heap(const void *structure) {
    const struct heap *heap = structure;
    struct visits visits;
    visits.count = 0;
    int size = TRI_READ(heap->size);
    const struct node *root = TRI_READ(heap->first);
    for (int degree = 0; size >> degree > 0; degree++) {
        if (!(size >> degree & 1)) continue;
        if (!is_binomial_tree(root, NULL, degree, &visits)) return false;
        root = TRI_READ(root->sibling);
    }
    if (root || size < 0) return false;
    for (int i = 0; i < visits.count; i++) {
        const struct node *node = visits.at[i], *parent = TRI_READ(node->parent);
        if (parent && TRI_READ(parent->key) > TRI_READ(node->key)) return false;
    }
    return true;
}

static tri_bounds bounds(long long n) {
    return (tri_bounds){{{"node", 0, n}, {"node.key", 1, n ? n : 1}, {"node.degree", 0, n}}};
}

TRI_SUBJECT(heap, "korat/binomial-heap", "Binomial heaps of up to N keys from 1 to N",
            .bounds = bounds, .predicate = is_heap);
