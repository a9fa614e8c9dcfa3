/* Finds a path through every vertex of a random graph, by executing the contract in hamiltonian.h.
 */
#include "hamiltonian.h"

int main(void) {
    static struct graph graph;
    graph_plant(&graph, 30, 1);
    TRI_EXECUTE(find_path, &graph);
    if (!path_is_hamiltonian(&graph)) {
        fputs("the path is wrong\n", stderr);
        return 1;
    }
    for (const struct vertex *vertex = graph.start; vertex; vertex = vertex->next)
        printf("%td%s", vertex - graph.vertices, vertex->next ? " -> " : "\n");
    return 0;
}
