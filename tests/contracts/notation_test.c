/* What random formulas cannot show: C functions, spec functions, explanations of each kind of
 * clause, and the mistakes that only building the formula reveals. */
#include "tests/support/statuses.h"

#include <limits.h>
#include <stdlib.h>

struct cell {
    struct cell *next;
    long long value;
    const char *name;
};

/* One C type, with a description for each test. */
#define DESCRIBE(type, ...) \
    TRI_STRUCT(type, struct cell, TRI_LINK(next, type), TRI_INT(value), ##__VA_ARGS__)

static struct cell *chain(const long long *values, size_t count) {
    static struct cell cells[32];
    for (size_t i = 0; i < count; i++)
        cells[i] = (struct cell){i + 1 < count ? &cells[i + 1] : NULL, values[i], "same"};
    return cells;
}
#define CHAIN(...) \
    chain((long long[]){__VA_ARGS__}, sizeof((long long[]){__VA_ARGS__}) / sizeof(long long))

DESCRIBE(cell);

/* Declares name(list), which checks `formula` as a postcondition. In it, `c` is the list. */
static void do_nothing(struct cell *c) { (void)c; }
#define CLAIM(name, formula)                                      \
    TRI_CONTRACT(void, name, (cell, c)) { tri_ensures(formula); } \
    static tri_status name(struct cell *c) { return TRI_CHECK_CALL(name, do_nothing, NULL, c); }

static int by_name_then_value(const struct cell *a, const struct cell *b) {
    int order = strcmp(a->name, b->name);
    return order ? order : TRI_READ(a->value) > TRI_READ(b->value);
}
TRI_FUNCTION(int, by_name_then_value, (const cell, a), (const cell, b));
CLAIM(in_order, tri_sorted_by(tri_along(c, next), by_name_then_value))

Test(notation, a_c_function_is_an_order_and_may_read_undescribed_members) {
    struct cell *c = CHAIN(1, 2, 1);
    assert_fails(in_order(c), TRI_VIOLATED, "c->next {value = 2}", "c->next->next {value = 1}");
    cr_assert_null(strstr(tri_message(), "tri_v"), "%s", tri_message());
    c[2].name = "that";
    tri_assert_ok(in_order(c));
    cr_assert_gt(by_name_then_value(&c[1], &c[0]), 0, "outside a formula it reads memory");
}

static long long total(const struct cell *c) {
    long long sum = 0;
    for (; c; c = TRI_READ(c->next)) sum += TRI_READ(c->value);
    return sum;
}
TRI_FUNCTION(long long, total, (const cell, c));

TRI_CONTRACT(void, transfer, (cell, c), (int, fee)) {
    tri_modifies(c->value, c->next->value);
    tri_ensures(tri_eq(tri_call(total, c), tri_old(tri_call(total, c))));
}

static void transfer(struct cell *c, int fee) { c->value -= 5 + fee, c->next->value += 5; }

Test(notation, a_c_function_sees_the_old_state_under_tri_old) {
    tri_assert_call(transfer, transfer, NULL, CHAIN(10, 20, 30), 0);
    assert_fails(TRI_CHECK_CALL(transfer, transfer, NULL, CHAIN(10, 20, 30), 1), TRI_VIOLATED,
                 "tri_call(total, c) = 59", "tri_old(tri_call(total, c)) = 60");
}

CLAIM(is_positive, tri_gt(tri_call(total, c), 0))

Test(notation, a_c_function_that_runs_round_a_cycle_is_stopped) {
    struct cell *c = CHAIN(1, 2);
    c[1].next = c;
    assert_fails(is_positive(c), TRI_GAVE_UP, "the function total keeps reading");
}

static tri_int values_from(TRI_TERM(cell) start) { return tri_reach(start, next)->value; }

static tri_formula has_squares_below(TRI_TERM(cell) start, int limit) {
    tri_formula all = tri_true();
    for (int i = 1; i < limit; i++)
        all = tri_and(all, tri_in(tri_literal(i * i), values_from(start)));
    return all;
}
CLAIM(has_squares, has_squares_below(c, 4))

Test(notation, spec_functions_and_c_loops_build_formulas) {
    tri_assert_ok(has_squares(CHAIN(9, 1, 4)));
    assert_fails(has_squares(CHAIN(9, 1, 5)), TRI_VIOLATED, "values_from(start) = {9, 1, 5}");
}

CLAIM(sums_to_six, tri_and(tri_eq(tri_sum(values_from(c)), 6), tri_eq(tri_count(values_from(c)), 2),
                           tri_eq(tri_sum(tri_set(values_from(c))), 5)))

Test(notation, a_sum_counts_each_object) { tri_assert_ok(sums_to_six(CHAIN(1, 4, 1))); }

CLAIM(never_overflows, tri_gt(tri_add(c->value, c->value), UINT64_MAX - 2))
CLAIM(cubes, tri_gt(tri_mul(c->value, c->value, c->value), 0))

Test(notation, integers_are_exact_or_the_check_gives_up) {
    tri_assert_ok(never_overflows(CHAIN(LLONG_MAX)));
    tri_assert_ok(cubes(CHAIN(1LL << 41)));
    assert_fails(cubes(CHAIN(1LL << 42)), TRI_GAVE_UP, "2^125");
}

CLAIM(in_a_wide_range,
      tri_eq(tri_intersect(values_from(c), tri_range(0, LLONG_MAX)), values_from(c)))
CLAIM(below_the_top, tri_in(values_from(c), tri_range(0, LLONG_MAX)))

Test(notation, a_range_is_not_listed_to_test_membership) {
    tri_assert_ok(in_a_wide_range(CHAIN(0, LLONG_MAX - 1)));
    assert_fails(in_a_wide_range(CHAIN(0, -3)), TRI_VIOLATED, "the second has an extra -3");
    assert_fails(below_the_top(CHAIN(0, -3)), TRI_VIOLATED, "from 0, below 9223372036854775807");
}

CLAIM(unguarded, tri_not(tri_eq(tri_div(6, c->value), 5)))
CLAIM(guarded, tri_or(tri_eq(c->value, 0), tri_eq(tri_div(6, c->value), 3)))
CLAIM(past_the_end, tri_ne(tri_add(c->next->value, 1), 0))

Test(notation, what_is_undefined_fails_even_under_negation_unless_guarded) {
    assert_fails(unguarded(CHAIN(0)), TRI_VIOLATED, "a divisor is zero",
                 "tri_div(6, c->value) is undefined");
    tri_assert_ok(guarded(CHAIN(0)));
    assert_fails(past_the_end(CHAIN(1)), TRI_VIOLATED, "a link is NULL");
}

CLAIM(is_sorted, tri_increasing(tri_along(c, next)->value))
CLAIM(has_no_repeats, tri_distinct(values_from(c)))
CLAIM(has_a_zero, tri_some(n, tri_reach(c, next), tri_eq(n->value, 0)))
CLAIM(has_no_zero, tri_none(n, tri_reach(c, next), tri_eq(n->value, 0)))
CLAIM(is_short, tri_none(c->next->next))
CLAIM(is_within, tri_subset(values_from(c), tri_union(1, 2)))

Test(notation, each_kind_of_clause_names_its_witness) {
    assert_fails(is_sorted(CHAIN(1, 3, 3)), TRI_VIOLATED, "from = c->next {value = 3}",
                 "earlier = 3", "later = 3");
    assert_fails(has_no_repeats(CHAIN(1, 7, 2, 7)), TRI_VIOLATED, "7 occurs 2 times");
    assert_fails(has_a_zero(CHAIN(1, 2)), TRI_VIOLATED, "none of 2 candidates for n");
    assert_fails(has_no_zero(CHAIN(1, 0)), TRI_VIOLATED, "n = c->next {value = 0}");
    assert_fails(is_short(CHAIN(1, 2, 3)), TRI_VIOLATED, "there is c->next->next {value = 3}");
    assert_fails(is_within(CHAIN(1, 5, 2)), TRI_VIOLATED, "the first has an extra 5");
    assert_mentions(tri_message(), "the postcondition \"(written by a macro)\"");
}

#define SIX next->next->next->next->next->next
CLAIM(too_deep, tri_none(c->SIX->SIX->SIX))
CLAIM(deep_in_parts, tri_none(tri_set(tri_set(c->SIX)->SIX)->SIX))

Test(notation, a_path_that_is_too_long_is_an_error_that_says_what_to_do) {
    for (int again = 0; again < 2; again++)
        assert_fails(too_deep(CHAIN(1)), TRI_BAD_INPUT, "a path is too long", "tri_set", __FILE__);
    tri_assert_ok(deep_in_parts(CHAIN(1)));
}

#define MISTAKE(name, message, ...)                                                          \
    TRI_CONTRACT(void, name, (cell, c)) { __VA_ARGS__; }                                     \
    Test(notation, name##_is_bad_input) {                                                    \
        assert_fails(TRI_CHECK_CALL(name, do_nothing, NULL, CHAIN(1)), TRI_BAD_INPUT, #name, \
                     message);                                                               \
    }

MISTAKE(modifying_a_sum, "cells are named by a path", tri_modifies(tri_add(c->value, 1)))
MISTAKE(modifying_an_argument, "c is passed by value", tri_modifies(c))
MISTAKE(resizing_a_chain, "TRI_ARRAY", tri_resizes(tri_along(c, next)))
MISTAKE(
    leaving_a_case, "left by break", TRI_OTHERWISE { break; })
MISTAKE(mirroring_nothing, "needs the links", tri_ensures(tri_mirrors(c, next)))
MISTAKE(a_negative_count, "cannot allocate from -1", tri_fresh(cell, -1))

TRI_CONTRACT(long long, clairvoyant, (const cell, c)) {
    TRI_WHEN(tri_gt(tri_result, 0)) {
        tri_ensures(tri_some(c));
    }
}

Test(notation, a_guard_on_the_result_is_bad_input) {
    assert_fails(TRI_CHECK_CALL(clairvoyant, total, NULL, CHAIN(1)), TRI_BAD_INPUT, "no result");
}

DESCRIBE(dated);
TRI_INVARIANT(dated, d) { tri_clause("constant", tri_eq(d->value, tri_old(d->value))); }
DESCRIBE(demanding);
TRI_INVARIANT(demanding, d) { tri_requires(tri_some(d->next)); }
DESCRIBE(confused, TRI_DERIVED(rest, confused));
TRI_DEFINE(confused, rest, c) { return (const void *)c->value; }
TRI_INVARIANT(confused, c) { tri_clause("goes on", tri_some(c->rest->next)); }

Test(notation, mistakes_in_a_description_are_bad_input) {
    assert_fails(TRI_CHECK(dated, CHAIN(1)), TRI_BAD_INPUT, "tri_old belongs in a contract");
    assert_fails(TRI_CHECK(demanding, CHAIN(1)), TRI_BAD_INPUT, "belongs in a contract");
    assert_fails(TRI_CHECK(confused, CHAIN(1)), TRI_BAD_INPUT, "TRI_DEFINE gives rest");
}

static void exit_if_named(tri_status status, const char *message) {
    exit(status == TRI_BAD_INPUT && strstr(message, "outside TRI_DEFINE") ? 42 : 1);
}

Test(notation, using_it_in_ordinary_code_calls_the_handler, .exit_code = 42) {
    tri_set_handler(exit_if_named);
    (void)tri_add(1, 2);
}
