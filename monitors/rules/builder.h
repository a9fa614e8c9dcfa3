/* What the body of a rule says, gathered and checked. */
#ifndef MONITORS_RULES_BUILDER_H
#define MONITORS_RULES_BUILDER_H

#include "monitors/domain.h"
#include "monitors/logic/limits.h"

enum { MAX_EVENTS = 48, MAX_CONDITIONS = 8 };

struct rule_event {
    tri_event *event;
    tri_parameter_list arguments;
    domain domain;
    bool creates;
};

struct rule_condition {
    const tri_condition *condition; /* without a `sample` function, it is `other_thread` */
    tri_parameter_list arguments;
    domain domain;
};

/* A rule's atoms. A letter is the number of an event, followed by a bit for each condition. */
struct vocabulary {
    struct rule_event events[MAX_EVENTS];
    struct rule_condition conditions[MAX_CONDITIONS];
    unsigned event_count, condition_count, parameter_count;
    bool names_creations; /* otherwise every event creates */
    bool samples_thread, ignores_ends;
};

struct transition {
    const char *from, *guard, *to;
};

struct tri_rule_builder {
    struct work *work;
    const tri_rule *rule;
    struct vocabulary vocabulary;
    tri_property kind;
    const char *text; /* NULL for a state machine */
    VECTOR(struct transition) transitions;
    VECTOR(const char *) final_states;
};

/* Runs the body of `rule`. A mistake in it ends the job. */
const tri_rule_builder *builder_run(struct work *work, const tri_rule *rule);

/* Ends the job with TRI_BAD_INPUT. */
#define builder_fail(builder, ...) \
    work_escape((builder)->work, status_fail(TRI_BAD_INPUT, __VA_ARGS__))

#endif
