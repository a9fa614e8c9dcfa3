/* Where events come in. Most only move one monitor along, and that case is done here with no call;
 * anything else goes to the slicer. */
#include "monitors/rules/events.h"

#include "contracts/status.h"
#include "monitors/rules/outcome.h"
#include "monitors/rules/run.h"
#include "monitors/sites.h"
#include "monitors/thread.h"

static inline const struct tri_subscription *follow(struct tri_subscription *const *link) {
    return __atomic_load_n(link, __ATOMIC_ACQUIRE);
}

static inline tri_status pass_on(const struct tri_subscription *subscription, uintptr_t first,
                                 uintptr_t second, uintptr_t third, uint32_t site) {
    return subscription ? subscription->take(subscription, first, second, third, site) : TRI_OK;
}

__attribute__((noinline)) static tri_status take_any(const struct tri_subscription *subscription,
                                                     uintptr_t first, uintptr_t second,
                                                     uintptr_t third, uint32_t site) {
    struct findings findings = {.site = site};
    bool eventful;
    thread_is_inside = true;
    do {
        slicer_step(subscription, (uintptr_t[]){first, second, third}, &findings);
        subscription = follow(&subscription->next);
        /* Every rule sees the event before a handler runs. */
        eventful = findings.count || findings.trouble;
    } while (subscription && eventful);
    thread_is_inside = false;
    return eventful ? outcome_report(&findings) : pass_on(subscription, first, second, third, site);
}

/* Takes the step if it is an allowed one of a single monitor that is found at the first guess. */
__attribute__((always_inline)) static inline bool
step_at_once(unsigned arity, const struct tri_subscription *subscription, struct shard *shard,
             uintptr_t first, uintptr_t second, uintptr_t third, uint32_t site) {
    const struct family *family = (struct family *)((char *)shard + subscription->family_offset);
    const struct index *index = (struct index *)((char *)shard + subscription->index_offset);
    uint32_t hash = hash_key(arity, first, second, third);
    record_number number = index_guess(index, hash);
    if (__builtin_expect(number == NO_RECORD, 0))
        return !subscription->creates && !index->slots[hash & index->mask];
    struct record *record = family_record(family, number);
    monitor_state next = subscription->column[record_state(record)];
    if (__builtin_expect(!record_has_key(record, index, arity, first, second, third) ||
                             next == BROKEN ||
                             (index->links_offset && record_links(record, index)->next),
                         0))
        return false;
    record->value = progress_after(record->value, site, next);
    return true;
}

#define DEFINE_TAKER(arity)                                                                      \
    static tri_status take_##arity(const struct tri_subscription *subscription, uintptr_t first, \
                                   uintptr_t second, uintptr_t third, uint32_t site) {           \
        if (arity < 2) second = 0;                                                               \
        if (arity < 3) third = 0;                                                                \
        struct shard *shard = shard_for(&subscription->shards, arity == 1 ? first : 0);          \
        if (!lock_try(&shard->lock)) return take_any(subscription, first, second, third, site);  \
        bool done = step_at_once(arity, subscription, shard, first, second, third, site);        \
        lock_release(&shard->lock);                                                              \
        return done ? pass_on(follow(&subscription->next), first, second, third, site)           \
                    : take_any(subscription, first, second, third, site);                        \
    }

DEFINE_TAKER(0)
DEFINE_TAKER(1)
DEFINE_TAKER(2)
DEFINE_TAKER(3)

void events_prepare(struct tri_subscription *subscription) {
    static event_taker *const takers[] = {take_0, take_1, take_2, take_3};
    const struct rule_event *event =
        &subscription->slicer->plan->vocabulary.events[subscription->event];
    subscription->take = subscription->column ? takers[event->arguments.count] : take_any;
}

static tri_status lose_site(void) {
    run_start();
    run_abandon_monitors();
    outcome_note_trouble(&(struct findings){0},
                         status_fail(TRI_NO_MEMORY, "no memory for a call site"));
    return TRI_NO_MEMORY;
}

__attribute__((noinline)) static tri_status emit_first(tri_event_site *site, uintptr_t first,
                                                       uintptr_t second, uintptr_t third) {
    if (thread_is_inside) return TRI_OK;
    if (!site) return lose_site();
    run_start();
    site_enrol(site);
    return tri_emit(site, first, second, third);
}

tri_status tri_emit(tri_event_site *site, uintptr_t first, uintptr_t second, uintptr_t third) {
    uint32_t number = site ? __atomic_load_n(&site->number, __ATOMIC_ACQUIRE) : NO_SITE;
    if (__builtin_expect(number == NO_SITE || thread_is_inside, 0))
        return emit_first(site, first, second, third);
    return pass_on(follow(&site->event->subscriptions), first, second, third, number);
}

tri_status tri_end(tri_event_site *site, uintptr_t object) {
    if (thread_is_inside) return TRI_OK;
    struct findings findings = {.site = site ? __atomic_load_n(&site->number, __ATOMIC_ACQUIRE)
                                             : UNKNOWN_SITE};
    if (findings.site == NO_SITE) {
        run_start();
        findings.site = site_enrol(site);
    }
    thread_is_inside = true;
    for (slicer *rule = run_rules(); rule; rule = rule->next)
        slicer_end_object(rule, object, &findings);
    thread_is_inside = false;
    return findings.count || findings.trouble ? outcome_report(&findings) : TRI_OK;
}
