/* Arithmetic in two's complement, each result as wide as its bounds need, so nothing wraps. */
#include "solvers/sat/integers.h"

static uint32_t width_for(struct bounds bounds) {
    uint32_t width = 1;
    while (bounds.low < -((number)1 << (width - 1)) || bounds.high >= (number)1 << (width - 1))
        width++;
    return width;
}

static struct bits new_bits(struct cnf *cnf, uint32_t width) {
    return (struct bits){width, ALLOCATE(cnf->arena, literal, width)};
}

static struct integer *of_bits(struct cnf *cnf, struct bits bits) {
    struct integer *integer = ZEROED(cnf->arena, struct integer, 1);
    integer->bits = bits;
    return integer;
}

struct bits bits_of_constant(struct cnf *cnf, number value) {
    struct bits bits = new_bits(cnf, width_for((struct bounds){value, value}));
    for (uint32_t i = 0; i < bits.width; i++)
        bits.at[i] = value >> i & 1 ? LITERAL_TRUE : LITERAL_FALSE;
    return bits;
}

struct integer *integer_within(struct cnf *cnf, struct bounds bounds) {
    struct bits bits = new_bits(cnf, width_for(bounds));
    for (uint32_t i = 0; i < bits.width; i++)
        bits.at[i] = i == bits.width - 1 && bounds.low >= 0 ? LITERAL_FALSE : cnf_variable(cnf);
    struct integer *integer = of_bits(cnf, bits);
    cnf_clause(cnf, integer_at_least(cnf, integer, bounds.low), LITERAL_FALSE, LITERAL_FALSE);
    cnf_clause(cnf, -integer_at_least(cnf, integer, bounds.high + 1), LITERAL_FALSE, LITERAL_FALSE);
    return integer;
}

const struct bits *integer_bits(struct cnf *cnf, struct integer *integer) {
    if (integer->bits.width) return &integer->bits;
    const struct table *values = &integer->values;
    integer->bits =
        new_bits(cnf, width_for((struct bounds){values->keys[0], values->keys[values->count - 1]}));
    for (uint32_t bit = 0; bit < integer->bits.width; bit++) {
        uint32_t mark = cnf_mark(cnf), set = 0;
        for (uint32_t i = 0; i < values->count; i++) set += (uint32_t)(values->keys[i] >> bit & 1);
        bool by_clear = set * 2 > values->count;
        for (uint32_t i = 0; i < values->count; i++)
            if ((values->keys[i] >> bit & 1) != by_clear)
                cnf_push(cnf, integer_exactly(cnf, integer, values->keys[i]));
        integer->bits.at[bit] = by_clear ? -cnf_any(cnf, mark) : cnf_any(cnf, mark);
    }
    return &integer->bits;
}

static uint32_t wider(const struct bits *a, const struct bits *b) {
    return a->width > b->width ? a->width : b->width;
}

static bool is_constant(literal which) { return which == LITERAL_TRUE || which == LITERAL_FALSE; }

static literal majority(struct cnf *cnf, literal a, literal b, literal c) {
    if (is_constant(a)) return a * cnf_or(cnf, a * b, a * c);
    if (is_constant(b) || is_constant(c)) return majority(cnf, b, c, a);
    literal most = cnf_variable(cnf);
    for (literal sign = -1; sign <= 1; sign += 2) {
        cnf_clause(cnf, -sign * a, -sign * b, sign * most);
        cnf_clause(cnf, -sign * a, -sign * c, sign * most);
        cnf_clause(cnf, -sign * b, -sign * c, sign * most);
    }
    return most;
}

literal bits_less(struct cnf *cnf, const struct bits *a, const struct bits *b) {
    literal less = LITERAL_FALSE;
    for (uint32_t i = 0; i < wider(a, b); i++) {
        literal sign = i + 1 == wider(a, b) ? -1 : 1;
        less = majority(cnf, -sign * bit_at(a, i), sign * bit_at(b, i), less);
    }
    return less;
}

literal bits_equal(struct cnf *cnf, const struct bits *a, const struct bits *b) {
    uint32_t mark = cnf_mark(cnf);
    for (uint32_t i = 0; i < wider(a, b); i++)
        cnf_push(cnf, cnf_xor(cnf, bit_at(a, i), bit_at(b, i)));
    return -cnf_any(cnf, mark);
}

/* a + b, or a - b if `subtracts` holds, modulo 2^width. */
static struct bits add(struct cnf *cnf, const struct bits *a, const struct bits *b,
                       literal subtracts, uint32_t width) {
    struct bits sum = new_bits(cnf, width);
    literal carry = subtracts;
    for (uint32_t i = 0; i < width; i++) {
        literal x = bit_at(a, i), y = cnf_xor(cnf, subtracts, bit_at(b, i));
        sum.at[i] = cnf_xor(cnf, cnf_xor(cnf, x, y), carry);
        if (i + 1 < width) carry = majority(cnf, x, y, carry);
    }
    return sum;
}

static struct bits choose(struct cnf *cnf, literal condition, const struct bits *a,
                          const struct bits *b, uint32_t width) {
    struct bits chosen = new_bits(cnf, width);
    for (uint32_t i = 0; i < width; i++)
        chosen.at[i] = cnf_if(cnf, condition, bit_at(a, i), bit_at(b, i));
    return chosen;
}

static struct bits multiply(struct cnf *cnf, const struct bits *a, const struct bits *b,
                            uint32_t width) {
    struct bits product = bits_of_constant(cnf, 0), row = new_bits(cnf, width);
    for (uint32_t shift = 0; shift < b->width && shift < width; shift++) {
        if (b->at[shift] == LITERAL_FALSE) continue;
        for (uint32_t i = 0; i < width; i++)
            row.at[i] =
                i < shift ? LITERAL_FALSE : cnf_and(cnf, b->at[shift], bit_at(a, i - shift));
        product =
            add(cnf, &product, &row, shift + 1 == b->width ? LITERAL_TRUE : LITERAL_FALSE, width);
    }
    return product;
}

static literal sign_of(const struct bits *bits) { return bits->at[bits->width - 1]; }

/* Long division of the magnitudes, then the signs as `op` wants them. A zero divisor gives 0. */
static struct bits divide(struct cnf *cnf, enum arithmetic op, const struct bits *a,
                          const struct bits *b, uint32_t width) {
    struct bits zero = bits_of_constant(cnf, 0), rest = zero,
                quotient = new_bits(cnf, a->width + 1);
    struct bits dividend = add(cnf, &zero, a, sign_of(a), a->width + 1),
                divisor = add(cnf, &zero, b, sign_of(b), b->width + 1);
    quotient.at[a->width] = LITERAL_FALSE;
    for (uint32_t i = a->width; i-- > 0;) {
        struct bits shifted = new_bits(cnf, b->width + 2);
        for (uint32_t j = 0; j < shifted.width; j++)
            shifted.at[j] = j ? bit_at(&rest, j - 1) : dividend.at[i];
        struct bits reduced = add(cnf, &shifted, &divisor, LITERAL_TRUE, shifted.width);
        quotient.at[i] = -sign_of(&reduced);
        rest = choose(cnf, quotient.at[i], &reduced, &shifted, b->width + 1);
        rest.at[b->width] = LITERAL_FALSE;
    }
    bool wants_quotient = op == ARITHMETIC_DIV || op == ARITHMETIC_FLOOR_DIV;
    literal differ = cnf_xor(cnf, sign_of(a), sign_of(b));
    struct bits result = add(cnf, &zero, wants_quotient ? &quotient : &rest,
                             wants_quotient ? differ : sign_of(a), width);
    if (op == ARITHMETIC_FLOOR_DIV || op == ARITHMETIC_MOD) {
        struct bits minus_one = bits_of_constant(cnf, -1);
        struct bits correction = choose(cnf, cnf_and(cnf, differ, -bits_equal(cnf, &rest, &zero)),
                                        wants_quotient ? &minus_one : b, &zero, width);
        result = add(cnf, &result, &correction, LITERAL_FALSE, width);
    }
    return choose(cnf, bits_equal(cnf, b, &zero), &zero, &result, width);
}

static literal bit_of(struct cnf *cnf, enum arithmetic op, const struct bits *a,
                      const struct bits *b, uint32_t i) {
    if (op == ARITHMETIC_POWER) {
        struct bits exponent = bits_of_constant(cnf, i);
        return i < 64 ? bits_equal(cnf, b, &exponent) : LITERAL_FALSE;
    }
    return (op == ARITHMETIC_AND  ? cnf_and
            : op == ARITHMETIC_OR ? cnf_or
                                  : cnf_xor)(cnf, bit_at(a, i), bit_at(b, i));
}

struct integer *binary_arithmetic(struct cnf *cnf, enum arithmetic op, struct integer *first,
                                  struct integer *second, struct bounds bounds) {
    const struct bits *a = integer_bits(cnf, first), *b = integer_bits(cnf, second);
    uint32_t width = width_for(bounds);
    /* With too large a result, two more bits keep sums exact, and products get all that
     * they need. */
    if (number_overflowed(bounds.low) || number_overflowed(bounds.high))
        width = a->width + b->width + 2;
    struct bits result = new_bits(cnf, width);
    switch (op) {
    case ARITHMETIC_ADD:
    case ARITHMETIC_SUB:
        result = add(cnf, a, b, op == ARITHMETIC_SUB ? LITERAL_TRUE : LITERAL_FALSE, width);
        break;
    case ARITHMETIC_MUL: result = multiply(cnf, a, b, width); break;
    case ARITHMETIC_MUL_64: {
        struct bits low = multiply(cnf, a, b, 64);
        for (uint32_t i = 0; i < width; i++)
            result.at[i] = i < 64 ? bit_at(&low, i) : LITERAL_FALSE;
        break;
    }
    case ARITHMETIC_MIN:
    case ARITHMETIC_MAX:
        result = choose(cnf, op == ARITHMETIC_MIN ? bits_less(cnf, a, b) : bits_less(cnf, b, a), a,
                        b, width);
        break;
    default:
        if (arithmetic_divides(op)) return of_bits(cnf, divide(cnf, op, a, b, width));
        for (uint32_t i = 0; i < width; i++) result.at[i] = bit_of(cnf, op, a, b, i);
    }
    return of_bits(cnf, result);
}
