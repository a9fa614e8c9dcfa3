/* Finds the next cell that the predicate reads, given the values chosen so far. */
#ifndef SOLVERS_SEARCH_READS_H
#define SOLVERS_SEARCH_READS_H

#include "solvers/search/search.h"

struct reader {
    struct propagator *propagator;
    const struct oracle *oracle;
    bool *is_settled; /* by gate: all that its value rests on is chosen */
    id_vector settled;
    uint32_t *visited, visit;
    VECTOR(struct { uint32_t gate, next, below; }) path;
    uint32_t position; /* among the roots, and then among the live gates */
    uint32_t stuck;    /* a loop or knot that no variable decides */
    wire wanted;       /* the first wire without a value that a C function read */
    bool has_narrowed;
};

struct reader_mark {
    uint32_t settled, position;
};

enum reading { READ_OPEN_GATE, READ_NARROWED, READ_EVERYTHING };

void reader_start(struct reader *reader, struct propagator *propagator,
                  const struct oracle *oracle);

/* Gives a gate to branch on; or runs a C function and narrows its result; or finds nothing left. */
enum reading reader_next(struct reader *reader, uint32_t *gate);

static inline struct reader_mark reader_mark(const struct reader *reader) {
    return (struct reader_mark){reader->settled.count, reader->position};
}
void reader_undo(struct reader *reader, struct reader_mark mark);

#endif
