#include "solvers/options.h"

#include "contracts/status.h"

#include <stdlib.h>

static _Thread_local tri_options chosen;
static _Thread_local tri_statistics latest;
static _Thread_local unsigned short dice[3];

tri_status tri_set_options(const tri_options *options) {
    tri_options wanted = options ? *options : (tri_options){0};
    if ((unsigned)wanted.solver > TRI_SOLVER_SAT)
        return status_fail(TRI_BAD_INPUT, "tri_options.solver is not a tri_solver");
    if (!(wanted.deadline_seconds >= 0))
        return status_fail(TRI_BAD_INPUT, "tri_options.deadline_seconds is not 0 or more");
    if (wanted.disabled >= 2 * TRI_PROPAGATION)
        return status_fail(TRI_BAD_INPUT,
                           "tri_options.disabled has a bit that is no tri_optimisation");
    if (!wanted.allocator.allocate != !wanted.allocator.release)
        return status_fail(TRI_BAD_INPUT, "tri_options.allocator needs both allocate and release");
    chosen = wanted;
    /* Seeds that are close together must not start alike. */
    uint64_t mixed = (wanted.seed ^ wanted.seed >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    for (int i = 0; i < 3; i++) dice[i] = (unsigned short)(mixed >> 16 * (i + 1));
    return TRI_OK;
}

tri_options tri_get_options(void) { return chosen; }

static void *allocate(size_t size, void *context) {
    (void)context;
    return malloc(size);
}

static void release(void *memory, void *context) {
    (void)context;
    free(memory);
}

tri_options options_in_force(void) {
    tri_options options = chosen;
    if (!options.budget) options.budget = TRI_DEFAULT_BUDGET;
    if (!options.memory_limit) options.memory_limit = TRI_DEFAULT_MEMORY_LIMIT;
    if (!options.allocator.allocate) options.allocator = (tri_allocator){allocate, release, NULL};
    return options;
}

uint64_t options_random(void) { return (uint64_t)nrand48(dice); }

void options_keep_statistics(const tri_statistics *statistics) { latest = *statistics; }

tri_statistics tri_last_statistics(void) { return latest; }
