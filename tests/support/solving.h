/* What tests of execution share: a loop over the solvers, and an allocator that keeps count. */
#ifndef TESTS_SUPPORT_SOLVING_H
#define TESTS_SUPPORT_SOLVING_H

#include "tests/support/statuses.h"

#include <stdlib.h>

static inline bool use_solver(int solver, tri_options options) {
    options.solver = (tri_solver)solver;
    return solver <= TRI_SOLVER_SAT && tri_set_options(&options) == TRI_OK;
}

/* Runs the statement after it once for each solver, with the given members of tri_options. */
#define FOR_EACH_SOLVER(...) \
    for (int solver = 0; use_solver(solver, (tri_options){.solver = 0, __VA_ARGS__}); solver++)

struct ledger {
    int allocated, released;
    int fails_at; /* which allocation fails, counted from 1 */
};

/* The memory is dirty, so that tests see whether it gets zeroed. */
static inline void *ledger_allocate(size_t size, void *context) {
    struct ledger *ledger = context;
    if (ledger->allocated + 1 == ledger->fails_at) return NULL;
    ledger->allocated++;
    void *memory = malloc(size);
    return memory ? memset(memory, 0xA5, size) : NULL;
}

static inline void ledger_release(void *memory, void *context) {
    ((struct ledger *)context)->released++;
    free(memory);
}

#define KEPT_IN(ledger) ((tri_allocator){ledger_allocate, ledger_release, &(ledger)})

/* Asserts what assert_fails does, and that `memory` is byte for byte as it was. */
#define assert_refused(memory, call, ...)                                                  \
    do {                                                                                   \
        char copy[sizeof(memory)];                                                         \
        memcpy(copy, &(memory), sizeof copy);                                              \
        assert_fails(call, __VA_ARGS__);                                                   \
        cr_assert_eq(memcmp(copy, (char *)&(memory), sizeof copy), 0, "the heap changed"); \
    } while (0)

#endif
