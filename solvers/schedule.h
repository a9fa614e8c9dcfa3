/* The sets of objects whose cells are opened, in the order in which to try them. */
#ifndef SOLVERS_SCHEDULE_H
#define SOLVERS_SCHEDULE_H

#include "solvers/execution.h"

struct region {
    id_vector objects; /* their links are open, and the links into them */
    uint32_t order;
};

/* How the old heap hangs together: each member's parent on a shortest path. */
struct layout {
    uint32_t *parent, *depth;
};

struct schedule {
    struct execution *execution;
    id_vector seeds;
    uint32_t sure;        /* the seeds that are tried alone first */
    struct layout layout; /* worked out only if the seeds alone will not do */
    VECTOR(struct region) regions;
    uint32_t next, *marks, mark;
    bool is_complete;
};

void schedule_start(struct schedule *schedule, struct execution *execution);

/* The next region, or NULL. */
const struct region *schedule_next(struct schedule *schedule);
const struct layout *schedule_layout(struct schedule *schedule);

#endif
