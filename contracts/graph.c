/* The path-based algorithm for strong components, with explicit stacks.
 *
 * Starting from the highest vertex suits snapshots, where most edges lead to higher numbers: those
 * vertices are finished already, so the search stays shallow. */
#include "contracts/graph.h"

/* While a vertex is open, `component` holds OPEN plus its position on the stack. */
enum { UNSEEN = INT32_MAX };
#define OPEN 0x80000000u

struct search {
    struct arena *arena;
    struct graph *graph;
};

static void open_vertex(struct search *search, uint32_t vertex) {
    struct graph *graph = search->graph;
    graph->component.at[vertex] = OPEN + graph->stack.count;
    PUSH(search->arena, &graph->boundaries, graph->stack.count);
    PUSH(search->arena, &graph->stack, vertex);
    PUSH(search->arena, &graph->cursors, vertex);
    PUSH(search->arena, &graph->cursors, graph->starts.at[vertex]);
}

static void close_vertex(struct search *search, uint32_t vertex) {
    struct graph *graph = search->graph;
    uint32_t position = graph->component.at[vertex] - OPEN, start = graph->order.count;
    graph->cursors.count -= 2;
    if (graph->boundaries.at[graph->boundaries.count - 1] != position) return;
    graph->boundaries.count--;
    while (graph->stack.count > position) {
        uint32_t member = graph->stack.at[--graph->stack.count];
        graph->component.at[member] = start;
        graph->order.at[graph->order.count++] = member;
    }
}

static void search_from(struct search *search, uint32_t root) {
    struct graph *graph = search->graph;
    open_vertex(search, root);
    while (graph->cursors.count) {
        uint32_t *top = &graph->cursors.at[graph->cursors.count - 2];
        if (top[1] == graph->starts.at[top[0] + 1]) {
            close_vertex(search, top[0]);
            continue;
        }
        uint32_t target = graph->edges.at[top[1]++], state = graph->component.at[target];
        if (state == UNSEEN) open_vertex(search, target);
        while (state >= OPEN && graph->boundaries.at[graph->boundaries.count - 1] > state - OPEN)
            graph->boundaries.count--;
    }
}

static bool leads_only_to_finished(const struct graph *graph, uint32_t vertex) {
    FOR_EDGES(edge, graph, vertex)
        if (graph->component.at[graph->edges.at[edge]] == UNSEEN) return false;
    return true;
}

void graph_find_components(struct arena *arena, struct graph *graph) {
    uint32_t vertices = graph->starts.count - 1;
    RESERVE(arena, &graph->order, vertices);
    RESERVE(arena, &graph->component, vertices);
    graph->order.count = graph->stack.count = graph->cursors.count = 0;
    for (uint32_t vertex = 0; vertex < vertices; vertex++) graph->component.at[vertex] = UNSEEN;
    struct search search = {arena, graph};
    for (uint32_t vertex = vertices; vertex-- > 0;) {
        if (graph->component.at[vertex] != UNSEEN) continue;
        if (leads_only_to_finished(graph, vertex)) {
            graph->component.at[vertex] = graph->order.count;
            graph->order.at[graph->order.count++] = vertex;
        } else {
            search_from(&search, vertex);
        }
    }
}
