/* SplitMix64: seeded random numbers whose whole state is one word. */
#ifndef MONITORS_RANDOM_H
#define MONITORS_RANDOM_H

#include "monitors/hash.h"

static inline uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += HASH_MULTIPLIER;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint32_t random_below(uint64_t *state, uint32_t bound) {
    return (uint32_t)((random_next(state) >> 32) * bound >> 32);
}

/* From 0 up to, but not including, 1. */
static inline double random_fraction(uint64_t *state) {
    return (double)(random_next(state) >> 11) * 0x1p-53;
}

#endif
