/* A gate is encoded if its bounds are narrower than its inputs imply, which is what being required
 * comes to, or if such a gate needs it. A truth value gets only the clauses for the sign in which
 * it is needed, so a closure that is only ever ruled out costs Horn clauses alone. */
#include "solvers/sat/encoder.h"

enum { MOST_IN_A_RANGE = 64, MOST_VALUES = 512, MOST_PAIRS = 1024 };

static bool is_truth_gate(const struct gate *gate) {
    return gate->kind == GATE_AND || gate->kind == GATE_LESS || gate->kind == GATE_EQUAL ||
           gate->kind == GATE_LOOP ||
           (gate->kind == GATE_VARIABLE && gate->low == 0 && gate->high == 1);
}

static unsigned own_need(const struct circuit *circuit, const struct gate *gate) {
    if (gate->kind == GATE_VARIABLE) return gate->low < gate->high ? NEED_BOTH : 0;
    if (gate->kind == GATE_CALL || gate->kind >= GATE_KNOT) return NEED_BOTH;
    struct bounds implied = gate_bounds(circuit, gate);
    /* What holds up a loop is needed even if it holds already, for it may turn out to
     * be unfounded. */
    bool is_narrower = gate->low > implied.low || gate->high < implied.high ||
                       (gate->reaches_loop && gate->low == gate->high);
    if (!is_narrower) return 0;
    return !is_truth_gate(gate) ? NEED_BOTH : gate->low ? NEED_TRUE : NEED_FALSE;
}

static void need(struct encoder *encoder, id_vector *pending, uint32_t gate, unsigned how) {
    if (!(how & ~encoder->needs[gate])) return;
    encoder->needs[gate] |= (uint8_t)how;
    PUSH(encoder->cnf.arena, pending, gate);
}

static unsigned need_of_input(const struct gate *gate, unsigned how, wire input) {
    if (gate->kind == GATE_AT_MOST_ONE && !gate->op)
        how = NEED_FALSE;
    else if (gate->kind != GATE_AND && gate->kind != GATE_LOOP)
        how = NEED_BOTH;

    return wire_is_negated(input) && how != NEED_BOTH ? how ^ NEED_BOTH : how;
}

static void find_needs(struct encoder *encoder, bool is_optimised) {
    const struct circuit *circuit = encoder->circuit;
    id_vector pending = {0};
    FOR_EACH(id, &encoder->propagator->live) {
        const struct gate *gate = &circuit->gates.at[*id];
        need(encoder, &pending, *id,
             is_optimised || gate->kind == GATE_CONSTANT ? own_need(circuit, gate) : NEED_BOTH);
    }
    /* C functions may read any cell, so those must have their true values in a model. */
    FOR_EACH(root, &circuit->roots)
        if (!wire_is_fixed(circuit, *root) && encoder->has_calls)
            need(encoder, &pending, wire_gate(*root), NEED_BOTH);
    while (pending.count) {
        uint32_t id = pending.at[--pending.count];
        const struct gate *gate = &circuit->gates.at[id];
        for (uint32_t i = 0; i < gate->count; i++) {
            wire input = gate_inputs(circuit, gate)[i];
            if (!wire_is_fixed(circuit, input))
                need(encoder, &pending, wire_gate(input),
                     need_of_input(gate, encoder->needs[id], input));
        }
    }
}

literal encoded_truth(struct encoder *encoder, wire w) {
    wire known = wire_truth(encoder->circuit, w);
    if (wire_is_immediate(known)) return known == WIRE_TRUE ? LITERAL_TRUE : LITERAL_FALSE;
    struct encoding *encoding = &encoder->encodings[wire_gate(w)];
    if (!encoding->truth) encoding->truth = integer_at_least(&encoder->cnf, encoding->integer, 1);
    return wire_is_negated(w) ? -encoding->truth : encoding->truth;
}

struct integer *encoded_integer(struct encoder *encoder, wire w) {
    if (wire_is_fixed(encoder->circuit, w))
        return integer_constant(&encoder->cnf, wire_low(encoder->circuit, w));
    if (wire_is_negated(w)) return integer_of_truth(&encoder->cnf, encoded_truth(encoder, w));
    struct encoding *encoding = &encoder->encodings[wire_gate(w)];
    if (!encoding->integer) encoding->integer = integer_of_truth(&encoder->cnf, encoding->truth);
    return encoding->integer;
}

/* An integer that takes those of `table`'s keys that are within the gate's bounds. */
static struct integer *among(struct encoder *encoder, const struct gate *gate,
                             const struct table *table) {
    uint32_t from = table_position(table, gate->low),
             count = table_position(table, gate->high + 1) - from;
    for (uint32_t i = 1; i < count; i++)
        if (table->keys[from + i] == table->keys[from + i - 1])
            return among(encoder, gate,
                         table_make(encoder->cnf.arena, table->keys + from, NULL, count, true));
    return integer_among(&encoder->cnf, table->keys + from, count);
}

static struct integer *free_integer(struct encoder *encoder, const struct gate *gate) {
    if (gate->kind == GATE_VARIABLE && gate->variable->domain && gate->low < gate->high)
        return among(encoder, gate, gate->variable->domain);
    if (gate->high - gate->low >= MOST_IN_A_RANGE)
        return integer_within(&encoder->cnf, (struct bounds){gate->low, gate->high});
    uint32_t count = (uint32_t)(gate->high - gate->low + 1);
    number *values = ALLOCATE(encoder->cnf.arena, number, count);
    for (uint32_t i = 0; i < count; i++) values[i] = gate->low + i;
    return integer_among(&encoder->cnf, values, count);
}

typedef VECTOR(number) number_vector;

static void add_values(struct encoder *encoder, number_vector *values,
                       const struct integer *integer) {
    for (uint32_t i = 0; i < integer->values.count; i++)
        PUSH(encoder->cnf.arena, values, integer->values.keys[i]);
}

/* An integer that can take `values`: those alone, if they are few. */
static struct integer *able_to_take(struct encoder *encoder, const struct gate *gate,
                                    const number_vector *values, bool is_all) {
    const struct table *table =
        is_all ? table_make(encoder->cnf.arena, values->at, NULL, values->count, true) : NULL;
    return table && table->count <= MOST_VALUES ? among(encoder, gate, table)
                                                : free_integer(encoder, gate);
}

static struct integer *encode_select(struct encoder *encoder, const struct gate *gate,
                                     const wire *pairs) {
    struct integer **cases = ZEROED(encoder->cnf.arena, struct integer *, gate->count / 2);
    number_vector values = {0};
    bool is_unary = true;
    for (uint32_t i = 0; i < gate->count / 2; i++) {
        if (encoded_truth(encoder, pairs[(size_t)2 * i]) == LITERAL_FALSE) continue;
        cases[i] = encoded_integer(encoder, pairs[2 * i + 1]);
        is_unary &= cases[i]->values.count > 0;
        add_values(encoder, &values, cases[i]);
    }
    struct integer *result = able_to_take(encoder, gate, &values, is_unary);
    for (uint32_t i = 0; i < gate->count / 2; i++)
        if (cases[i])
            integer_require_equal(&encoder->cnf, encoded_truth(encoder, pairs[(size_t)2 * i]),
                                  cases[i], result);
    return result;
}

static struct integer *encode_arithmetic(struct encoder *encoder, const struct gate *gate,
                                         struct integer *a, struct integer *b) {
    struct cnf *cnf = &encoder->cnf;
    uint64_t pairs = (uint64_t)a->values.count * b->values.count;
    bool is_extreme = gate->op == ARITHMETIC_MIN || gate->op == ARITHMETIC_MAX;
    if (!pairs || (pairs > MOST_PAIRS && !is_extreme)) {
        struct bounds implied = gate_bounds(encoder->circuit, gate);
        struct integer *result = binary_arithmetic(cnf, gate->op, a, b, implied);
        if (gate->low > implied.low || number_overflowed(gate->low))
            cnf_clause(cnf, integer_at_least(cnf, result, gate->low + number_overflowed(gate->low)),
                       LITERAL_FALSE, LITERAL_FALSE);
        if (gate->high < implied.high || number_overflowed(gate->high))
            cnf_clause(cnf,
                       -integer_at_least(cnf, result, gate->high + !number_overflowed(gate->high)),
                       LITERAL_FALSE, LITERAL_FALSE);
        return result;
    }
    number_vector values = {0};
    for (uint32_t i = 0; is_extreme && i < 2; i++) add_values(encoder, &values, i ? b : a);
    for (uint32_t i = 0; !is_extreme && i < pairs; i++)
        PUSH(cnf->arena, &values,
             number_apply(gate->op, a->values.keys[i / b->values.count],
                          b->values.keys[i % b->values.count]));
    struct integer *result =
        among(encoder, gate, table_make(cnf->arena, values.at, NULL, values.count, true));
    unary_arithmetic(cnf, gate->op, a, b, result);
    return result;
}

static struct integer *encode_lookup(struct encoder *encoder, const struct gate *gate, wire input) {
    struct cnf *cnf = &encoder->cnf;
    struct integer *key = encoded_integer(encoder, input);
    struct bounds bounds = wire_bounds(encoder->circuit, input);
    uint32_t from = table_position(gate->table, bounds.low),
             below = table_position(gate->table, bounds.high + 1), mark = cnf_mark(cnf);
    number_vector values = {0};
    for (uint32_t i = from; i <= below; i++)
        PUSH(cnf->arena, &values, i < below ? gate->table->values[i] : 0);
    struct integer *result =
        among(encoder, gate, table_make(cnf->arena, values.at, NULL, values.count, true));
    for (uint32_t i = from; i < below; i++) {
        literal is_key = integer_exactly(cnf, key, gate->table->keys[i]);
        if (is_key != LITERAL_FALSE)
            cnf_clause(cnf, -is_key, integer_exactly(cnf, result, gate->table->values[i]),
                       LITERAL_FALSE);
        cnf_push(cnf, is_key);
    }
    cnf_push(cnf, integer_exactly(cnf, result, 0));
    cnf_end_clause(cnf, mark);
    return result;
}

static void encode_permutation(struct encoder *encoder, const struct gate *gate,
                               const wire *inputs) {
    struct cnf *cnf = &encoder->cnf;
    const struct table *table = gate->table;
    uint32_t *taken = ZEROED(cnf->arena, uint32_t, (size_t)table->count + 1);
    VECTOR(struct integer *) open = {0};
    for (uint32_t i = 0; i < gate->count; i++) {
        if (wire_is_fixed(encoder->circuit, inputs[i]))
            taken[table_position(table, wire_low(encoder->circuit, inputs[i]))]++;
        else
            PUSH(cnf->arena, &open, encoded_integer(encoder, inputs[i]));
    }
    for (uint32_t first = 0, end; first < table->count && open.count; first = end) {
        end = table_position(table, table->keys[first] + 1);
        uint32_t mark = cnf_mark(cnf);
        FOR_EACH(input, &open) cnf_push(cnf, integer_exactly(cnf, *input, table->keys[first]));
        cnf_exactly(cnf, mark, end - first - taken[first]);
    }
}

static void define_and(struct encoder *encoder, const struct gate *gate, const wire *inputs,
                       literal self, unsigned how) {
    struct cnf *cnf = &encoder->cnf;
    for (uint32_t i = 0; how & NEED_TRUE && i < gate->count; i++)
        cnf_clause(cnf, -self, encoded_truth(encoder, inputs[i]), LITERAL_FALSE);
    if (!(how & NEED_FALSE)) return;
    uint32_t mark = cnf_mark(cnf);
    cnf_push(cnf, self);
    for (uint32_t i = 0; i < gate->count; i++) cnf_push(cnf, -encoded_truth(encoder, inputs[i]));
    cnf_end_clause(cnf, mark);
}

static literal encode_comparison(struct encoder *encoder, const struct gate *gate,
                                 const wire *inputs, unsigned how) {
    struct cnf *cnf = &encoder->cnf;
    struct integer *a = encoded_integer(encoder, inputs[0]),
                   *b = encoded_integer(encoder, inputs[1]);
    literal self = gate->low < gate->high ? 0 : gate->low ? LITERAL_TRUE : LITERAL_FALSE;
    if (b->values.count == 1) {
        literal holds = gate->kind == GATE_LESS ? -integer_at_least(cnf, a, b->values.keys[0])
                                                : integer_exactly(cnf, a, b->values.keys[0]);
        if (self) cnf_clause(cnf, self * holds, LITERAL_FALSE, LITERAL_FALSE);
        return holds;
    }
    if (!self) self = cnf_variable(cnf);
    if (how & NEED_TRUE && gate->kind == GATE_LESS) integer_require_at_most(cnf, self, a, b, true);
    if (how & NEED_TRUE && gate->kind == GATE_EQUAL) integer_require_equal(cnf, self, a, b);
    if (how & NEED_FALSE && gate->kind == GATE_LESS)
        integer_require_at_most(cnf, -self, b, a, false);
    if (how & NEED_FALSE && gate->kind == GATE_EQUAL) integer_require_different(cnf, -self, a, b);
    return self;
}

static void encode_at_most_one(struct encoder *encoder, const struct gate *gate,
                               const wire *inputs) {
    uint32_t mark = cnf_mark(&encoder->cnf);
    for (uint32_t i = 0; i < gate->count; i++)
        cnf_push(&encoder->cnf, encoded_truth(encoder, inputs[i]));
    if (gate->op)
        cnf_exactly(&encoder->cnf, mark, 1);
    else
        cnf_at_most_one(&encoder->cnf, mark);
}

static void encode_gate(struct encoder *encoder, uint32_t id) {
    const struct gate *gate = &encoder->circuit->gates.at[id];
    const wire *inputs = gate_inputs(encoder->circuit, gate);
    struct encoding *encoding = &encoder->encodings[id];
    switch (gate->kind) {
    case GATE_LESS:
    case GATE_EQUAL:
        encoding->truth = encode_comparison(encoder, gate, inputs, encoder->needs[id]);
        return;
    case GATE_SELECT: encoding->integer = encode_select(encoder, gate, inputs); return;
    case GATE_ARITHMETIC: {
        struct integer *first = encoded_integer(encoder, inputs[0]);
        encoding->integer =
            encode_arithmetic(encoder, gate, first, encoded_integer(encoder, inputs[1]));
        return;
    }
    case GATE_LOOKUP: encoding->integer = encode_lookup(encoder, gate, inputs[0]); return;
    case GATE_AT_MOST_ONE: encode_at_most_one(encoder, gate, inputs); return;
    case GATE_PERMUTATION: encode_permutation(encoder, gate, inputs); return;
    default: break;
    }
    if (!is_truth_gate(gate))
        encoding->integer = free_integer(encoder, gate);
    else if (gate->low < gate->high)
        encoding->truth = cnf_variable(&encoder->cnf);
    if (gate->kind == GATE_AND)
        define_and(encoder, gate, inputs, encoded_truth(encoder, wire_of_gate(id)),
                   encoder->needs[id]);
}

/* Loops and knots look forward, so their clauses come last. */
static void close_gate(struct encoder *encoder, uint32_t id) {
    const struct gate *gate = &encoder->circuit->gates.at[id];
    const wire *inputs = gate_inputs(encoder->circuit, gate);
    if (gate->kind == GATE_LOOP)
        define_and(encoder, gate, inputs, encoded_truth(encoder, wire_of_gate(id)),
                   encoder->needs[id]);
    if (gate->kind != GATE_KNOT) return;
    literal is_defined = encoded_truth(encoder, inputs[0]);
    integer_require_equal(&encoder->cnf, is_defined, encoder->encodings[id].integer,
                          encoded_integer(encoder, inputs[1]));
}

void encode(struct encoder *encoder, bool is_optimised) {
    const struct propagator *propagator = encoder->propagator;
    encoder->needs = ZEROED(encoder->cnf.arena, uint8_t, encoder->circuit->gates.count);
    encoder->encodings = ZEROED(encoder->cnf.arena, struct encoding, encoder->circuit->gates.count);
    FOR_EACH(id, &propagator->live)
        encoder->has_calls |= encoder->circuit->gates.at[*id].kind == GATE_CALL;
    find_needs(encoder, is_optimised);
    FOR_EACH(id, &propagator->live)
        if (encoder->needs[*id]) encode_gate(encoder, *id);
    FOR_EACH(id, &propagator->live)
        if (encoder->needs[*id]) close_gate(encoder, *id);
}
