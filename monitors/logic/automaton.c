/* Building and tidying automata. */
#include "monitors/logic/automaton.h"

#include <stdlib.h>

struct automaton *automaton_new(struct diagrams *diagrams) {
    struct automaton *automaton = NEW(diagrams->work, struct automaton, 1);
    automaton->work = diagrams->work;
    automaton->diagrams = diagrams;
    return automaton;
}

uint32_t automaton_add_state(struct automaton *automaton, bool final) {
    if (automaton->states.count == MAX_STATES)
        refuse_translation(automaton->work, MAX_STATES, "states");
    APPEND(automaton->work, automaton->states, {.final = final});
    return automaton->states.count - 1;
}

void automaton_add_edge(struct automaton *automaton, uint32_t source, struct edge edge) {
    APPEND(automaton->work, automaton->states.at[source].edges, edge);
}

static int compare_edges(const void *left, const void *right) {
    const struct edge *a = left, *b = right;
    if (a->target != b->target) return a->target < b->target ? -1 : 1;
    return (a->promises > b->promises) - (a->promises < b->promises);
}

void automaton_merge_edges(struct automaton *automaton, uint32_t state) {
    edge_list *edges = &automaton->states.at[state].edges;
    work_spend(automaton->work, 16 * (uint64_t)edges->count);
    if (edges->count > 1) qsort(edges->at, edges->count, sizeof *edges->at, compare_edges);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < edges->count; i++) {
        struct edge edge = edges->at[i];
        if (kept && !compare_edges(&edges->at[kept - 1], &edge)) {
            diagram *label = &edges->at[kept - 1].label;
            *label = diagram_or(automaton->diagrams, *label, edge.label);
        } else if (edge.label) {
            edges->at[kept++] = edge;
        }
    }
    edges->count = kept;
}

void automaton_drop_unreachable(struct automaton *automaton) {
    const struct automaton_state *old = automaton->states.at;
    uint32_t *numbers = NEW(automaton->work, uint32_t, automaton->states.count); /* plus one */
    automaton->states.at = NEW(automaton->work, struct automaton_state, automaton->states.capacity);
    automaton->states.at[0] = old[0];
    automaton->states.count = numbers[0] = 1;
    for (uint32_t state = 0; state < automaton->states.count; state++) {
        FOR_OUT_EDGES(edge, automaton, state) {
            if (!numbers[edge->target]) {
                automaton->states.at[automaton->states.count++] = old[edge->target];
                numbers[edge->target] = automaton->states.count;
            }
            edge->target = numbers[edge->target] - 1;
        }
    }
}
