/* Says random expressions in Tritium's notation, and checks or executes them on the live world. */
#ifndef TESTS_SUPPORT_RANDOM_SPELLING_H
#define TESTS_SUPPORT_RANDOM_SPELLING_H

#include "tests/support/random/problem.h"

#include <tritium.h>

/* Checks the postcondition `formula` around a function that turns `before` into `after`. */
tri_status spelling_check(const struct expression *formula, const struct world *before,
                          const struct world *after);

/* Executes `formula` within the problem's frame. The outcome is left in `live`. */
tri_status spelling_execute(const struct expression *formula, const struct problem *problem,
                            tri_options options);

#endif
