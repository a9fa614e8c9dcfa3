/* A running rule: a monitor for each binding of its parameters to objects. */
#ifndef MONITORS_RULES_SLICER_H
#define MONITORS_RULES_SLICER_H

#include "monitors/lock.h"
#include "monitors/rules/records.h"

enum { SHARD_COUNT = 16, CACHE_LINE = 64 };

/* Bindings that no event relates to those of another shard. */
struct shard {
    _Alignas(CACHE_LINE) struct lock lock;
    uint64_t clock;           /* counts events */
    struct family families[]; /* one for each stored domain, in order */
};

/* Steps a rule, and then those that subscribed after it. */
typedef tri_status event_taker(const struct tri_subscription *subscription, uintptr_t first,
                               uintptr_t second, uintptr_t third, uint32_t site);

/* One rule's interest in one event. */
struct tri_subscription {
    struct tri_subscription *next;
    event_taker *take;
    /* If the event has its objects in the rule's order, and only steps monitors of one family: the
     * table's column, and where in a shard that family and its index are. */
    const monitor_state *column;
    uint32_t family_offset, index_offset;
    struct shards {
        char *first;
        uint32_t size, mask;
    } shards;
    bool creates;
    unsigned event;
    struct tri_running_rule *slicer;
};

typedef struct tri_running_rule {
    struct tri_running_rule *next;
    struct plan *plan;
    struct shards shards;
    uint8_t family_numbers[DOMAIN_COUNT];
    /* Set once a binding went without its record. Any later monitor might start in mid-life. */
    atomic_bool closed;
    bool is_watched, has_extras;
    /* Stands in for the table where a step needs more: only a retired monitor passes through it. */
    monitor_state *slow_column;
    struct tri_subscription subscriptions[];
} slicer;

/* A violation, as found under the lock. It is reported once that is released. */
struct finding {
    slicer *slicer;
    tri_violation_kind kind;
    domain domain;
    struct binding binding;
    uint64_t progress; /* before the offending step */
    unsigned conditions;
};

/* What one call found. Starts as zero but for the site. */
struct findings {
    uint32_t site;
    struct finding *at;
    size_t count, capacity;
    tri_status trouble; /* not TRI_OK if monitoring became incomplete */
};

/* Takes over the plan. NULL if there is no memory. */
slicer *slicer_new(struct plan *plan);
void slicer_free(slicer *rule);

bool slicer_has_records(const slicer *rule);

/* Lays out the records, of which there must be none, for whether selection is on. */
void slicer_arrange(slicer *rule);

/* The caller of these three has set thread_is_inside. */
void slicer_step(const struct tri_subscription *subscription, const uintptr_t *arguments,
                 struct findings *findings);
void slicer_end_object(slicer *rule, uintptr_t object, struct findings *findings);
void slicer_end_run(slicer *rule, struct findings *findings);

/* Puts a monitor back as it was before a bad call, if its objects are still alive. */
void slicer_recover(const struct finding *finding);

/* A rule with one parameter has a shard for each 64 MB of addresses, modulo their count. The C
 * library's allocator gives each thread regions of that size, so threads seldom meet. */
static inline struct shard *shard_for(const struct shards *shards, uintptr_t object) {
    return (struct shard *)(shards->first + (object >> 26 & shards->mask) * shards->size);
}

static inline struct shard *shard_number(const slicer *rule, uint32_t number) {
    return (struct shard *)(rule->shards.first + (size_t)number * rule->shards.size);
}

static inline struct family *shard_family(const slicer *rule, struct shard *shard, domain own) {
    return &shard->families[rule->family_numbers[own]];
}

#endif
