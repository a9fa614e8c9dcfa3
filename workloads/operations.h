/* Files of operations, and their answers as text. docs/command-line.md gives the format. */
#ifndef WORKLOADS_OPERATIONS_H
#define WORKLOADS_OPERATIONS_H

#include <tritium/structure.h>

struct operation_line {
    tri_operation operation;
    size_t number;
};

struct operations {
    struct operation_line *lines; /* the caller frees this, whether or not reading succeeds */
    size_t count, capacity;
};

/* Reads the whole file, and accepts only what `structure` can perform in `mode`. A failure's
 * message starts with `name` and the number of the line. */
tri_status operations_read(FILE *file, const char *name, const tri_structure *structure,
                           tri_mode mode, struct operations *operations);

/* Writes the answer to an operation with this verb as one line. */
void operations_write_answer(FILE *file, tri_verb verb, const tri_answer *answer);

#endif
