/* Solves a Sudoku by executing the contract in sudoku.h. Usage: sudoku [PUZZLE] */
#include "sudoku.h"

#include <string.h>

int main(int argc, char **argv) {
    const char *text = argc > 1 ? argv[1] : sudoku_puzzles[0];
    if (argc > 2 || strspn(text, ".0123456789") != 81 || text[81]) {
        fputs("usage: sudoku [PUZZLE], as 81 digits row by row, with . or 0 for a blank\n", stderr);
        return 2;
    }
    struct sudoku puzzle = sudoku_from(text), answer = puzzle;
    if (TRI_TRY_EXECUTE(solve_sudoku, NULL, &answer) != TRI_OK) {
        fprintf(stderr, "%s\n", tri_message());
        return 1;
    }
    for (int i = 0; i < 81; i++) printf("%d%c", answer.cells[i], i % 9 < 8 ? ' ' : '\n');
    return !sudoku_is_solved(&puzzle, &answer);
}
