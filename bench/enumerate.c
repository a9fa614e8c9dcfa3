/* How fast structures are enumerated. Usage: enumerate [WORDS]
 *
 * WORDS selects the rows whose names contain it. Each figure is a whole process of the command,
 * which builds every structure, as the peers' figures are. A short run is the best of three. */
#include "bench/harness.h"
#include "tests/enumerate/counts.h"

#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Seconds on the machine where the yardstick takes 0.455. */
static const struct peer {
    const char *subject;
    unsigned size;
    bool is_tree;
    uint64_t valid;
    double korat_seconds;
} peers[] = {
    {"binary-tree", 13, true, 742900, 23.1},
    {"search-tree", 9, true, 4862, 8.5},
    {"red-black-tree", 11, true, 586, 29.0},
    {"heap-array", 9, false, 10391382, 6.2},
    {"singly-linked-list", 12, false, 4213597, 27.0},
    {"doubly-linked-list", 12, false, 23430840, 23.4},
    {"sorted-list", 12, false, 1352078, 9.2},
    {"binomial-heap", 9, false, 8746120, 8.8},
    {"fibonacci-heap", 6, false, 1474186, 3.7},
    {"disjoint-set", 6, false, 2967087, 12.4},
};
static const double prolog_binary_seconds = 0.82, prolog_red_black_seconds = 0.128;

enum { PEER_COUNT = sizeof peers / sizeof *peers };

struct run {
    double cpu_seconds, wall_seconds, peak_mib;
    uint64_t explored;
};

static const char *wanted = "";
static char row_name[96];
static int rows_run;

/* Names the next row, and tells whether it is to be run. */
__attribute__((format(printf, 1, 2))) static bool begin_row(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row_name, sizeof row_name, format, arguments);
    va_end(arguments);
    bool is_wanted = strstr(row_name, wanted);
    rows_run += is_wanted;
    return is_wanted;
}

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* Runs a command that prints JSON, and stops the benchmark unless its count is `valid`. */
static struct run run_once(const char *command, uint64_t valid) {
    int ends[2], status;
    double start = wall_seconds();
    pid_t child = pipe(ends) ? -1 : fork();
    if (child < 0) bench_wrong("cannot start a process");
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    close(ends[1]);
    json_t *result = json_loadfd(ends[0], 0, NULL);
    close(ends[0]);
    struct rusage usage;
    json_int_t found, explored;
    if (wait4(child, &status, 0, &usage) != child || status != 0 ||
        json_unpack(result, "{sI sI}", "valid", &found, "explored", &explored) ||
        (uint64_t)found != valid) {
        fprintf(stderr, "expected %" PRIu64 " structures\n", valid);
        bench_wrong(command);
    }
    json_decref(result);
    return (struct run){seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                        wall_seconds() - start, (double)usage.ru_maxrss / 1024, (uint64_t)explored};
}

#define ENUMERATE "exec ${BUILD:-build}/tritium enumerate --json "

__attribute__((format(printf, 3, 4))) static struct run best_of(int runs, uint64_t valid,
                                                                const char *format, ...) {
    char command[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    struct run best = run_once(command, valid);
    while (--runs && best.wall_seconds < 2) {
        struct run next = run_once(command, valid);
        best.cpu_seconds = fmin(best.cpu_seconds, next.cpu_seconds);
        best.wall_seconds = fmin(best.wall_seconds, next.wall_seconds);
    }
    return best;
}

static struct run run_peer(const struct peer *peer, const char *options) {
    return best_of(3, peer->valid, ENUMERATE "korat/%s --size %u %s", peer->subject, peer->size,
                   options);
}

static double report_ratio(double theirs, double ours, double limit) {
    char remark[64];
    snprintf(remark, sizeof remark, "%.3g s against %.3g", ours, theirs);
    bench_at_least(row_name, theirs / ours, limit, "x", remark);
    return theirs / ours;
}

static void compare_with_korat(void) {
    bench_section("From the notation, on one thread, against Korat (scaled) and the yardstick");
    double logarithms = 0;
    int rows = 0;
    for (const struct peer *peer = peers; peer < peers + PEER_COUNT; peer++) {
        if (!begin_row("notation %s %u, Korat", peer->subject, peer->size)) continue;
        logarithms += log(
            report_ratio(peer->korat_seconds * bench_scale(), run_peer(peer, "").cpu_seconds, 5));
        rows++;
    }
    if (rows == PEER_COUNT)
        bench_at_least("notation, geometric mean, Korat", exp(logarithms / rows), 30, "x", NULL);
    for (const struct peer *peer = peers; peer->is_tree; peer++) {
        if (!begin_row("yardstick %s %u", peer->subject, peer->size)) continue;
        struct run yardstick = best_of(3, peer->valid, "exec ${BUILD:-build}/bench/yardstick %s %u",
                                       peer->subject, peer->size);
        report_ratio(yardstick.cpu_seconds, run_peer(peer, "").cpu_seconds, 2);
    }
    bench_section("From C predicates, on one thread, against Korat (scaled)");
    for (const struct peer *peer = peers; peer < peers + PEER_COUNT; peer++)
        if (begin_row("predicate %s %u", peer->subject, peer->size))
            report_ratio(peer->korat_seconds * bench_scale(),
                         run_peer(peer, "--predicate c").cpu_seconds, peer->is_tree ? 5 : 2);
}

static void compare_with_prolog(void) {
    bench_section("Against generators written in Prolog (scaled)");
    const char *red_black = ENUMERATE "red-black-shapes --size 14";
    double binary = prolog_binary_seconds * bench_scale(),
           coloured = prolog_red_black_seconds * bench_scale();
    if (begin_row("prolog binary-tree 13, generator"))
        report_ratio(binary, run_peer(peers, "--generator").cpu_seconds, 2);
    if (begin_row("prolog red-black-shapes 14, generator"))
        report_ratio(coloured, best_of(3, 3008, "%s --generator", red_black).cpu_seconds, 2);
    if (begin_row("prolog binary-tree 13, notation"))
        report_ratio(binary, run_peer(peers, "").cpu_seconds, 1);
    if (begin_row("prolog red-black-shapes 14, notation")) {
        double seconds = best_of(3, 3008, "%s", red_black).cpu_seconds;
        char remark[64];
        snprintf(remark, sizeof remark, "%.3gx Prolog", coloured / seconds);
        bench_at_most(row_name, seconds, 0.5 * bench_scale(), "s", remark);
    }
}

static void measure_scaling(void) {
    static const struct {
        const char *name, *arguments;
        uint64_t valid;
    } jobs[] = {
        {"binary-tree 15", "korat/binary-tree --size 15", 9694845},
        {"doubly-linked-list 13", "korat/doubly-linked-list --size 13", 163254885},
        {"binary-tree 13, predicate", "korat/binary-tree --size 13 --predicate c", 742900},
    };
    bench_section("Two threads against one, by the wall clock");
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        if (!begin_row("threads %s", jobs[i].name)) continue;
        struct run one = best_of(3, jobs[i].valid, ENUMERATE "%s", jobs[i].arguments);
        struct run two = best_of(3, jobs[i].valid, ENUMERATE "%s --threads 2", jobs[i].arguments);
        report_ratio(one.wall_seconds, two.wall_seconds, 1.8);
    }
    bench_section("Peak memory at the largest size, beyond that at size 3");
    FILE *file = fopen(KORAT_COUNTS, "r");
    if (!file) bench_wrong("cannot open " KORAT_COUNTS);
    const struct peer *peer = peers;
    for (struct korat_count small; korat_count_read(file, &small); peer += small.size == 3) {
        if (small.size != 3 || !begin_row("memory %s %u", peer->subject, peer->size)) continue;
        struct run base = best_of(1, small.valid, ENUMERATE "%s --size 3", small.subject);
        bench_at_most(row_name, run_peer(peer, "").peak_mib - base.peak_mib, 8, "MiB", NULL);
    }
    fclose(file);
}

/* A wrong count stops the benchmark. */
static void reproduce_counts(void) {
    bench_section("Korat's counts: from the notation, from C, on two threads and in three shards");
    FILE *file = fopen(KORAT_COUNTS, "r");
    if (!file) bench_wrong("cannot open " KORAT_COUNTS);
    int reproduced = 0;
    for (struct korat_count count; korat_count_read(file, &count);) {
        if (!begin_row("counts %s %u", count.subject, count.size)) continue;
        char job[160];
        snprintf(job, sizeof job, ENUMERATE "%s --size %u", count.subject, count.size);
        best_of(1, count.valid, "%s", job);
        best_of(1, count.valid, "%s --threads 2", job);
        best_of(
            1, count.valid,
            "for i in 1 2 3; do (%s --shard $i/3); done | ${BUILD:-build}/tritium merge --json -",
            job);
        struct run from_c = best_of(1, count.valid, "%s --predicate c --threads 2", job);
        if (korat_count_has_same_search(&count) && from_c.explored != count.explored)
            bench_wrong("a C predicate explored another number of candidates than Korat");
        reproduced++;
    }
    fclose(file);
    if (reproduced) printf("  %d counts reproduced\n", reproduced);
}

int main(int argc, char **argv) {
    if (argc > 2) bench_wrong("usage: enumerate [WORDS]");
    if (argc > 1) wanted = argv[1];
    compare_with_korat();
    compare_with_prolog();
    measure_scaling();
    reproduce_counts();
    if (!rows_run) bench_wrong("no row has those words in its name");
    return bench_finish();
}
