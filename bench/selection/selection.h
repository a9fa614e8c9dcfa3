/* The parts of the selection benchmark, and what they share. */
#ifndef BENCH_SELECTION_SELECTION_H
#define BENCH_SELECTION_SELECTION_H

#include <tritium/selection.h>

void measure_streams(void);
void measure_rules(void);
void measure_signatures(void);
void measure_checks(void);

void choose(const char *policy);

/* The text of a random policy. It lives until the next call. */
const char *random_at(double rate, int seed);

/* Sorts the values. */
double median(double *values, size_t count);

#endif
