/* Korat's Fibonacci heaps: rings of heap-ordered trees, with no bound on degrees. */
#include "structures/korat/visits.h"

#include <tritium/subject.h>

struct node {
    struct node *parent, *child, *left, *right;
    int key, degree;
};

struct heap {
    struct node *first, *minimum;
    int size;
};

TRI_STRUCT(node, struct node, TRI_LINK(parent, node), TRI_LINK(child, node), TRI_LINK(left, node),
           TRI_LINK(right, node), TRI_INT(key), TRI_INT(degree));
TRI_STRUCT(heap, struct heap, TRI_LINK(first, node), TRI_LINK(minimum, node), TRI_INT(size),
           TRI_DERIVED(roots, node));

TRI_DEFINE(heap, roots, h) { return tri_reach(h->first, right); }

TRI_INVARIANT(heap, h) {
    tri_clause("size counts the nodes",
               tri_eq(h->size, tri_count(tri_reach(h->first, child, right))));
    tri_clause("the first root has no parent", tri_none(h->first->parent));
    tri_clause("the minimum is a root, if there is one",
               tri_if(tri_some(h->first), tri_in(h->minimum, h->roots), tri_none(h->minimum)));
    tri_clause("no root has a smaller key", tri_le(h->minimum->key, h->roots->key));
}

TRI_INVARIANT(node, n) {
    tri_clause("right never ends", tri_some(n->right));
    tri_clause("left mirrors right", tri_mirrors(n, left, right));
    tri_clause("the child points to its parent", tri_mirrors(n, parent, child));
    tri_clause("a ring has one parent", tri_eq(n->right->parent, n->parent));
    tri_clause("degree counts the children",
               tri_eq(n->degree, tri_count(tri_reach(n->child, right))));
    tri_clause("no key is below its parent's", tri_le(n->parent->key, n->key));
}

/* Visits the ring that starts at `first`, which may be empty. */
static bool is_ring(const struct node *first, const struct node *parent, struct visits *visits) {
    for (const struct node *node = first, *right; node; node = right == first ? NULL : right) {
        if (!visit_once(visits, node) || TRI_READ(node->parent) != parent) return false;
        right = TRI_READ(node->right);
        if (!right || TRI_READ(right->left) != node) return false;
    }
    return true;
}

static bool is_heap(const void *structure) {
    const struct heap *heap = structure;
    struct visits visits;
    visits.count = 0;
    if (!is_ring(TRI_READ(heap->first), NULL, &visits)) return false;
    for (int i = 0; i < visits.count; i++) {
        const struct node *node = visits.at[i];
        int before = visits.count;
        if (!is_ring(TRI_READ(node->child), node, &visits)) return false;
        if (TRI_READ(node->degree) != visits.count - before) return false;
    }
    if (visits.count != TRI_READ(heap->size)) return false;
    const struct node *minimum = TRI_READ(heap->minimum);
    if (!minimum) return !visits.count;
    if (!was_visited(&visits, minimum) || TRI_READ(minimum->parent)) return false;
    for (int i = 0; i < visits.count; i++) {
        const struct node *node = visits.at[i], *parent = TRI_READ(node->parent);
        if (TRI_READ((parent ? parent : minimum)->key) > TRI_READ(node->key)) return false;
    }
    return true;
}

static tri_bounds bounds(long long n) { return (tri_bounds){{{"node", 0, n}}}; }

TRI_SUBJECT(heap, "korat/fibonacci-heap", "Fibonacci heaps of up to N keys from 0 to N-1",
            .bounds = bounds, .predicate = is_heap);
