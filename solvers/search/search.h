/* Korat's search, on a circuit and with propagation. */
#ifndef SOLVERS_SEARCH_SEARCH_H
#define SOLVERS_SEARCH_SEARCH_H

#include "solvers/circuit/propagator.h"

#define PART_OF_FRESH UINT32_MAX

struct search_setting {
    const struct oracle *oracle;
    /* By object: fresh objects that are alike share a nonzero class. NULL if there are none. */
    const uint32_t *classes;

    uint64_t *decisions; /* a count to add to */
};

/* Searches from a propagated state until the propagator is spent. If SATISFIED, every live gate is
 * left fixed; otherwise the state is as it was. */
enum verdict search_solve(struct propagator *propagator, const struct search_setting *setting);

#endif
