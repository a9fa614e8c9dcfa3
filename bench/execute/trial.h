/* A row of the benchmark, and a trial: the row's calls, timed under one solver. */
#ifndef BENCH_EXECUTE_TRIAL_H
#define BENCH_EXECUTE_TRIAL_H

#include <tritium/structure.h>

enum { MOST_SAMPLES = 2000 };

struct trial;

struct row {
    void (*run)(const struct row *row, struct trial *trial);
    const char *subject;
    int size, samples;
    double limit_ms; /* for the mean call, before scaling */
    bool no_generator;
    bool removes_least;  /* otherwise a random key */
    bool has_small_keys; /* otherwise they span the whole range of int */
};

struct trial {
    tri_options options;
    double allowance; /* seconds, after which no more samples are taken */

    int samples, calls, given_up;
    double seconds, sample_seconds[MOST_SAMPLES];
    double peak_megabytes; /* of the whole process */
    double started;
};

/* Runs the row in a process of its own, so that its peak memory is known and no trial warms the
 * next. Under a profiler or a debugger, `in_place` avoids the fork. */
void trial_run(const struct row *row, struct trial *trial, bool in_place);

/* A row's `run` takes each sample between these two. Beginning fails once the row has all its
 * samples or the allowance is spent. Ending returns whether the calls were solved, and stops the
 * benchmark if they neither were nor gave up. */
bool sample_begin(const struct row *row, struct trial *trial);
bool sample_end(struct trial *trial, tri_status status, int calls);

/* What rows run. Each verifies every result, outside its samples. */
void run_adds_and_removes(const struct row *row, struct trial *trial);
void run_random_tests(const struct row *row, struct trial *trial);
void run_queens(const struct row *row, struct trial *trial);
void run_sudokus(const struct row *row, struct trial *trial);
void run_hamiltonian_paths(const struct row *row, struct trial *trial);

#endif
