/* Rows that execute the examples' contracts. */
#include "bench/execute/trial.h"
#include "bench/harness.h"
#include "examples/hamiltonian.h"
#include "examples/queens.h"
#include "examples/sudoku.h"

void run_queens(const struct row *row, struct trial *trial) {
    struct board board = {calloc((size_t)row->size, sizeof(int)), row->size};
    if (!board.columns) bench_wrong("no memory for the board");
    if (sample_begin(row, trial) &&
        sample_end(trial, TRI_TRY_EXECUTE(place_queens, NULL, &board), 1) &&
        !queens_are_safe(&board))
        bench_wrong("two queens attack each other");
    free(board.columns);
}

void run_sudokus(const struct row *row, struct trial *trial) {
    for (size_t i = 0;; i = (i + 1) % (sizeof sudoku_puzzles / sizeof *sudoku_puzzles)) {
        struct sudoku puzzle = sudoku_from(sudoku_puzzles[i]), answer = puzzle;
        if (!sample_begin(row, trial)) break;
        if (sample_end(trial, TRI_TRY_EXECUTE(solve_sudoku, NULL, &answer), 1) &&
            !sudoku_is_solved(&puzzle, &answer))
            bench_wrong("the Sudoku is not solved");
    }
}

void run_hamiltonian_paths(const struct row *row, struct trial *trial) {
    static struct graph graph;
    for (unsigned short seed = 1;; seed++) {
        graph_plant(&graph, row->size, seed);
        if (!sample_begin(row, trial)) break;
        if (sample_end(trial, TRI_TRY_EXECUTE(find_path, NULL, &graph), 1) &&
            !path_is_hamiltonian(&graph))
            bench_wrong("the path is not Hamiltonian");
    }
}
