/* Deterministic automata that say, in each state, how the trace so far stands. */
#ifndef MONITORS_LOGIC_DFA_H
#define MONITORS_LOGIC_DFA_H

#include "monitors/logic/automaton.h"

#include <tritium/ltl.h>

enum standing {
    FAILED,    /* no continuation is accepted */
    OWING,     /* some may be, but the trace must not stop here */
    CONTENT,   /* some may be, and the trace may stop here */
    SATISFIED, /* every continuation is accepted */
};

static inline tri_verdict standing_verdict(enum standing standing) {
    return standing == FAILED ? TRI_FALSE : standing == SATISFIED ? TRI_TRUE : TRI_UNDECIDED;
}

struct dfa_state {
    diagram successors;
    enum standing standing;
};

/* State 0 is the initial state, and every state can be reached. */
struct dfa {
    struct diagrams *diagrams;
    VECTOR(struct dfa_state) states;
};

enum polarity {
    REQUIRED,  /* the trace fails once the automaton can accept no continuation */
    FORBIDDEN, /* the trace fails once the automaton accepts it */
};

/* The minimal automaton that watches the runs of `automaton`, which is used up. */
struct dfa dfa_determinise(struct automaton *automaton, enum polarity polarity);

typedef enum standing standing_operator(enum standing left, enum standing right);

/* The minimal automaton that runs both, and stands as `combine` says. */
struct dfa dfa_product(const struct dfa *left, const struct dfa *right, standing_operator *combine);

struct dfa dfa_minimise(const struct dfa *dfa);

/* The same automaton in a table of diagrams that holds nothing else. */
struct dfa dfa_compact(const struct dfa *dfa);

#endif
