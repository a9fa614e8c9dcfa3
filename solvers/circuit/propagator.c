/* The queue and the trail of the propagator. */
#include "solvers/circuit/propagator.h"

static void enqueue(struct propagator *propagator, uint32_t gate) {
    if (propagator->is_queued[gate]) return;
    propagator->is_queued[gate] = true;
    if (propagator->circuit->gates.at[gate].kind == GATE_PERMUTATION) {
        PUSH(propagator->circuit->arena, &propagator->costly, gate);
        return;
    }
    propagator->queue[propagator->tail++] = gate;
    if (propagator->tail == propagator->queue_size) propagator->tail = 0;
}

static uint32_t dequeue(struct propagator *propagator) {
    uint32_t gate = 0;
    if (propagator->head != propagator->tail) {
        gate = propagator->queue[propagator->head++];
        if (propagator->head == propagator->queue_size) propagator->head = 0;
    } else if (propagator->costly.count) {
        gate = propagator->costly.at[--propagator->costly.count];
    }
    propagator->is_queued[gate] = false;
    return gate;
}

/* Marks the live gates in `is_queued`, and counts their users in `starts`. */
static void find_live(struct propagator *propagator) {
    struct circuit *circuit = propagator->circuit;
    uint32_t *stack = propagator->queue, count = 0;
    const wire *wires = circuit->roots.at;
    for (uint32_t wire_count = circuit->roots.count;;) {
        for (uint32_t i = 0; i < wire_count; i++) {
            if (wire_is_immediate(wires[i])) continue;
            uint32_t gate = wire_gate(wires[i]);
            propagator->starts[gate] += wires != circuit->roots.at;
            if (!propagator->is_queued[gate]) stack[count++] = gate;
            propagator->is_queued[gate] = true;
        }
        if (!count) return;
        const struct gate *gate = &circuit->gates.at[stack[--count]];
        wires = gate_inputs(circuit, gate);
        wire_count = gate->count;
    }
}

void propagator_start(struct propagator *propagator, struct circuit *circuit) {
    struct arena *arena = circuit->arena;
    uint32_t gates = circuit->gates.count;
    *propagator = (struct propagator){.circuit = circuit,
                                      .starts = ZEROED(arena, uint32_t, (size_t)gates + 1),
                                      .queue = ALLOCATE(arena, uint32_t, (size_t)gates + 1),
                                      .queue_size = gates + 1,
                                      .is_queued = ZEROED(arena, bool, gates),
                                      .last_step = UINT64_MAX};
    find_live(propagator);
    RESERVE(arena, &propagator->live, gates);
    for (uint32_t id = 1; id <= gates; id++) propagator->starts[id] += propagator->starts[id - 1];
    propagator->users = ALLOCATE(arena, uint32_t, propagator->starts[gates]);
    for (uint32_t id = 1; id < gates; id++) {
        if (!propagator->is_queued[id]) continue;
        propagator->is_queued[id] = false;
        propagator->live.at[propagator->live.count++] = id;
        const struct gate *gate = &circuit->gates.at[id];
        const wire *inputs = gate_inputs(circuit, gate);
        for (uint32_t i = 0; i < gate->count; i++)
            if (!wire_is_immediate(inputs[i]))
                propagator->users[--propagator->starts[wire_gate(inputs[i])]] = id;
        if (gate->kind == GATE_LOOP) PUSH(arena, &propagator->loops, id);
        if (number_overflowed(gate->low) || number_overflowed(gate->high))
            circuit->loses_answers = "an integer may pass 2^125";
    }
    RESERVE(arena, &propagator->trail, propagator->live.count);
    work_spend(circuit->work, gates);
}

void propagator_queue_all(struct propagator *propagator) {
    FOR_EACH(gate, &propagator->live)
        if (propagator->circuit->gates.at[*gate].kind > GATE_VARIABLE) enqueue(propagator, *gate);
}

void propagator_narrow(struct propagator *propagator, wire w, number low, number high) {
    if (wire_is_immediate(w)) {
        propagator->has_failed |= w >> 1 < low || w >> 1 > high;
        return;
    }
    struct gate *gate = gate_at(propagator->circuit, w);
    struct bounds wanted =
        wire_is_negated(w) ? (struct bounds){1 - high, 1 - low} : (struct bounds){low, high};
    if (wanted.low <= gate->low && wanted.high >= gate->high) return;
    low = number_max(wanted.low, gate->low), high = number_min(wanted.high, gate->high);
    const struct table *domain =
        gate->kind == GATE_VARIABLE && low < high ? gate->variable->domain : NULL;
    if (domain) {
        uint32_t from = table_position(domain, low), below = table_position(domain, high + 1);
        low = from < below ? domain->keys[from] : high + 1;
        high = from < below ? domain->keys[below - 1] : high;
    }
    if (low > high) {
        propagator->has_failed = true;
        return;
    }
    uint32_t id = wire_gate(w);
    PUSH(propagator->circuit->arena, &propagator->trail,
         (struct change){{gate->low, gate->high}, id});
    gate->low = low, gate->high = high;
    if (gate->kind > GATE_VARIABLE) enqueue(propagator, id);
    for (uint32_t i = propagator->starts[id]; i < propagator->starts[id + 1]; i++)
        enqueue(propagator, propagator->users[i]);
}

static bool is_false(const void *circuit, wire w) { return wire_truth(circuit, w) == WIRE_FALSE; }

static bool refute_unfounded(struct propagator *propagator) {
    if (!propagator->loops.count) return false;
    loops_find_unfounded(propagator, is_false, propagator->circuit, &propagator->tally);
    FOR_EACH(loop, &propagator->tally) propagator_narrow(propagator, wire_of_gate(*loop), 0, 0);
    return propagator->tally.count;
}

enum verdict propagator_run(struct propagator *propagator) {
    struct circuit *circuit = propagator->circuit;
    do {
        for (uint32_t gate; !propagator->has_failed && (gate = dequeue(propagator));) {
            propagator_revise(propagator, gate);
            work_spend(circuit->work, 2 + circuit->gates.at[gate].count / 2);
            if (propagator_is_spent(propagator))
                return propagator->has_failed ? REFUTED : UNDECIDED;
        }
    } while (!propagator->has_failed && refute_unfounded(propagator));
    return propagator->has_failed ? REFUTED : SATISFIED;
}

void propagator_undo(struct propagator *propagator, uint32_t trail_length) {
    while (dequeue(propagator)) continue;
    while (propagator->trail.count > trail_length) {
        const struct change *change = &propagator->trail.at[--propagator->trail.count];
        propagator->circuit->gates.at[change->gate].low = change->before.low;
        propagator->circuit->gates.at[change->gate].high = change->before.high;
    }
    propagator->has_failed = false;
}
