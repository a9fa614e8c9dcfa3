/* The syntax and the limits of formulas, and agreement with Spot's tables. */
#include "tests/monitors/support.h"

#include <stdio.h>
#include <tritium/ltl.h>

static tri_monitor *create(const char *text) {
    tri_monitor *monitor;
    if (tri_monitor_create(text, TRI_ENDLESS, &monitor) != TRI_OK)
        cr_assert_fail("%s: %s", text, tri_message());
    return monitor;
}

/* Calls `check` with the cells of each row, and returns their number. */
static int for_rows(const char *path, void (*check)(char **cells)) {
    FILE *file = fopen(path, "r");
    cr_assert_not_null(file);
    int rows = -2; /* the source and the header */
    for (char line[4096]; fgets(line, sizeof line, file); rows++) {
        char *rest = line, *cells[4];
        for (int i = 0; i < 4; i++) cells[i] = strsep(&rest, "\t\n");
        if (rows >= 0) check(cells);
    }
    fclose(file);
    return rows;
}

static void check_verdicts(char **cells) {
    tri_monitor *monitor = create(cells[0]);
    char verdicts[256] = "", *verdict = verdicts;
    for (char *step; (step = strsep(&cells[1], ";"));) {
        uint64_t letter = 0;
        for (const char *name; (name = strsep(&step, ","));)
            for (size_t i = 0; tri_monitor_atom(monitor, i); i++)
                if (!strcmp(name, tri_monitor_atom(monitor, i))) letter |= UINT64_C(1) << i;
        *verdict++ = (char)tri_monitor_step(monitor, letter);
    }
    if (strcmp(verdicts, cells[2]) != 0)
        cr_assert_fail("%s: %s, not %s", cells[0], verdicts, cells[2]);
    tri_monitor_destroy(monitor);
}

Test(ltl, verdicts_match_spots) {
    cr_assert_eq(for_rows("tests/data/ltl-verdicts.tsv", check_verdicts), 2074);
}

static void check_size(char **cells) {
    tri_monitor *monitor = create(cells[1]);
    cr_assert_eq(tri_monitor_state_count(monitor), strtoul(cells[3], NULL, 10), "%s", cells[0]);
    tri_monitor_destroy(monitor);
}

Test(ltl, monitors_are_minimal) {
    cr_assert_eq(for_rows("tests/data/ltl-sizes.tsv", check_size), 238);
}

static bool equivalent(const char *left, const char *right) {
    char text[256];
    snprintf(text, sizeof text, "G((%s) <-> (%s))", left, right);
    tri_monitor *monitor = create(text);
    bool valid = tri_monitor_verdict(monitor) == TRI_TRUE;
    tri_monitor_destroy(monitor);
    return valid;
}

Test(ltl, operators_bind_as_in_spot) {
    static const char *const rows[][3] = {
        {"a -> b -> c", "a -> (b -> c)", "(a -> b) -> c"},
        {"a -> b <-> c", "a -> (b <-> c)", "(a -> b) <-> c"},
        {"a <-> b -> c", "a <-> (b -> c)", "(a <-> b) -> c"},
        {"a | b -> c", "(a | b) -> c", "a | (b -> c)"},
        {"a xor b | c", "(a xor b) | c", "a xor (b | c)"},
        {"a xor b & c", "a xor (b & c)", "(a xor b) & c"},
        {"a & b U c", "a & (b U c)", "(a & b) U c"},
        {"a U b R c", "a U (b R c)", "(a U b) R c"},
        {"a W b M c", "a W (b M c)", "(a W b) M c"},
        {"a & b S c", "a & (b S c)", "(a & b) S c"},
        {"Ga U b", "(G a) U b", "G(a U b)"},
        {"!a U b", "(!a) U b", "!(a U b)"},
        {"Ya S b", "(Y a) S b", "Y(a S b)"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        cr_assert(equivalent(rows[i][0], rows[i][1]), "%s", rows[i][0]);
        cr_assert_not(equivalent(rows[i][0], rows[i][2]), "%s", rows[i][0]);
    }
}

Test(ltl, other_spellings_mean_the_same) {
    static const char *const rows[][2] = {
        {"always (a implies eventually b)", "G(a -> F b)"},
        {"not a until b or c and d", "(!a U b) | (c & d)"},
        {"(a unless b) iff (c release d)", "(a W b) <-> (c R d)"},
        {"previously once a since historically b", "(Y O a) S (H b)"},
        {"[]<>a && ~b || c => d", "(GFa & !b | c) -> d"},
        {"□(a → ◇b)", "G(a -> F b)"},
        {"GFp0 & HYa & a UGb", "G F p0 & H Y a & (a U G b)"},
        {"a=0 & TRUE | 0", "!a"},
        {"X[2] a & F[1:2] b & G[0..1] c", "XXa & (Xb | XXb) & c & Xc"},
        {"always (next -> previously has_next)", "G(\"next\" -> Y has_next)"},
        {"next next", "X \"next\""},
        {"next until release", "\"next\" U \"release\""},
        {"eventually release or once", "F \"release\" | \"once\""},
        {"Open & Heat & F1 & Up & aUb", "\"Open\" & \"Heat\" & \"F1\" & \"Up\" & \"aUb\""},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        cr_assert(equivalent(rows[i][0], rows[i][1]), "%s", rows[i][0]);
}

Test(ltl, a_syntax_error_points_at_its_column) {
    static const char *const rows[][2] = {
        {"G(a -> )",
         "column 8: expected an atom, a unary operator or \"(\"\n  G(a -> )\n         ^"},
        {"G(a & b", "column 8: expected a binary operator, or \")\" to close column 2"},
        {"a b", "column 3: expected a binary operator"},
        {"a)", "column 2: this \")\" closes nothing"},
        {"", "column 1"},
        {"U a", "column 1"},
        {"¬a & $", "column 6"},
        {"a & \"b", "column 5: this quote is not closed"},
        {"F[3:1] a", "ends before it starts"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        tri_monitor *monitor;
        cr_assert_eq(tri_monitor_create(rows[i][0], TRI_ENDLESS, &monitor), TRI_BAD_INPUT);
        cr_assert_null(monitor);
        assert_contains(tri_message(), rows[i][1]);
    }
}

/* `piece` is written `count` times, with its number for each %d, and then `last`. */
static const char *repeat(const char *piece, int count, const char *last) {
    static char text[1 << 20];
    char *end = text;
    for (int i = 0; i < count; i++) end += sprintf(end, piece, i, i);
    sprintf(end, "%s", last);
    return text;
}

static void assert_refused(const char *text, tri_status status, const char *cause) {
    tri_monitor *monitor;
    cr_assert_eq(tri_monitor_create(text, TRI_ENDLESS, &monitor), status);
    assert_contains(tri_message(), cause);
}

Test(ltl, formulas_past_the_limits_are_refused) {
    assert_refused(repeat("(", 100000, "a"), TRI_BAD_INPUT, "nested more than 500");
    assert_refused(repeat("! ", 100000, "a"), TRI_BAD_INPUT, "nested more than 500");
    assert_refused(repeat("a U ", 100000, "b"), TRI_BAD_INPUT, "nested more than 500");
    assert_refused(repeat("p%d & ", 65, "a"), TRI_GAVE_UP, "64 atoms");
    assert_refused(repeat("a xor b xor ", 5000, "c"), TRI_GAVE_UP, "subformulas");
    assert_refused("G(a -> X[30] b)", TRI_GAVE_UP, "65000 states");
}

Test(ltl, a_monitor_with_too_many_atoms_for_a_table_still_steps) {
    tri_monitor *monitor = create(repeat("G(request%d -> F grant%d) & ", 31, "G(y -> X z)"));
    cr_assert_eq(tri_monitor_state_count(monitor), 3);
    cr_assert_eq(tri_monitor_step(monitor, UINT64_MAX), TRI_UNDECIDED);
    cr_assert_eq(tri_monitor_step(monitor, UINT64_MAX), TRI_UNDECIDED);
    cr_assert_eq(tri_monitor_step(monitor, UINT64_MAX / 2), TRI_FALSE);
    cr_assert_eq(tri_monitor_may_end(monitor), TRI_BAD_INPUT);
    tri_monitor_destroy(monitor);
}
