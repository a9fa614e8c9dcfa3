/* Selection among heap checks: which signature to use, and what it saves on large trees. */
#include "bench/harness.h"
#include "bench/selection/selection.h"
#include "bench/selection/suite.h"

static int total(const int counts[TRIGGER_COUNT]) {
    int sum = 0;
    for (int trigger = 0; trigger < TRIGGER_COUNT; trigger++) sum += counts[trigger];
    return sum;
}

static void add(struct findings *sum, struct findings more) {
    sum->seconds += more.seconds;
    sum->checks += more.checks;
    sum->found_with_valid_heap += more.found_with_valid_heap;
    for (int trigger = 0; trigger < TRIGGER_COUNT; trigger++) {
        sum->fired[trigger] += more.fired[trigger];
        sum->found[trigger] += more.found[trigger];
    }
}

static void print_heading(void) {
    printf("  %-26s %8s %7s %6s | %6s %6s %6s %6s %6s %6s %6s %6s\n", "", "seconds", "checks",
           "found", "always", "often", "edge", "minus", "empty", "large", "late", "once");
}

static void print_row(const char *name, double seconds, double checks,
                      const int counts[TRIGGER_COUNT]) {
    printf("  %-26s %8.2f %7.0f %6d |", name, seconds, checks, total(counts));
    for (int trigger = ALWAYS; trigger < TRIGGER_COUNT; trigger++) printf(" %6d", counts[trigger]);
    putchar('\n');
}

void measure_signatures(void) {
    static const char *const structures[] = {"bst", "linked-list", "array-heap"};
    static const char *const levels[] = {"site", "and stored sizes", "and arguments (default)",
                                         "and their magnitudes"};
    enum { RUNS = 9, OPERATIONS = 50000 };
    bench_section(
        "Signatures under adaptive: nine suites whose structures grow to 1,500 keys and back");
    print_heading();
    for (int level = 0; level < 4; level++) {
        char policy[64];
        snprintf(policy, sizeof policy, "adaptive,signature=%d", level);
        struct findings sum = {0};
        for (int run = 0; run < RUNS; run++)
            add(&sum, suite_run((struct suite){structures[run % 3], OPERATIONS, 1500, true,
                                               100 + run / 3},
                                policy));
        if (!level) print_row("bugs that fired", 0, RUNS * OPERATIONS, sum.fired);
        print_row(levels[level], sum.seconds, sum.checks, sum.found);
    }
}

static struct findings run_row(const char *name, struct suite suite, const char *policy) {
    struct findings findings = suite_run(suite, policy);
    print_row(name, findings.seconds, findings.checks, findings.found);
    return findings;
}

/* No choice made before a call can favour one that is like all the others. The target is for the
 * other bugs, and these are counted beside it. */
static double findable(const int counts[TRIGGER_COUNT]) { return total(counts) - counts[ONCE]; }

void measure_checks(void) {
    struct suite suite = {"bst", 100000, 10000, false, 1};
    bench_section("100,000 checked operations on a tree of 10,000 nodes: unique violations");
    print_heading();
    struct findings all = run_row("everything", suite, "all");
    if (total(all.found) != total(all.fired)) bench_wrong("a planted bug passed its check");
    struct findings valg = run_row("valg", suite, "valg");
    run_row("random, as many checks", suite, random_at(valg.checks / suite.operations, 1));
    struct findings adaptive = run_row("adaptive", suite, "adaptive");
    struct findings random =
        run_row("random, as many checks", suite, random_at(adaptive.checks / suite.operations, 1));

    /* Checking everything finds each bug that fires, so these need no such run. */
    struct findings sum = adaptive;
    for (suite.seed = 2; suite.seed <= 5; suite.seed++) add(&sum, suite_run(suite, "adaptive"));
    print_row("5 suites: bugs that fired", 0, 5.0 * suite.operations, sum.fired);
    print_row("5 suites: adaptive", sum.seconds, sum.checks, sum.found);

    char remark[128];
    snprintf(remark, sizeof remark, "%d with a valid heap; %.1f%% without the bugs that fire once",
             sum.found_with_valid_heap, 100 * findable(sum.found) / findable(sum.fired));
    bench_section("Adaptive on those suites");
    bench_at_least("speed over checking everything", all.seconds / adaptive.seconds, 40, "x", NULL);
    bench_at_least("unique violations found", 100.0 * total(sum.found) / total(sum.fired), 99, "%",
                   remark);
    bench_at_least("found, less what random sampling found",
                   total(adaptive.found) - total(random.found), 1, "", NULL);
}
