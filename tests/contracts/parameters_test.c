/* The ways in which a contract takes its arguments. */
#include "tests/support/statuses.h"

#include <limits.h>

struct link {
    struct link *next, *previous;
    int value;
};

struct list {
    struct link *head;
};

TRI_STRUCT(item, struct link, TRI_LINK(next, item), TRI_LINK(previous, item), TRI_INT(value));
TRI_STRUCT(list, struct list, TRI_LINK(head, item), TRI_DERIVED_SEQ(items, item));
TRI_DEFINE(list, items, l) { return tri_along(l->head, next); }
TRI_INVARIANT(list, l) {
    tri_clause("links mirror", tri_mirrors(tri_set(l->items), previous, next));
    tri_clause("the head is first", tri_none(l->head->previous));
}

/* Makes the functions below wrong. */
static bool is_buggy;

static struct list list_of(struct link *links, int count) {
    for (int i = 0; i < count; i++)
        links[i] = (struct link){i + 1 < count ? &links[i + 1] : NULL, i ? &links[i - 1] : NULL, i};
    return (struct list){count ? links : NULL};
}

TRI_CONTRACT(bool, peek, (const list, l), (out int, value)) {
    tri_returns(tri_some(l->head));
    TRI_WHEN(tri_some(l->head)) {
        tri_ensures(tri_eq(value, l->head->value));
    }
    TRI_OTHERWISE { tri_ensures(tri_eq(value, tri_old(value))); }
}

static bool peek(const struct list *l, int *value) {
    if (value && (l->head || is_buggy)) *value = is_buggy ? -5 : l->head->value;
    return l->head;
}

Test(parameters, an_out_parameter_is_checked_unless_it_is_null) {
    struct link links[2];
    struct list l = list_of(links, 2), empty = {NULL};
    int value = 9;
    tri_assert_call(peek, peek, NULL, &empty, &value);
    tri_assert_call(peek, peek, NULL, &l, &value);
    cr_assert_eq(value, 0);
    is_buggy = true;
    assert_fails(TRI_CHECK_CALL(peek, peek, NULL, &empty, &value), TRI_VIOLATED, "value = -5");
    assert_fails(TRI_CHECK_CALL(peek, peek, NULL, &l, &value), TRI_VIOLATED, "l->head->value = 0");
    tri_assert_call(peek, peek, NULL, &l, NULL);
}

TRI_CONTRACT(void, find_last, (const list, l), (out item, last)) {
    tri_ensures(tri_eq(last, tri_last(l->items)));
}

static void find_last(const struct list *l, struct link **last) {
    if (!is_buggy)
        for (*last = l->head; (*last)->next;) *last = (*last)->next;
}

Test(parameters, garbage_in_an_out_pointer_is_never_followed) {
    struct link links[3], *last = (struct link *)-8;
    struct list l = list_of(links, 3);
    tri_assert_call(find_last, find_last, NULL, &l, &last);
    last = (struct link *)-8;
    is_buggy = true;
    assert_fails(TRI_CHECK_CALL(find_last, find_last, NULL, &l, &last), TRI_VIOLATED,
                 "tri_last(l->items) = l->head->next->next");
}

TRI_CONTRACT(void, advance, (inout item, cursor), (inout unsigned, steps)) {
    tri_ensures(tri_eq(cursor, tri_old(cursor->next)));
    tri_ensures(tri_eq(steps, tri_wrap(unsigned, tri_add(tri_old(steps), 1))));
}

static void advance(struct link **cursor, unsigned *steps) {
    if (!is_buggy) *cursor = (*cursor)->next;
    ++*steps;
}

Test(parameters, an_inout_parameter_has_an_old_value) {
    struct link links[3], *cursor = list_of(links, 3).head;
    unsigned steps = UINT_MAX;
    tri_assert_call(advance, advance, NULL, &cursor, &steps);
    cr_assert(cursor == &links[1] && steps == 0);
    is_buggy = true;
    assert_fails(TRI_CHECK_CALL(advance, advance, NULL, &cursor, &steps), TRI_VIOLATED,
                 "tri_old(cursor->next) = (*cursor)->next");
}

TRI_CONTRACT(void, push, (list, l), (detached item, n)) {
    tri_requires(tri_not(tri_in(n, l->items)));
    tri_modifies(l->head, l->head->previous);
    tri_ensures(tri_eq(l->items, tri_concat(tri_seq(n), tri_old(l->items))));
}

static void push(struct list *l, struct link *n) {
    *n = (struct link){l->head, NULL, n->value + is_buggy};
    if (l->head) l->head->previous = n;
    l->head = n;
}

Test(parameters, a_detached_argument_may_come_with_garbage_links) {
    struct link links[2], garbage = {(struct link *)-8, (struct link *)3, 7},
                          more[] = {garbage, garbage};
    struct list l = list_of(links, 2);
    tri_assert_call(push, push, NULL, &l, &more[0]);
    tri_assert_status(TRI_CHECK_CALL(push, push, NULL, &l, &more[0]), TRI_PRECONDITION);
    is_buggy = true;
    assert_fails(TRI_CHECK_CALL(push, push, NULL, &l, &more[1]), TRI_VIOLATED, "n->value changed");
}

TRI_CONTRACT(detached item, cut, (ghost list, l), (detached item, n)) {
    tri_requires(tri_and(tri_in(n, l->items), tri_some(n->previous)));
    tri_modifies(n->previous->next, n->next->previous);
    tri_ensures(tri_eq(l->items, tri_old(tri_remove_at(l->items, tri_index_of(l->items, n)))));
    tri_returns(n);
}

static struct link *cut(struct link *n) {
    n->previous->next = n->next;
    if (n->next && !is_buggy) n->next->previous = n->previous;
    if (!is_buggy) n->next = n->previous = (struct link *)0x100;
    return n;
}

Test(parameters, a_ghost_supplies_the_head_and_a_removed_node_may_be_poisoned) {
    struct link links[4];
    struct list l = list_of(links, 4);
    cr_assert_eq(TRI_CHECKED(cut, cut, &l, &links[1]), &links[1]);
    is_buggy = true;
    assert_fails(TRI_CHECK_CALL(cut, cut, NULL, &l, &links[2]), TRI_VIOLATED, "links mirror",
                 "from = l->head {value = 0}");
}

TRI_CONTRACT(void, splice, (list, to), (list, from)) {
    tri_requires(tri_ne(to, from));
    tri_modifies(to->head, from->head, tri_last(to->items)->next, from->head->previous);
    tri_ensures(tri_eq(to->items, tri_old(tri_concat(to->items, from->items))));
    tri_ensures(tri_none(from->items));
}

static void splice(struct list *to, struct list *from) {
    struct link *last = to->head;
    while (last->next) last = last->next;
    last->next = from->head;
    from->head->previous = last;
    if (!is_buggy) from->head = NULL;
}

Test(parameters, each_of_several_structures_keeps_its_invariants) {
    struct link links[6];
    struct list a = list_of(links, 2), b = list_of(links + 2, 2), c = list_of(links + 4, 2);
    tri_assert_call(splice, splice, NULL, &a, &b);
    tri_assert_status(TRI_CHECK_CALL(splice, splice, NULL, &a, &a), TRI_PRECONDITION);
    is_buggy = true;
    assert_fails(TRI_CHECK_CALL(splice, splice, NULL, &a, &c), TRI_VIOLATED, "the head is first",
                 "l = from");
}

typedef unsigned short ticket;
enum sign { MINUS = -1, PLUS = 1 };

TRI_CONTRACT(uint64_t, mix, (int8_t, a), (integer ticket, b), (enum sign, c), (bool, d),
             (long long, e)) {
    tri_returns(tri_wrap(uint64_t, tri_add(tri_mul(a, c), b, d, e)));
}

static uint64_t mix(int8_t a, ticket b, enum sign c, bool d, long long e) {
    return (uint64_t)(a * c + b + d) + (uint64_t)e + is_buggy;
}

Test(parameters, integers_keep_their_width_and_sign) {
    tri_assert_call(mix, mix, NULL, INT8_MIN, USHRT_MAX, MINUS, true, LLONG_MAX);
    is_buggy = true;
    assert_fails(TRI_CHECK_CALL(mix, mix, NULL, -2, 0, PLUS, false, 0), TRI_VIOLATED,
                 "the result = 18446744073709551615", "with a = -2, b = 0, c = 1, d = false");
}

static unsigned long issued, limit = 2;

TRI_CONTRACT(unsigned long, issue) {
    tri_requires(tri_lt(tri_global(issued), tri_global(limit)));
    tri_modifies(tri_global(issued));
    tri_ensures(tri_eq(tri_global(issued), tri_add(tri_old(tri_global(issued)), 1)));
    tri_returns(tri_global(issued));
}

static unsigned long issue(void) { return limit += is_buggy, ++issued; }

Test(parameters, globals_are_read_at_each_call_and_have_a_frame) {
    cr_assert_eq(TRI_CHECKED(issue, issue), 1);
    cr_assert_eq(TRI_CHECKED(issue, issue), 2);
    assert_fails(TRI_CHECK_CALL(issue, issue, NULL), TRI_PRECONDITION, "issued = 2, limit = 2");
    limit = 5;
    is_buggy = true;
    assert_fails(TRI_CHECK_CALL(issue, issue, NULL), TRI_VIOLATED, "limit changed");
}
