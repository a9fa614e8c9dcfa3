/* Arrays of integers, of links and of structs, and structs inside structs. */
#include "tests/support/statuses.h"

#include <stdlib.h>

struct vector {
    short *items;
    int length, capacity;
};

TRI_STRUCT(vector, struct vector, TRI_ARRAY(items, int, length, capacity), TRI_INT(length),
           TRI_INT(capacity));

enum bug { NO_BUG, LOSES_AN_ITEM, ALWAYS_MOVES, LIES_ABOUT_ROOM, TOUCHES_THE_NEXT };
static enum bug bug;

TRI_CONTRACT(void, append, (vector, v), (short, x)) {
    TRI_WHEN(tri_eq(v->length, v->capacity)) {
        tri_resizes(v->items);
    }
    TRI_OTHERWISE {}
    tri_modifies(v->items, v->length);
    tri_ensures(tri_eq(v->items, tri_append(tri_old(v->items), x)));
}

static void append(struct vector *v, short x) {
    if (v->length == v->capacity || bug == ALWAYS_MOVES) {
        if (bug != ALWAYS_MOVES) v->capacity = 2 * v->capacity + 1;
        short *items = calloc((size_t)v->capacity, sizeof *items);
        for (int i = bug == LOSES_AN_ITEM; i < v->length; i++) items[i] = v->items[i];
        free(v->items);
        v->items = items;
    }
    v->items[v->length++] = x;
    v->capacity += bug == LIES_ABOUT_ROOM;
}

Test(arrays, may_be_reallocated_only_where_the_contract_says) {
    struct vector v = {0};
    for (short x = 1; x <= 7; x++) tri_assert_call(append, append, NULL, &v, x);
    bug = LOSES_AN_ITEM;
    assert_fails(TRI_CHECK_CALL(append, append, NULL, &v, 8), TRI_VIOLATED,
                 "v->items = [0, 2, 3, 4, 5, 6, 7, 8]", "they differ from index 0 on");
    bug = ALWAYS_MOVES;
    assert_fails(TRI_CHECK_CALL(append, append, NULL, &v, 9), TRI_VIOLATED,
                 "v->items was reallocated or grew, and is not in tri_resizes");
    bug = LIES_ABOUT_ROOM;
    assert_fails(TRI_CHECK_CALL(append, append, NULL, &v, 10), TRI_VIOLATED, "tri_resizes");
    free(v.items);
}

TRI_CONTRACT(void, clear_one, (vector, v), (int, i)) { tri_modifies(tri_at(v->items, i)); }
TRI_CONTRACT(void, clear_some, (vector, v), (int, i)) {
    tri_modifies(tri_slice(v->items, 0, tri_add(i, 1)));
}

static void clear(struct vector *v, int i) { v->items[i + (bug == TOUCHES_THE_NEXT)] = 0; }

Test(arrays, a_frame_may_be_one_element_or_a_slice) {
    struct vector v = {(short[]){1, 2, 3, 4}, 4, 4};
    tri_assert_call(clear_one, clear, NULL, &v, 0);
    tri_assert_call(clear_some, clear, NULL, &v, 1);
    assert_fails(TRI_CHECK_CALL(clear_one, clear, NULL, &v, 4), TRI_PRECONDITION,
                 "an index is outside its sequence");
    bug = TOUCHES_THE_NEXT;
    assert_fails(TRI_CHECK_CALL(clear_one, clear, NULL, &v, 1), TRI_VIOLATED,
                 "v->items[2] changed");
    assert_fails(TRI_CHECK_CALL(clear_some, clear, NULL, &v, 2), TRI_VIOLATED,
                 "v->items[3] changed");
}

Test(arrays, bad_lengths_are_violations_and_nothing_is_read) {
    struct vector v = {(short[]){1}, -1, 1};
    assert_fails(TRI_CHECK(vector, &v), TRI_VIOLATED, "v.items has a negative length");
    v.length = 2;
    assert_fails(TRI_CHECK(vector, &v), TRI_VIOLATED, "v.items has a length above its capacity");
    v.length = v.capacity = INT32_MAX;
    assert_fails(TRI_CHECK(vector, &v), TRI_VIOLATED, "above 2^30");
    v = (struct vector){NULL, 1, 1};
    assert_fails(TRI_CHECK(vector, &v), TRI_VIOLATED, "v.items is NULL");
}

enum state { EMPTY, FULL };

struct slot {
    enum state state;
    struct {
        unsigned key;
    } entry;
};

struct page {
    struct slot first, slots[2];
    struct page *children[3];
    unsigned char child_count;
};

TRI_STRUCT(slot, struct slot, TRI_ENUM(state, EMPTY, FULL), TRI_INT_AT(key, entry.key));
TRI_STRUCT(page, struct page, TRI_EMBEDDED(first, slot), TRI_FIXED(slots, slot),
           TRI_FIXED(children, link page, child_count), TRI_INT(child_count));
TRI_INVARIANT(slot, s) {
    tri_clause("clean", tri_implies(tri_eq(s->state, EMPTY), tri_eq(s->key, 0)));
}
TRI_INVARIANT(page, p) { tri_clause("a tree", tri_tree(p, children)); }

Test(arrays, inner_structs_keep_their_invariants_and_are_named_by_their_paths) {
    struct page leaf = {0}, top = {.children = {NULL, &leaf}, .child_count = 2};
    tri_assert_invariants(page, &top);
    leaf.slots[1].entry.key = 7;
    assert_fails(TRI_CHECK(page, &top), TRI_VIOLATED,
                 "s = top.children[1]->slots[1] {state = 0, key = 7}");
    top.first.state = (enum state)2;
    assert_fails(TRI_CHECK(page, &top), TRI_VIOLATED, "state is in range", "top.first {state = 2");
}

Test(arrays, dead_slots_are_never_followed) {
    struct page top = {.children = {NULL, &top, (struct page *)-8}, .child_count = 1};
    tri_assert_invariants(page, &top);
    top.child_count = 2;
    assert_fails(TRI_CHECK(page, &top), TRI_VIOLATED, "two paths lead to top");
    top.child_count = 4;
    assert_fails(TRI_CHECK(page, &top), TRI_VIOLATED, "top.children has a length above");
}

struct table {
    struct slot *slots;
    size_t size;
};

TRI_STRUCT(table, struct table, TRI_ARRAY(slots, slot, size), TRI_INT(size));

TRI_CONTRACT(void, widen, (table, t)) {
    tri_resizes(t->slots);
    tri_ensures(tri_eq(t->slots->key, tri_append(tri_old(t->slots->key), 0)));
}

static void widen(struct table *t) {
    struct slot *slots = calloc(t->size + 1, sizeof *slots);
    if (t->size) memcpy(slots, t->slots, t->size * sizeof *slots);
    if (bug) slots[0].state = FULL;
    free(t->slots);
    *t = (struct table){slots, t->size + 1};
}

Test(arrays, structs_keep_their_identity_when_their_array_moves) {
    struct table t = {0};
    for (int i = 0; i < 3; i++) tri_assert_call(widen, widen, NULL, &t);
    bug = TOUCHES_THE_NEXT;
    assert_fails(TRI_CHECK_CALL(widen, widen, NULL, &t), TRI_VIOLATED, "t->slots[0].state changed");
    free(t.slots);
}
