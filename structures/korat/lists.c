/* Korat's three lists. Each has a header entry, and all describe one C type. */
#include <tritium/subject.h>

struct element {
    char unused;
};

struct entry {
    struct entry *next, *previous;
    struct element *element;
    int value; /* in a sorted list; 0 is none */
};

struct list {
    struct entry *header;
};

TRI_FEATURELESS(element, struct element);

#define RING_CLAUSES(l)                                                       \
    tri_clause("there is a header", tri_some(l->header));                     \
    tri_clause("next never ends", tri_all(e, l->entries, tri_some(e->next))); \
    tri_clause("previous mirrors next", tri_mirrors(l->entries, previous, next))

/* An entry has one previous, so the first that is met twice can only be the header. */
static bool is_ring(const struct entry *header) {
    for (const struct entry *entry = header, *next; entry; entry = next) {
        next = TRI_READ(entry->next);
        if (!next || TRI_READ(next->previous) != entry) return false;
        if (next == header) return true;
    }
    return false;
}

/* Singly linked lists. */

TRI_STRUCT(singly_entry, struct entry, TRI_LINK(next, singly_entry), TRI_LINK(element, element));
TRI_STRUCT(singly_list, struct list, TRI_LINK(header, singly_entry));

TRI_INVARIANT(singly_list, l) {
    tri_clause("there is a header", tri_some(l->header));
    tri_clause("the chain ends", tri_tree(l->header, next));
    tri_clause("the header has no element", tri_none(l->header->element));
    tri_clause("the other entries have elements",
               tri_all(e, tri_below(l->header, next), tri_some(e->element)));
}

/* Floyd's test: a walker at half the speed is caught up with only on a cycle. */
static bool chain_ends(const struct entry *entry) {
    const struct entry *slow = entry;
    for (bool steps = false; (entry = TRI_READ(entry->next)); steps = !steps) {
        if (steps) slow = TRI_READ(slow->next);
        if (entry == slow) return false;
    }
    return true;
}

static bool is_singly_list(const void *structure) {
    const struct entry *entry = TRI_READ(((const struct list *)structure)->header);
    if (!entry || TRI_READ(entry->element) || !chain_ends(entry)) return false;
    while ((entry = TRI_READ(entry->next)))
        if (!TRI_READ(entry->element)) return false;
    return true;
}

static tri_bounds singly_bounds(long long n) {
    return (tri_bounds){{{"singly_entry", n + 1, n + 1}, {"element", 0, n + 1}}};
}

TRI_SUBJECT(singly_list, "korat/singly-linked-list", "Lists of N elements after a sentinel",
            .bounds = singly_bounds, .predicate = is_singly_list);

/* Doubly linked lists. */

TRI_STRUCT(doubly_entry, struct entry, TRI_LINK(next, doubly_entry),
           TRI_LINK(previous, doubly_entry), TRI_LINK(element, element));
TRI_STRUCT(doubly_list, struct list, TRI_LINK(header, doubly_entry),
           TRI_DERIVED(entries, doubly_entry));

TRI_DEFINE(doubly_list, entries, l) { return tri_reach(l->header, next); }

TRI_INVARIANT(doubly_list, l) {
    RING_CLAUSES(l);
    tri_clause("the header has an element", tri_some(l->header->element));
}

static bool is_doubly_list(const void *structure) {
    const struct entry *header = TRI_READ(((const struct list *)structure)->header);
    return is_ring(header) && TRI_READ(header->element);
}

TRI_SUBJECT(doubly_list, "korat/doubly-linked-list", "Rings of N entries with elements",
            .predicate = is_doubly_list);

/* Sorted lists. */

TRI_STRUCT(sorted_entry, struct entry, TRI_LINK(next, sorted_entry),
           TRI_LINK(previous, sorted_entry), TRI_INT(value));
TRI_STRUCT(sorted_list, struct list, TRI_LINK(header, sorted_entry),
           TRI_DERIVED(entries, sorted_entry));

TRI_DEFINE(sorted_list, entries, l) { return tri_reach(l->header, next); }

TRI_INVARIANT(sorted_list, l) {
    RING_CLAUSES(l);
    tri_clause("the header has no value", tri_eq(l->header->value, 0));
    tri_clause("the other entries have values", tri_gt(tri_minus(l->entries, l->header)->value, 0));
    tri_clause("values never decrease", tri_sorted(tri_along(l->header, next)->value));
}

static bool is_sorted_list(const void *structure) {
    const struct entry *header = TRI_READ(((const struct list *)structure)->header);
    if (!is_ring(header) || TRI_READ(header->value) != 0) return false;
    int least = 1;
    for (const struct entry *entry = header; (entry = TRI_READ(entry->next)) != header;) {
        if (TRI_READ(entry->value) < least) return false;
        least = TRI_READ(entry->value);
    }
    return true;
}

static tri_bounds sorted_bounds(long long n) {
    return (tri_bounds){{{"sorted_entry", n + 1, n + 1}, {"sorted_entry.value", 0, n}}};
}

TRI_SUBJECT(sorted_list, "korat/sorted-list", "Sorted rings of N values from 1 to N",
            .bounds = sorted_bounds, .predicate = is_sorted_list);
