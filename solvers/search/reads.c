/* Walks the clauses as an evaluator would, stopping at the first variable without a value.
 *
 * An and that is false reads only one false input, and a select only the case that is chosen. So a
 * cell that does not matter is never branched on, and a failure backtracks to the last cell read.
 * What has been walked stays settled until a choice under it is taken back. */
#include "solvers/search/reads.h"

void reader_start(struct reader *reader, struct propagator *propagator,
                  const struct oracle *oracle) {
    const struct circuit *circuit = propagator->circuit;
    *reader = (struct reader){.propagator = propagator,
                              .oracle = oracle,
                              .is_settled = ZEROED(circuit->arena, bool, circuit->gates.count),
                              .visited = ZEROED(circuit->arena, uint32_t, circuit->gates.count)};
}

void reader_undo(struct reader *reader, struct reader_mark mark) {
    while (reader->settled.count > mark.settled)
        reader->is_settled[reader->settled.at[--reader->settled.count]] = false;
    reader->position = mark.position;
}

static void settle(struct reader *reader, uint32_t gate) {
    reader->is_settled[gate] = true;
    PUSH(reader->propagator->circuit->arena, &reader->settled, gate);
}

static bool is_done(const struct reader *reader, wire w) {
    return wire_is_immediate(w) || reader->is_settled[wire_gate(w)];
}

/* The inputs from `*from` and below `*below` are those that the gate's value rests on. */
static void inputs_read(const struct reader *reader, const struct gate *gate, uint32_t *from,
                        uint32_t *below) {
    const struct circuit *circuit = reader->propagator->circuit;
    const wire *inputs = gate_inputs(circuit, gate);
    *from = 0, *below = gate->count;
    if (gate->kind == GATE_AND && gate->high == 0) {
        for (uint32_t i = gate->count; i-- > 0;) {
            if (wire_truth(circuit, inputs[i]) != WIRE_FALSE) continue;
            *from = i, *below = i + 1;
            if (is_done(reader, inputs[i])) return;
        }
    } else if (gate->kind == GATE_SELECT) {
        for (uint32_t i = 0; i < gate->count; i += 2)
            if (wire_truth(circuit, inputs[i]) == WIRE_TRUE) *from = i, *below = i + 2;
    } else if (gate->kind >= GATE_CALL && gate->kind <= GATE_KNOT &&
               wire_truth(circuit, inputs[0]) == WIRE_FALSE) {
        *below = 1;
    }
}

static number value_or_want(void *solver, wire w) {
    struct reader *reader = solver;
    const struct circuit *circuit = reader->propagator->circuit;
    if (!reader->wanted && !wire_is_fixed(circuit, w)) reader->wanted = w;
    return wire_is_fixed(circuit, w) ? wire_low(circuit, w) : NONE;
}

/* Returns the wire that the function needs next, if there is one. */
static wire run_call(struct reader *reader, uint32_t id) {
    struct propagator *propagator = reader->propagator;
    const struct gate *call = &propagator->circuit->gates.at[id];
    number result = call->low;
    reader->wanted = 0;
    bool returned = value_or_want(reader, *gate_inputs(propagator->circuit, call)) != 1 ||
                    reader->oracle->call(reader->oracle, call, value_or_want, reader, &result);
    if (reader->wanted) return reader->wanted;
    propagator_narrow(propagator, wire_of_gate(id), result, result);
    propagator->has_failed |= !returned;
    reader->has_narrowed = true;
    return 0;
}

static void enter(struct reader *reader, uint32_t id) {
    const struct circuit *circuit = reader->propagator->circuit;
    uint32_t from, below;
    inputs_read(reader, &circuit->gates.at[id], &from, &below);
    reader->visited[id] = reader->visit;
    work_spend(circuit->work, 1 + circuit->gates.at[id].count / 4);
    PUSH(circuit->arena, &reader->path, {id, from, below});
}

/* Returns a variable without a value that `root` reads, or 0. */
static uint32_t walk(struct reader *reader, uint32_t root) {
    const struct circuit *circuit = reader->propagator->circuit;
    reader->path.count = 0;
    for (enter(reader, root); reader->path.count;) {
        __auto_type top = &reader->path.at[reader->path.count - 1];
        const struct gate *gate = &circuit->gates.at[top->gate];
        bool is_fixed = gate->low == gate->high;
        if (gate->kind == GATE_VARIABLE && !is_fixed) return top->gate;
        wire next = 0;
        while (!next && top->next < top->below) {
            wire input = gate_inputs(circuit, gate)[top->next++];
            if (!is_done(reader, input) && reader->visited[wire_gate(input)] != reader->visit)
                next = input;
        }
        if (!next && gate->kind == GATE_CALL) next = run_call(reader, top->gate);
        if (next && reader->visited[wire_gate(next)] != reader->visit) {
            enter(reader, wire_gate(next));
            continue;
        }
        if (next) return wire_gate(next);
        if (!is_fixed && !reader->stuck && (gate->kind == GATE_LOOP || gate->kind == GATE_KNOT))
            reader->stuck = top->gate;
        if (is_fixed || reader->has_narrowed) settle(reader, top->gate);
        if (reader->has_narrowed) return 0;
        reader->path.count--;
    }
    return 0;
}

enum reading reader_next(struct reader *reader, uint32_t *gate) {
    const struct propagator *propagator = reader->propagator;
    const struct circuit *circuit = propagator->circuit;
    reader->has_narrowed = false;
    for (; reader->position < circuit->roots.count + propagator->live.count; reader->position++) {
        bool is_root = reader->position < circuit->roots.count;
        wire next =
            is_root ? circuit->roots.at[reader->position]
                    : wire_of_gate(propagator->live.at[reader->position - circuit->roots.count]);
        if (is_done(reader, next) ||
            (!is_root && wire_is_fixed(circuit, next) && gate_at(circuit, next)->kind != GATE_CALL))
            continue;
        reader->visit++;
        reader->stuck = 0;
        *gate = walk(reader, wire_gate(next));
        if (reader->has_narrowed) return READ_NARROWED;
        if (!*gate) *gate = reader->stuck;
        if (*gate) return READ_OPEN_GATE;
        /* A settled gate under this one may hide an open one, which the live gates then
         * bring up. */
        if (!is_root && !wire_is_fixed(circuit, next))
            return *gate = wire_gate(next), READ_OPEN_GATE;
    }
    return READ_EVERYTHING;
}
