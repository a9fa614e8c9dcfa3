/* Seeded random numbers that are the same on every platform. */
#ifndef TESTS_SUPPORT_RANDOM_DICE_H
#define TESTS_SUPPORT_RANDOM_DICE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

struct dice {
    unsigned short state[3];
};

/* Neighbouring seeds give unrelated streams. */
static inline struct dice dice_seeded(uint64_t seed) {
    seed = (seed + 1) * 0x9e3779b97f4a7c15u;
    seed = (seed ^ seed >> 29) * 0x9e3779b97f4a7c15u;
    return (struct dice){{(uint16_t)(seed >> 16), (uint16_t)(seed >> 32), (uint16_t)(seed >> 48)}};
}

static inline int roll(struct dice *dice, int below) { return (int)(erand48(dice->state) * below); }
static inline bool one_in(struct dice *dice, int count) { return roll(dice, count) == 0; }

/* The seeds that a test runs: the first `usual`, or those that SEEDS=from-below names. */
struct seeds {
    uint64_t from, below;
    bool are_usual;
};

static inline struct seeds seeds_to_run(uint64_t usual) {
    char *text = getenv("SEEDS");
    if (!text) return (struct seeds){0, usual, true};
    uint64_t from = strtoull(text, &text, 10);
    return (struct seeds){from, *text ? strtoull(text + 1, NULL, 10) : from + 1, false};
}

#endif
