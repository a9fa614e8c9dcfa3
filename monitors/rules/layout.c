/* Allocates a running rule, and lays out its shards, its records and its subscriptions. */
#include "monitors/rules/events.h"
#include "monitors/rules/slicer.h"
#include "monitors/selection/selector.h"

#include <stdlib.h>
#include <string.h>

/* The column and the offsets of an event that can take the quick path. */
static void find_shortcut(const slicer *rule, struct tri_subscription *subscription) {
    const struct plan *plan = rule->plan;
    unsigned event = subscription->event;
    const struct rule_event *own = &plan->vocabulary.events[event];
    domain_set steps = plan->events[event].steps;
    if (plan->events[event].joins || plan->events[event].is_noted || __builtin_popcount(steps) != 1)
        return;
    for (unsigned i = 1; i < own->arguments.count; i++)
        if (own->arguments.parameters[i].number < own->arguments.parameters[i - 1].number) return;
    struct shard *shard = shard_number(rule, 0);
    struct family *family = shard_family(rule, shard, (domain)__builtin_ctz(steps));
    bool steps_by_table = !rule->is_watched && !plan->vocabulary.condition_count;
    subscription->column = steps_by_table ? plan_column(plan, event, 0) : rule->slow_column;
    subscription->family_offset = (uint32_t)((char *)family - (char *)shard);
    subscription->index_offset = (uint32_t)((char *)&family->indexes[own->domain] - (char *)shard);
}

void slicer_arrange(slicer *rule) {
    const struct plan *plan = rule->plan;
    rule->is_watched = selector_is_on();
    rule->has_extras = rule->is_watched || plan->vocabulary.samples_thread;
    size_t own_size =
        (plan->noted ? sizeof(struct times) : 0) + (rule->has_extras ? sizeof(struct extras) : 0);
    for (uint32_t i = 0; i <= rule->shards.mask; i++) FOR_DOMAINS(stored, plan->stored) {
            struct family *family = shard_family(rule, shard_number(rule, i), stored);
            family_clear(family);
            family_start(family, stored, plan->keys[stored], own_size);
        }
    for (unsigned event = 0; event < plan->vocabulary.event_count; event++) {
        struct tri_subscription *subscription = &rule->subscriptions[event];
        *subscription = (struct tri_subscription){.next = subscription->next,
                                                  .shards = rule->shards,
                                                  .creates = plan->vocabulary.events[event].creates,
                                                  .event = event,
                                                  .slicer = rule};
        find_shortcut(rule, subscription);
        events_prepare(subscription);
    }
}

bool slicer_has_records(const slicer *rule) {
    for (uint32_t i = 0; i <= rule->shards.mask; i++) FOR_DOMAINS(stored, rule->plan->stored)
    if (shard_family(rule, shard_number(rule, i), stored)->end > 1) return true;
    return false;
}

static bool can_shard(const struct vocabulary *vocabulary) {
    for (unsigned event = 0; event < vocabulary->event_count; event++)
        if (vocabulary->events[event].domain != 1) return false;
    return true;
}

slicer *slicer_new(struct plan *plan) {
    const struct vocabulary *vocabulary = &plan->vocabulary;
    size_t shard_count = can_shard(vocabulary) ? SHARD_COUNT : 1;
    size_t size =
        sizeof(struct shard) + (size_t)__builtin_popcount(plan->stored) * sizeof(struct family);
    size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    slicer *rule = calloc(1, sizeof *rule + vocabulary->event_count * sizeof *rule->subscriptions +
                                 plan->state_count * sizeof(monitor_state));
    char *shards = aligned_alloc(CACHE_LINE, shard_count * size);
    if (!rule || !shards) {
        free(rule);
        free(shards);
        free(plan);
        return NULL;
    }
    rule->plan = plan;
    rule->shards = (struct shards){memset(shards, 0, shard_count * size), (uint32_t)size,
                                   (uint32_t)shard_count - 1};
    rule->slow_column = (monitor_state *)&rule->subscriptions[vocabulary->event_count];
    for (uint32_t state = INITIAL; state < plan->state_count; state++)
        rule->slow_column[state] = BROKEN;
    uint8_t family_count = 0;
    FOR_DOMAINS(stored, plan->stored) rule->family_numbers[stored] = family_count++;
    slicer_arrange(rule);
    return rule;
}

void slicer_free(slicer *rule) {
    for (uint32_t i = 0; i <= rule->shards.mask; i++) FOR_DOMAINS(stored, rule->plan->stored)
    family_clear(shard_family(rule, shard_number(rule, i), stored));
    free(rule->shards.first);
    free(rule->plan);
    free(rule);
}
