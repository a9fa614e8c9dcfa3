/* The clock and the table that every benchmark shares. */
#include "bench/harness.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const double reference_yardstick_seconds = 0.455;
static int missed;

double bench_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_scale(void) {
    const char *seconds = getenv("YARDSTICK_SECONDS");
    if (!seconds) bench_wrong("YARDSTICK_SECONDS is not set; run this through `make bench`");
    return strtod(seconds, NULL) / reference_yardstick_seconds;
}

void bench_section(const char *title) { printf("\n%s\n", title); }

static void print_row(const char *name, double measured, const char *relation, double limit,
                      const char *unit, bool met, const char *remark) {
    missed += !met;
    printf("  %-46s %10.4g %s %-9.4g %-5s %-6s %s\n", name, measured, relation, limit, unit,
           met ? "met" : "MISSED", remark ? remark : "");
    fflush(stdout);
}

void bench_at_most(const char *name, double measured, double limit, const char *unit,
                   const char *remark) {
    print_row(name, measured, "<=", limit, unit, measured <= limit, remark);
}

void bench_at_least(const char *name, double measured, double limit, const char *unit,
                    const char *remark) {
    print_row(name, measured, ">=", limit, unit, measured >= limit, remark);
}

void bench_wrong(const char *what) {
    fprintf(stderr, "benchmark stopped: %s\n", what);
    exit(2);
}

int bench_finish(void) { return missed > 0; }
