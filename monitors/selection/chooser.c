/* The policies.
 *
 * Valg (Kim, Dutta and Legunsen, ASE 2025) is a two-armed bandit that fixes its choice once the two
 * values are far enough apart. Adaptive never does: duplicates widen the gap between the chances
 * that it takes, up to a limit, and anything new closes the gap at once. */
#include "monitors/selection/chooser.h"

#include "monitors/random.h"

#include <math.h>

struct chooser chooser_start(const struct policy *policy, uint64_t name) {
    struct chooser chooser = {.random = hash_add(name, (uint64_t)policy->seed)};
    if (policy->kind == POLICY_VALG)
        chooser.valg =
            (struct bandit){.create_value = policy->create_value, .skip_value = policy->skip_value};
    else
        chooser.adaptive = (struct backoff){.credit = policy->warmup};
    return chooser;
}

static bool valg_takes(struct chooser *chooser, const struct policy *policy) {
    struct bandit *bandit = &chooser->valg;
    bool explores = false;
    if (bandit->last != UNDECIDED && !bandit->is_fixed) {
        if (bandit->last == SKIPPED) {
            double reward =
                chooser->lessons ? (double)bandit->duplicates / (double)chooser->lessons : 0;
            bandit->skip_value += policy->alpha * (reward - bandit->skip_value);
        }
        bandit->is_fixed =
            fabs(1 - fabs(bandit->create_value - bandit->skip_value)) < policy->delta;
        explores = !bandit->is_fixed && random_fraction(&chooser->random) < policy->epsilon;
    }
    bool creates =
        explores ? random_next(&chooser->random) & 1 : bandit->create_value >= bandit->skip_value;
    bandit->last = creates ? CREATED : SKIPPED;
    return creates;
}

static void valg_learn(struct bandit *bandit, const struct policy *policy, bool novel) {
    if (bandit->is_fixed) return;
    bandit->duplicates += !novel;
    bandit->create_value += policy->alpha * (novel - bandit->create_value);
}

/* Each wait is random, so that no period in the program can hide between the chances taken. */
static bool adaptive_takes(struct chooser *chooser) {
    struct backoff *backoff = &chooser->adaptive;
    if (backoff->wait) {
        backoff->wait--;
        return false;
    }
    backoff->wait = (uint64_t)((2 * backoff->gap + 1) * random_fraction(&chooser->random));
    return true;
}

/* Something new that took long to find suggests more that is as rare, so it earns credit in
 * proportion to the search so far. The novelties of a site's first few lessons earn little. */
static void adaptive_learn(struct chooser *chooser, const struct policy *policy, bool novel) {
    enum { CREDIT_PER_LESSON = 3 };
    struct backoff *backoff = &chooser->adaptive;
    if (novel) {
        double earned = fmin(policy->patience, CREDIT_PER_LESSON * (double)chooser->lessons);
        *backoff = (struct backoff){.credit = fmax(backoff->credit, earned)};
    } else if (backoff->credit >= 1) {
        backoff->credit--;
    } else {
        backoff->gap = fmin(policy->max_gap, backoff->gap + policy->growth * (backoff->gap + 1));
    }
}

bool chooser_takes(struct chooser *chooser, const struct policy *policy) {
    switch (policy->kind) {
    case POLICY_VALG: return valg_takes(chooser, policy);
    case POLICY_ADAPTIVE: return adaptive_takes(chooser);
    case POLICY_RANDOM: return random_fraction(&chooser->random) < policy->rate;
    case POLICY_ALL: break;
    }
    return true;
}

void chooser_learn(struct chooser *chooser, const struct policy *policy, bool novel) {
    chooser->lessons++;
    if (policy->kind == POLICY_VALG) valg_learn(&chooser->valg, policy, novel);
    if (policy->kind == POLICY_ADAPTIVE) adaptive_learn(chooser, policy, novel);
}
