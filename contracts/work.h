/* The resources of one public call: its memory, its budget, and its way out.
 *
 * Inner functions do not return errors. They call work_fail, which returns from the innermost
 * work_try. Whatever they allocate is in the work's arenas, so nothing is left behind. */
#ifndef CONTRACTS_WORK_H
#define CONTRACTS_WORK_H

#include "contracts/arena.h"
#include "contracts/status.h"

#include <setjmp.h>
#include <stdbool.h>

struct work {
    struct arena lasting; /* until the call ends */
    /* until its owner resets it: the builder, then each of the solver's attempts */
    struct arena scratch;
    size_t bytes, peak_bytes, memory_limit;
    uint64_t steps, next_look, budget;
    double deadline, seconds_allowed;
    jmp_buf *escape;
    tri_status outcome;
    bool busy;
    struct work *next;
};

typedef tri_status work_job(struct work *work, void *context);

/* Runs `job` with fresh resources and no limits. Calls may nest. */
tri_status work_run(work_job *job, void *context);

/* Runs `job` within `work`, so that the caller can clean up after it however it ends. */
tri_status work_try(struct work *work, work_job *job, void *context);

/* Abandons the job with a new message, or with the one already set. */
__attribute__((format(printf, 3, 4))) _Noreturn void work_fail(struct work *work, tri_status status,
                                                               const char *format, ...);
_Noreturn void work_escape(struct work *work, tri_status status);

/* Gives up after `steps` more steps, or `seconds` from now unless that is 0. */
void work_limit(struct work *work, uint64_t steps, double seconds);
void work_look_at_limits(struct work *work);

static inline void work_spend(struct work *work, uint64_t steps) {
    work->steps += steps;
    if (work->steps >= work->next_look) work_look_at_limits(work);
}

/* Counts memory that is about to be allocated, and gives up if it would pass the limit. */
void work_claim_memory(struct work *work, size_t bytes);

/* Takes over `text` as this thread's tri_graphviz(). */
void work_keep_graphviz(char *text);

#endif
