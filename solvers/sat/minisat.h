/* C bindings for MiniSat. Literals are as in DIMACS: a variable's number from 1, negated by its
 * sign.
 *
 * No exception crosses these functions. Once MiniSat has run out of memory it does nothing more,
 * and every solve gives MINISAT_NO_MEMORY. */
#ifndef SOLVERS_SAT_MINISAT_H
#define SOLVERS_SAT_MINISAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t literal;

enum minisat_answer {
    MINISAT_SATISFIABLE,
    MINISAT_UNSATISFIABLE,
    MINISAT_UNKNOWN,
    MINISAT_NO_MEMORY
};

struct minisat_effort {
    uint64_t conflicts, propagations;
    size_t learnt_bytes;
};

/* NULL if out of memory. */
struct minisat *minisat_new(void);
void minisat_free(struct minisat *solver);

/* Variables come into being as they are mentioned. */
void minisat_add_clause(struct minisat *solver, const literal *literals, size_t count);

/* Asks for `preferred` to be decided early, and to be tried first each time. */
void minisat_prefer(struct minisat *solver, literal preferred);

enum minisat_answer minisat_solve(struct minisat *solver, const literal *assumptions, size_t count,
                                  uint64_t propagations);

/* In the latest model. A variable that it does not have is false. */
bool minisat_is_true(const struct minisat *solver, literal which);

struct minisat_effort minisat_effort_so_far(const struct minisat *solver);

#ifdef __cplusplus
}
#endif

#endif
