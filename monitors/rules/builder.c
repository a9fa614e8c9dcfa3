/* The functions that the body of a rule calls. */
#include "monitors/rules/builder.h"

#include "contracts/status.h"

#include <string.h>

static const char *copy_text(const tri_rule_builder *builder, const char *text) {
    if (!text) builder_fail(builder, "a formula, expression or state is NULL");
    size_t size = strlen(text) + 1;
    return memcpy(NEW(builder->work, char, size), text, size);
}

/* Checks one use of an event or a condition, and returns the parameters that it binds. */
static domain check_use(const tri_rule_builder *builder, const char *name,
                        tri_parameter_list arguments) {
    const struct vocabulary *vocabulary = &builder->vocabulary;
    bool named = false;
    for (unsigned i = 0; i < vocabulary->event_count; i++)
        named |= !strcmp(vocabulary->events[i].event->name, name);
    for (unsigned i = 0; i < vocabulary->condition_count; i++)
        named |= !strcmp(vocabulary->conditions[i].condition->name, name);
    if (named) builder_fail(builder, "it names \"%s\" twice", name);

    domain bound = 0;
    for (unsigned i = 0; i < arguments.count; i++) {
        unsigned number = i < TRI_MAX_PARAMETERS ? arguments.parameters[i].number : i;
        if (number >= vocabulary->parameter_count || bound >> number & 1)
            builder_fail(builder, "the arguments of \"%s\" must be different parameters", name);
        bound |= 1U << number;
    }
    return bound;
}

void tri_rule_add_event(tri_rule_builder *builder, bool creates, tri_event *event,
                        tri_parameter_list arguments) {
    struct vocabulary *vocabulary = &builder->vocabulary;
    if (vocabulary->event_count == MAX_EVENTS)
        builder_fail(builder, "it has more than %d events", MAX_EVENTS);
    domain bound = check_use(builder, event->name, arguments);
    vocabulary->events[vocabulary->event_count++] =
        (struct rule_event){event, arguments, bound, creates};
    vocabulary->names_creations |= creates;
}

void tri_rule_add_condition(tri_rule_builder *builder, const tri_condition *condition,
                            tri_parameter_list arguments) {
    struct vocabulary *vocabulary = &builder->vocabulary;
    if (vocabulary->condition_count == MAX_CONDITIONS)
        builder_fail(builder, "it has more than %d conditions", MAX_CONDITIONS);
    tri_status status = condition->validate ? condition->validate() : TRI_OK;
    if (status != TRI_OK) work_escape(builder->work, status);
    domain bound = check_use(builder, condition->name, arguments);
    vocabulary->conditions[vocabulary->condition_count++] =
        (struct rule_condition){condition, arguments, bound};
    vocabulary->samples_thread |= !condition->sample;
}

void tri_rule_add_thread(tri_rule_builder *builder) {
    static const tri_condition other_thread = {.name = "other_thread"};
    tri_rule_add_condition(builder, &other_thread, (tri_parameter_list){0});
}

void tri_rule_ignore_ends(tri_rule_builder *builder) { builder->vocabulary.ignores_ends = true; }

void tri_rule_set_property(tri_rule_builder *builder, tri_property kind, const char *text) {
    if (builder->text) builder_fail(builder, "it has two properties; make two rules");
    builder->kind = kind;
    builder->text = copy_text(builder, text);
}

void tri_rule_add_transition(tri_rule_builder *builder, const char *from, const char *guard,
                             const char *to) {
    APPEND(builder->work, builder->transitions,
           {copy_text(builder, from), copy_text(builder, guard), copy_text(builder, to)});
}

void tri_rule_add_final_state(tri_rule_builder *builder, const char *state) {
    APPEND(builder->work, builder->final_states, copy_text(builder, state));
}

const tri_rule_builder *builder_run(struct work *work, const tri_rule *rule) {
    tri_rule_builder *builder = NEW(work, tri_rule_builder, 1);
    builder->work = work;
    builder->rule = rule;
    struct vocabulary *vocabulary = &builder->vocabulary;
    while (vocabulary->parameter_count < TRI_MAX_PARAMETERS &&
           rule->parameters[vocabulary->parameter_count])
        vocabulary->parameter_count++;
    rule->describe(builder);

    if (!vocabulary->event_count) builder_fail(builder, "it has no event; name one with tri_on");
    if (!builder->text && !builder->transitions.count)
        builder_fail(builder,
                     "it has no property; give tri_ltl, tri_regex, tri_never or transitions");
    if (builder->text && (builder->transitions.count || builder->final_states.count))
        builder_fail(builder, "it has both a state machine and another property; make two rules");
    domain bound = 0;
    for (unsigned i = 0; i < vocabulary->event_count; i++) {
        vocabulary->events[i].creates |= !vocabulary->names_creations;
        bound |= vocabulary->events[i].domain;
    }
    for (unsigned i = 0; i < vocabulary->parameter_count; i++)
        if (!(bound >> i & 1)) builder_fail(builder, "no event binds \"%s\"", rule->parameters[i]);
    return builder;
}
