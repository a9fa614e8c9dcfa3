/* Simulation as a greatest fixed point. It compares every edge with every other and is only an
 * optimisation, so it has a budget of its own, and is left out when that is spent. */
#include "monitors/logic/simulation.h"

enum { SIMULATION_STEPS = MAX_STEPS / 5, MAX_COMPARED_STATES = 2048 };

static bool answers(const struct simulation *simulation, const struct edge *strong,
                    const struct edge *weak) {
    return !(strong->promises & ~weak->promises) &&
           simulates(simulation, strong->target, weak->target);
}

static bool answers_all(const struct automaton *automaton, const struct simulation *simulation,
                        uint32_t strong, uint32_t weak) {
    FOR_OUT_EDGES(move, automaton, weak) {
        work_spend(automaton->work, 1 + automaton->states.at[strong].edges.count);
        diagram unanswered = move->label;
        FOR_OUT_EDGES(answer, automaton, strong) {
            if (!answers(simulation, answer, move)) continue;
            unanswered = diagram_minus(automaton->diagrams, unanswered, answer->label);
            if (!unanswered) break;
        }
        if (unanswered) return false;
    }
    return true;
}

static struct simulation find_simulation(const struct automaton *automaton) {
    uint32_t size = automaton->states.count;
    uint64_t edge_count = 0;
    for (uint32_t state = 0; state < size; state++)
        edge_count += automaton->states.at[state].edges.count;
    if (size > MAX_COMPARED_STATES || 2 * edge_count * edge_count > SIMULATION_STEPS)
        return (struct simulation){0};
    struct simulation simulation = {NEW(automaton->work, bool, (size_t)size *size), size};
    const struct automaton_state *states = automaton->states.at;
    for (uint32_t weak = 0; weak < size; weak++)
        for (uint32_t strong = 0; strong < size; strong++)
            simulation.matrix[weak * size + strong] = states[strong].final || !states[weak].final;

    uint64_t deadline = automaton->work->steps + SIMULATION_STEPS;
    for (bool changed = true; changed;) {
        changed = false;
        /* Later states first, since what is learnt flows back along the edges. */
        for (uint32_t weak = size; weak--;) {
            work_spend(automaton->work, size / 4);
            for (uint32_t strong = 0; strong < size; strong++) {
                bool *related = &simulation.matrix[weak * size + strong];
                if (!*related || strong == weak) continue;
                if (automaton->work->steps > deadline) return (struct simulation){0};
                *related = answers_all(automaton, &simulation, strong, weak);
                changed |= !*related;
            }
        }
    }
    return simulation;
}

struct simulation automaton_reduce(struct automaton *automaton) {
    struct simulation simulation = find_simulation(automaton);
    if (!simulation.matrix) return simulation;
    uint32_t *first = NEW(automaton->work, uint32_t, simulation.size);
    for (uint32_t state = 0; state < simulation.size; state++)
        while (!simulates(&simulation, first[state], state) ||
               !simulates(&simulation, state, first[state]))
            first[state]++;

    for (uint32_t state = 0; state < simulation.size; state++) {
        if (first[state] != state) continue;
        FOR_OUT_EDGES(edge, automaton, state) edge->target = first[edge->target];
        automaton_merge_edges(automaton, state);
        FOR_OUT_EDGES(weak, automaton, state) {
            work_spend(automaton->work, automaton->states.at[state].edges.count);
            FOR_OUT_EDGES(strong, automaton, state) {
                if (strong != weak && answers(&simulation, strong, weak))
                    weak->label = diagram_minus(automaton->diagrams, weak->label, strong->label);
            }
        }
        automaton_merge_edges(automaton, state);
    }
    return simulation;
}
