/* The one kind of value: an integer, an object's number, a truth value, or nothing.
 *
 * 128 bits hold every C integer with room for sums and most products, so arithmetic is exact. A
 * result past NUMBER_LIMIT makes the call give up. */
#ifndef CONTRACTS_NUMBER_H
#define CONTRACTS_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

typedef __int128 number;

#define NUMBER_LIMIT ((number)1 << 125)
/* A NULL link, or a field read through one. */
#define NONE (-((number)1 << 126))

enum arithmetic {
    ARITHMETIC_ADD,
    ARITHMETIC_SUB,
    ARITHMETIC_MUL,
    ARITHMETIC_MUL_64, /* the product modulo 2^64 */
    ARITHMETIC_DIV,    /* DIV and REM round towards zero, as C does */
    ARITHMETIC_REM,
    ARITHMETIC_FLOOR_DIV, /* FLOOR_DIV and MOD round down */
    ARITHMETIC_MOD,
    ARITHMETIC_AND,
    ARITHMETIC_OR,
    ARITHMETIC_XOR,
    ARITHMETIC_POWER, /* 2 to the power of the second operand, from 0 to 63 */
    ARITHMETIC_MIN,
    ARITHMETIC_MAX,
};

static inline number number_min(number a, number b) { return a < b ? a : b; }
static inline number number_max(number a, number b) { return a > b ? a : b; }
static inline number number_clamp(number a, number low, number high) {
    return number_min(number_max(a, low), high);
}

static inline bool arithmetic_divides(enum arithmetic op) {
    return op >= ARITHMETIC_DIV && op <= ARITHMETIC_MOD;
}

/* Whether the operation has a meaning with `b` as its second operand. */
static inline bool arithmetic_is_defined(enum arithmetic op, number b) {
    return op == ARITHMETIC_POWER ? b >= 0 && b < 64 : b != 0 || !arithmetic_divides(op);
}

/* Gives 0 where the operation is undefined, and ±NUMBER_LIMIT where the result is that large. */
number number_apply(enum arithmetic op, number a, number b);

static inline bool number_overflowed(number a) { return a <= -NUMBER_LIMIT || a >= NUMBER_LIMIT; }

static inline uint32_t hash_word(uint64_t word) {
    return (uint32_t)(((word ^ word >> 32) * 0x9e3779b97f4a7c15u) >> 32);
}

struct number_text {
    char text[48];
};
struct number_text number_format(number value);

#endif
