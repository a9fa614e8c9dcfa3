/* `tritium list` and `tritium run`, as a user calls them. */
#include "tests/structures/model.h"
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Writes a random operation to `file`, and what the model answers to `answers`. */
static void write_step(struct model *model, FILE *file, FILE *answers) {
    static const char *const words[] = {"add", "remove", "find", "get", "print"};
    tri_operation operation = model_draw(model);
    fputs(words[operation.verb], file);
    if (operation.verb != TRI_VERB_PRINT) fprintf(file, " %d", operation.key);
    if (operation.verb == TRI_VERB_ADD && model->behaviour == TRI_LIKE_MAP && operation.value % 3)
        fprintf(file, " %d", operation.value);
    else
        operation.value = operation.key;
    fputc('\n', file);

    tri_answer answer = model_perform(model, operation);
    for (size_t i = 0; i < answer.key_count; i++)
        fprintf(answers, "%s%d", i ? " " : "", answer.keys[i]);
    if (operation.verb == TRI_VERB_GET)
        fprintf(answers, answer.truth ? "%d" : "none", answer.value);
    else if (operation.verb != TRI_VERB_PRINT)
        fputs(answer.truth ? "true" : "false", answers);
    fputc('\n', answers);
}

/* The contracts under `options`, the implementation and the model all print the same. */
static void compare_one(const char *name, const char *options, size_t most_keys, int steps) {
    char path[] = "/tmp/tritium-XXXXXX", *expected;
    size_t size;
    FILE *file = fdopen(mkstemp(path), "w"), *answers = open_memstream(&expected, &size);
    cr_assert(file && answers);
    struct model model = model_start(structure_named(name)->behaviour, most_keys, 7);
    for (int i = 0; i < steps; i++) write_step(&model, file, answers);
    fclose(file);
    fclose(answers);

    for (int is_real = 0; is_real < 2; is_real++) {
        const char *how = is_real ? "--implementation" : options;
        struct shell_result result = shell_run("$BUILD/tritium run %s %s %s 2>&1", name, path, how);
        size_t same = 0;
        while (expected[same] && expected[same] == result.output[same]) same++;
        cr_expect(!result.status && !strcmp(result.output, expected),
                  "%s %s with up to %zu keys: expected\n%.60s\nbut got\n%.600s", name, how,
                  most_keys, expected + same, result.output + same);
    }
    unlink(path);
    free(expected);
}

static void compare(const char *options, size_t most_keys, int steps) {
    for (const char *const *name = bundled_structures; *name; name++)
        compare_one(*name, options, most_keys, steps);
}

Test(run, search_with_generators_matches) {
    compare("--solver search", 6, 600);
    compare("--solver search", 250, 1000);
}

Test(run, search_without_generators_matches) { compare("--solver search --no-generator", 5, 600); }
Test(run, sat_with_generators_matches) { compare("--solver sat", 20, 300); }
Test(run, sat_without_generators_matches) { compare("--solver sat --no-generator", 20, 300); }
Test(run, auto_with_generators_matches) { compare("", 60, 500); }
Test(run, auto_without_generators_matches) { compare("--no-generator", 60, 500); }
Test(run, checking_matches) { compare("--check", 60, 500); }

Test(run, no_optimisation_changes_an_answer) {
    compare("--disable formula-cache,propagation,fine-grained-modifies --solver search", 3, 60);
    compare("--disable windows --disable encoder-optimisations --solver sat --no-generator", 3, 60);
}

Test(run, list_names_every_structure_on_a_line) {
    struct shell_result result = shell_run("echo; $BUILD/tritium list");
    cr_assert_eq(result.status, 0);
    for (const char *const *name = bundled_structures; *name; name++) {
        char line[64];
        snprintf(line, sizeof line, "\n%s\n", *name);
        cr_expect_not_null(strstr(result.output, line), "%s is not listed", *name);
    }
}

static void expect_failure(const char *arguments, int status, const char *words) {
    struct shell_result result =
        shell_run("printf 'add 1\\nadd 2\\n' | $BUILD/tritium %s 2>&1", arguments);
    cr_expect(result.status == status && strstr(result.output, words), "%s gave %d:\n%s", arguments,
              result.status, result.output);
}

Test(run, bad_usage_names_its_cause) {
    expect_failure("list all", 2, "usage: tritium list");
    expect_failure("run bst", 2, "usage: tritium run STRUCTURE FILE");
    expect_failure("run bst - --fast", 2, "--fast");
    expect_failure("run tree -", 2, "unknown structure \"tree\"; the structures are array-heap");
    expect_failure("run bst tests/absent", 2, "cannot open tests/absent");
    expect_failure("run bst tests", 2, "cannot read tests: Is a directory");
    expect_failure("run bst - --solver z3", 2, "the solvers are auto search sat");
    expect_failure("run bst - --disable windows,all", 2, "unknown optimisation \"all\"");
    expect_failure("run bst - --budget 0", 2, "--budget takes a number of steps");
    expect_failure("run bst - --deadline 2s", 2, "not \"2s\"");
    expect_failure("run bst - --deadline nan", 2, "not \"nan\"");
    expect_failure("run bst - --memory-limit -1", 2, "--memory-limit takes");
    expect_failure("run bst - --check --solver sat", 2, "--solver is for the solver");
    expect_failure("run bst - --dimacs tests/absent/cnf", 2, "cannot write tests/absent/cnf");
}

Test(run, giving_up_is_status_3_and_names_the_line) {
    expect_failure("run bst - --budget 1", 3, "performing standard input, line 1");
}

Test(run, nothing_runs_if_a_line_is_bad) {
    struct shell_result result =
        shell_run("printf 'add 1\\n\\nadd x\\n' | $BUILD/tritium run bst - 2>&1");
    cr_assert_eq(result.status, 2);
    cr_assert_str_eq(result.output, "tritium: standard input, line 3: \"x\" is not an integer in "
                                    "plain decimal digits\n");
}

Test(run, statistics_stay_out_of_the_answers) {
#define WITH_STATISTICS "printf 'add 1\\nprint\\nadd 2\\n' | $BUILD/tritium run bst - --stats "
    cr_assert_str_eq(shell_run(WITH_STATISTICS "2>/dev/null").output, "true\n1\ntrue\n");
    cr_assert_str_eq(
        shell_run(WITH_STATISTICS "2>&1 | awk '$1 == \"calls\" || $1 == \"shapes\" { print $2 }'")
            .output,
        "2\n2\n");
}

#define WITH_FILE "file=$(mktemp); trap 'rm $file' EXIT; seq -f 'add %%g' 4 >$file; "

Test(run, dimacs_holds_each_problem_handed_to_minisat) {
    struct shell_result result = shell_run(
        WITH_FILE "$BUILD/tritium run int-tree-map $file --solver sat --no-generator --stats "
                  "--dimacs $file.cnf 2>&1 | awk '$1 == \"sat_problems\" { print $2 }'; "
                  "grep -c '^p cnf ' $file.cnf; rm $file.cnf");
    char *rest;
    long problems = strtol(result.output, &rest, 10);
    cr_assert_gt(problems, 0);
    cr_assert_eq(strtol(rest, NULL, 10), problems, "%s", result.output);
}

Test(run, dimacs_never_overwrites_the_operations) {
    struct shell_result result = shell_run(
        WITH_FILE "$BUILD/tritium run bst $file --dimacs $file 2>/dev/null; echo $?; wc -l <$file");
    cr_assert_str_eq(result.output, "2\n4\n");
}
