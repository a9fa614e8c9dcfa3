/* Tells loops that have a foundation from those that only hold each other up.
 *
 * "An object is reached if one that points to it is" is also satisfied by a ring that nothing leads
 * to. So both solvers work out the least solution, as solvers of answer set programs do. */
#include "solvers/circuit/propagator.h"

/* Foundation passes through an and, through an or (a negated and), and through a loop that is not
 * negated. Any other wire is taken at its word. `counts` has an entry for each sign of
 * each gate. */
enum { UNSEEN = 0, FOUNDED = 1, HOPELESS = INT32_MAX };

static bool passes_foundation(const struct circuit *circuit, wire w) {
    if (wire_is_immediate(w) || !gate_at(circuit, w)->reaches_loop) return false;
    return gate_at(circuit, w)->kind == GATE_AND || !wire_is_negated(w);
}

static uint32_t *count_of(const struct propagator *propagator, wire w) {
    return &propagator->counts[w >> 1];
}

static wire input_of(const struct circuit *circuit, wire w, uint32_t i) {
    return gate_inputs(circuit, gate_at(circuit, w))[i] ^ (w & 2);
}

/* Sets a wire's count to FOUNDED plus the number of inputs that it still waits for. */
static void await_inputs(struct propagator *propagator, wire_test *is_false, const void *context,
                         wire w, id_vector *seen) {
    const struct circuit *circuit = propagator->circuit;
    uint32_t waiting = 0, plainly_true = 0, inputs = gate_at(circuit, w)->count;
    for (uint32_t i = 0; i < inputs; i++) {
        wire input = input_of(circuit, w, i);
        if (is_false(context, input)) continue;
        if (!passes_foundation(circuit, input)) {
            plainly_true++;
            continue;
        }
        waiting++;
        if (*count_of(propagator, input) != UNSEEN) continue;
        *count_of(propagator, input) = HOPELESS;
        PUSH(circuit->arena, seen, (uint32_t)(input >> 1));
    }
    if (wire_is_negated(w))
        *count_of(propagator, w) = FOUNDED + !plainly_true;
    else if (waiting + plainly_true == inputs)
        *count_of(propagator, w) = FOUNDED + waiting;
}

static void spread_foundation(struct propagator *propagator, id_vector *founded) {
    const struct circuit *circuit = propagator->circuit;
    while (founded->count) {
        wire w = (wire)founded->at[--founded->count] << 1;
        for (uint32_t i = propagator->starts[wire_gate(w)];
             i < propagator->starts[wire_gate(w) + 1]; i++) {
            wire user = wire_of_gate(propagator->users[i]);
            const struct gate *gate = gate_at(circuit, user);
            if (!gate->reaches_loop || (*count_of(propagator, user) <= FOUNDED &&
                                        *count_of(propagator, wire_not(user)) <= FOUNDED))
                continue;
            const wire *input = gate_inputs(circuit, gate);
            while (wire_gate(*input) != wire_gate(w) || wire_is_immediate(*input)) input++;
            user ^= (*input ^ w) & 2;
            if (*count_of(propagator, user) > FOUNDED && --*count_of(propagator, user) == FOUNDED)
                PUSH(circuit->arena, founded, (uint32_t)(user >> 1));
        }
    }
}

void loops_find_unfounded(struct propagator *propagator, wire_test *is_false, const void *context,
                          id_vector *unfounded) {
    struct circuit *circuit = propagator->circuit;
    id_vector *seen = &propagator->worklist;
    if (!propagator->counts)
        propagator->counts = ZEROED(circuit->arena, uint32_t, (size_t)2 * circuit->gates.count);
    while (seen->count) propagator->counts[seen->at[--seen->count]] = UNSEEN;
    FOR_EACH(loop, &propagator->loops) {
        if (is_false(context, wire_of_gate(*loop))) continue;
        *count_of(propagator, wire_of_gate(*loop)) = HOPELESS;
        PUSH(circuit->arena, seen, *loop * 2);
    }
    unfounded->count = 0;
    for (uint32_t i = 0; i < seen->count; i++) {
        await_inputs(propagator, is_false, context, (wire)seen->at[i] << 1, seen);
        if (propagator->counts[seen->at[i]] == FOUNDED)
            PUSH(circuit->arena, unfounded, seen->at[i]);
    }
    spread_foundation(propagator, unfounded);
    work_spend(circuit->work, (uint64_t)4 * seen->count);
    FOR_EACH(loop, &propagator->loops)
        if (*count_of(propagator, wire_of_gate(*loop)) > FOUNDED)
            PUSH(circuit->arena, unfounded, *loop);
}

void loops_missing_support(struct propagator *propagator, wire_test *is_false, const void *context,
                           uint32_t loop, wire_vector *support) {
    struct circuit *circuit = propagator->circuit;
    uint32_t mark = circuit_mark(circuit), epoch = circuit->epoch += 2;
    support->count = 0;
    circuit_push(circuit, wire_of_gate(loop));
    while (circuit_mark(circuit) > mark) {
        wire w = circuit->stack.at[--circuit->stack.count];
        if (wire_is_immediate(w) || gate_at(circuit, w)->seen == epoch + wire_is_negated(w))
            continue;
        gate_at(circuit, w)->seen = epoch + wire_is_negated(w);
        /* An or is held back by all its inputs. An and is by any one, best by one within
         * the loop. */
        bool is_or = wire_is_negated(w),
             stands_alone =
                 is_false(context, w) && (is_or || gate_at(circuit, w)->kind != GATE_AND);
        wire reason = 0;
        for (uint32_t i = 0;
             !stands_alone && passes_foundation(circuit, w) && i < gate_at(circuit, w)->count;
             i++) {
            wire input = input_of(circuit, w, i);
            bool is_unfounded =
                passes_foundation(circuit, input) && *count_of(propagator, input) > FOUNDED;
            if (is_or) circuit_push(circuit, input);
            if (is_or || is_unfounded || (is_false(context, input) && !reason)) reason = input;
        }
        if (reason)
            circuit_push(circuit, reason);
        else
            PUSH(circuit->arena, support, w);
    }
}
