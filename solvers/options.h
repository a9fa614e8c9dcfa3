/* Where a thread's options and statistics live. */
#ifndef SOLVERS_OPTIONS_H
#define SOLVERS_OPTIONS_H

#include <tritium/execute.h>

/* This thread's options, with each default spelt out. */
tri_options options_in_force(void);
/* The next of the random numbers that follow from this thread's seed. */
uint64_t options_random(void);
void options_keep_statistics(const tri_statistics *statistics);

#endif
