/* Shrinks an automaton by direct simulation. */
#ifndef MONITORS_LOGIC_SIMULATION_H
#define MONITORS_LOGIC_SIMULATION_H

#include "monitors/logic/automaton.h"

struct simulation {
    bool *matrix; /* NULL if the automaton was too large to compare its states */
    uint32_t size;
};

/* Whether `strong` can answer every move of `weak`, and so accepts all that `weak` does. */
static inline bool simulates(const struct simulation *simulation, uint32_t strong, uint32_t weak) {
    return simulation->matrix ? simulation->matrix[weak * simulation->size + strong]
                              : strong == weak;
}

/* Sends edges to the first of the states that simulate each other, and takes from each edge the
 * letters that a better edge has. States keep their numbers, so some become unreachable. */
struct simulation automaton_reduce(struct automaton *automaton);

#endif
