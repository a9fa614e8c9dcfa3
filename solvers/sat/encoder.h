/* Translates what propagation has left open of a circuit into clauses. */
#ifndef SOLVERS_SAT_ENCODER_H
#define SOLVERS_SAT_ENCODER_H

#include "solvers/circuit/propagator.h"
#include "solvers/sat/integers.h"

/* In which sense the clauses must tie a gate to its inputs. */
enum { NEED_TRUE = 1, NEED_FALSE = 2, NEED_BOTH = 3 };

struct encoding {
    literal truth;
    struct integer *integer;
};

struct encoder {
    struct cnf cnf;
    const struct propagator *propagator;
    const struct circuit *circuit;
    uint8_t *needs;             /* by gate */
    struct encoding *encodings; /* by gate */
    bool has_calls;
};

void encode(struct encoder *encoder, bool is_optimised);

/* For wires that are fixed or were encoded. A truth value that is needed one way only may be false
 * in a model where it could be true, or the reverse. */
literal encoded_truth(struct encoder *encoder, wire w);
struct integer *encoded_integer(struct encoder *encoder, wire w);

static inline bool is_needed_true(const struct encoder *encoder, wire w) {
    return encoder->needs[wire_gate(w)] & (wire_is_negated(w) ? NEED_FALSE : NEED_TRUE);
}

#endif
