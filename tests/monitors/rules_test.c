/* Declaring rules, and what their violations say. */
#include "tests/monitors/catcher.h"

#include <stdio.h>
#include <unistd.h>

TestSuite(rules, .init = catch_violations);

TRI_EVENT(door_opened, int);
TRI_EVENT(door_passed, int);
TRI_EVENT(door_closed, int);

enum { DOOR_RULE_LINE = __LINE__ + 1 };
TRI_RULE(doors, door) {
    tri_on(door_opened, door);
    tri_on(door_passed, door);
    tri_on(door_closed, door);
    tri_regex("(door_opened door_passed* door_closed)*");
}

Test(rules, a_violation_names_the_rule_the_object_the_thread_and_the_calls) {
    int line = __LINE__;
    TRI_EMIT(door_opened, 7);
    for (int i = 0; i < 5; i++) TRI_EMIT(door_passed, 7);
    TRI_EMIT(door_opened, 8);
    TRI_EMIT_AT("elsewhere.c", 12, door_closed, 7);
    assert_breaks(doors, TRI_EMIT(door_passed, 7));

    char *expected;
    cr_assert_gt(
        asprintf(&expected,
                 "%1$s:%2$d: rule doors is violated by door_passed\n"
                 "  objects: door = 7\n"
                 "  thread:  %3$d\n"
                 "  after:   door_closed at elsewhere.c:12\n"
                 "           door_passed at %1$s:%4$d\n"
                 "           door_passed at %1$s:%4$d\n"
                 "  rule:    (door_opened door_passed* door_closed)*, declared at %1$s:%5$d",
                 __FILE__, line + 5, gettid(), line + 2, DOOR_RULE_LINE),
        0);
    cr_assert_str_eq(caught.latest.text, expected);
    cr_assert_str_eq(tri_message(), expected);
    cr_assert_eq(caught.latest.objects[0].object, 7);
    cr_assert_eq(caught.latest.earlier[0].line, 12);
    free(expected);
}

Test(rules, a_violation_is_reported_once_and_the_address_is_free_after_its_end) {
    assert_breaks(doors, TRI_EMIT(door_passed, 0));
    assert_allowed(TRI_EMIT(door_passed, 0));
    assert_allowed(TRI_EMIT(door_opened, 0));
    assert_allowed(TRI_END(0));
    assert_breaks(doors, TRI_EMIT(door_closed, 0));
    cr_assert_eq(tri_monitoring_finish(), TRI_VIOLATED);
    assert_contains(tri_message(), "2 violations");
    assert_allowed(tri_monitoring_finish());
}

Test(rules, what_is_owed_is_reported_at_the_end_of_the_object_or_the_run) {
    TRI_EMIT(door_opened, 1);
    TRI_EMIT(door_opened, 2);
    assert_breaks(doors, TRI_END(1));
    assert_contains(caught.latest.text, "the object ends still owing door_closed");
    assert_breaks(doors, tri_monitoring_finish());
    cr_assert_eq(caught.latest.kind, TRI_OWED_AT_RUN_END);
    cr_assert_eq(caught.latest.objects[0].object, 2);
}

Test(rules, a_handler_may_recover) {
    caught.reaction = TRI_RECOVER;
    TRI_EMIT(door_opened, 1);
    for (size_t i = 0; i < 2; i++) {
        assert_breaks(doors, TRI_EMIT(door_opened, 1));
        cr_assert_eq(caught.latest.repeats, i);
    }
    assert_allowed(TRI_EMIT(door_closed, 1));
    assert_allowed(tri_monitoring_finish());
}

static tri_reaction open_another(const tri_violation *violation, void *context) {
    (void)context;
    if (violation->kind == TRI_BAD_CALL) TRI_EMIT(door_opened, 2);
    return TRI_RETIRE;
}

Test(rules, a_handler_may_emit_events) {
    tri_on_violation(open_another, NULL);
    cr_assert_eq(TRI_EMIT(door_closed, 1), TRI_VIOLATED);
    assert_allowed(TRI_EMIT(door_closed, 2));
}

Test(rules, a_stopped_rule_sees_nothing) {
    tri_rule_stop(TRI_RULE_NAMED(doors));
    assert_allowed(TRI_EMIT(door_closed, 1));
    assert_allowed(tri_rule_start(TRI_RULE_NAMED(doors)));
    assert_breaks(doors, TRI_EMIT(door_closed, 1));
}

Test(rules, many_objects_keep_their_own_states_as_others_come_and_go) {
    enum { COUNT = 50000 };
    for (int i = 0; i < COUNT; i++) TRI_EMIT(door_opened, i * 4096);
    for (int i = 0; i < COUNT; i += 3) TRI_END(i * 4096);
    cr_assert_eq(caught.count, COUNT / 3 + 1);
    for (int i = 0; i < COUNT; i++)
        if ((TRI_EMIT(door_closed, i * 4096) == TRI_OK) != (i % 3 != 0)) cr_assert_fail("%d", i);
}

struct tank {
    int level, limit;
};

TRI_EVENT(tank_joined, const struct tank *, const struct tank *);
TRI_EVENT(tank_pumped, const struct tank *);

TRI_CONDITION(Fuller, (const struct tank *, tank), (const struct tank *, other)) {
    TRI_EMIT(tank_pumped, tank); /* ignored, where it might have deadlocked */
    return tank->level > other->level;
}

TRI_RULE(pumps_run_downhill, source, sink) {
    tri_starts_on(tank_joined, source, sink);
    tri_on(tank_pumped, source);
    tri_sample(Fuller, source, sink);
    tri_ltl("always (tank_pumped -> Fuller)");
}

Test(rules, a_condition_is_sampled_for_each_monitor) {
    struct tank high = {.level = 9}, middle = {.level = 5}, low = {.level = 1};
    TRI_EMIT(tank_joined, &middle, &low);
    assert_allowed(TRI_EMIT(tank_pumped, &middle));
    TRI_EMIT(tank_joined, &middle, &high);
    assert_breaks(pumps_run_downhill, TRI_EMIT(tank_pumped, &middle));
    cr_assert_eq(caught.latest.objects[1].object, (uintptr_t)&high);
    assert_contains(caught.latest.text, "by tank_pumped with !Fuller");
}

TRI_EVENT(system_up);
TRI_EVENT(system_down);

TRI_RULE(power) {
    tri_on(system_up);
    tri_on(system_down);
    tri_transition("off", "system_up", "on");
    tri_transition("on", "system_down", "off");
    tri_may_end_in("off");
}

Test(rules, a_state_machine_needs_no_parameters) {
    assert_allowed(TRI_EMIT(system_up));
    assert_allowed(TRI_EMIT(system_down));
    assert_allowed(TRI_EMIT(system_up));
    assert_breaks(power, tri_monitoring_finish());
    assert_breaks(power, TRI_EMIT(system_down));
}

TRI_EVENT(x);
TRI_EVENT(y);
TRI_EVENT(z);

static tri_property kind;
static const char *property;

static void describe_trial(tri_rule_builder *tri_builder_) {
    tri_on(x);
    tri_on(y);
    tri_on(z);
    tri_rule_set_property(tri_builder_, kind, property);
}

static tri_rule trial = {"trial", "trial.c", 3, .describe = describe_trial};

static tri_status start_trial(tri_property new_kind, const char *text) {
    tri_rule_stop(&trial);
    kind = new_kind;
    property = text;
    return tri_rule_start(&trial);
}

/* The number of the step that fails, counting the end as one; or 0. */
static int failing_step(const char *steps) {
    int failure = 0;
    for (int i = 0; steps[i]; i++)
        if (steps[i] == 'x' ? TRI_EMIT(x) : steps[i] == 'y' ? TRI_EMIT(y) : TRI_EMIT(z))
            failure = i + 1;
    bool owed = tri_monitoring_finish() != TRI_OK && !failure;
    return owed ? (int)strlen(steps) + 1 : failure;
}

Test(rules, each_kind_of_property_fails_as_early_as_it_can) {
    static const struct {
        tri_property kind;
        int failure;
        const char *text, *steps;
    } rows[] = {
        {TRI_PROPERTY_LTL, 2, "G(y -> X(x & z))", "xy"},
        {TRI_PROPERTY_LTL, 2, "G(x -> X y)", "x"},
        {TRI_PROPERTY_LTL, 0, "G(x -> weak_next y)", "x"},
        {TRI_PROPERTY_LTL, 0, "G(z -> !X true)", "xz"},
        {TRI_PROPERTY_LTL, 3, "G(z -> !X true)", "xzx"},
        {TRI_PROPERTY_LTL, 1, "F x", ""},
        {TRI_PROPERTY_REGEX, 0, "x y? (z | x x)+", "xxxz"},
        {TRI_PROPERTY_REGEX, 4, "x y? (z | x x)+", "xyxy"},
        {TRI_PROPERTY_REGEX, 3, "x y? (z | x x)+", "xy"},
        {TRI_PROPERTY_REGEX, 0, "!x . [x | y]*", "zzyx"},
        {TRI_PROPERTY_REGEX, 3, "!x . [x | y]*", "yxz"},
        {TRI_PROPERTY_NEVER, 5, ".* x y+ z", "zxyyzx"},
        {TRI_PROPERTY_NEVER, 0, "x y+ z", "zxyz"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        assert_allowed(start_trial(rows[i].kind, rows[i].text));
        cr_assert_eq(failing_step(rows[i].steps), rows[i].failure, "%s on %s", rows[i].text,
                     rows[i].steps);
    }
}

Test(rules, a_useless_or_malformed_rule_says_so_when_it_is_built) {
    static const struct {
        tri_property kind;
        const char *text, *cause;
    } rows[] = {
        {TRI_PROPERTY_LTL, "G(x -> !y)", "trial.c:3: rule trial: it can never fail"},
        {TRI_PROPERTY_LTL, "G(x -> F x)", "can never fail"},
        {TRI_PROPERTY_REGEX, ".*", "can never fail"},
        {TRI_PROPERTY_LTL, "F(x & y)", "can never hold"},
        {TRI_PROPERTY_LTL, "GF x & GF y", "can never hold"},
        {TRI_PROPERTY_NEVER, "x*", "can never hold"},
        {TRI_PROPERTY_LTL, "G(x -> F w)", "column 10: \"w\" is not an event or condition"},
        {TRI_PROPERTY_REGEX, "x (y | )", "column 8: expected a name"},
        {TRI_PROPERTY_REGEX, "x [F y]", "cannot have a temporal operator"},
        {TRI_PROPERTY_LTL, NULL, "is NULL"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        cr_assert_eq(start_trial(rows[i].kind, rows[i].text), TRI_BAD_INPUT, "%s", rows[i].text);
        assert_contains(tri_message(), rows[i].cause);
    }
}
