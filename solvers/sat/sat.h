/* Solves a circuit with MiniSat. */
#ifndef SOLVERS_SAT_SAT_H
#define SOLVERS_SAT_SAT_H

#include "solvers/circuit/propagator.h"

#include <tritium/execute.h>

struct sat_setting {
    const struct oracle *oracle;
    const tri_options *options;
    tri_statistics *statistics;
};

/* Solves from a propagated state until the propagator is spent. If SATISFIED, every live gate is
 * left fixed; otherwise the state is as it was. */
enum verdict sat_solve(struct propagator *propagator, const struct sat_setting *setting);

#endif
