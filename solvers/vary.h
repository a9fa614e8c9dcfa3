/* What tri_options.seed does to an execution. */
#ifndef SOLVERS_VARY_H
#define SOLVERS_VARY_H

#include "solvers/execution.h"

/* Moves from the answer in the state after to another, if it finds one nearby. */
void vary_answer(struct execution *execution);

#endif
