/* Formulas of linear temporal logic: one monitor stepped by hand, and automata for other tools.
 * For rules about a program's objects, see <tritium/monitor.h>. */
#ifndef TRITIUM_LTL_H
#define TRITIUM_LTL_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <tritium/status.h>

typedef enum tri_verdict {
    TRI_FALSE = 'F',     /* no continuation of the trace satisfies the formula */
    TRI_TRUE = 'T',      /* every continuation does */
    TRI_UNDECIDED = '?', /* some do and some do not */
} tri_verdict;

typedef enum tri_traces {
    TRI_ENDLESS, /* the trace goes on for ever: the minimal three-valued monitor */
    TRI_MAY_END, /* it may also stop, and then X needs a next step; see tri_monitor_may_end */
} tri_traces;

/* A monitor and its present state. One thread uses it at a time. */
typedef struct tri_monitor tri_monitor;

/* Translates the formula in `text`. Fails with TRI_BAD_INPUT for a syntax error, and TRI_GAVE_UP
 * for a formula past the limits. */
TRI_API tri_status tri_monitor_create(const char *text, tri_traces traces, tri_monitor **monitor);
TRI_API void tri_monitor_destroy(tri_monitor *monitor);

/* Atoms are numbered in order of first mention. Past the last, the name is NULL. */
TRI_API const char *tri_monitor_atom(const tri_monitor *monitor, size_t number);
TRI_API size_t tri_monitor_state_count(const tri_monitor *monitor);

/* Takes one step, in which atom N is true if bit N of `atoms` is set. Other bits are ignored. */
TRI_API tri_verdict tri_monitor_step(tri_monitor *monitor, uint64_t atoms);
TRI_API tri_verdict tri_monitor_verdict(const tri_monitor *monitor);

/* TRI_OK if the formula holds of the steps so far as a whole trace, and otherwise TRI_VIOLATED.
 * The monitor must have been created with TRI_MAY_END. */
TRI_API tri_status tri_monitor_may_end(const tri_monitor *monitor);

/* Goes back to before the first step. */
TRI_API void tri_monitor_reset(tri_monitor *monitor);

/* The number of states of the formula's transition-based generalised Büchi automaton. */
TRI_API tri_status tri_ltl_count_tgba_states(const char *text, size_t *count);

/* Write that automaton in the HOA format; the three-valued monitor for Graphviz; and that monitor
 * as standalone C, whose names start with `prefix`. */
TRI_API tri_status tri_ltl_write_hoa(const char *text, FILE *file);
TRI_API tri_status tri_ltl_write_dot(const char *text, FILE *file);
TRI_API tri_status tri_ltl_write_c(const char *text, const char *prefix, FILE *file);

#endif
