/* Tabulates a rule's automaton, and works out which bindings can ever need a monitor.
 *
 * Slicing joins each event with every monitored binding that agrees with it, which is quadratic
 * where they share no parameter. Most such copies could never go wrong, and the automaton shows
 * which: these are the enable sets of Chen, Meredith, Jin and Roşu. */
#include "monitors/rules/plan.h"

#include "contracts/status.h"
#include "monitors/rules/property.h"

#include <stdlib.h>
#include <string.h>

struct planning {
    const tri_rule *rule;
    struct plan *plan;
};

static unsigned count_letters(const struct vocabulary *vocabulary) {
    return vocabulary->event_count << vocabulary->condition_count;
}

static struct plan *allocate_plan(const tri_rule_builder *builder, uint32_t state_count) {
    size_t cells = (size_t)count_letters(&builder->vocabulary) * state_count;
    if (cells > MAX_TABLE_CELLS) refuse_translation(builder->work, MAX_TABLE_CELLS, "table cells");
    const char *prefix = builder->text && builder->kind == TRI_PROPERTY_NEVER ? "never " : "";
    const char *text = builder->text ? builder->text : "a state machine";
    struct plan *plan = calloc(1, sizeof *plan + (cells + state_count) * sizeof(uint16_t) +
                                      strlen(prefix) + strlen(text) + 1);
    if (!plan) work_escape(builder->work, status_fail(TRI_NO_MEMORY, "no memory for it"));
    plan->rule = builder->rule;
    plan->vocabulary = builder->vocabulary;
    plan->state_count = state_count;
    plan->table = (monitor_state *)(plan + 1);
    plan->repayments = plan->table + cells;
    char *description = (char *)(plan->repayments + state_count);
    stpcpy(stpcpy(description, prefix), text);
    plan->description = description;
    return plan;
}

static monitor_state state_for(const struct dfa *dfa, uint32_t number) {
    struct dfa_state state = dfa->states.at[number];
    if (state.standing == FAILED) return BROKEN;
    struct diagram_node root = dfa->diagrams->nodes.at[state.successors];
    bool stays_content = state.standing == CONTENT && root.bit == LEAF && root.low == number;
    return stays_content ? RETIRED : (monitor_state)(INITIAL + number);
}

static void tabulate(struct plan *plan, const struct dfa *dfa) {
    for (unsigned letter = 0; letter < count_letters(&plan->vocabulary); letter++) {
        for (uint32_t i = 0; i < dfa->states.count; i++) {
            uint32_t next =
                diagram_evaluate(dfa->diagrams->nodes.at, dfa->states.at[i].successors, letter);
            plan->table[letter * plan->state_count + INITIAL + i] = state_for(dfa, next);
        }
    }
}

/* Returns how many steps each state is from owing nothing, or MAX_STATES if it never can. Such a
 * state's repayment is a letter that does not exist. */
static const uint32_t *find_repayments(struct plan *plan, const struct dfa *dfa) {
    struct work *work = dfa->diagrams->work;
    unsigned letter_count = count_letters(&plan->vocabulary);
    uint32_t *distances = NEW(work, uint32_t, plan->state_count);
    for (uint32_t state = 0; state < plan->state_count; state++) {
        bool content = state == RETIRED || dfa->states.at[state - INITIAL].standing == CONTENT;
        distances[state] = content ? 0 : MAX_STATES;
        plan->repayments[state] = content ? NOTHING_OWED : (uint16_t)letter_count;
    }
    for (bool changed = true; changed;) {
        changed = false;
        work_spend(work, (uint64_t)plan->state_count * letter_count);
        for (uint32_t state = plan->state_count; state--;) {
            for (unsigned letter = 0; letter < letter_count; letter++) {
                monitor_state next = plan->table[letter * plan->state_count + state];
                if (next == BROKEN || distances[next] + 1 >= distances[state]) continue;
                distances[state] = distances[next] + 1;
                plan->repayments[state] = (uint16_t)letter;
                changed = true;
            }
        }
    }
    return distances;
}

/* A search through the pairs of a domain and a state that some monitor can be in. */
struct survey {
    struct plan *plan;
    struct work *work;
    const uint32_t *distances;
    bool *seen;
    id_vector pairs;
    domain_set monitored;
    bool may_fail, may_hold;
};

/* Returns whether the monitor may still have something to say after the event. */
static bool survey_step(struct survey *survey, domain from, monitor_state state, unsigned event) {
    const struct plan *plan = survey->plan;
    domain to = from | plan->vocabulary.events[event].domain;
    bool matters = false;
    for (unsigned sample = 0; sample < 1U << plan->vocabulary.condition_count; sample++) {
        monitor_state next = plan_column(plan, event, sample)[state];
        survey->may_fail |= next == BROKEN || survey->distances[next];
        survey->may_hold |= next != BROKEN && !survey->distances[next];
        if (next == RETIRED) continue;
        matters = true;
        survey->monitored |= 1U << to;
        uint32_t pair = next * DOMAIN_COUNT + to;
        if (next == BROKEN || survey->seen[pair]) continue;
        survey->seen[pair] = true;
        APPEND(survey->work, survey->pairs, pair);
    }
    return matters;
}

static void survey_monitors(struct survey *survey) {
    struct plan *plan = survey->plan;
    const struct vocabulary *vocabulary = &plan->vocabulary;
    for (unsigned event = 0; event < vocabulary->event_count; event++) {
        if (!vocabulary->events[event].creates) continue;
        plan->created |= 1U << vocabulary->events[event].domain;
        survey_step(survey, 0, INITIAL, event);
    }
    for (uint32_t i = 0; i < survey->pairs.count; i++) {
        uint32_t pair = survey->pairs.at[i];
        domain from = pair % DOMAIN_COUNT;
        work_spend(survey->work, count_letters(vocabulary));
        for (unsigned event = 0; event < vocabulary->event_count; event++)
            if (survey_step(survey, from, (monitor_state)(pair / DOMAIN_COUNT), event) &&
                !domain_includes(from, vocabulary->events[event].domain))
                plan->events[event].joins |= 1U << from;
    }
}

static void plan_lookups(struct plan *plan, domain_set monitored) {
    const struct vocabulary *vocabulary = &plan->vocabulary;
    domain_set may_disqualify = 0;
    for (unsigned event = 0; event < vocabulary->event_count; event++) {
        domain own = vocabulary->events[event].domain;
        FOR_DOMAINS(larger, monitored) {
            if (!domain_includes(larger, own)) continue;
            plan->events[event].steps |= 1U << larger;
            plan->keys[larger] |= 1U << own;
        }
        plan->copied |= plan->events[event].joins;
        FOR_DOMAINS(source, plan->events[event].joins) {
            plan->keys[source] |= 1U << (source & own);
            for (domain part = 0; part < DOMAIN_COUNT; part++)
                if (domain_includes(source | own, part) && !domain_includes(source, part))
                    may_disqualify |= 1U << part;
        }
    }
    /* With one kind of creation and no copies, a binding has a record just if it has a monitor. */
    if (plan->copied || plan->created & (plan->created - 1)) {
        for (unsigned event = 0; event < vocabulary->event_count; event++) {
            const struct rule_event *own = &vocabulary->events[event];
            plan->events[event].is_noted = own->creates || may_disqualify >> own->domain & 1;
            if (plan->events[event].is_noted) plan->noted |= 1U << own->domain;
        }
    }
    plan->stored = monitored | plan->noted;
    FOR_DOMAINS(stored, plan->stored) {
        plan->keys[stored] |= 1U << stored;
        for (domain one = 1; one < DOMAIN_COUNT && !vocabulary->ignores_ends; one *= 2)
            if (stored & one) plan->keys[stored] |= 1U << one;
    }
}

static void make_plan(struct work *work, void *context) {
    struct planning *planning = context;
    const tri_rule_builder *builder = builder_run(work, planning->rule);
    struct dfa dfa = property_automaton(builder);
    struct plan *plan = planning->plan = allocate_plan(builder, INITIAL + dfa.states.count);
    tabulate(plan, &dfa);
    struct survey survey = {.plan = plan,
                            .work = work,
                            .distances = find_repayments(plan, &dfa),
                            .seen = NEW(work, bool, (size_t)plan->state_count *DOMAIN_COUNT)};
    survey_monitors(&survey);

    /* A run with no step counts where that is the point: "it never happens", or "it must". */
    const struct vocabulary *vocabulary = &plan->vocabulary;
    if (survey.distances[INITIAL])
        survey.may_fail |= plan_watches_whole_run(plan);
    else
        survey.may_hold |= vocabulary->event_count == 1;
    if (!survey.may_hold)
        builder_fail(builder, "it can never hold: every sequence of its events breaks %s",
                     plan->description);
    if (!survey.may_fail)
        builder_fail(builder,
                     "it can never fail, not even at an object's end: every sequence of "
                     "its events satisfies %s",
                     plan->description);
    plan_lookups(plan, survey.monitored | plan->created);
}

tri_status plan_rule(const tri_rule *rule, struct plan **plan) {
    struct planning planning = {rule, NULL};
    tri_status status = run_translation(make_plan, &planning);
    if (status != TRI_OK) free(planning.plan);
    *plan = status == TRI_OK ? planning.plan : NULL;
    return status;
}
