/* Contracts that allow several outcomes: finding them, and choosing among them by a seed. */
#include "tests/support/shell.h"
#include "tests/support/statuses.h"

#include <stdlib.h>

struct cell {
    int key;
    struct cell *next;
};

struct chain {
    struct cell *head;
};

TRI_STRUCT(cell, struct cell, TRI_INT(key), TRI_LINK(next, cell));
TRI_STRUCT(chain, struct chain, TRI_LINK(head, cell), TRI_DERIVED_SEQ(cells, cell),
           TRI_DERIVED_SEQ(keys, int), TRI_DERIVED_BAG(contents, int));
TRI_DEFINE(chain, cells, c) { return tri_along(c->head, next); }
TRI_DEFINE(chain, keys, c) { return c->cells->key; }
TRI_DEFINE(chain, contents, c) { return tri_bag(c->keys); }
TRI_INVARIANT(chain, c) { tri_clause("it ends", tri_tree(c->head, next)); }

TRI_CONTRACT(void, add_anywhere, (chain, c), (int, x)) {
    tri_fresh(cell, 1);
    tri_modifies(c->head, c->cells->next);
    tri_ensures(tri_eq(c->contents, tri_union(tri_old(c->contents), x)));
}

TRI_CONTRACT(int, any_key, (const chain, c)) {
    tri_requires(tri_some(c->head));
    tri_ensures(tri_in(tri_result, c->keys));
}

TRI_CONTRACT(int, impossible, (const chain, c)) { tri_ensures(tri_in(tri_result, c->keys)); }

Test(driver_outcomes, a_weak_contract_is_shown_on_its_smallest_input) {
    tri_assert_determines(add_anywhere, "c->contents", .size = 2);
    assert_fails(TRI_TEST_STRENGTH(add_anywhere, "c->keys"), TRI_VIOLATED,
                 "two outcomes that differ in c->keys", "size 1,", "One outcome:", "Another:");
    assert_fails(TRI_TEST_STRENGTH(add_anywhere, "c->cells"), TRI_VIOLATED, "size 1,");
    assert_fails(TRI_TEST_STRENGTH(any_key, "result"), TRI_VIOLATED, "size 2,", "result = 0",
                 "result = 1");
    assert_fails(TRI_TEST_STRENGTH(impossible, "result"), TRI_UNSATISFIABLE, "no outcome at all");
    assert_fails(TRI_TEST_STRENGTH(any_key, "c->colour"), TRI_BAD_INPUT, "c->colour");
}

Test(driver_outcomes, the_bundled_map_fixes_its_entries_but_not_its_shape) {
    const char *command = "$BUILD/tritium test int-tree-map --operation add --size 2 --determines";
    cr_assert_eq(shell_run("%s 'm->entries'", command).status, 0);
    cr_assert_eq(shell_run("%s 'm->root->key' 2>&1", command).status, 1);
}

/* The keys after adding 3 to 1 and 2, as the digits of a number. */
static int outcome_with_seed(uint64_t seed) {
    tri_assert_ok(tri_set_options(&(tri_options){.seed = seed}));
    struct cell second = {2, NULL}, first = {1, &second};
    struct chain chain = {&first};
    TRI_EXECUTE(add_anywhere, &chain, 3);
    int digits = 0;
    struct cell *added = NULL;
    for (struct cell *cell = chain.head; cell; cell = cell->next) {
        digits = 10 * digits + cell->key;
        if (cell != &first && cell != &second) added = cell;
    }
    free(added);
    return digits;
}

Test(driver_outcomes, seeds_reach_every_valid_outcome_and_repeat) {
    static const int valid[] = {123, 132, 213, 231, 312, 321};
    unsigned seen[1000] = {0}, total = 0;
    for (uint64_t seed = 1; seed <= 100; seed++) {
        int outcome = outcome_with_seed(seed);
        cr_assert(outcome < 1000 && outcome == outcome_with_seed(seed));
        seen[outcome]++;
    }
    for (int i = 0; i < 6; i++) {
        cr_assert(seen[valid[i]], "%d was never chosen", valid[i]);
        total += seen[valid[i]];
    }
    cr_assert_eq(total, 100);
}

Test(driver_outcomes, one_seed_varies_the_result_from_call_to_call) {
    struct cell third = {700, NULL}, second = {-40, &third}, first = {5, &second};
    tri_assert_ok(tri_set_options(&(tri_options){.seed = 7}));
    unsigned seen = 0;
    for (int call = 0; call < 60; call++) {
        int key = TRI_EXECUTE(any_key, &(struct chain){&first});
        seen |= key == 5 ? 1 : key == -40 ? 2 : key == 700 ? 4 : 8;
    }
    cr_assert_eq(seen, 7);
}

TRI_GENERATOR(rotated, cell, cells, count) {
    size_t first = tri_choose(count);
    for (size_t i = 0; i < count; i++)
        cells[i]->next = (i + 1) % count == first ? NULL : cells[(i + 1) % count];
    return cells[first];
}

TRI_CONTRACT(void, rotate, (chain, c)) { tri_generate(c->head, tri_shape(rotated, next)); }

Test(driver_outcomes, a_seed_varies_the_choices_of_a_generator) {
    unsigned heads = 0;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        struct cell third = {2, NULL}, second = {1, &third}, first = {0, &second};
        struct chain chain = {&first};
        tri_assert_ok(tri_set_options(&(tri_options){.seed = seed}));
        TRI_EXECUTE(rotate, &chain);
        heads |= 1u << chain.head->key;
    }
    cr_assert_eq(heads, 7);
}
