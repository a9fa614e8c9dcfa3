/* `tritium ltl` and `tritium monitor`. */
#include "tests/monitors/support.h"
#include "tests/support/shell.h"

#define CHAIN "a U (b U (c U (d U (e U (f U (g U (h U (i U (j U k)))))))))"

Test(ltl_command, json_has_both_sizes) {
    cr_assert_str_eq(shell_run("$BUILD/tritium ltl '" CHAIN "' --json").output,
                     "{\"tgba_states\": 11, \"monitor_states\": 12}\n");
    assert_contains(shell_run("$BUILD/tritium ltl Ga --json --hoa").output,
                    "\"hoa\": \"HOA: v1\\n");
}

Test(ltl_command, exit_statuses_tell_bad_input_from_giving_up) {
    cr_assert_eq(shell_run("$BUILD/tritium ltl 'G(' 2>&1").status, 2);
    cr_assert_eq(shell_run("$BUILD/tritium ltl Ga --hoa --dot 2>&1").status, 2);
    cr_assert_eq(shell_run("$BUILD/tritium ltl Ga --c --prefix 'x y' 2>&1").status, 2);
    struct shell_result result =
        shell_run("$BUILD/tritium ltl 'G(a -> X[30] b)' --hoa 2>/dev/null");
    cr_assert_eq(result.status, 3);
    cr_assert_str_empty(result.output);
}

Test(ltl_command, a_constant_verdict_is_pointed_out) {
    assert_contains(shell_run("$BUILD/tritium ltl 'Ga & F!a' 2>&1").output, "can never hold");
    assert_contains(shell_run("$BUILD/tritium ltl 'Ga | F!a' 2>&1").output, "can never fail");
}

Test(ltl_command, graphviz_keeps_names_as_text) {
    const char *dot = shell_run("$BUILD/tritium ltl --dot 'G \"x\\\"&lt;\\\\N\"'").output;
    assert_contains(dot, "0 -> 0 [label=\"x\\\"&amp;lt;\\\\N\"]");
    assert_contains(dot, "0 -> 1 [label=\"!x");
    assert_contains(dot, "1 [label=\"F\"");
}

/* Compiles the monitor of `formula` alone, and then with `main_body`, and runs that. */
static struct shell_result run_standalone(const char *formula, const char *main_body) {
    return shell_run(
        "d=$(mktemp -d) && trap 'rm -r $d' EXIT && "
        "$BUILD/tritium ltl --c --prefix m '%s' >$d/m.c && cd $d && "
        "$CC -std=c99 -Os -ffreestanding -Wall -Wextra -Wpedantic -Wconversion -Werror "
        "-c m.c 2>&1 && nm -u m.o && [ $(size m.o | awk 'END {print $4}') -lt 2048 ] && "
        "printf '#include <stdio.h>\\n#define m_DECLARATIONS\\n#include \"m.c\"\\n"
        "int main(void) { m_state s = 0; %s }' | $CC -xc - -xnone m.o 2>&1 && ./a.out",
        formula, main_body);
}

Test(ltl_command, the_standalone_monitor_is_small_and_needs_nothing) {
    cr_assert_str_eq(run_standalone(CHAIN, "putchar(m_step(&s, m_atom_c | m_atom_j));"
                                           "putchar(m_step(&s, m_atom_j));"
                                           "m_state t = s; putchar(m_step(&t, m_atom_c));"
                                           "putchar(m_step(&s, m_atom_k));")
                         .output,
                     "?"
                     "?FT");
    cr_assert_str_eq(run_standalone("true", "putchar(m_step(&s, 0));").output, "T");
    cr_assert_str_eq(run_standalone("G(\"*/ x /*\" | \"?"
                                    "?/\")",
                                    "putchar(m_step(&s, m_atom1)); putchar(m_step(&s, 0));")
                         .output,
                     "?F");
}

static struct shell_result monitor(const char *arguments, const char *trace) {
    return shell_run("printf '%s' | $BUILD/tritium monitor %s - 2>&1", trace, arguments);
}

Test(monitor_command, a_violation_names_its_step_and_line) {
    struct shell_result result = monitor("'G(a -> X b)'", "a,b\\n1,0\\n\\n0,0\\n1,1\\n");
    cr_assert_eq(result.status, 1);
    assert_contains(result.output, "violated at step 2 (line 4)");
    cr_assert_str_eq(monitor("'F a' --json", "a\\n0\\n1\\n0").output,
                     "{\"verdict\": \"T\", \"steps\": 3, \"step\": 2, \"line\": 3}\n");
}

Test(monitor_command, what_is_owed_fails_only_a_finite_trace) {
    cr_assert_eq(monitor("'G(a -> F b)'", "a,b\\n1,0\\n").status, 0);
    cr_assert_eq(monitor("'G(a -> F b)' --finite", "a,b\\n1,0\\n").status, 1);
    cr_assert_eq(monitor("'G(a -> F b)' --finite", "a,b\\n1,0\\n0,1\\n").status, 0);
}

Test(monitor_command, traces_from_spreadsheets_read_like_clean_ones) {
    static const char *const traces[] = {
        "a,b\\n1,0\\n1,0\\n0,1\\n0,0\\n",
        "\\357\\273\\277a,b\\r\\n1,0\\r\\n1,0\\r\\n0,1\\r\\n0,0",
        "a;b\\rTRUE;FALSE\\rTrue;false\\r;\\r0;1\\r0;0\\r",
        "\\n,,\\n\"b\",\"x;y;z\",a\\n\"0\",\"x\\ny\",\" 1\"\\n0,,1\\n,,\\n1,z,0\\n0,z,0\\n\\n",
        "A\\tB\\n1\\t0\\n 1 \\t0\\n0\\t1\\t\\n0\\t0\\n",
        "note,a,b,more\\npipe,1,0\\n,1,0\\n,0,1\\n,0,0,\\n",
    };
    for (size_t i = 0; i < sizeof traces / sizeof *traces; i++)
        cr_assert_str_eq(monitor("'a U b' --verdicts", traces[i]).output, "??TT\n", "%s",
                         traces[i]);
}

Test(monitor_command, a_column_may_look_like_an_operator) {
    cr_assert_str_eq(
        monitor("'F(Full & On & Yready)' --verdicts", "Full,On,ready\\n1,1,1\\n1,1,0\\n").output,
        "?T\n");
}

Test(monitor_command, a_bad_trace_names_the_cause_and_the_line) {
    static const char *const rows[][2] = {
        {"a,c\\n1,0\\n", "line 1: the header has no column \"b\""},
        {"a,b,b\\n1,0,0\\n", "more than one column \"b\""},
        {"a,b\\r\\n1,0\\r\\n\\r\\n1,2\\r\\n", "line 4: column \"b\" has \"2\""},
        {"a,b,c\\n1,0,\"x\\ny\"\\n,0,z\\n", "line 4: column \"a\" has \"\""},
        {"a,b\\n1,0\\n1\\n", "line 3: the row ends before column \"b\""},
        {"a,b\\n1,0,1\\n", "line 2: the row has 3 cells"},
        {"a,b,c\\n1,0,\"x\\n1,0,y\\n", "line 2: a quote is misplaced or left open"},
        {"\\377\\376a\\000,\\000", "UTF-16"},
        {"", "empty"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct shell_result result = monitor("'a U b'", rows[i][0]);
        cr_assert_eq(result.status, 2);
        assert_contains(result.output, rows[i][1]);
    }
}

Test(monitor_command, an_endless_trace_is_streamed) {
    assert_contains(
        shell_run("(echo a; yes 1 | head -n 500000; yes 0) | $BUILD/tritium monitor Ga - 2>&1")
            .output,
        "violated at step 500001");
    assert_contains(
        shell_run("(echo a; printf '\"'; yes) | $BUILD/tritium monitor Ga - 2>&1").output,
        "is a quote left open?");
}
