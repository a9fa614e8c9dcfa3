/* Selection among monitors. A trace is a monitor's events, with their places and the conditions
 * sampled at them, and how it ended. */
#include "monitors/selection/watch.h"

#include "monitors/selection/recorder.h"
#include "monitors/sites.h"

struct watch watch_start(const tri_rule *rule) {
    struct watch watch = {.trace = hash_text(0, rule->name)};
    if (!recorder_wants_traces()) return watch;
    lock_take(&selector.lock);
    watch.node = traces_root(rule);
    lock_release(&selector.lock);
    return watch;
}

static record_number point_for(const tri_rule *rule, uint32_t site) {
    tri_event_call call = site_call(site);
    return selector_point(hash_add((uintptr_t)rule, site), rule->name, call.file, call.line, 0);
}

static bool choose(struct watch *watch, const tri_rule *rule, uint32_t site) {
    watch->point = point_for(rule, site);
    if (watch->point == NO_RECORD) return true;
    struct choice_point *point = point_at(watch->point);
    if (point->is_unpaid) selector_teach(watch->point, point->latest_trace);
    bool taken = chooser_takes(&point->chooser, &selector.policy);
    point->is_unpaid = taken && selector.policy.kind == POLICY_VALG;
    watch->serial = ++point->latest_serial;
    return taken;
}

bool watch_choose(struct watch *watch, const tri_rule *rule, uint32_t site) {
    lock_take(&selector.lock);
    bool taken = choose(watch, rule, site);
    selector.counts.monitors += taken;
    selector.counts.skipped_monitors += !taken;
    lock_release(&selector.lock);
    return taken;
}

static void show_valg(const struct watch *watch, uint64_t trace) {
    struct choice_point *point = point_at(watch->point);
    if (point && point->latest_serial == watch->serial) point->latest_trace = trace;
}

void watch_step(struct watch *watch, uint32_t site, unsigned conditions) {
    watch->trace = hash_add(watch->trace, site_hash(site) + conditions);
    if (watch->node == NO_RECORD && selector.policy.kind != POLICY_VALG) return;
    lock_take(&selector.lock);
    watch->node = traces_step(watch->node, site, conditions);
    show_valg(watch, watch->trace);
    lock_release(&selector.lock);
}

void watch_end(struct watch *watch, enum trace_ending ending) {
    uint64_t trace = hash_add(watch->trace, ending);
    lock_take(&selector.lock);
    if (recorder_wants_traces()) traces_end(watch->node, ending, trace);
    if (selector.policy.kind != POLICY_VALG) selector_teach(watch->point, trace);
    lock_release(&selector.lock);
    watch->point = NO_RECORD;
}

bool watch_mutes(const tri_rule *rule, uint32_t site) {
    if (selector.policy.kind != POLICY_VALG) return false;
    lock_take(&selector.lock);
    record_number point = point_for(rule, site);
    bool muted = point != NO_RECORD && point_at(point)->is_muted;
    if (point != NO_RECORD) point_at(point)->is_muted = true;
    selector.counts.muted_violations += muted;
    lock_release(&selector.lock);
    return muted;
}
