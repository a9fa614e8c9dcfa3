/* The problem that both solvers work on: a shared, constant-folding circuit over integers.
 *
 * Every gate has bounds, and a truth value is an integer from 0 to 1. To require something is to
 * narrow a gate's bounds, so whatever is built afterwards folds on it. Gates take earlier gates as
 * inputs; only loops and knots, which give meaning to closure and recursion, look forward. */
#ifndef SOLVERS_CIRCUIT_CIRCUIT_H
#define SOLVERS_CIRCUIT_CIRCUIT_H

#include "contracts/model.h"

/* A constant (odd), or a gate's number and whether it is negated (even). Never 0. */
typedef int64_t wire;
enum { WIRE_FALSE = 1, WIRE_TRUE = 3 };

enum gate_kind {
    GATE_CONSTANT, /* too large for a wire */
    GATE_VARIABLE,
    GATE_AND,
    GATE_LESS,
    GATE_EQUAL,
    GATE_SELECT,     /* pairs of a guard and a value; exactly one guard holds */
    GATE_ARITHMETIC, /* `op` is the enum arithmetic */
    GATE_LOOKUP,     /* its input's entry in `table`, or 0 */
    GATE_CALL,       /* `function` on the other inputs if the first holds, and otherwise anything */
    GATE_LOOP,       /* its input, which may depend on it: the least solution counts */
    GATE_KNOT,       /* its second input, which may depend on it, if the first holds */
    /* These two are always required. */
    GATE_AT_MOST_ONE, /* exactly one, if `op` is set */
    GATE_PERMUTATION, /* its inputs are the keys of `table` in some order */
};

struct bounds {
    number low, high;
};

struct table {
    uint32_t count;
    const number *keys;   /* ascending */
    const number *values; /* for a look-up */
    struct bounds range;  /* of `values` and 0 */
};

/* What a variable stands for. A link is one variable for each object that it might point to. */
struct variable {
    number preferred;
    uint32_t owner, target;
    uint32_t choice; /* for a link, the GATE_AT_MOST_ONE over its variables */
    const struct field *field;
    const struct table *domain; /* the only values left to it, if known */
    bool is_computed;           /* an equation gives its value */
};

struct gate {
    number low, high;
    uint32_t first, count; /* its inputs */
    uint32_t next;         /* in its bucket */
    uint32_t seen;
    uint8_t kind, op;
    uint8_t leaves;    /* nonzero for a select of constants, and for a small min or max of such */
    bool reaches_loop; /* through ands alone */
    union {
        struct variable *variable;
        const struct table *table;
        const struct function *function;
    };
};

typedef VECTOR(wire) wire_vector;

struct circuit {
    struct work *work;
    struct arena *arena;
    VECTOR(struct gate) gates;
    wire_vector inputs;
    wire_vector roots; /* what is required, in order, and then what must merely get a value */
    wire_vector stack; /* operands being gathered */
    uint32_t *buckets, bucket_mask, epoch;
    bool shares_gates, propagates;
    bool is_refuted;
    const char *loses_answers; /* why it may have fewer answers than the problem, or NULL */
};

static inline bool wire_is_immediate(wire w) { return w & 1; }
static inline bool wire_is_negated(wire w) { return w & 2; }
static inline wire wire_not(wire w) { return w ^ 2; }
static inline wire wire_of_truth(bool truth) { return truth ? WIRE_TRUE : WIRE_FALSE; }
static inline wire wire_of_small(int64_t value) { return value * 2 + 1; }
static inline wire wire_of_gate(uint32_t gate) { return (wire)gate << 2; }
static inline uint32_t wire_gate(wire w) { return (uint32_t)(w >> 2); }

static inline struct gate *gate_at(const struct circuit *circuit, wire w) {
    return &circuit->gates.at[wire_gate(w)];
}
static inline wire *gate_inputs(const struct circuit *circuit, const struct gate *gate) {
    return circuit->inputs.at + gate->first;
}

/* The gate that `w` is, if it is of this kind and not negated. */
static inline struct gate *gate_of_kind(const struct circuit *circuit, wire w,
                                        enum gate_kind kind) {
    return !(w & 3) && gate_at(circuit, w)->kind == kind ? gate_at(circuit, w) : NULL;
}

static inline struct bounds wire_bounds(const struct circuit *circuit, wire w) {
    if (wire_is_immediate(w)) return (struct bounds){w >> 1, w >> 1};
    const struct gate *gate = gate_at(circuit, w);
    return wire_is_negated(w) ? (struct bounds){1 - gate->high, 1 - gate->low}
                              : (struct bounds){gate->low, gate->high};
}

static inline bool wire_is_fixed(const struct circuit *circuit, wire w) {
    return wire_is_immediate(w) || gate_at(circuit, w)->low == gate_at(circuit, w)->high;
}

static inline bool gate_has_fixed_inputs(const struct circuit *circuit, const struct gate *gate) {
    for (uint32_t i = 0; i < gate->count; i++)
        if (!wire_is_fixed(circuit, gate_inputs(circuit, gate)[i])) return false;
    return true;
}

static inline number wire_low(const struct circuit *circuit, wire w) {
    return wire_bounds(circuit, w).low;
}

/* WIRE_TRUE or WIRE_FALSE if the truth value is known, and otherwise `w`. */
static inline wire wire_truth(const struct circuit *circuit, wire w) {
    if (wire_is_immediate(w)) return w;
    int64_t low = (int64_t)gate_at(circuit, w)->low;
    return low == (int64_t)gate_at(circuit, w)->high ? wire_of_small(low) ^ (w & 2) : w;
}

void circuit_start(struct circuit *circuit, struct arena *arena, unsigned disabled);
wire circuit_large_constant(struct circuit *circuit, number value);

static inline wire circuit_constant(struct circuit *circuit, number value) {
    bool is_small = value == (int64_t)value && (uint64_t)value + ((uint64_t)1 << 61) < (uint64_t)1
                                                                                           << 62;
    return is_small ? wire_of_small((int64_t)value) : circuit_large_constant(circuit, value);
}

/* The one wire for the constant that `w` has become, or `w`. */
static inline wire circuit_settle(struct circuit *circuit, wire w) {
    return !wire_is_immediate(w) && wire_is_fixed(circuit, w)
               ? circuit_constant(circuit, wire_low(circuit, w))
               : w;
}

/* A gate of many inputs takes those pushed since a mark. Such gatherings nest. */
static inline uint32_t circuit_mark(const struct circuit *circuit) { return circuit->stack.count; }
static inline void circuit_push(struct circuit *circuit, wire w) {
    PUSH(circuit->arena, &circuit->stack, w);
}

/* gates.c. Makes a gate of `like` and the inputs since `mark`, or finds its equal. */
wire circuit_gate(struct circuit *circuit, struct gate like, uint32_t mark);
wire circuit_variable(struct circuit *circuit, struct variable variable, struct bounds bounds);
void circuit_require(struct circuit *circuit, wire truth);
void circuit_require_at_most_one(struct circuit *circuit, uint32_t mark, bool at_least_one);
void circuit_require_permutation(struct circuit *circuit, uint32_t mark, const struct table *table);

/* A loop or a knot is opened, used, and then closed on its inputs before anything is required. */
#define KNOT_LIMIT ((number)1 << 96) /* the bounds of a knot until they are worked out */
wire circuit_open_loop(struct circuit *circuit);
void circuit_close_loop(struct circuit *circuit, wire loop, wire definition);
wire circuit_open_knot(struct circuit *circuit, wire is_defined, bool is_truth);
void circuit_close_knot(struct circuit *circuit, wire knot, wire value);

/* logic.c */
wire circuit_and_gate(struct circuit *circuit, wire a, wire b);
static inline wire circuit_and(struct circuit *circuit, wire a, wire b) {
    a = wire_truth(circuit, a), b = wire_truth(circuit, b);
    if (a == WIRE_TRUE || b == WIRE_FALSE || a == b) return b;
    return b == WIRE_TRUE || a == WIRE_FALSE ? a : circuit_and_gate(circuit, a, b);
}
static inline wire circuit_or(struct circuit *circuit, wire a, wire b) {
    return wire_not(circuit_and(circuit, wire_not(a), wire_not(b)));
}
static inline wire circuit_implies(struct circuit *circuit, wire a, wire b) {
    return circuit_or(circuit, wire_not(a), b);
}
wire circuit_all(struct circuit *circuit, uint32_t mark);
wire circuit_any(struct circuit *circuit, uint32_t mark);
wire circuit_at_most_one(struct circuit *circuit, uint32_t mark);

/* integers.c */
wire circuit_less(struct circuit *circuit, wire a, wire b);
static inline wire circuit_at_most(struct circuit *circuit, wire a, wire b) {
    return wire_not(circuit_less(circuit, b, a));
}
wire circuit_equal(struct circuit *circuit, wire a, wire b);
/* Takes pairs of a guard and a value. Exactly one guard must hold in every assignment. */
wire circuit_select(struct circuit *circuit, uint32_t mark);
wire circuit_if(struct circuit *circuit, wire condition, wire a, wire b);
wire circuit_arithmetic(struct circuit *circuit, enum arithmetic op, wire a, wire b);
/* The sum, min or max of at least one wire, as a balanced tree. */
wire circuit_fold(struct circuit *circuit, enum arithmetic op, uint32_t mark);
wire circuit_lookup(struct circuit *circuit, const struct table *table, wire key);

/* A wire that is a constant or a select of constants, as its cases. Otherwise there are none. */
uint32_t circuit_case_count(const struct circuit *circuit, wire w);
struct wire_case {
    wire guard, value;
};
struct wire_case circuit_case(struct circuit *circuit, wire w, uint32_t index);

/* bounds.c. The bounds of a gate that follow from those of its inputs. */
struct bounds gate_bounds(const struct circuit *circuit, const struct gate *gate);
/* Finds bounds for the knots from gate `first` on, and tightens the gates that depend on them. */
void circuit_bound_knots(struct circuit *circuit, uint32_t first);

/* tables.c. The position of the first key that is at least `key`. */
uint32_t table_position(const struct table *table, number key);
/* A table of `keys`, with `values` if there are any. */
struct table *table_make(struct arena *arena, const number *keys, const number *values,
                         uint32_t count, bool drops_repeats);

#endif
