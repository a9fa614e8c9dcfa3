/* A directed graph on object numbers, and its strongly connected components. */
#ifndef CONTRACTS_GRAPH_H
#define CONTRACTS_GRAPH_H

#include "contracts/arena.h"

#include <stdbool.h>

/* The edges out of `v` are edges.at[starts.at[v]] up to edges.at[starts.at[v + 1]]. */
struct graph {
    id_vector starts, edges;

    /* Filled by graph_find_components. In `order`, a component's vertices are adjacent, and come
     * after those of every other component that they lead to. */
    id_vector order;
    id_vector component; /* the position in `order` where each vertex's component starts */
    id_vector stack, cursors;
    id_vector boundaries; /* positions on the stack where a component may start */
};

static inline void graph_clear(struct arena *arena, struct graph *graph, uint32_t vertices) {
    RESERVE(arena, &graph->starts, (size_t)vertices + 1);
    graph->starts.count = 1;
    graph->starts.at[0] = graph->edges.count = 0;
}

/* Ends the edges of the next vertex. */
static inline void graph_end_vertex(struct graph *graph) {
    graph->starts.at[graph->starts.count++] = graph->edges.count;
}

#define FOR_EDGES(edge, graph, vertex)                                                        \
    for (uint32_t edge = (graph)->starts.at[vertex]; edge < (graph)->starts.at[(vertex) + 1]; \
         edge++)

void graph_find_components(struct arena *arena, struct graph *graph);

/* Where the component ends that starts at `start` in the order. */
static inline uint32_t graph_component_end(const struct graph *graph, uint32_t start) {
    uint32_t end = start + 1;
    while (end < graph->order.count && graph->component.at[graph->order.at[end]] == start) end++;
    return end;
}

static inline bool graph_is_on_cycle(const struct graph *graph, uint32_t vertex) {
    FOR_EDGES(edge, graph, vertex)
        if (graph->component.at[graph->edges.at[edge]] == graph->component.at[vertex]) return true;
    return false;
}

#endif
