/* Streams the rows of a CSV file, as spreadsheets save it, in constant memory. */
#ifndef MONITORS_ROWS_H
#define MONITORS_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <tritium/status.h>

enum { MAX_ROW_BYTES = 1 << 20 };

struct cell {
    const char *text; /* without the spaces around it; ends with a zero byte */
    size_t length;
};

struct row {
    const struct cell *cells;
    size_t count;
    unsigned long long line; /* where it starts, from 1 */
};

struct row_reader {
    /* Sees the header and then each row that is not empty. A failure stops the reading. */
    tri_status (*take)(struct row_reader *reader, const struct row *row);
    bool done; /* set by `take` to stop early */
};

/* Reads the file's descriptor, so that a row from a pipe is seen as soon as it comes. Cells are
 * separated by the comma, semicolon or tab that the header has most of. */
tri_status rows_read(FILE *file, struct row_reader *reader);

/* Finds the column of `header` called `name`, in another letter case if need be. */
tri_status row_find_column(const struct row *header, const char *name, size_t *column);

/* Fails unless `row` has a cell for `column` and none with text past the header's `width`. */
tri_status row_check_width(const struct row *row, size_t width, size_t column, const char *name);

#endif
