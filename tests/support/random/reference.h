/* What docs/notation.md says that expressions mean, worked out in the most naive way. */
#ifndef TESTS_SUPPORT_RANDOM_REFERENCE_H
#define TESTS_SUPPORT_RANDOM_REFERENCE_H

#include "tests/support/random/expression.h"

enum verdict {
    VERDICT_FALSE,
    VERDICT_TRUE,
    VERDICT_UNDEFINED,
    VERDICT_UNKNOWN, /* a number is too large, or the order of a set matters */
};

enum verdict reference_verdict(const struct expression *formula, const struct world *before,
                               const struct world *after);

/* A formula that says that `expression` equals the value that it has, written in constants. */
const struct expression *reference_equation(const struct expression *expression,
                                            const struct world *before, const struct world *after);

/* How often each operator has given a defined value. */
extern unsigned long reference_uses[OPERATOR_COUNT];

#endif
