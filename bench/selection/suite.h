/* A test suite for bundled structures, with bugs planted in the functions under test. */
#ifndef BENCH_SELECTION_SUITE_H
#define BENCH_SELECTION_SUITE_H

#include <stdbool.h>

/* When a site's bug fires. */
enum trigger {
    NEVER,
    ALWAYS,
    ON_SOME_KEYS,  /* one in four */
    ON_EDGE_KEY,   /* one of 0, -1 and the extremes of an int */
    ON_NEGATIVE,   /* any other negative key */
    ON_EDGE_SIZE,  /* the structure is empty, or its array is full */
    ON_LARGE_SIZE, /* it has 1,024 keys or more */
    LATE,          /* on some keys, but only in the last third of the run */
    ONCE,          /* at one ordinary call in mid-run, which nothing sets apart */
    TRIGGER_COUNT
};

struct suite {
    const char *structure; /* its registered name */
    int operations, size;
    bool breathes; /* grows from empty to `size` and back, where otherwise it stays there */
    int seed;
};

struct findings {
    double seconds, checks;
    int fired[TRIGGER_COUNT], found[TRIGGER_COUNT]; /* sites */
    int found_with_valid_heap;
};

/* Runs the suite under `policy`. The calls do not depend on it. */
struct findings suite_run(struct suite suite, const char *policy);

#endif
