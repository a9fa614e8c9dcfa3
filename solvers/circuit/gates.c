/* Stores gates, shares equal ones, and records what is required of them. */
#include "solvers/circuit/circuit.h"

#include <tritium/execute.h>

enum { FIRST_BUCKETS = 64, STEPS_FOR_A_GATE = 8 };

void circuit_start(struct circuit *circuit, struct arena *arena, unsigned disabled) {
    *circuit = (struct circuit){.work = arena->work,
                                .arena = arena,
                                .bucket_mask = FIRST_BUCKETS - 1,
                                .buckets = ZEROED(arena, uint32_t, FIRST_BUCKETS),
                                .shares_gates = !(disabled & TRI_ENCODER_OPTIMISATIONS),
                                .propagates = !(disabled & TRI_PROPAGATION)};
    RESERVE(circuit->arena, &circuit->gates, FIRST_BUCKETS);
    RESERVE(circuit->arena, &circuit->inputs, (size_t)2 * FIRST_BUCKETS);
    RESERVE(circuit->arena, &circuit->stack, FIRST_BUCKETS);
    PUSH(circuit->arena, &circuit->gates, (struct gate){.kind = GATE_CONSTANT});
}

static bool is_shared(const struct circuit *circuit, const struct gate *gate) {
    return gate->kind == GATE_CONSTANT ||
           (circuit->shares_gates && gate->kind >= GATE_AND && gate->kind <= GATE_CALL);
}

static uint32_t *bucket_of(const struct circuit *circuit, const struct gate *gate,
                           const wire *inputs) {
    uint64_t hash = gate->kind == GATE_CONSTANT ? (uint64_t)gate->low : gate->kind * 16u + gate->op;
    for (uint32_t i = 0; i < gate->count; i++)
        hash = (hash << 7 | hash >> 57) * 0x100000001b3u + (uint64_t)inputs[i];
    return &circuit->buckets[hash_word(hash) & circuit->bucket_mask];
}

static void grow_buckets(struct circuit *circuit) {
    circuit->bucket_mask = circuit->bucket_mask * 4 + 3;
    circuit->buckets = ZEROED(circuit->arena, uint32_t, (size_t)circuit->bucket_mask + 1);
    for (uint32_t id = 1; id < circuit->gates.count; id++) {
        struct gate *gate = &circuit->gates.at[id];
        if (!is_shared(circuit, gate)) continue;
        uint32_t *bucket = bucket_of(circuit, gate, gate_inputs(circuit, gate));
        gate->next = *bucket;
        *bucket = id;
    }
}

static bool is_like(const struct circuit *circuit, const struct gate *gate, const struct gate *like,
                    const wire *inputs) {
    if (gate->kind != like->kind || gate->op != like->op || gate->count != like->count ||
        gate->table != like->table)
        return false;
    for (uint32_t i = 0; i < gate->count; i++)
        if (gate_inputs(circuit, gate)[i] != inputs[i]) return false;
    return gate->kind != GATE_CONSTANT || gate->low == like->low;
}

wire circuit_gate(struct circuit *circuit, struct gate like, uint32_t mark) {
    const wire *inputs = circuit->stack.at + mark;
    like.count = circuit->stack.count - mark;
    circuit->stack.count = mark;
    work_spend(circuit->work, STEPS_FOR_A_GATE + like.count);
    if (is_shared(circuit, &like)) {
        uint32_t *bucket = bucket_of(circuit, &like, inputs);
        for (uint32_t id = *bucket; id; id = circuit->gates.at[id].next)
            if (is_like(circuit, &circuit->gates.at[id], &like, inputs)) return wire_of_gate(id);
        like.next = *bucket;
        *bucket = circuit->gates.count;
    }
    like.first = circuit->inputs.count;
    RESERVE(circuit->arena, &circuit->inputs, (size_t)like.first + like.count);
    for (uint32_t i = 0; i < like.count; i++)
        circuit->inputs.at[circuit->inputs.count++] = inputs[i];
    if (like.kind >= GATE_SELECT && like.kind <= GATE_LOOKUP) {
        struct bounds bounds = gate_bounds(circuit, &like);
        like.low = bounds.low, like.high = bounds.high;
    }
    PUSH(circuit->arena, &circuit->gates, like);
    if (circuit->gates.count > circuit->bucket_mask) grow_buckets(circuit);
    return wire_of_gate(circuit->gates.count - 1);
}

wire circuit_large_constant(struct circuit *circuit, number value) {
    if (number_overflowed(value))
        work_fail(circuit->work, TRI_GAVE_UP, "gave up: an integer passed 2^125");
    return circuit_gate(circuit, (struct gate){.kind = GATE_CONSTANT, .low = value, .high = value},
                        circuit_mark(circuit));
}

wire circuit_variable(struct circuit *circuit, struct variable variable, struct bounds bounds) {
    struct variable *stored = ALLOCATE(circuit->arena, struct variable, 1);
    *stored = variable;
    return circuit_gate(
        circuit,
        (struct gate){
            .kind = GATE_VARIABLE, .low = bounds.low, .high = bounds.high, .variable = stored},
        circuit_mark(circuit));
}

static void narrow(struct circuit *circuit, wire w, number low, number high) {
    struct bounds bounds = wire_bounds(circuit, w);
    low = number_max(low, bounds.low), high = number_min(high, bounds.high);
    circuit->is_refuted |= low > high;
    if (low > high || wire_is_immediate(w)) return;
    gate_at(circuit, w)->low = wire_is_negated(w) ? 1 - high : low;
    gate_at(circuit, w)->high = wire_is_negated(w) ? 1 - low : high;
}

/* The first round of propagation, done at once so that what is built next can fold. */
static void narrow_operands(struct circuit *circuit, const struct gate *atom, bool holds) {
    wire a = gate_inputs(circuit, atom)[0], b = gate_inputs(circuit, atom)[1];
    struct bounds of_a = wire_bounds(circuit, a), of_b = wire_bounds(circuit, b);
    if (atom->kind == GATE_LESS && holds) {
        narrow(circuit, a, of_a.low, of_b.high - 1);
        narrow(circuit, b, of_a.low + 1, of_b.high);
    } else if (atom->kind == GATE_LESS) {
        narrow(circuit, a, of_b.low, of_a.high);
        narrow(circuit, b, of_b.low, of_a.high);
    } else if (holds) {
        narrow(circuit, a, of_b.low, of_b.high);
        narrow(circuit, b, of_a.low, of_a.high);
    }
}

void circuit_require(struct circuit *circuit, wire truth) {
    uint32_t mark = circuit_mark(circuit);
    circuit_push(circuit, truth);
    while (circuit_mark(circuit) > mark) {
        wire next = wire_truth(circuit, circuit->stack.at[--circuit->stack.count]);
        circuit->is_refuted |= next == WIRE_FALSE;
        if (wire_is_immediate(next)) continue;
        narrow(circuit, next, 1, 1);
        const struct gate *gate = gate_at(circuit, next);
        if (gate->kind == GATE_AND && !wire_is_negated(next)) {
            for (uint32_t i = gate->count; i-- > 0;)
                circuit_push(circuit, gate_inputs(circuit, gate)[i]);
            continue;
        }
        PUSH(circuit->arena, &circuit->roots, next);
        if (circuit->propagates && (gate->kind == GATE_LESS || gate->kind == GATE_EQUAL))
            narrow_operands(circuit, gate, !wire_is_negated(next));
    }
}

void circuit_require_at_most_one(struct circuit *circuit, uint32_t mark, bool at_least_one) {
    uint32_t count = mark, certain = 0;
    for (uint32_t i = mark; i < circuit->stack.count; i++) {
        wire input = wire_truth(circuit, circuit->stack.at[i]);
        certain += input == WIRE_TRUE;
        if (!wire_is_immediate(input)) circuit->stack.at[count++] = input;
    }
    circuit->stack.count = count;
    circuit->is_refuted |= certain > 1;
    if (certain) {
        circuit_require(circuit, wire_not(circuit_any(circuit, mark)));
    } else if (count - mark > 1 || at_least_one) {
        PUSH(circuit->arena, &circuit->roots,
             circuit_gate(
                 circuit,
                 (struct gate){.kind = GATE_AT_MOST_ONE, .op = at_least_one, .low = 1, .high = 1},
                 mark));
    }
    circuit->stack.count = mark;
}

void circuit_require_permutation(struct circuit *circuit, uint32_t mark,
                                 const struct table *table) {
    for (uint32_t i = mark; i < circuit->stack.count; i++) {
        narrow(circuit, circuit->stack.at[i], table->keys[0], table->keys[table->count - 1]);
        struct gate *gate = gate_of_kind(circuit, circuit->stack.at[i], GATE_VARIABLE);
        if (gate && !gate->variable->domain) gate->variable->domain = table;
    }
    PUSH(circuit->arena, &circuit->roots,
         circuit_gate(circuit,
                      (struct gate){.kind = GATE_PERMUTATION, .low = 1, .high = 1, .table = table},
                      mark));
}

wire circuit_open_loop(struct circuit *circuit) {
    circuit_push(circuit, WIRE_FALSE);
    return circuit_gate(circuit, (struct gate){.kind = GATE_LOOP, .high = 1, .reaches_loop = true},
                        circuit_mark(circuit) - 1);
}

void circuit_close_loop(struct circuit *circuit, wire loop, wire definition) {
    struct gate *gate = gate_at(circuit, loop);
    *gate_inputs(circuit, gate) = definition;
    if (wire_is_immediate(definition)) gate->low = gate->high = definition == WIRE_TRUE;
}

wire circuit_open_knot(struct circuit *circuit, wire is_defined, bool is_truth) {
    circuit_push(circuit, is_defined);
    circuit_push(circuit, WIRE_FALSE);
    return circuit_gate(circuit,
                        (struct gate){.kind = GATE_KNOT,
                                      .low = is_truth ? 0 : -KNOT_LIMIT,
                                      .high = is_truth ? 1 : KNOT_LIMIT},
                        circuit_mark(circuit) - 2);
}

void circuit_close_knot(struct circuit *circuit, wire knot, wire value) {
    gate_inputs(circuit, gate_at(circuit, knot))[1] = value;
}
