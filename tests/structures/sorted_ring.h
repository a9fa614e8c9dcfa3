/* A circular singly linked list, sorted from its head on, that keeps duplicates. */
#ifndef TESTS_STRUCTURES_SORTED_RING_H
#define TESTS_STRUCTURES_SORTED_RING_H

#include "structures/memory.h"

#include <tritium/structure.h>

struct ring_node {
    int key;
    struct ring_node *next;
};

struct ring {
    struct ring_node *head;
};

TRI_STRUCT(ring_node, struct ring_node, TRI_INT(key), TRI_LINK(next, ring_node));
TRI_STRUCT(ring, struct ring, TRI_LINK(head, ring_node), TRI_DERIVED_SEQ(nodes, ring_node),
           TRI_DERIVED_BAG(keys, int));

TRI_DEFINE(ring, nodes, r) { return tri_along(r->head, next); }
TRI_DEFINE(ring, keys, r) { return tri_bag(r->nodes->key); }

TRI_INVARIANT(ring, r) {
    tri_clause("circular", tri_subset(r->head, tri_below(r->head, next)));
    tri_clause("sorted", tri_sorted(r->nodes->key));
}

TRI_CONTRACT(void, ring_add, (ring, r), (int, x)) {
    tri_fresh(ring_node, 1);
    tri_modifies(r->head, r->nodes->next);
    tri_ensures(tri_eq(r->keys, tri_union(tri_old(r->keys), x)));
}

TRI_CONTRACT(bool, ring_remove, (ring, r), (int, x)) {
    TRI_WHEN(tri_in(x, r->keys)) {
        tri_releases(tri_at(r->nodes, tri_index_of(r->nodes->key, x)));
        tri_modifies(r->head, r->nodes->next);
        tri_ensures(tri_eq(r->keys, tri_minus(tri_old(r->keys), x)));
        tri_returns(true);
    }
    TRI_OTHERWISE { tri_returns(false); }
}

TRI_CONTRACT(bool, ring_find, (const ring, r), (int, x)) { tri_returns(tri_in(x, r->keys)); }

/* The last node with a smaller key or, if there is none, the last of all. */
static struct ring_node *ring_before(struct ring_node *head, int key) {
    struct ring_node *node = head;
    while (node->next != head && (key <= head->key || node->next->key < key)) node = node->next;
    return node;
}

static bool ring_find(const struct ring *ring, int key) {
    return ring->head && ring_before(ring->head, key)->next->key == key;
}

static void ring_add(struct ring *ring, int key) {
    struct ring_node *node = must_allocate(sizeof *node);
    *node = (struct ring_node){key, node};
    if (ring->head) {
        struct ring_node *before = ring_before(ring->head, key);
        node->next = before->next;
        before->next = node;
    }
    if (!ring->head || key <= ring->head->key) ring->head = node;
}

static bool ring_remove(struct ring *ring, int key) {
    if (!ring_find(ring, key)) return false;
    struct ring_node *before = ring_before(ring->head, key), *node = before->next;
    before->next = node->next;
    if (node == ring->head) ring->head = node == before ? NULL : node->next;
    free(node);
    return true;
}

static void ring_each(const struct ring *ring, tri_key_visitor *visit, void *context) {
    for (const struct ring_node *node = ring->head; node;
         node = node->next == ring->head ? NULL : node->next)
        visit(node->key, context);
}

static void ring_clear(struct ring *ring) {
    struct ring_node *last = ring->head, *node = last ? last->next : NULL;
    if (last) last->next = NULL;
    for (struct ring_node *next; node; node = next) {
        next = node->next;
        free(node);
    }
    ring->head = NULL;
}

TRI_REGISTER(ring, "sorted-ring", TRI_LIKE_HEAP, "Circular sorted list", TRI_ADD(ring_add),
             TRI_REMOVE(ring_remove), TRI_FIND(ring_find), TRI_EACH_KEY(ring_each),
             TRI_CLEAR(ring_clear));

#endif
