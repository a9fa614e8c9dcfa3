/* What the bounds of a gate's inputs say about its own. With fixed inputs, this is its value. */
#include "solvers/circuit/circuit.h"

enum { SHORT_SCAN = 32 };

static const struct bounds no_values = {NUMBER_LIMIT, -NUMBER_LIMIT}, truths = {0, 1};

static struct bounds hull(struct bounds a, struct bounds b) {
    return (struct bounds){number_min(a.low, b.low), number_max(a.high, b.high)};
}

static struct bounds just(number value) { return (struct bounds){value, value}; }

/* For an operation that is monotone in each operand while the other is held. */
static struct bounds corners(enum arithmetic op, struct bounds a, struct bounds b) {
    return hull(
        hull(just(number_apply(op, a.low, b.low)), just(number_apply(op, a.low, b.high))),
        hull(just(number_apply(op, a.high, b.low)), just(number_apply(op, a.high, b.high))));
}

static number magnitude(struct bounds a) { return number_max(-a.low, a.high); }

static struct bounds quotient(enum arithmetic op, struct bounds a, struct bounds b) {
    struct bounds result = b.low <= 0 && b.high >= 0 ? just(0) : no_values;
    if (b.high > 0)
        result = hull(result, corners(op, a, (struct bounds){number_max(b.low, 1), b.high}));
    return b.low < 0 ? hull(result, corners(op, a, (struct bounds){b.low, number_min(b.high, -1)}))
                     : result;
}

static struct bounds remainder_bounds(enum arithmetic op, struct bounds a, struct bounds b) {
    struct bounds quotients =
        quotient(op == ARITHMETIC_REM ? ARITHMETIC_DIV : ARITHMETIC_FLOOR_DIV, a, b);
    if (b.low == b.high && quotients.low == quotients.high) return corners(op, a, b);
    if (op == ARITHMETIC_MOD)
        return (struct bounds){number_min(0, b.low + 1), number_max(0, b.high - 1)};
    number most = number_max(magnitude(b) - 1, 0);
    return (struct bounds){number_clamp(a.low, -most, 0), number_clamp(a.high, 0, most)};
}

static struct bounds bitwise(enum arithmetic op, struct bounds a, struct bounds b) {
    if (op == ARITHMETIC_AND && (a.low >= 0 || b.low >= 0))
        return (struct bounds){0, a.low < 0   ? b.high
                                  : b.low < 0 ? a.high
                                              : number_min(a.high, b.high)};
    number size = 1;
    while (size <= number_max(magnitude(a), magnitude(b)) && size < NUMBER_LIMIT) size *= 2;
    return (struct bounds){a.low >= 0 && b.low >= 0 ? 0 : -size, size - 1};
}

static struct bounds arithmetic_bounds(enum arithmetic op, struct bounds a, struct bounds b) {
    switch (op) {
    case ARITHMETIC_MIN:
        return (struct bounds){number_min(a.low, b.low), number_min(a.high, b.high)};
    case ARITHMETIC_MAX:
        return (struct bounds){number_max(a.low, b.low), number_max(a.high, b.high)};
    case ARITHMETIC_ADD:
        return (struct bounds){number_apply(op, a.low, b.low), number_apply(op, a.high, b.high)};
    case ARITHMETIC_SUB:
        return (struct bounds){number_apply(op, a.low, b.high), number_apply(op, a.high, b.low)};
    default: break;
    }
    if (a.low == a.high && b.low == b.high) return just(number_apply(op, a.low, b.low));
    switch (op) {
    case ARITHMETIC_MUL: return corners(op, a, b);
    case ARITHMETIC_MUL_64: return (struct bounds){0, UINT64_MAX};
    case ARITHMETIC_DIV:
    case ARITHMETIC_FLOOR_DIV: return quotient(op, a, b);
    case ARITHMETIC_REM:
    case ARITHMETIC_MOD: return remainder_bounds(op, a, b);
    case ARITHMETIC_POWER: return (struct bounds){0, (number)1 << (int)number_clamp(b.high, 0, 63)};
    default: return bitwise(op, a, b);
    }
}

static struct bounds lookup_bounds(const struct table *table, struct bounds key) {
    uint32_t from = table_position(table, key.low), below = table_position(table, key.high + 1);
    if (below - from > SHORT_SCAN) return table->range;
    struct bounds result = key.high - key.low >= below - from ? just(0) : no_values;
    while (from < below) result = hull(result, just(table->values[from++]));
    return result;
}

static struct bounds select_bounds(const struct circuit *circuit, const wire *pairs,
                                   uint32_t count) {
    struct bounds result = no_values;
    for (uint32_t i = 0; i < count; i += 2) {
        wire guard = wire_truth(circuit, pairs[i]);
        if (guard == WIRE_TRUE) return wire_bounds(circuit, pairs[i + 1]);
        if (guard != WIRE_FALSE) result = hull(result, wire_bounds(circuit, pairs[i + 1]));
    }
    return result;
}

static struct bounds and_bounds(const struct circuit *circuit, const wire *inputs, uint32_t count) {
    bool all = true;
    for (uint32_t i = 0; i < count; i++) {
        wire input = wire_truth(circuit, inputs[i]);
        if (input == WIRE_FALSE) return just(0);
        all &= input == WIRE_TRUE;
    }
    return all ? just(1) : truths;
}

struct bounds gate_bounds(const struct circuit *circuit, const struct gate *gate) {
    const wire *inputs = gate_inputs(circuit, gate);
    switch (gate->kind) {
    case GATE_AND:
    case GATE_LOOP: return and_bounds(circuit, inputs, gate->count);
    case GATE_SELECT: return select_bounds(circuit, inputs, gate->count);
    case GATE_LOOKUP: return lookup_bounds(gate->table, wire_bounds(circuit, inputs[0]));
    case GATE_LESS:
    case GATE_EQUAL:
    case GATE_ARITHMETIC: break;
    default: return (struct bounds){gate->low, gate->high};
    }
    struct bounds a = wire_bounds(circuit, inputs[0]), b = wire_bounds(circuit, inputs[1]);
    if (gate->kind == GATE_ARITHMETIC)
        return a.low > a.high || b.low > b.high ? no_values : arithmetic_bounds(gate->op, a, b);
    if (gate->kind == GATE_LESS) return (struct bounds){a.high < b.low, a.low < b.high};
    return a.high < b.low || b.high < a.low
               ? just(0)
               : (struct bounds){a.low == a.high && b.low == b.high, 1};
}

static bool carries_numbers(const struct gate *gate) {
    return (gate->kind == GATE_KNOT || gate->kind == GATE_SELECT ||
            gate->kind == GATE_ARITHMETIC) &&
           (gate->low < 0 || gate->high > 1);
}

/* A defined knot rests on a chain of distinct knots, so starting from no values at all, as many
 * rounds as there are knots cover everything that one can be. */
void circuit_bound_knots(struct circuit *circuit, uint32_t first) {
    VECTOR(struct gate *) pending = {0};
    uint32_t knots = 0;
    for (struct gate *gate = &circuit->gates.at[first];
         gate < circuit->gates.at + circuit->gates.count; gate++) {
        if (!carries_numbers(gate)) continue;
        PUSH(circuit->arena, &pending, gate);
        knots += gate->kind == GATE_KNOT;
        gate->low = no_values.low, gate->high = no_values.high;
    }
    bool grew = true;
    for (uint32_t round = 0; grew && round < knots; round++) {
        grew = false;
        work_spend(circuit->work, pending.count);
        for (int is_knot = 0; is_knot < 2; is_knot++) {
            FOR_EACH(entry, &pending) {
                struct gate *gate = *entry;
                if ((gate->kind == GATE_KNOT) != is_knot) continue;
                struct bounds bounds = is_knot ? wire_bounds(circuit, gate_inputs(circuit, gate)[1])
                                               : gate_bounds(circuit, gate);
                grew |= bounds.low != gate->low || bounds.high != gate->high;
                if (gate->kind == GATE_KNOT &&
                    (bounds.low < -KNOT_LIMIT || bounds.high > KNOT_LIMIT)) {
                    circuit->loses_answers = "a recursive field may pass 2^96";
                    bounds = (struct bounds){number_clamp(bounds.low, -KNOT_LIMIT, KNOT_LIMIT),
                                             number_clamp(bounds.high, -KNOT_LIMIT, KNOT_LIMIT)};
                }
                gate->low = bounds.low, gate->high = bounds.high;
            }
        }
    }
    FOR_EACH(entry, &pending) {
        struct gate *gate = *entry;
        struct bounds bounds = gate->kind != GATE_KNOT  ? gate_bounds(circuit, gate)
                               : gate->low > gate->high ? just(0)
                                                        : (struct bounds){gate->low, gate->high};
        gate->low = bounds.low, gate->high = bounds.high;
    }
}
