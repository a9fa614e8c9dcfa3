/* Decides, at one site, which chances to take. Monitors, heap checks and replays all use this. */
#ifndef MONITORS_SELECTION_CHOOSER_H
#define MONITORS_SELECTION_CHOOSER_H

#include "monitors/selection/policy.h"

#include <stdint.h>

struct bandit {
    double create_value, skip_value;
    uint64_t duplicates;
    enum { UNDECIDED, CREATED, SKIPPED } last;
    bool is_fixed;
};

struct backoff {
    double gap;    /* the mean number of chances skipped between two that are taken */
    double credit; /* how many more duplicates leave the gap at 0 */
    uint64_t wait;
};

struct chooser {
    uint64_t random, lessons;
    union {
        struct bandit valg;
        struct backoff adaptive;
    };
};

/* `name` stands for the site in every run, so that a seed gives the same choices again. */
struct chooser chooser_start(const struct policy *policy, uint64_t name);

bool chooser_takes(struct chooser *chooser, const struct policy *policy);

/* A chance that was taken showed something new, or did not. Valg is told before its next choice;
 * the others may be told at any time, or never. */
void chooser_learn(struct chooser *chooser, const struct policy *policy, bool novel);

#endif
