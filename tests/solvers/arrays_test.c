/* Contracts that allocate, resize and fill arrays. */
#include "tests/support/solving.h"

struct vector {
    int *items;
    size_t length, capacity;
};

TRI_STRUCT(vector, struct vector, TRI_ARRAY(items, int, length, capacity), TRI_INT(length),
           TRI_INT(capacity));

TRI_CONTRACT(void, append, (vector, v), (int, x)) {
    TRI_WHEN(tri_eq(v->length, v->capacity)) {
        tri_resizes(v->items);
        tri_ensures(tri_eq(v->capacity, tri_max(2, tri_mul(2, tri_old(v->capacity)))));
    }
    TRI_OTHERWISE {}
    tri_modifies(v->length);
    tri_ensures(tri_eq(v->items, tri_append(tri_old(v->items), x)));
}

Test(solving_arrays, an_array_is_reallocated_when_the_contract_says) {
    struct ledger ledger;
    FOR_EACH_SOLVER(.allocator = KEPT_IN(ledger)) {
        ledger = (struct ledger){0};
        struct vector v = {0};
        for (int i = 0; i < 9; i++) {
            struct vector old = v;
            tri_assert_executes(append, NULL, &v, 100 - i);
            cr_assert_eq(v.items == old.items, old.length < old.capacity);
        }
        cr_assert(v.length == 9 && v.capacity == 16);
        for (int i = 0; i < 9; i++) cr_assert_eq(v.items[i], 100 - i);
        v.items[15] = 0; /* AddressSanitizer sees whether the room is there */
        cr_assert_eq(ledger.allocated - ledger.released, 1);
        free(v.items);
    }
}

TRI_CONTRACT(void, append_in_place, (vector, v), (int, x)) {
    tri_modifies(v->items, v->length, v->capacity);
    tri_ensures(tri_eq(v->items, tri_append(tri_old(v->items), x)));
}

Test(solving_arrays, a_capacity_cannot_rise_without_tri_resizes) {
    FOR_EACH_SOLVER() {
        struct {
            struct vector v;
            int items[2];
        } heap = {{heap.items, 1, 2}, {5, -1}};
        tri_assert_executes(append_in_place, NULL, &heap.v, 6);
        cr_assert(heap.items[0] == 5 && heap.items[1] == 6 && heap.v.capacity == 2);
        assert_refused(heap, TRI_TRY_EXECUTE(append_in_place, NULL, &heap.v, 7), TRI_UNSATISFIABLE,
                       "append_in_place");
    }
}

Test(solving_arrays, a_failed_reallocation_keeps_the_old_array) {
    struct ledger ledger = {.fails_at = 1};
    FOR_EACH_SOLVER(.allocator = KEPT_IN(ledger)) {
        struct vector v = {(int[]){1, 2}, 2, 2};
        assert_refused(v, TRI_TRY_EXECUTE(append, NULL, &v, 3), TRI_NO_MEMORY, "append");
        cr_assert(v.items[0] == 1 && v.items[1] == 2 && ledger.released == 0);
    }
}

TRI_CONTRACT(vector, squares, (size_t, count)) {
    tri_returns(tri_fresh(vector, 1));
    tri_ensures(tri_eq(tri_result->items, tri_map(i, tri_range_seq(0, count), tri_mul(i, i))));
}

TRI_CONTRACT(void, destroy, (vector, v)) { tri_releases(v); }

Test(solving_arrays, an_object_is_allocated_and_released_with_its_array) {
    struct ledger ledger = {0};
    FOR_EACH_SOLVER(.allocator = KEPT_IN(ledger)) {
        struct vector *v = TRI_EXECUTE(squares, 5);
        cr_assert(v->length == 5 && v->capacity >= 5);
        cr_assert_arr_eq(v->items, ((int[]){0, 1, 4, 9, 16}), 5 * sizeof(int));
        TRI_EXECUTE(destroy, v);
        cr_assert_eq(ledger.allocated, ledger.released);
    }
}

TRI_CONTRACT(void, sort_part, (vector, v), (int, from), (int, below)) {
    tri_modifies(tri_slice(v->items, from, below));
    tri_ensures(tri_eq(tri_bag(v->items), tri_old(tri_bag(v->items))));
    tri_ensures(tri_sorted(tri_slice(v->items, from, below)));
}

Test(solving_arrays, a_slice_is_sorted_with_its_repeats_and_the_rest_stays) {
    FOR_EACH_SOLVER() {
        struct vector v = {(int[]){9, 5, INT32_MIN, 5, 2, 0, -7}, 6, 7};
        tri_assert_executes(sort_part, NULL, &v, 1, 5);
        cr_assert_arr_eq(v.items, ((int[]){9, INT32_MIN, 2, 5, 5, 0, -7}), 7 * sizeof(int));
    }
}

struct entry {
    int key;
    const char *payload;
};

struct table {
    struct entry *entries;
    int size;
};

TRI_STRUCT(entry, struct entry, TRI_INT(key));
TRI_STRUCT(table, struct table, TRI_ARRAY(entries, entry, size), TRI_INT(size));

TRI_CONTRACT(void, widen, (table, t), (int, key)) {
    tri_resizes(t->entries);
    tri_ensures(tri_eq(t->entries->key, tri_append(tri_old(t->entries->key), key)));
}

Test(solving_arrays, undescribed_members_move_with_their_array) {
    struct ledger ledger = {0};
    FOR_EACH_SOLVER(.allocator = KEPT_IN(ledger)) {
        struct table t = {0};
        const char *payloads[] = {"a", "b", "c"};
        for (int i = 0; i < 3; i++) {
            tri_assert_executes(widen, NULL, &t, 10 * i);
            cr_assert_null(t.entries[i].payload);
            t.entries[i].payload = payloads[i];
        }
        for (int i = 0; i < 3; i++)
            cr_assert(t.entries[i].key == 10 * i && t.entries[i].payload == payloads[i]);
        free(t.entries);
    }
}
