/* Parametric trace slicing.
 *
 * A binding's slice is the events whose bindings are part of it, from the first creation event on.
 * A new binding starts as a copy of a monitor that has seen exactly that slice. Copies that can
 * never go wrong are not made, so the largest monitored part is not always such a monitor; instead
 * records keep the times of events, which tell whether a part has missed one. */
#include "monitors/rules/slicer.h"

#include "contracts/status.h"
#include "monitors/rules/outcome.h"
#include "monitors/thread.h"

#include <stdlib.h>
#include <string.h>

struct step {
    slicer *rule;
    const struct plan *plan;
    struct shard *shard;
    unsigned event;
    domain domain;
    struct binding binding;
    struct findings *findings;
};

static void lack_memory(const slicer *rule, struct findings *findings, const char *what) {
    outcome_note_trouble(findings, status_fail(TRI_NO_MEMORY, "no memory for %s of rule %s", what,
                                               rule->plan->rule->name));
}

static void add_finding(struct findings *findings, struct finding finding) {
    if (findings->count == findings->capacity) {
        size_t capacity = 2 * findings->capacity + 1;
        struct finding *items = reallocarray(findings->at, capacity, sizeof *items);
        if (!items) return lack_memory(finding.slicer, findings, "a violation");
        findings->at = items;
        findings->capacity = capacity;
    }
    findings->at[findings->count++] = finding;
}

static struct finding finding_for(slicer *rule, tri_violation_kind kind,
                                  const struct family *family, record_number number) {
    struct finding finding = {rule, kind, family->domain,
                              .progress = family_record(family, number)->value};
    family_read_binding(family, number, &finding.binding);
    return finding;
}

static record_number add_record(const struct step *step, struct family *family,
                                const struct binding *binding) {
    if (atomic_load_explicit(&step->rule->closed, memory_order_relaxed)) return NO_RECORD;
    record_number number = family_add(family, binding);
    if (number != NO_RECORD) return number;
    atomic_store(&step->rule->closed, true);
    lack_memory(step->rule, step->findings, "a monitor");
    return NO_RECORD;
}

/* Whether a part of `binding`, with one of these domains, has had an event after `time`. */
static bool has_event_after(const struct step *step, const struct binding *binding, domain whole,
                            domain_set parts, uint64_t time) {
    FOR_DOMAINS(part, parts) {
        if (!domain_includes(whole, part)) continue;
        const struct family *family = shard_family(step->rule, step->shard, part);
        record_number number = family_find(family, part, binding);
        if (number != NO_RECORD && times_of(family, number)->latest > time) return true;
    }
    return false;
}

/* The record for a new monitor of `binding`. NO_RECORD if it has had one, or if it has a part in
 * `parts` with an event after `time`, which the new monitor would have missed. */
static record_number claim(const struct step *step, struct family *family,
                           const struct binding *binding, domain_set parts, uint64_t time) {
    record_number number = family_find(family, family->domain, binding);
    if (number != NO_RECORD && (!step->plan->noted || times_of(family, number)->start))
        return NO_RECORD;
    if (has_event_after(step, binding, family->domain, parts, time)) return NO_RECORD;
    if (number == NO_RECORD) return add_record(step, family, binding);
    return atomic_load_explicit(&step->rule->closed, memory_order_relaxed) ? NO_RECORD : number;
}

/* Whether a new monitor is wanted. One that may be copied always is, since skipping it would skip
 * all its copies; selection chooses among those instead. */
static bool is_chosen(const struct step *step, const struct family *family, record_number number) {
    if (!step->rule->is_watched) return true;
    struct watch *watch = &extras_of(family, number)->watch;
    if (!family->domain || step->plan->copied >> family->domain & 1) return true;
    return watch_choose(watch, step->plan->rule, step->findings->site);
}

static void join(const struct step *step, domain source) {
    const struct plan *plan = step->plan;
    const struct family *from = shard_family(step->rule, step->shard, source);
    struct family *to = shard_family(step->rule, step->shard, source | step->domain);
    domain_set outside = 0;
    FOR_DOMAINS(part, plan->noted) outside |= (domain_set)!domain_includes(source, part) << part;

    domain shared = source & step->domain;
    for (record_number original = family_find(from, shared, &step->binding); original != NO_RECORD;
         original = family_next(from, shared, original)) {
        const struct record *record = family_record(from, original);
        if (record_state(record) == RETIRED) continue;
        if (!plan->vocabulary.condition_count &&
            plan_column(plan, step->event, 0)[record_state(record)] == RETIRED)
            continue;
        struct binding binding = step->binding;
        family_read_binding(from, original, &binding);
        uint64_t start = times_of(from, original)->start;
        record_number copy = claim(step, to, &binding, outside, start);
        if (copy == NO_RECORD) continue;
        times_of(to, copy)->start = start;
        if (step->rule->has_extras) *extras_of(to, copy) = *extras_of(from, original);
        if (is_chosen(step, to, copy)) family_record(to, copy)->value = record->value;
    }
}

static void create(const struct step *step) {
    const struct plan *plan = step->plan;
    struct family *family = shard_family(step->rule, step->shard, step->domain);
    record_number number =
        claim(step, family, &step->binding, plan->noted & plan->created, FOREVER - 1);
    if (number == NO_RECORD) return;
    if (plan->noted) times_of(family, number)->start = step->shard->clock;
    if (plan->vocabulary.samples_thread) extras_of(family, number)->owner = thread_number();
    if (step->rule->is_watched) extras_of(family, number)->watch = watch_start(plan->rule);
    if (is_chosen(step, family, number)) family_record(family, number)->value = INITIAL;
}

static void note(const struct step *step) {
    struct family *family = shard_family(step->rule, step->shard, step->domain);
    record_number number = family_find(family, step->domain, &step->binding);
    if (number == NO_RECORD) number = add_record(step, family, &step->binding);
    if (number == NO_RECORD) return;
    struct times *times = times_of(family, number);
    if (times->latest != FOREVER)
        times->latest =
            step->plan->vocabulary.events[step->event].creates ? FOREVER : step->shard->clock;
}

static tri_status sample(const struct step *step, const struct rule_condition *condition,
                         const struct family *family, record_number number) {
    if (!condition->condition->sample) {
        const struct vocabulary *vocabulary = &step->plan->vocabulary;
        uint32_t *owner = &extras_of(family, number)->owner;
        if (vocabulary->names_creations && vocabulary->events[step->event].creates)
            *owner = thread_number();
        return *owner != thread_number() ? TRI_OK : TRI_VIOLATED;
    }
    if (!domain_includes(family->domain, condition->domain)) return TRI_VIOLATED;
    struct binding binding = {{0}};
    family_read_binding(family, number, &binding);
    uintptr_t objects[TRI_MAX_PARAMETERS] = {0};
    for (unsigned i = 0; i < condition->arguments.count; i++)
        objects[i] = binding.objects[condition->arguments.parameters[i].number];
    return condition->condition->sample(objects);
}

static void advance(const struct step *step, const struct family *family, record_number number) {
    struct record *record = family_record(family, number);
    if (record_state(record) == RETIRED) return;
    const struct vocabulary *vocabulary = &step->plan->vocabulary;
    unsigned conditions = 0;
    for (unsigned i = 0; i < vocabulary->condition_count; i++) {
        tri_status status = sample(step, &vocabulary->conditions[i], family, number);
        conditions |= (unsigned)(status == TRI_OK) << i;
        if (status == TRI_OK || status == TRI_VIOLATED) continue;
        status_append(" (in condition %s of rule %s)", vocabulary->conditions[i].condition->name,
                      step->plan->rule->name);
        outcome_note_trouble(step->findings, status);
        record->value = RETIRED;
        return;
    }
    monitor_state next = plan_column(step->plan, step->event, conditions)[record_state(record)];
    if (step->rule->is_watched) {
        if (next == BROKEN && !vocabulary->parameter_count &&
            watch_mutes(step->plan->rule, step->findings->site))
            return;
        struct watch *watch = &extras_of(family, number)->watch;
        watch_step(watch, step->findings->site, conditions);
        if (next == BROKEN || next == RETIRED)
            watch_end(watch, next == BROKEN ? TRACE_VIOLATED : TRACE_SETTLED);
    }
    if (next == BROKEN) {
        struct finding finding = finding_for(step->rule, TRI_BAD_CALL, family, number);
        finding.conditions = conditions;
        add_finding(step->findings, finding);
        next = RETIRED;
    }
    record->value = progress_after(record->value, step->findings->site, next);
}

void slicer_step(const struct tri_subscription *subscription, const uintptr_t *arguments,
                 struct findings *findings) {
    slicer *rule = subscription->slicer;
    const struct rule_event *event = &rule->plan->vocabulary.events[subscription->event];
    const struct event_plan *touches = &rule->plan->events[subscription->event];
    struct step step = {rule,
                        rule->plan,
                        shard_for(&rule->shards, arguments[0]),
                        subscription->event,
                        event->domain,
                        .findings = findings};
    for (unsigned i = 0; i < event->arguments.count; i++)
        step.binding.objects[event->arguments.parameters[i].number] = arguments[i];

    lock_take(&step.shard->lock);
    step.shard->clock++;
    FOR_DOMAINS(source, touches->joins) join(&step, source);
    if (event->creates) create(&step);
    if (touches->is_noted) note(&step);
    FOR_DOMAINS(larger, touches->steps) {
        const struct family *family = shard_family(rule, step.shard, larger);
        for (record_number number = family_find(family, step.domain, &step.binding);
             number != NO_RECORD; number = family_next(family, step.domain, number))
            advance(&step, family, number);
    }
    lock_release(&step.shard->lock);
}

static void settle(slicer *rule, tri_violation_kind kind, const struct family *family,
                   record_number number, struct findings *findings) {
    monitor_state state = record_state(family_record(family, number));
    if (state == RETIRED) return;
    if (rule->plan->repayments[state] != NOTHING_OWED)
        add_finding(findings, finding_for(rule, kind, family, number));
    if (rule->is_watched)
        watch_end(&extras_of(family, number)->watch,
                  kind == TRI_OWED_AT_RUN_END ? TRACE_RUN_ENDED : TRACE_OBJECT_ENDED);
}

void slicer_end_object(slicer *rule, uintptr_t object, struct findings *findings) {
    if (rule->plan->vocabulary.ignores_ends) return;
    struct shard *shard = shard_for(&rule->shards, object);
    struct binding binding = {{object, object, object}};
    lock_take(&shard->lock);
    FOR_DOMAINS(stored, rule->plan->stored) {
        struct family *family = shard_family(rule, shard, stored);
        for (domain rest = stored; rest; rest &= rest - 1) {
            domain one = rest & -rest;
            if (!family->indexes[one].count) continue;
            for (record_number number = family_find(family, one, &binding), next; number;
                 number = next) {
                next = family_next(family, one, number);
                settle(rule, TRI_OWED_AT_OBJECT_END, family, number, findings);
                family_remove(family, number);
            }
        }
    }
    lock_release(&shard->lock);
}

void slicer_end_run(slicer *rule, struct findings *findings) {
    const struct plan *plan = rule->plan;
    for (uint32_t i = 0; i <= rule->shards.mask; i++) {
        struct shard *shard = shard_number(rule, i);
        lock_take(&shard->lock);
        if (plan_watches_whole_run(plan) && !shard->clock &&
            plan->repayments[INITIAL] != NOTHING_OWED)
            add_finding(findings, (struct finding){rule, TRI_OWED_AT_RUN_END, .progress = INITIAL});
        FOR_DOMAINS(stored, plan->stored) {
            struct family *family = shard_family(rule, shard, stored);
            for (record_number number = 1; number < family->end; number++)
                settle(rule, TRI_OWED_AT_RUN_END, family, number, findings);
            family_clear(family);
        }
        shard->clock = 0;
        lock_release(&shard->lock);
    }
}

void slicer_recover(const struct finding *finding) {
    struct shard *shard = shard_for(&finding->slicer->shards, finding->binding.objects[0]);
    lock_take(&shard->lock);
    const struct family *family = shard_family(finding->slicer, shard, finding->domain);
    record_number number = family_find(family, finding->domain, &finding->binding);
    if (number != NO_RECORD && record_state(family_record(family, number)) == RETIRED)
        family_record(family, number)->value = finding->progress;
    lock_release(&shard->lock);
}
