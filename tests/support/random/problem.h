/* A random formula with a frame so small that brute force can list its answers. */
#ifndef TESTS_SUPPORT_RANDOM_PROBLEM_H
#define TESTS_SUPPORT_RANDOM_PROBLEM_H

#include "tests/support/random/expression.h"

enum { MOST_CELLS = 4, MOST_STATES = 256 };

struct cell {
    const struct expression *path;
    size_t offset, size; /* in a world */
    bool is_link;
    int64_t first; /* of the integers that it may hold */
    int count;
};

struct problem {
    struct world before;
    int fresh; /* the index of the node that the call allocates, or -1 */
    int cell_count;
    struct cell cells[MOST_CELLS];
    const struct expression *formula;
    int answer_count;
    struct world answers[MOST_STATES];
};

void problem_random(struct dice *dice, struct problem *problem);

/* `formula`, and that the cells do not all hold what they hold in `answer`. */
const struct expression *problem_excluding(const struct problem *problem,
                                           const struct expression *formula,
                                           const struct world *answer);

void problem_print(FILE *out, const struct problem *problem);

#endif
