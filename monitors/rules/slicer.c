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

/* In the records of a rule whose plan notes events. */
struct times {
    uint64_t start;  /* of the slice; 0 if the binding has never had a monitor */
    uint64_t latest; /* event with exactly this binding; FOREVER after a creation event */
};

#define FOREVER UINT64_MAX

/* At the end of the records of a rule that samples the thread. */
struct extras {
    uint64_t owner;
};

struct step {
    slicer *rule;
    const struct plan *plan;
    struct shard *shard;
    unsigned event;
    domain domain;
    struct binding binding;
    struct findings *findings;
};

static struct times *times_of(const struct family *family, record_number number) {
    return (struct times *)((char *)family_record(family, number) + family->own_offset);
}

static struct extras *extras_of(const struct family *family, record_number number) {
    return (struct extras *)family_record(family, number + 1) - 1;
}

static struct shard *shard_number(const slicer *rule, uint32_t number) {
    return (struct shard *)(rule->shards.first + (size_t)number * rule->shards.size);
}

static void subscribe(slicer *rule, unsigned event) {
    const struct plan *plan = rule->plan;
    const struct rule_event *own = &plan->vocabulary.events[event];
    struct tri_subscription *subscription = &rule->subscriptions[event];
    *subscription = (struct tri_subscription){
        .shards = rule->shards, .creates = own->creates, .event = event, .slicer = rule};
    domain_set steps = plan->events[event].steps;
    if (plan->vocabulary.condition_count || plan->events[event].joins ||
        plan->events[event].is_noted || __builtin_popcount(steps) != 1)
        return;
    for (unsigned i = 1; i < own->arguments.count; i++)
        if (own->arguments.parameters[i].number < own->arguments.parameters[i - 1].number) return;
    struct shard *shard = shard_number(rule, 0);
    struct family *family = shard_family(rule, shard, (domain)__builtin_ctz(steps));
    subscription->column = plan_column(plan, event, 0);
    subscription->family_offset = (uint32_t)((char *)family - (char *)shard);
    subscription->index_offset = (uint32_t)((char *)&family->indexes[own->domain] - (char *)shard);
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
    slicer *rule = calloc(1, sizeof *rule + vocabulary->event_count * sizeof *rule->subscriptions);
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
    size_t own_size = (plan->noted ? sizeof(struct times) : 0) +
                      (vocabulary->samples_thread ? sizeof(struct extras) : 0);
    uint8_t family_count = 0;
    FOR_DOMAINS(stored, plan->stored) {
        rule->family_numbers[stored] = family_count++;
        for (uint32_t i = 0; i < shard_count; i++)
            family_start(shard_family(rule, shard_number(rule, i), stored), stored,
                         plan->keys[stored], own_size);
    }
    for (unsigned event = 0; event < vocabulary->event_count; event++) subscribe(rule, event);
    return rule;
}

void slicer_free(slicer *rule) {
    for (uint32_t i = 0; i <= rule->shards.mask; i++)
        FOR_DOMAINS(stored, rule->plan->stored)
            family_clear(shard_family(rule, shard_number(rule, i), stored));
    free(rule->shards.first);
    free(rule->plan);
    free(rule);
}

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
                              .progress = family_record(family, number)->progress};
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
        family_record(to, copy)->progress = record->progress;
        times_of(to, copy)->start = start;
        if (plan->vocabulary.samples_thread) *extras_of(to, copy) = *extras_of(from, original);
    }
}

static void create(const struct step *step) {
    const struct plan *plan = step->plan;
    struct family *family = shard_family(step->rule, step->shard, step->domain);
    record_number number =
        claim(step, family, &step->binding, plan->noted & plan->created, FOREVER - 1);
    if (number == NO_RECORD) return;
    family_record(family, number)->progress = INITIAL;
    if (plan->noted) times_of(family, number)->start = step->shard->clock;
    if (plan->vocabulary.samples_thread) extras_of(family, number)->owner = thread_number();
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
        uint64_t *owner = &extras_of(family, number)->owner;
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
        record->progress = RETIRED;
        return;
    }
    monitor_state next = plan_column(step->plan, step->event, conditions)[record_state(record)];
    if (next == BROKEN) {
        struct finding finding = finding_for(step->rule, TRI_BAD_CALL, family, number);
        finding.conditions = conditions;
        add_finding(step->findings, finding);
        next = RETIRED;
    }
    record->progress = progress_after(record->progress, step->findings->site, next);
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
    if (rule->plan->repayments[record_state(family_record(family, number))] != NOTHING_OWED)
        add_finding(findings, finding_for(rule, kind, family, number));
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
        family_record(family, number)->progress = finding->progress;
    lock_release(&shard->lock);
}
