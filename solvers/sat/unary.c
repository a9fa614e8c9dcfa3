/* The order encoding, and the relations that work on either encoding. */
#include "solvers/sat/integers.h"

static struct integer *with_values(struct cnf *cnf, const number *values, uint32_t count) {
    struct integer *integer = ALLOCATE(cnf->arena, struct integer, 1);
    literal *literals = ZEROED(cnf->arena, literal, (size_t)2 * count + 1);
    *integer = (struct integer){.values = {.count = count, .keys = values},
                                .at_least = literals,
                                .exactly = literals + count + 1};
    integer->at_least[0] = LITERAL_TRUE;
    integer->at_least[count] = LITERAL_FALSE;
    return integer;
}

struct integer *integer_constant(struct cnf *cnf, number value) {
    number *only = ALLOCATE(cnf->arena, number, 1);
    *only = value;
    return with_values(cnf, only, 1);
}

struct integer *integer_of_truth(struct cnf *cnf, literal truth) {
    static const number truths[] = {0, 1};
    struct integer *integer = with_values(cnf, truths, 2);
    integer->at_least[1] = truth;
    return integer;
}

struct integer *integer_among(struct cnf *cnf, const number *values, uint32_t count) {
    if (!count) {
        cnf_clause(cnf, LITERAL_FALSE, LITERAL_FALSE, LITERAL_FALSE);
        return integer_constant(cnf, 0);
    }
    struct integer *integer = with_values(cnf, values, count);
    for (uint32_t i = 1; i < count; i++) {
        integer->at_least[i] = cnf_variable(cnf);
        cnf_clause(cnf, -integer->at_least[i], integer->at_least[i - 1], LITERAL_FALSE);
    }
    return integer;
}

literal integer_at_least(struct cnf *cnf, struct integer *integer, number value) {
    if (integer->values.count) return integer->at_least[table_position(&integer->values, value)];
    struct bits limit = bits_of_constant(cnf, value);
    return -bits_less(cnf, &integer->bits, &limit);
}

static literal exactly_at(struct cnf *cnf, struct integer *integer, uint32_t i) {
    if (!integer->exactly[i])
        integer->exactly[i] = cnf_and(cnf, integer->at_least[i], -integer->at_least[i + 1]);
    return integer->exactly[i];
}

literal integer_exactly(struct cnf *cnf, struct integer *integer, number value) {
    if (!integer->values.count) {
        struct bits wanted = bits_of_constant(cnf, value);
        return bits_equal(cnf, &integer->bits, &wanted);
    }
    uint32_t i = table_position(&integer->values, value);
    return i < integer->values.count && integer->values.keys[i] == value
               ? exactly_at(cnf, integer, i)
               : LITERAL_FALSE;
}

number integer_value(const struct cnf *cnf, const struct integer *integer) {
    if (integer->values.count) {
        uint32_t i = 0;
        while (minisat_is_true(cnf->solver, integer->at_least[i + 1])) i++;
        return integer->values.keys[i];
    }
    number value = -(number)minisat_is_true(cnf->solver, integer->bits.at[integer->bits.width - 1]);
    for (uint32_t i = integer->bits.width - 1; i-- > 0;)
        value = value * 2 + minisat_is_true(cnf->solver, integer->bits.at[i]);
    return value;
}

static bool are_unary(const struct integer *a, const struct integer *b) {
    return a->values.count && b->values.count;
}

void integer_require_at_most(struct cnf *cnf, literal condition, struct integer *a,
                             struct integer *b, bool is_strict) {
    if (!are_unary(a, b)) {
        const struct bits *of_a = integer_bits(cnf, a), *of_b = integer_bits(cnf, b);
        cnf_clause(cnf, -condition,
                   is_strict ? bits_less(cnf, of_a, of_b) : -bits_less(cnf, of_b, of_a),
                   LITERAL_FALSE);
        return;
    }
    for (uint32_t i = 0, j = 0; i < a->values.count && j < b->values.count; i++) {
        uint32_t before = j;
        while (j < b->values.count && b->values.keys[j] < a->values.keys[i] + is_strict) j++;
        if (j > before) cnf_clause(cnf, -condition, -a->at_least[i], b->at_least[j]);
    }
}

void integer_require_equal(struct cnf *cnf, literal condition, struct integer *a,
                           struct integer *b) {
    if (are_unary(a, b)) {
        integer_require_at_most(cnf, condition, a, b, false);
        integer_require_at_most(cnf, condition, b, a, false);
        return;
    }
    const struct bits *of_a = integer_bits(cnf, a), *of_b = integer_bits(cnf, b);
    for (uint32_t i = 0; i < of_a->width || i < of_b->width; i++) {
        cnf_clause(cnf, -condition, -bit_at(of_a, i), bit_at(of_b, i));
        cnf_clause(cnf, -condition, bit_at(of_a, i), -bit_at(of_b, i));
    }
}

void integer_require_different(struct cnf *cnf, literal condition, struct integer *a,
                               struct integer *b) {
    if (!are_unary(a, b)) {
        const struct bits *of_a = integer_bits(cnf, a);
        cnf_clause(cnf, -condition, -bits_equal(cnf, of_a, integer_bits(cnf, b)), LITERAL_FALSE);
        return;
    }
    for (uint32_t i = 0, j = 0; i < a->values.count; i++) {
        while (j < b->values.count && b->values.keys[j] < a->values.keys[i]) j++;
        if (j == b->values.count || b->values.keys[j] != a->values.keys[i]) continue;
        literal here = exactly_at(cnf, a, i);
        cnf_clause(cnf, -condition, -here, -exactly_at(cnf, b, j));
    }
}

static void extreme(struct cnf *cnf, bool is_max, struct integer *a, struct integer *b,
                    struct integer *result) {
    integer_require_at_most(cnf, LITERAL_TRUE, is_max ? a : result, is_max ? result : a, false);
    integer_require_at_most(cnf, LITERAL_TRUE, is_max ? b : result, is_max ? result : b, false);
    for (uint32_t i = 0; i < result->values.count; i++) {
        number value = result->values.keys[i] + !is_max;
        literal sign = is_max ? 1 : -1;
        cnf_clause(cnf, -sign * result->at_least[i + !is_max],
                   sign * integer_at_least(cnf, a, value), sign * integer_at_least(cnf, b, value));
    }
}

void unary_arithmetic(struct cnf *cnf, enum arithmetic op, struct integer *a, struct integer *b,
                      struct integer *result) {
    if (op == ARITHMETIC_MIN || op == ARITHMETIC_MAX) {
        extreme(cnf, op == ARITHMETIC_MAX, a, b, result);
        return;
    }
    for (uint32_t i = 0; i < a->values.count; i++) {
        for (uint32_t j = 0; j < b->values.count; j++) {
            number value = number_apply(op, a->values.keys[i], b->values.keys[j]);
            if (op == ARITHMETIC_ADD || op == ARITHMETIC_SUB) {
                literal raises = op == ARITHMETIC_ADD ? b->at_least[j] : -b->at_least[j + 1];
                literal lowers = op == ARITHMETIC_ADD ? -b->at_least[j + 1] : b->at_least[j];
                cnf_clause(cnf, -a->at_least[i], -raises, integer_at_least(cnf, result, value));
                cnf_clause(cnf, a->at_least[i + 1], -lowers,
                           -integer_at_least(cnf, result, value + 1));
            } else {
                literal first = exactly_at(cnf, a, i), second = exactly_at(cnf, b, j);
                cnf_clause(cnf, -first, -second, integer_exactly(cnf, result, value));
            }
        }
    }
}
