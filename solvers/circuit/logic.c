/* Builds truth values from ands and negation. */
#include "solvers/circuit/circuit.h"

wire circuit_all(struct circuit *circuit, uint32_t mark) {
    uint32_t count = mark, epoch = circuit->epoch += 2;
    wire *inputs = circuit->stack.at;
    bool reaches_loop = false;
    for (uint32_t i = mark; i < circuit->stack.count; i++) {
        wire input = wire_truth(circuit, inputs[i]);
        if (input == WIRE_TRUE) continue;
        uint32_t seen = epoch + wire_is_negated(input);
        if (input == WIRE_FALSE || gate_at(circuit, input)->seen == (seen ^ 1)) {
            circuit->stack.count = mark;
            return WIRE_FALSE;
        }
        if (gate_at(circuit, input)->seen != seen) inputs[count++] = input;
        gate_at(circuit, input)->seen = seen;
        reaches_loop |= gate_at(circuit, input)->reaches_loop;
    }
    circuit->stack.count = count - mark > 1 ? count : mark;
    if (count - mark <= 1) return count == mark ? WIRE_TRUE : inputs[mark];
    if (count - mark == 2 && inputs[mark] > inputs[mark + 1]) {
        wire later = inputs[mark];
        inputs[mark] = inputs[mark + 1];
        inputs[mark + 1] = later;
    }
    return wire_truth(
        circuit,
        circuit_gate(circuit,
                     (struct gate){.kind = GATE_AND, .high = 1, .reaches_loop = reaches_loop},
                     mark));
}

wire circuit_and_gate(struct circuit *circuit, wire a, wire b) {
    circuit_push(circuit, a);
    circuit_push(circuit, b);
    return circuit_all(circuit, circuit_mark(circuit) - 2);
}

wire circuit_any(struct circuit *circuit, uint32_t mark) {
    for (uint32_t i = mark; i < circuit->stack.count; i++)
        circuit->stack.at[i] = wire_not(circuit->stack.at[i]);
    return wire_not(circuit_all(circuit, mark));
}

wire circuit_at_most_one(struct circuit *circuit, uint32_t mark) {
    wire earlier = WIRE_FALSE;
    for (uint32_t i = mark; i < circuit->stack.count; i++) {
        wire input = circuit->stack.at[i], clash = circuit_and(circuit, earlier, input);
        circuit->stack.at[i] = clash;
        if (i + 1 < circuit->stack.count) earlier = circuit_or(circuit, earlier, input);
    }
    return wire_not(circuit_any(circuit, mark));
}
