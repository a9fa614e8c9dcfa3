/* Clauses on their way to MiniSat, counted against the call's budget and memory limit. */
#ifndef SOLVERS_SAT_CNF_H
#define SOLVERS_SAT_CNF_H

#include "contracts/work.h"
#include "solvers/sat/minisat.h"

#include <stdio.h>

enum { LITERAL_TRUE = 1, LITERAL_FALSE = -1 };

typedef VECTOR(literal) literal_vector;

struct cnf {
    struct work *work;
    struct arena *arena;
    struct minisat *solver;
    literal variables;
    uint64_t clauses;
    size_t claimed_bytes;
    literal_vector open; /* the literals of unfinished clauses, which nest */
    bool keeps_copy;
    literal_vector copy; /* every clause, each ended by 0 */
};

void cnf_start(struct cnf *cnf, struct work *work, struct minisat *solver, bool keeps_copy);
literal cnf_variable(struct cnf *cnf);
void cnf_claim(struct cnf *cnf, size_t bytes);

static inline uint32_t cnf_mark(const struct cnf *cnf) { return cnf->open.count; }
static inline void cnf_push(struct cnf *cnf, literal which) { PUSH(cnf->arena, &cnf->open, which); }

/* Each of these takes the literals pushed since `mark`. */
void cnf_end_clause(struct cnf *cnf, uint32_t mark);
literal cnf_any(struct cnf *cnf, uint32_t mark);
void cnf_at_most_one(struct cnf *cnf, uint32_t mark);
void cnf_exactly(struct cnf *cnf, uint32_t mark, uint32_t count);

/* A clause of up to three literals; pass LITERAL_FALSE for the rest. */
void cnf_clause(struct cnf *cnf, literal a, literal b, literal c);

literal cnf_and(struct cnf *cnf, literal a, literal b);
static inline literal cnf_or(struct cnf *cnf, literal a, literal b) {
    return -cnf_and(cnf, -a, -b);
}
literal cnf_if(struct cnf *cnf, literal condition, literal a, literal b);
static inline literal cnf_xor(struct cnf *cnf, literal a, literal b) {
    return cnf_if(cnf, a, -b, b);
}

void cnf_write(const struct cnf *cnf, FILE *file);

#endif
