/* What each kind of gate lets the propagator conclude about its inputs.
 *
 * With propagation off, only conclusions about the gate itself are drawn, which makes the search
 * Korat's with three-valued evaluation. */
#include "solvers/circuit/propagator.h"

static void set(struct propagator *propagator, wire w, bool truth) {
    propagator_narrow(propagator, w, truth, truth);
}

static void at_least(struct propagator *propagator, wire w, number low) {
    propagator_narrow(propagator, w, low, NUMBER_LIMIT);
}
static void at_most(struct propagator *propagator, wire w, number high) {
    propagator_narrow(propagator, w, -NUMBER_LIMIT, high);
}

static void within(struct propagator *propagator, wire w, wire other) {
    struct bounds bounds = wire_bounds(propagator->circuit, other);
    propagator_narrow(propagator, w, bounds.low, bounds.high);
}

static bool are_apart(const struct circuit *circuit, wire a, wire b) {
    struct bounds of_a = wire_bounds(circuit, a), of_b = wire_bounds(circuit, b);
    return of_a.high < of_b.low || of_b.high < of_a.low;
}

static void revise_and(struct propagator *propagator, uint32_t id, const struct gate *gate,
                       const wire *inputs) {
    const struct circuit *circuit = propagator->circuit;
    uint32_t open = 0;
    wire last_open = 0, self = wire_of_gate(id), value = wire_truth(circuit, self);
    for (uint32_t i = 0; i < gate->count; i++) {
        wire input = wire_truth(circuit, inputs[i]);
        if (input == WIRE_FALSE) {
            if (value != WIRE_FALSE) set(propagator, self, false);
            return;
        }
        if (input != WIRE_TRUE) open++, last_open = input;
    }
    if (!open && value != WIRE_TRUE) set(propagator, self, true);
    if (!circuit->propagates) return;
    if (value == WIRE_FALSE && open == 1) set(propagator, last_open, false);
    for (uint32_t i = 0; value == WIRE_TRUE && open && i < gate->count; i++)
        set(propagator, inputs[i], true);
}

static void avoid(struct propagator *propagator, wire w, struct bounds other) {
    struct bounds bounds = wire_bounds(propagator->circuit, w);
    if (other.low == other.high)
        propagator_narrow(propagator, w, bounds.low + (bounds.low == other.low),
                          bounds.high - (bounds.high == other.low));
}

static void revise_comparison(struct propagator *propagator, const struct gate *gate, wire a,
                              wire b) {
    struct bounds of_a = wire_bounds(propagator->circuit, a),
                  of_b = wire_bounds(propagator->circuit, b);
    bool holds = gate->low;
    if (gate->kind == GATE_LESS && holds) {
        at_most(propagator, a, of_b.high - 1);
        at_least(propagator, b, of_a.low + 1);
    } else if (gate->kind == GATE_LESS) {
        at_least(propagator, a, of_b.low);
        at_most(propagator, b, of_a.high);
    } else if (holds) {
        within(propagator, a, b);
        within(propagator, b, a);
    } else {
        avoid(propagator, a, of_b);
        avoid(propagator, b, of_a);
    }
}

static void revise_select(struct propagator *propagator, wire self, const struct gate *gate,
                          const wire *pairs) {
    const struct circuit *circuit = propagator->circuit;
    uint32_t open = 0, last_open = 0;
    for (uint32_t i = 0; i < gate->count; i += 2) {
        wire guard = wire_truth(circuit, pairs[i]);
        if (guard == WIRE_FALSE) continue;
        if (guard == WIRE_TRUE) {
            within(propagator, pairs[i + 1], self);
            return;
        }
        if (are_apart(circuit, self, pairs[i + 1]))
            set(propagator, guard, false);
        else
            open++, last_open = i;
    }
    if (open == 1) set(propagator, pairs[last_open], true);
}

/* Other operations are left to the search, which halves ranges until their bounds decide. */
static void revise_arithmetic(struct propagator *propagator, const struct gate *gate, wire a,
                              wire b) {
    struct bounds of_a = wire_bounds(propagator->circuit, a),
                  of_b = wire_bounds(propagator->circuit, b);
    if (number_overflowed(gate->low) || number_overflowed(gate->high)) return;
    switch (gate->op) {
    case ARITHMETIC_ADD:
        propagator_narrow(propagator, a, gate->low - of_b.high, gate->high - of_b.low);
        propagator_narrow(propagator, b, gate->low - of_a.high, gate->high - of_a.low);
        break;
    case ARITHMETIC_SUB:
        propagator_narrow(propagator, a, gate->low + of_b.low, gate->high + of_b.high);
        propagator_narrow(propagator, b, of_a.low - gate->high, of_a.high - gate->low);
        break;
    case ARITHMETIC_MIN:
        propagator_narrow(propagator, a, gate->low, of_b.low > gate->high ? gate->high : of_a.high);
        propagator_narrow(propagator, b, gate->low, of_a.low > gate->high ? gate->high : of_b.high);
        break;
    case ARITHMETIC_MAX:
        propagator_narrow(propagator, a, of_b.high < gate->low ? gate->low : of_a.low, gate->high);
        propagator_narrow(propagator, b, of_a.high < gate->low ? gate->low : of_b.low, gate->high);
        break;
    default: break;
    }
}

static void revise_lookup(struct propagator *propagator, const struct gate *gate, wire key) {
    const struct table *table = gate->table;
    struct bounds bounds = wire_bounds(propagator->circuit, key);
    if (bounds.low == bounds.high || (gate->low <= 0 && gate->high >= 0)) return;
    uint32_t from = table_position(table, bounds.low),
             below = table_position(table, bounds.high + 1);
    while (from < below && (table->values[from] < gate->low || table->values[from] > gate->high))
        from++;
    while (from < below &&
           (table->values[below - 1] < gate->low || table->values[below - 1] > gate->high))
        below--;
    if (from < below)
        propagator_narrow(propagator, key, table->keys[from], table->keys[below - 1]);
    else
        propagator->has_failed = true;
}

static void revise_knot(struct propagator *propagator, wire self, wire is_defined, wire value) {
    const struct circuit *circuit = propagator->circuit;
    if (wire_truth(circuit, is_defined) == WIRE_TRUE) {
        within(propagator, self, value);
        if (circuit->propagates) within(propagator, value, self);
    } else if (are_apart(circuit, self, value)) {
        set(propagator, is_defined, false);
    }
}

static void revise_at_most_one(struct propagator *propagator, const struct gate *gate,
                               const wire *inputs) {
    uint32_t certain = 0, open = 0;
    for (uint32_t i = 0; i < gate->count; i++) {
        wire input = wire_truth(propagator->circuit, inputs[i]);
        certain += input == WIRE_TRUE;
        open += !wire_is_immediate(input);
    }
    propagator->has_failed |= certain > 1 || (gate->op && !certain && !open);
    if (!open || !(certain || (gate->op && open == 1))) return;
    for (uint32_t i = 0; i < gate->count; i++)
        if (!wire_is_fixed(propagator->circuit, inputs[i])) set(propagator, inputs[i], !certain);
}

/* Fixed inputs use up keys, and the others' bounds move to keys that are left. */
static void revise_permutation(struct propagator *propagator, const struct gate *gate,
                               const wire *inputs) {
    const struct circuit *circuit = propagator->circuit;
    const struct table *table = gate->table;
    uint32_t count = table->count, left = 0;
    RESERVE(circuit->arena, &propagator->tally, (size_t)2 * count + 1);
    uint32_t *used = memset(propagator->tally.at, 0, count * sizeof(uint32_t)),
             *left_before = used + count;
    for (uint32_t i = 0; i < count; i++) {
        if (!wire_is_fixed(circuit, inputs[i])) continue;
        number value = wire_low(circuit, inputs[i]);
        uint32_t first = table_position(table, value),
                 at = first < count ? first + used[first]++ : count;
        propagator->has_failed |= at >= count || table->keys[at] != value;
    }
    /* From here on, the front of `used` lists the positions that are left. */
    for (uint32_t i = 0, taken = 0; i < count; i++) {
        taken += used[i];
        left_before[i] = left;
        if (taken)
            taken--;
        else
            used[left++] = i;
    }
    left_before[count] = left;
    if (!left || propagator->has_failed || !circuit->propagates) return;
    work_spend(circuit->work, (uint64_t)8 * count);
    struct bounds covered = {NUMBER_LIMIT, -NUMBER_LIMIT};
    for (uint32_t i = 0; i < count; i++) {
        struct bounds bounds = wire_bounds(circuit, inputs[i]);
        if (bounds.low == bounds.high) continue;
        covered = (struct bounds){number_min(covered.low, bounds.low),
                                  number_max(covered.high, bounds.high)};
        uint32_t from = left_before[table_position(table, bounds.low)],
                 below = left_before[table_position(table, bounds.high + 1)];
        if (from < below)
            propagator_narrow(propagator, inputs[i], table->keys[used[from]],
                              table->keys[used[below - 1]]);
        else
            propagator->has_failed = true;
    }
    propagator->has_failed |=
        covered.low > table->keys[used[0]] || covered.high < table->keys[used[left - 1]];
}

void propagator_revise(struct propagator *propagator, uint32_t id) {
    const struct circuit *circuit = propagator->circuit;
    const struct gate *gate = &circuit->gates.at[id];
    const wire *inputs = gate_inputs(circuit, gate), self = wire_of_gate(id);
    switch (gate->kind) {
    case GATE_AND:
    case GATE_LOOP: revise_and(propagator, id, gate, inputs); return;
    case GATE_KNOT: revise_knot(propagator, self, inputs[0], inputs[1]); return;
    case GATE_AT_MOST_ONE: revise_at_most_one(propagator, gate, inputs); return;
    case GATE_PERMUTATION: revise_permutation(propagator, gate, inputs); return;
    case GATE_CALL: return;
    default: break;
    }
    struct bounds implied = gate_bounds(circuit, gate);
    propagator_narrow(propagator, self, implied.low, implied.high);
    if (propagator->has_failed || !circuit->propagates ||
        (implied.low == gate->low && implied.high == gate->high))
        return;
    switch (gate->kind) {
    case GATE_SELECT: revise_select(propagator, self, gate, inputs); break;
    case GATE_ARITHMETIC: revise_arithmetic(propagator, gate, inputs[0], inputs[1]); break;
    case GATE_LOOKUP: revise_lookup(propagator, gate, inputs[0]); break;
    default: revise_comparison(propagator, gate, inputs[0], inputs[1]);
    }
}
