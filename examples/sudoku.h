/* Sudoku as a contract, and a check of the answer in plain C. */
#ifndef EXAMPLES_SUDOKU_H
#define EXAMPLES_SUDOKU_H

#include <tritium.h>

struct sudoku {
    int cells[81]; /* row by row, with 0 for a blank */
};

TRI_STRUCT(sudoku, struct sudoku, TRI_FIXED(cells, int));

static tri_int digit_at(TRI_TERM(sudoku) s, tri_int row, tri_int column) {
    return tri_at(s->cells, tri_add(tri_mul(9, row), column));
}

static tri_int digit_in_box(TRI_TERM(sudoku) s, tri_int box, tri_int place) {
    return digit_at(s, tri_add(tri_mul(3, tri_div(box, 3)), tri_div(place, 3)),
                    tri_add(tri_mul(3, tri_rem(box, 3)), tri_rem(place, 3)));
}

TRI_CONTRACT(void, solve_sudoku, (sudoku, s)) {
    TRI_SEQ(int) nine = tri_range_seq(0, 9);
    tri_modifies(s->cells);
    tri_clause("digits", tri_subset(s->cells, tri_range(1, 10)));
    tri_clause("the clues stay",
               tri_all(i, tri_indexes(s->cells),
                       tri_implies(tri_ne(tri_old(tri_at(s->cells, i)), 0),
                                   tri_eq(tri_at(s->cells, i), tri_old(tri_at(s->cells, i))))));
    tri_clause("rows", tri_all(r, nine, tri_distinct(tri_map(c, nine, digit_at(s, r, c)))));
    tri_clause("columns", tri_all(c, nine, tri_distinct(tri_map(r, nine, digit_at(s, r, c)))));
    tri_clause("boxes", tri_all(b, nine, tri_distinct(tri_map(p, nine, digit_in_box(s, b, p)))));
}

/* Each has one solution, and no clue to spare. */
static const char *const sudoku_puzzles[] = {
    ".5.....7....95..4...6.2....6..1.......3697.....9....1.4.......3..72..9..19.8..5..",
    ".....8..2.8..12......5...6..41.2.....9...41.5.......7.3..7..4166.......89..4...3.",
    "....7..46...3.6....2..41..7...5..41.61..3......4........2...97...34...8.74..5.3..",
    "..6...158.45..2.6.....8...2.9.57....5..9......13.4......1..92........6.4....3..8.",
    ".....9..4......3.1..38.5.7.72.9..81.8.6.7...2..........74.9.......3.6........219.",
};

/* `text` has 81 characters, each a digit or a dot. */
static inline struct sudoku sudoku_from(const char *text) {
    struct sudoku sudoku;
    for (int i = 0; i < 81; i++) sudoku.cells[i] = text[i] == '.' ? 0 : text[i] - '0';
    return sudoku;
}

static inline bool sudoku_is_solved(const struct sudoku *puzzle, const struct sudoku *answer) {
    for (int i = 0; i < 81; i++) {
        int digit = answer->cells[i];
        if (digit < 1 || digit > 9 || (puzzle->cells[i] && puzzle->cells[i] != digit)) return false;
        for (int j = 0; j < i; j++) {
            bool share_a_box = i / 27 == j / 27 && i % 9 / 3 == j % 9 / 3;
            if (answer->cells[j] == digit && (i / 9 == j / 9 || i % 9 == j % 9 || share_a_box))
                return false;
        }
    }
    return true;
}

#endif
