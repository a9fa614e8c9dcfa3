/* A Hamiltonian path in a directed graph as a contract, and a check of the answer in plain C. */
#ifndef EXAMPLES_HAMILTONIAN_H
#define EXAMPLES_HAMILTONIAN_H

#include <stdlib.h>
#include <tritium.h>

enum { MOST_VERTICES = 100 };

struct vertex {
    struct vertex *successors[MOST_VERTICES];
    int degree;
    struct vertex *next; /* on the path */
};

struct graph {
    struct vertex vertices[MOST_VERTICES];
    int size;
    struct vertex *start; /* of the path */
};

TRI_STRUCT(vertex, struct vertex, TRI_FIXED(successors, link vertex, degree), TRI_INT(degree),
           TRI_LINK(next, vertex));
TRI_STRUCT(graph, struct graph, TRI_FIXED(vertices, vertex, size), TRI_INT(size),
           TRI_LINK(start, vertex));

TRI_CONTRACT(void, find_path, (graph, g)) {
    tri_modifies(g->start, g->vertices->next);
    tri_clause("follows edges", tri_all(v, g->vertices, tri_subset(v->next, v->successors)));
    tri_clause("visits no vertex twice", tri_tree(g->start, next));
    tri_clause("visits every vertex", tri_subset(g->vertices, tri_reach(g->start, next)));
}

/* Plants a path in a random order, and adds every other edge with probability 0.2. */
static inline void graph_plant(struct graph *graph, int size, unsigned short seed) {
    unsigned short random[3] = {1, 2, seed};
    int position[MOST_VERTICES] = {0};
    for (int i = 0; i < size; i++) {
        int other = (int)(erand48(random) * (i + 1));
        position[i] = position[other];
        position[other] = i;
    }
    *graph = (struct graph){.size = size};
    for (int from = 0; from < size; from++) {
        struct vertex *vertex = &graph->vertices[from];
        for (int to = 0; to < size; to++)
            if (to != from && (position[to] == position[from] + 1 || erand48(random) < 0.2))
                vertex->successors[vertex->degree++] = &graph->vertices[to];
    }
}

/* A path that ends has no repeats, so it is enough to count its vertices. */
static inline bool path_is_hamiltonian(const struct graph *graph) {
    int length = 0;
    for (const struct vertex *vertex = graph->start; vertex; vertex = vertex->next) {
        bool follows_an_edge = !vertex->next;
        for (int i = 0; i < vertex->degree; i++)
            follows_an_edge |= vertex->successors[i] == vertex->next;
        if (!follows_an_edge || ++length > graph->size) return false;
    }
    return length == graph->size;
}

#endif
