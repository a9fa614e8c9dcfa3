/* Nondeterministic automata with labels on their edges: what formulas, regular expressions and
 * state machines all become.
 *
 * An infinite run is accepted unless, from some point on, every edge puts off the same promise. So
 * this is a transition-based generalised Büchi automaton, with its acceptance sets complemented. A
 * finite run is accepted if it stops in a final state. State 0 is the initial state. */
#ifndef MONITORS_LOGIC_AUTOMATON_H
#define MONITORS_LOGIC_AUTOMATON_H

#include "monitors/logic/diagram.h"

struct edge {
    uint64_t promises; /* a bit for each eventuality that is put off */
    diagram label;
    uint32_t target;
};

/* An automaton whose edges all have these promises accepts only finite runs. */
enum { NEVER_KEPT = 1 };

typedef VECTOR(struct edge) edge_list;

struct automaton_state {
    edge_list edges;
    bool final;
};

struct automaton {
    struct work *work;
    struct diagrams *diagrams;
    VECTOR(struct automaton_state) states;
};

#define FOR_OUT_EDGES(name, automaton, state) FOR_EACH(name, &(automaton)->states.at[state].edges)

struct automaton *automaton_new(struct diagrams *diagrams);
uint32_t automaton_add_state(struct automaton *automaton, bool final);
void automaton_add_edge(struct automaton *automaton, uint32_t source, struct edge edge);

/* Joins a state's edges that differ only in label, and drops those that no letter takes. */
void automaton_merge_edges(struct automaton *automaton, uint32_t state);

/* Drops the states that cannot be reached, and numbers the rest breadth first. */
void automaton_drop_unreachable(struct automaton *automaton);

#endif
