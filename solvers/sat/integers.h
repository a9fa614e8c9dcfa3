/* Integers in clauses. One with few values has a literal for "at least" each, which propagates like
 * bounds and does not care how large the values are. Any other is in two's complement. */
#ifndef SOLVERS_SAT_INTEGERS_H
#define SOLVERS_SAT_INTEGERS_H

#include "solvers/circuit/circuit.h"
#include "solvers/sat/cnf.h"

struct bits {
    uint32_t width; /* the last bit is the sign */
    literal *at;
};

struct integer {
    struct table values;         /* none if it is in bits alone */
    literal *at_least, *exactly; /* by value; `exactly` is 0 until needed */
    struct bits bits;            /* none until needed */
};

/* unary.c */
struct integer *integer_constant(struct cnf *cnf, number value);
struct integer *integer_of_truth(struct cnf *cnf, literal truth);
struct integer *integer_among(struct cnf *cnf, const number *values, uint32_t count);
literal integer_at_least(struct cnf *cnf, struct integer *integer, number value);
literal integer_exactly(struct cnf *cnf, struct integer *integer, number value);
number integer_value(const struct cnf *cnf, const struct integer *integer);

/* Each requires its relation to hold if `condition` does. */
void integer_require_at_most(struct cnf *cnf, literal condition, struct integer *a,
                             struct integer *b, bool is_strict);
void integer_require_equal(struct cnf *cnf, literal condition, struct integer *a,
                           struct integer *b);
void integer_require_different(struct cnf *cnf, literal condition, struct integer *a,
                               struct integer *b);

/* `result` has the values of the operation, less any that are to be ruled out. */
void unary_arithmetic(struct cnf *cnf, enum arithmetic op, struct integer *a, struct integer *b,
                      struct integer *result);

/* binary.c */
struct integer *integer_within(struct cnf *cnf, struct bounds bounds);
const struct bits *integer_bits(struct cnf *cnf, struct integer *integer);
struct bits bits_of_constant(struct cnf *cnf, number value);
literal bits_less(struct cnf *cnf, const struct bits *a, const struct bits *b);
literal bits_equal(struct cnf *cnf, const struct bits *a, const struct bits *b);
static inline literal bit_at(const struct bits *bits, uint32_t i) {
    return bits->at[i < bits->width ? i : bits->width - 1];
}

/* `bounds` hold every result that the operands allow. */
struct integer *binary_arithmetic(struct cnf *cnf, enum arithmetic op, struct integer *first,
                                  struct integer *second, struct bounds bounds);

#endif
