/* Enumeration from C predicates, against counts that are worked out by hand. */
#include "tests/support/statuses.h"

#include <tritium/enumerate.h>

struct cell {
    struct cell *next;
    int key;
};

struct chain {
    struct cell *first;
};

struct ring {
    struct cell sentinel;
};

struct stack {
    short *items;
    unsigned char length, capacity;
};

struct table {
    struct cell *slots[2];
    int used;
};

TRI_STRUCT(cell, struct cell, TRI_LINK(next, cell), TRI_INT(key));
TRI_STRUCT(chain, struct chain, TRI_LINK(first, cell));
TRI_STRUCT(ring, struct ring, TRI_EMBEDDED(sentinel, cell));
TRI_STRUCT(stack, struct stack, TRI_ARRAY(items, int, length, capacity), TRI_INT(length),
           TRI_INT(capacity));
TRI_STRUCT(table, struct table, TRI_FIXED(slots, link cell, used), TRI_INT(used));

#define ENUMERATE(type, tally, ...) \
    TRI_ENUMERATE(type, (&(tri_enumeration){__VA_ARGS__}), NULL, NULL, tally)

#define expect_count(count, type, ...)                                 \
    do {                                                               \
        tri_tally tally;                                               \
        tri_assert_ok(ENUMERATE(type, &tally, __VA_ARGS__));           \
        cr_expect_eq(tally.valid, (uint64_t)(count), "there are %llu", \
                     (unsigned long long)tally.valid);                 \
    } while (0)

static bool anything(const void *structure) { return structure; }

/* Whether following `next` from `cell` comes to `end`. */
static bool leads_to(const struct cell *cell, const struct cell *end) {
    for (int steps = 0; cell && cell != end && steps < 8; steps++) cell = TRI_READ(cell->next);
    return cell == end;
}

static bool ends(const void *structure) {
    return leads_to(TRI_READ(((const struct chain *)structure)->first), NULL);
}

static bool closes(const void *structure) {
    const struct ring *ring = structure;
    return leads_to(TRI_READ(ring->sentinel.next), &ring->sentinel);
}

Test(predicates, unread_fields_take_every_value) {
    expect_count(27, chain, .size = 3, .predicate = ends);
    /* The last of three cells leads to NULL or to any of them. */
    expect_count(4 * 27, chain, .size = 3, .predicate = anything);
}

Test(predicates, links_may_lead_to_an_embedded_sentinel) {
    expect_count(2 * 2 * 2, ring, .size = 2, .predicate = closes);
}

Test(predicates, only_live_elements_count) {
    /* For each capacity up to 2, each length up to it, and two values for each element. */
    expect_count(1 + (1 + 2) + (1 + 2 + 4), stack, .size = 2, .predicate = anything);
    /* One slot of one, or any of two, leads to the cell, whose next is NULL or itself. */
    expect_count((1 + 3) * 2, table, .size = 1, .predicate = anything,
                 .bounds = (tri_bound[]){{"table.used", 0, 5}, {0}});
}

Test(predicates, smaller_structures_come_first) {
    for (unsigned threads = 1; threads <= 2; threads++)
        expect_count(1 + 3 + 9 + 27, chain, .size = 3, .up_to = true, .predicate = ends,
                     .threads = threads);
    int last = 0, count = 0;
    TRI_FOR_EACH(stack, s, NULL,
                 &(tri_enumeration){.size = 2, .up_to = true, .predicate = anything}) {
        cr_assert_geq(TRI_READ(s->length), last);
        last = s->length;
        count++;
    }
    cr_expect_eq(count, 11);
}

static bool is_fickle(const void *structure) {
    static _Thread_local int calls;
    return ends(structure) && ++calls % 5;
}

static bool reads_unwatched(const void *structure) {
    const struct cell *first = TRI_READ(((const struct chain *)structure)->first);
    return ends(structure) && first && first->key == 2;
}

Test(predicates, different_answers_on_one_candidate_are_reported) {
    for (unsigned threads = 1; threads <= 2; threads++)
        assert_fails(ENUMERATE(chain, NULL, .size = 3, .predicate = is_fickle, .threads = threads),
                     TRI_BAD_INPUT, "answers differently");
    assert_fails(ENUMERATE(chain, NULL, .size = 3, .predicate = reads_unwatched), TRI_BAD_INPUT,
                 "without TRI_READ");
}

static bool reads_past_the_end(const void *structure) {
    const struct stack *stack = structure;
    return TRI_READ(TRI_READ(stack->items)[TRI_READ(stack->length)]);
}

Test(predicates, reading_a_dead_element_is_reported) {
    assert_fails(ENUMERATE(stack, NULL, .size = 2, .predicate = reads_past_the_end), TRI_BAD_INPUT,
                 "past its length stack.length");
    struct cell cell = {.key = 7};
    cr_expect_eq(TRI_READ(cell.key), 7);
}
