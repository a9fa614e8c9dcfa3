/* Places N queens by executing the contract in queens.h. Usage: queens [N] */
#include "queens.h"

enum { MOST_QUEENS = 1000 };

int main(int argc, char **argv) {
    char *end = "";
    long size = argc > 1 ? strtol(argv[1], &end, 10) : 12;
    if (argc > 2 || *end || size < 1 || size > MOST_QUEENS) {
        fprintf(stderr, "usage: queens [N], with N from 1 to %d\n", MOST_QUEENS);
        return 2;
    }
    int columns[MOST_QUEENS] = {0};
    struct board board = {columns, (int)size};
    if (TRI_TRY_EXECUTE(place_queens, NULL, &board) != TRI_OK) {
        fprintf(stderr, "%s\n", tri_message());
        return 1;
    }
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            printf("%c%c", columns[row] == column ? 'Q' : '.', column + 1 < size ? ' ' : '\n');
    return !queens_are_safe(&board);
}
