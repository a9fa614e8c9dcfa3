/* The text of a violation. Like a compiler's, it starts with the place to look at. */
#include "monitors/rules/report.h"

#include "contracts/status.h"
#include "monitors/sites.h"

#include <inttypes.h>
#include <unistd.h>

enum { MAX_OWED_STEPS = 5, SMALLEST_ADDRESS = 65536 };

static void append_place(tri_event_call call) {
    if (call.file)
        status_append("%s:%d", call.file, call.line);
    else
        status_append("an unknown place");
}

static void append_conditions(const struct vocabulary *vocabulary, unsigned conditions) {
    for (unsigned i = 0; i < vocabulary->condition_count; i++)
        status_append("%s%s%s", i ? ", " : " with ", conditions >> i & 1 ? "" : "!",
                      vocabulary->conditions[i].condition->name);
}

static void append_debt(const struct plan *plan, monitor_state state) {
    const struct vocabulary *vocabulary = &plan->vocabulary;
    for (int steps = 0; plan->repayments[state] != NOTHING_OWED; steps++) {
        unsigned letter = plan->repayments[state], event = letter >> vocabulary->condition_count;
        if (event == vocabulary->event_count) return status_append("an endless run");
        if (steps == MAX_OWED_STEPS) return status_append(", and more");
        unsigned conditions = letter & ((1U << vocabulary->condition_count) - 1);
        status_append("%s%s", steps ? ", then " : "", vocabulary->events[event].event->name);
        append_conditions(vocabulary, conditions);
        state = plan_column(plan, event, conditions)[state];
    }
}

static void write_headline(const struct finding *finding, const tri_violation *violation) {
    const struct plan *plan = finding->slicer->plan;
    status_fail(TRI_VIOLATED, "%s", "");
    if (violation->kind != TRI_OWED_AT_RUN_END)
        append_place(violation->call);
    else if (violation->earlier_count)
        append_place(violation->earlier[0]);
    else
        append_place((tri_event_call){NULL, plan->rule->file, plan->rule->line});
    status_append(": rule %s is violated", plan->rule->name);
    if (violation->kind == TRI_BAD_CALL) {
        status_append(" by %s", violation->call.event);
        append_conditions(&plan->vocabulary, finding->conditions);
    } else {
        status_append(": the %s ends still owing ",
                      violation->kind == TRI_OWED_AT_RUN_END ? "run" : "object");
        append_debt(plan, (monitor_state)finding->progress);
    }
}

static void write_text(const struct finding *finding, const tri_violation *violation) {
    write_headline(finding, violation);
    const char *separator = "\n  objects: ";
    for (int i = 0; i < TRI_MAX_PARAMETERS; i++) {
        if (!violation->objects[i].parameter) continue;
        intptr_t object = (intptr_t)violation->objects[i].object;
        status_append("%s%s = ", separator, violation->objects[i].parameter);
        if (object > -SMALLEST_ADDRESS && object < SMALLEST_ADDRESS)
            status_append("%" PRIdPTR, object);
        else
            status_append("%#" PRIxPTR, violation->objects[i].object);
        separator = ", ";
    }
    status_append("\n  thread:  %ld", violation->thread);
    for (size_t i = 0; i < violation->earlier_count; i++) {
        status_append("\n  %s %s at ", i ? "        " : "after:  ", violation->earlier[i].event);
        append_place(violation->earlier[i]);
    }
    status_append("\n  rule:    %s, declared at %s:%d", finding->slicer->plan->description,
                  violation->rule->file, violation->rule->line);
}

tri_violation report_violation(const struct finding *finding, uint32_t site) {
    const tri_rule *rule = finding->slicer->plan->rule;
    tri_violation violation = {.rule = rule,
                               .kind = finding->kind,
                               .thread = gettid(),
                               .call = site_call(site),
                               .text = tri_message()};
    for (int i = 0; i < TRI_MAX_PARAMETERS; i++) {
        if (!(finding->domain >> i & 1)) continue;
        violation.objects[i].parameter = rule->parameters[i];
        violation.objects[i].object = finding->binding.objects[i];
    }
    for (size_t age = 0; age < TRI_EARLIER_CALLS && progress_site(finding->progress, age); age++)
        violation.earlier[violation.earlier_count++] =
            site_call(progress_site(finding->progress, age));
    write_text(finding, &violation);
    return violation;
}
