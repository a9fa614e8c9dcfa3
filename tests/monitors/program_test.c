/* Whole programs: how they exit, what fails to compile, and what Criterion makes of a violation. */
#include "tests/monitors/support.h"
#include "tests/support/shell.h"

#define LOCK_RULE                                       \
    "#include <stdlib.h>\n#include <tritium/rules.h>\n" \
    "TRI_EVENT(take, long); TRI_EVENT(give, long); TRI_RULE_RELEASED(balanced, take, give);\n"

/* Compiles `source`, which is read as `-`, and `arguments` into $program, and runs `script`. */
static struct shell_result with_program(const char *source, const char *arguments,
                                        const char *script) {
    return shell_run(
        "exec 2>&1; program=$(mktemp) && trap 'rm -f $program' EXIT && printf '%%s' '%s' | "
        "$CC $CFLAGS -pthread -Iinclude -xc %s -xnone $BUILD/libtritium.a $LIBS -o $program && { "
        "%s; }",
        source, arguments, script);
}

static struct shell_result run_program(const char *source) {
    return with_program(source, "-", "$program");
}

Test(programs, a_run_that_ends_in_debt_prints_it_once_and_fails) {
    struct shell_result result =
        run_program(LOCK_RULE "int main(void) { for (int i = 0; i < 9; i++) TRI_EMIT(take, i); }");
    cr_assert_eq(result.status, 1, "%s", result.output);
    const char *report =
        strstr(result.output, "<stdin>:4: rule balanced is violated: the run ends");
    cr_assert_not_null(report, "%s", result.output);
    cr_assert_null(strstr(report + 40, "is violated"));
    assert_contains(result.output, "tritium: 9 violations");
}

Test(programs, a_clean_run_is_silent_and_keeps_its_status) {
    struct shell_result result =
        run_program(LOCK_RULE "static void tidy(void) { TRI_EMIT(give, 1); }\n"
                              "int main(void) { atexit(tidy); TRI_EMIT(take, 1); return 42; }");
    cr_assert_eq(result.status, 42);
    cr_assert_str_empty(result.output);
}

Test(programs, a_run_with_a_rule_that_cannot_be_built_does_not_pass) {
    struct shell_result result =
        run_program(LOCK_RULE "TRI_RULE(idle, x) { tri_on(take, x); tri_ltl(\"G take\"); }\n"
                              "int main(void) { TRI_EMIT(give, 1); }");
    cr_assert_eq(result.status, 2);
    assert_contains(result.output, "<stdin>:4: rule idle: it can never fail");
}

/* Every allocation fails in turn, and the wrapper emits events of its own. */
Test(programs, a_failed_allocation_never_passes_and_never_raises_a_false_alarm) {
    static const char arguments[] =
        "tests/monitors/programs/starved.c -Wl,--wrap=malloc,--wrap=calloc,"
        "--wrap=realloc,--wrap=reallocarray,--wrap=aligned_alloc";
    static const char script[] =
        "n=0; while n=$((n + 1)); text=$($program $n 2>&1); status=$?; [ $status != 0 ]; do "
        "case $status:$text in *violat*) echo \"$text\"; exit 1;; "
        "3:*'monitoring is incomplete'*) ;; *) echo \"$status $text\"; exit 1;; esac; done; "
        "echo \"$text\"; [ $n -gt 20 ]";
    struct shell_result result = with_program("", arguments, script);
    cr_assert_eq(result.status, 0, "%s", result.output);
    cr_assert_str_eq(result.output, "no allocation failed\n");
}

Test(programs, a_violation_or_a_debt_fails_its_criterion_test) {
    struct shell_result result = with_program(
        "", "tests/monitors/programs/suite.c -Wl,--no-as-needed -lcriterion",
        "unset BXFI_MAP; $program --filter 'plain/*'; echo plain: $?; $program --tap=-");
    assert_contains(result.output, "plain: 1");
    assert_contains(result.output, "\nok - locks::balanced");
    assert_contains(result.output, "not ok - locks::taken_twice");
    assert_contains(result.output, "not ok - locks::kept");
    assert_contains(result.output, "rule balanced is violated by take");
}

static struct shell_result compile(const char *flags) {
    return shell_run(
        "$CC -std=c11 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -Iinclude "
        "-fsyntax-only %s tests/misuse/monitor.c 2>&1",
        flags);
}

Test(programs, the_macros_are_clean_c11_and_misuse_fails_to_compile) {
    struct shell_result clean = compile("");
    cr_assert_eq(clean.status, 0, "%s", clean.output);
    static const char *const rows[][2] = {
        {"-DMISSPELT_EVENT", "opend"},
        {"-DMISSPELT_PARAMETER", "fiel"},
        {"-DMISSING_OBJECT", "too few arguments"},
        {"-DWRONG_TYPE", "incompatible"},
        {"-DMISSING_PARAMETER", "give one parameter for each object of this"},
        {"-DFOUR_OBJECTS", "has at most three parameters"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct shell_result result = compile(rows[i][0]);
        cr_assert_neq(result.status, 0, "%s", rows[i][0]);
        assert_contains(result.output, rows[i][1]);
    }
}

Test(programs, an_unedited_glib_client_is_blamed_at_its_own_line) {
    struct shell_result result = shell_run("$BUILD/examples/glib/client --careless 2>&1");
    cr_assert_eq(result.status, 1, "%s", result.output);
    assert_contains(result.output, "rule iterator_is_fresh is violated by iterator_used");
    char *place = strdup(shell_run("grep -n 'g_hash_table_remove(' examples/glib/client.c | "
                                   "sed 's/:.*//; s/^/client.c:/'")
                             .output);
    assert_contains(
        shell_run("$BUILD/examples/glib/client --careless 2>&1 | grep table_changed.at").output,
        place);
    free(place);
}

Test(programs, events_may_come_from_any_thread) {
    struct shell_result result = with_program("", "tests/monitors/programs/threads.c", "$program");
    cr_assert_eq(result.status, 0, "%s", result.output);
}
