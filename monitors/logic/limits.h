/* The limits of one translation.
 *
 * Translation is exponential at worst, and any of its many small steps can be the one that passes
 * a limit. So it runs as a work (contracts/work.h), which a failure leaves at once. */
#ifndef MONITORS_LOGIC_LIMITS_H
#define MONITORS_LOGIC_LIMITS_H

#include "contracts/work.h"

enum {
    MAX_NESTING = 500,
    MAX_SUBFORMULAS = 4000,
    MAX_ATOMS = 64,
    MAX_EVENTUALITIES = 64,
    MAX_PAST_OPERATORS = 64,
    MAX_STATES = 65000,
    MAX_MEGABYTES = 512,
    MAX_STEPS = 400000000, /* each of a few nanoseconds */
};

/* Runs `job` within the limits. A job takes nothing that needs freeing, unless it stores it in
 * `context` first. */
tri_status run_translation(void (*job)(struct work *, void *context), void *context);

/* Leaves the job because it needs more than `limit` of `what`. */
_Noreturn void refuse_translation(struct work *work, int limit, const char *what);

/* Zeroed memory, and a new last item, that live as long as the job. */
#define NEW(work, type, count) ZEROED(&(work)->lasting, type, count)
#define APPEND(work, vector, ...) PUSH(&(work)->lasting, &(vector), __VA_ARGS__)

#endif
