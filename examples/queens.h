/* N queens as a contract, and a check of the answer in plain C. */
#ifndef EXAMPLES_QUEENS_H
#define EXAMPLES_QUEENS_H

#include <stdlib.h>
#include <tritium.h>

struct board {
    int *columns; /* of the queen in each row */
    int size;
};

TRI_STRUCT(board, struct board, TRI_ARRAY(columns, int, size), TRI_INT(size));

TRI_CONTRACT(void, place_queens, (board, b)) {
    TRI_SEQ(int) rows = tri_range_seq(0, b->size);
    tri_modifies(b->columns);
    tri_clause("on the board", tri_subset(b->columns, tri_range(0, b->size)));
    tri_clause("one in each column", tri_distinct(b->columns));
    tri_clause("one on each rising diagonal",
               tri_distinct(tri_map(row, rows, tri_add(tri_at(b->columns, row), row))));
    tri_clause("one on each falling diagonal",
               tri_distinct(tri_map(row, rows, tri_sub(tri_at(b->columns, row), row))));
}

static inline bool queens_are_safe(const struct board *board) {
    for (int row = 0; row < board->size; row++) {
        if (board->columns[row] < 0 || board->columns[row] >= board->size) return false;
        for (int above = 0; above < row; above++) {
            int apart = abs(board->columns[row] - board->columns[above]);
            if (apart == 0 || apart == row - above) return false;
        }
    }
    return true;
}

#endif
