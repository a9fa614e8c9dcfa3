/* A rule compiled for the slicer: its table of steps, and which bindings each event touches. */
#ifndef MONITORS_RULES_PLAN_H
#define MONITORS_RULES_PLAN_H

#include "monitors/rules/builder.h"

typedef uint16_t monitor_state;

enum {
    RETIRED = 0, /* nothing more will be said: it has been reported, or nothing can go wrong */
    INITIAL = 1,
    BROKEN = UINT16_MAX, /* only ever the result of a step */
    NOTHING_OWED = UINT16_MAX,
    MAX_TABLE_CELLS = 1 << 24,
};

struct event_plan {
    domain_set steps; /* the monitored domains that include the event's */
    domain_set joins; /* the others, if a copy that takes this step can still go wrong */
    bool is_noted;    /* a later copy may need to know when this binding last had an event */
};

struct plan {
    const tri_rule *rule;
    struct vocabulary vocabulary;
    const char *description; /* of the property */

    uint32_t state_count;
    monitor_state *table; /* by letter, then state */
    uint16_t *repayments; /* by state: the first letter of a shortest way to owe nothing */

    struct event_plan events[MAX_EVENTS];
    domain_set keys[DOMAIN_COUNT]; /* by domain, the parts that its bindings are found by */
    domain_set stored, created,
        copied;       /* those that have records, start monitors, and are copied */
    domain_set noted; /* those whose records say when they last had an event */
};

/* Free the plan with free(). */
tri_status plan_rule(const tri_rule *rule, struct plan **plan);

/* Whether the rule has one monitor, whose trace is the whole run even if that has no event. */
static inline bool plan_watches_whole_run(const struct plan *plan) {
    return !plan->vocabulary.parameter_count && !plan->vocabulary.names_creations;
}

static inline const monitor_state *plan_column(const struct plan *plan, unsigned event,
                                               unsigned conditions) {
    return plan->table +
           (size_t)(event << plan->vocabulary.condition_count | conditions) * plan->state_count;
}

#endif
