/* How fast contracts execute. Usage: execute [WORDS [auto|search|sat]]
 *
 * WORDS selects the rows whose names contain it. Naming a solver runs only that one, and in this
 * process, which suits a profiler. Times are CPU time and cover whole calls, the first included. */
#include "bench/execute/trial.h"
#include "bench/harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CALLS(name, nodes, ms, ...)                                       \
    {                                                                     \
        .run = run_adds_and_removes, .subject = name, .size = nodes,      \
        .samples = (nodes) <= 50 ? 600 : 200, .limit_ms = ms, __VA_ARGS__ \
    }
#define SHAPED(name, nodes, ms) CALLS(name, nodes, ms, .no_generator = false)
#define FREE(name, nodes, ms) CALLS(name, nodes, ms, .no_generator = true)
#define ROW(function, name, extent, count, ms) \
    { .run = function, .subject = name, .size = extent, .samples = count, .limit_ms = ms }

static const struct section {
    const char *title, *prefix;
    tri_solver solver; /* the one that the limits apply to */
    const struct row *rows;
} sections[] = {
    {"Adds and removes with a generator of the shape, by search (mean call)", "generator",
     TRI_SOLVER_SEARCH,
     (const struct row[]){SHAPED("bst", 50, 0.2),
                          SHAPED("bst", 1000, 5),
                          SHAPED("linked-list", 50, 0.2),
                          SHAPED("linked-list", 1000, 5),
                          SHAPED("array-heap", 50, 0.2),
                          SHAPED("array-heap", 1000, 5),
                          SHAPED("avl-tree", 50, 0.5),
                          SHAPED("avl-tree", 1000, 15),
                          SHAPED("int-tree-map", 50, 0.5),
                          SHAPED("int-tree-map", 1000, 15),
                          {0}}},
    {"1000 random tests of up to ten calls on five keys, with a generator, by search (mean call)",
     "tests", TRI_SOLVER_SEARCH,
     (const struct row[]){ROW(run_random_tests, "bst", 5, 1000, 0.012), {0}}},
    {"Adds and removes with no generator, under auto (mean call)", "free", TRI_SOLVER_AUTO,
     (const struct row[]){FREE("bst", 50, 0.5),
                          FREE("bst", 1000, 3),
                          FREE("linked-list", 50, 0.5),
                          FREE("linked-list", 1000, 5),
                          FREE("array-heap", 50, 0.5),
                          FREE("array-heap", 1000, 5),
                          FREE("avl-tree", 50, 5),
                          FREE("avl-tree", 1000, 15),
                          FREE("int-tree-map", 50, 5),
                          FREE("int-tree-map", 1000, 15),
                          {0}}},
    {"Structures that are not bundled, with no generator, under auto (mean call)", "further",
     TRI_SOLVER_AUTO,
     (const struct row[]){FREE("treap", 200, 20),
                          FREE("sized-tree", 200, 20),
                          CALLS("leftist-heap", 200, 20, .removes_least = true),
                          FREE("sorted-ring", 200, 20),
                          {0}}},
    {"Hard problems, under auto (mean call)", "puzzle", TRI_SOLVER_AUTO,
     (const struct row[]){ROW(run_queens, "queens", 50, 1, 2000),
                          ROW(run_sudokus, "sudoku", 9, 50, 25),
                          ROW(run_hamiltonian_paths, "hamiltonian", 30, 5, 1000),
                          {0}}},
};

static const char *const solver_names[] = {"auto", "search", "sat"};
enum { SOLVERS = 3, LARGE = 1000 };

static const char *wanted = "";
static int only_solver = -1, rows_run;

/* Returns whether the row is wanted, and heads its section if it is the first. */
static bool open_row(const char *title, const char *name) {
    static const char *open_title;
    if (!strstr(name, wanted)) return false;
    if (title != open_title) bench_section(title);
    open_title = title;
    rows_run++;
    return true;
}

/* A solver that misses its limit by far is stopped early, and its row says so. */
static double full_allowance(const struct row *row) {
    return fmax(3, 2e-3 * row->limit_ms * row->samples) * bench_scale();
}

static struct trial measure(const struct row *row, tri_solver solver, double allowance) {
    struct trial trial = {
        .options = {.solver = solver,
                    .no_generator = row->no_generator,
                    .deadline_seconds = fmax(2, 4e-3 * row->limit_ms * bench_scale())},
        .allowance = allowance};
    trial_run(row, &trial, only_solver >= 0);
    return trial;
}

static int unsolved(const struct row *row, const struct trial *trial) {
    return row->samples - trial->samples + trial->given_up;
}

/* The time for the whole row. It is infinite unless every call was solved. */
static double total_seconds(const struct row *row, const struct trial *trial) {
    return unsolved(row, trial) ? INFINITY : trial->seconds;
}

static double mean_ms(const struct trial *trial) { return 1e3 * trial->seconds / trial->calls; }

/* A call that gave up is never timed as a success. */
static double total_mean_ms(const struct row *row, const struct trial *trial) {
    return 1e3 * total_seconds(row, trial) / trial->calls;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report_times(const char *name, const struct row *row, struct trial *trial) {
    char remark[160] = "";
    int count = trial->samples, length = 0;
    double *times = trial->sample_seconds, by_turn[2] = {0};
    for (int i = 0; i < count; i++) by_turn[i % 2] += 2e3 * times[i] / count;
    qsort(times, (size_t)count, sizeof *times, compare_times);
    if (row->run == run_adds_and_removes)
        length = snprintf(remark, sizeof remark, "add %.3g, remove %.3g, 99th percentile %.3g, ",
                          by_turn[0], by_turn[1], 1e3 * times[(count * 99 - 1) / 100]);
    snprintf(remark + length, sizeof remark - (size_t)length, "worst %.3g, %d calls",
             1e3 * times[count - 1], trial->calls);
    bench_at_most(name, total_mean_ms(row, trial), row->limit_ms * bench_scale(), "ms", remark);

    snprintf(remark, sizeof remark, "%d given up, %d never made; mean %.3g ms", trial->given_up,
             row->samples - count, mean_ms(trial));
    if (unsolved(row, trial)) bench_at_most("  not solved", unsolved(row, trial), 0, "", remark);
    if (row->size >= LARGE)
        bench_at_most("  peak memory of the process", trial->peak_megabytes, 100, "MB", NULL);
}

/* A solver that was stopped had already taken longer than auto, unless it gave up sooner. */
static void report_choice(const struct row *row, const struct trial trials[SOLVERS]) {
    char remark[160] = "";
    double best = INFINITY;
    for (int solver = 0, length = 0; solver < SOLVERS; solver++) {
        const struct trial *trial = &trials[solver];
        if (solver != TRI_SOLVER_AUTO)
            best = fmin(best, trial->seconds >= trial->allowance ? trial->seconds
                                                                 : total_seconds(row, trial));
        length += snprintf(remark + length, sizeof remark - (size_t)length, "%s%s %.3g ms%s",
                           solver ? ", " : "", solver_names[solver], mean_ms(trial),
                           !unsolved(row, trial)                ? ""
                           : trial->seconds >= trial->allowance ? " (stopped)"
                                                                : " (gave up)");
    }
    double ratio = total_seconds(row, &trials[TRI_SOLVER_AUTO]) / best;
    bench_at_most("  auto over the better solver", isnan(ratio) ? INFINITY : ratio, 1.5, "x",
                  remark);
}

static void run_row(const struct section *section, const struct row *row) {
    char name[80];
    snprintf(name, sizeof name, "%s %s %d", section->prefix, row->subject, row->size);
    if (!open_row(section->title, name)) return;
    static struct trial trials[SOLVERS];
    if (only_solver >= 0) {
        trials[0] = measure(row, (tri_solver)only_solver, full_allowance(row));
        report_times(name, row, &trials[0]);
        return;
    }
    for (tri_solver solver = TRI_SOLVER_AUTO; solver <= TRI_SOLVER_SAT; solver++) {
        bool is_rival = solver != TRI_SOLVER_AUTO && solver != section->solver;
        trials[solver] = measure(
            row, solver, is_rival ? 1.25 * trials[TRI_SOLVER_AUTO].seconds : full_allowance(row));
    }
    report_times(name, row, &trials[section->solver]);
    report_choice(row, trials);
}

/* The same calls on keys of 9 bits and of 32, each the best of three. */
static void run_key_sizes(const char *name, struct row row, tri_solver solver) {
    if (!open_row("Keys over the whole range of int against keys below 400 (ratio of times)", name))
        return;
    if (only_solver >= 0) solver = (tri_solver)only_solver;
    double best[2] = {INFINITY, INFINITY};
    for (int i = 0; i < 6; i++) {
        row.has_small_keys = i % 2;
        struct trial trial = measure(&row, solver, full_allowance(&row));
        best[i % 2] = fmin(best[i % 2], total_mean_ms(&row, &trial));
    }
    char remark[80];
    snprintf(remark, sizeof remark, "%.3g ms against %.3g", best[0], best[1]);
    bench_at_most(name, isinf(best[1]) ? INFINITY : best[0] / best[1], 1.25, "x", remark);
}

int main(int argc, char **argv) {
    if (argc > 1) wanted = argv[1];
    for (int solver = 0; argc > 2 && solver < SOLVERS; solver++)
        if (!strcmp(argv[2], solver_names[solver])) only_solver = solver;
    if (argc > (only_solver < 0 ? 2 : 3)) bench_wrong("usage: execute [WORDS [auto|search|sat]]");

    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        for (const struct row *row = sections[i].rows; row->run; row++) run_row(&sections[i], row);
    run_key_sizes("keys bst 50, generator, search", (struct row)SHAPED("bst", 50, 0.2),
                  TRI_SOLVER_SEARCH);
    run_key_sizes("keys bst 50, no generator, auto", (struct row)FREE("bst", 50, 0.5),
                  TRI_SOLVER_AUTO);
    if (!rows_run) bench_wrong("no row has those words in its name");
    return bench_finish();
}
