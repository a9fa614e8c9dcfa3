/* Random rules on random runs, against a slicer that keeps every binding and replays each slice. */
#include "monitors/random.h"
#include "tests/monitors/support.h"

#include <stdio.h>
#include <tritium/monitor.h>
#include <tritium/selection.h>

enum { EVENTS = 5, STATES = 4, OBJECTS = 3, STEPS = 30, NOWHERE = STATES };

/* A binding is three digits in base BASE: an object's number, or 0 for none. */
enum { BASE = OBJECTS + 1, BINDINGS = BASE * BASE * BASE };

static struct {
    int parameter_count, domains[EVENTS], next[STATES][EVENTS];
    bool creates[EVENTS], final[STATES];
} model;

static tri_event events[EVENTS] = {
    {.name = "e0"}, {.name = "e1"}, {.name = "e2"}, {.name = "e3"}, {.name = "e4"}};
static const char *const state_names[STATES] = {"s0", "s1", "s2", "s3"};

static int digit(int binding, int parameter) { return binding >> 2 * parameter & 3; }

static bool is_part(int part, int whole) {
    for (int p = 0; p < 3; p++)
        if (digit(part, p) && digit(part, p) != digit(whole, p)) return false;
    return true;
}

static bool has_object(int binding, int object) {
    return digit(binding, 0) == object || digit(binding, 1) == object ||
           digit(binding, 2) == object;
}

static void describe(tri_rule_builder *builder) {
    for (int e = 0; e < EVENTS; e++) {
        tri_parameter_list arguments = {0};
        for (int p = 2; p >= 0; p--)
            if (model.domains[e] >> p & 1)
                arguments.parameters[arguments.count++].number = (unsigned)p;
        tri_rule_add_event(builder, model.creates[e], &events[e], arguments);
    }
    for (int s = 0; s < STATES; s++) {
        for (int e = 0; e < EVENTS; e++)
            if (model.next[s][e] != NOWHERE)
                tri_rule_add_transition(builder, state_names[s], events[e].name,
                                        state_names[model.next[s][e]]);
        if (model.final[s]) tri_rule_add_final_state(builder, state_names[s]);
    }
}

/* The last state is a harmless sink, so that some copies can be left out. State 0 starts. */
static void choose_model(uint64_t *seed) {
    model.parameter_count = (int)random_below(seed, 7);
    if (model.parameter_count > 3) model.parameter_count = 3;
    uint32_t harmless = random_below(seed, 4), creation = random_below(seed, 3);
    for (int e = 0; e < EVENTS; e++) {
        model.domains[e] = (int)random_below(seed, 1U << model.parameter_count);
        model.creates[e] = creation && (e == 0 || random_below(seed, 4) < creation - 1);
        for (int s = 0; s < STATES; s++) {
            bool sinks = s == STATES - 1 || random_below(seed, 6) < harmless;
            model.next[s][e] = sinks ? STATES - 1 : (int)random_below(seed, STATES - 1);
            if (!sinks && e && !random_below(seed, 6)) model.next[s][e] = NOWHERE;
        }
    }
    for (int s = 0; s < STATES; s++) model.final[s] = s == STATES - 1 || random_below(seed, 3);
}

static bool is_hopeful(int state, int steps) {
    if (state == NOWHERE || model.final[state]) return state != NOWHERE;
    for (int e = 0; e < EVENTS && steps; e++)
        if (is_hopeful(model.next[state][e], steps - 1)) return true;
    return false;
}

struct history {
    int events[STEPS], bindings[STEPS], length; /* an event about an ended object becomes -1 */
    bool monitored[BINDINGS];
};

static bool creates(int event) { return model.creates[event] || !model.creates[0]; }

/* The state after the binding's slice, or NOWHERE. Sets the step at which it failed. */
static int replay(const struct history *history, int binding, int *failure) {
    int state = 0;
    bool started = false;
    for (int i = 0; i < history->length; i++) {
        if (history->events[i] < 0 || !is_part(history->bindings[i], binding)) continue;
        started |= creates(history->events[i]);
        if (started) state = model.next[state][history->events[i]];
        *failure = i;
        if (started && !is_hopeful(state, STATES)) return NOWHERE;
    }
    return state;
}

static void expect_event(struct history *history, int event, int binding, int *expected) {
    history->events[history->length] = event;
    history->bindings[history->length++] = binding;
    for (int other = BINDINGS - 1; other >= 0; other--)
        if (history->monitored[other] && is_part(other, other | binding) &&
            is_part(binding, other | binding))
            history->monitored[other | binding] = true;
    history->monitored[binding] |= creates(event);
    for (int other = 0, failure; other < BINDINGS; other++)
        if (history->monitored[other] && replay(history, other, &failure) == NOWHERE)
            expected[other] += failure == history->length - 1;
}

/* Object 0 stands for the end of the run. */
static void expect_end(struct history *history, int object, int *expected) {
    for (int binding = 0, failure; binding < BINDINGS; binding++) {
        if (!history->monitored[binding] || (object && !has_object(binding, object))) continue;
        int state = replay(history, binding, &failure);
        expected[binding] += state != NOWHERE && !model.final[state];
        history->monitored[binding] = false;
    }
    for (int i = 0; i < history->length; i++)
        if (has_object(history->bindings[i], object)) history->events[i] = -1;
}

static tri_reaction tally(const tri_violation *violation, void *counts) {
    uintptr_t binding = 0;
    for (int p = 0; p < 3; p++) binding |= violation->objects[p].object << 2 * p;
    ((int *)counts)[binding]++;
    return TRI_RETIRE;
}

/* A selective run may report less than is expected, but never anything else. */
static bool agree(const int *expected, const int *reported, bool selective) {
    for (int binding = 0; binding < BINDINGS; binding++)
        if (selective ? reported[binding] > expected[binding]
                      : reported[binding] != expected[binding])
            return false;
    return true;
}

static int compare_run(uint64_t *seed, int round, bool selective) {
    struct history history = {.length = 0};
    int total = 0;
    for (int step = 0; step <= STEPS; step++) {
        int expected[BINDINGS] = {0}, reported[BINDINGS] = {0};
        tri_on_violation(tally, reported);
        if (step == STEPS) {
            expect_end(&history, 0, expected);
            tri_monitoring_finish();
        } else if (!random_below(seed, 10)) {
            int object = 1 + (int)random_below(seed, OBJECTS);
            expect_end(&history, object, expected);
            TRI_END(object);
        } else {
            int event = (int)random_below(seed, EVENTS), binding = 0, count = 0;
            uintptr_t objects[3] = {0};
            for (int p = 2; p >= 0; p--) {
                if (!(model.domains[event] >> p & 1)) continue;
                objects[count] = 1 + random_below(seed, 2 + round % 2);
                binding |= (int)objects[count++] << 2 * p;
            }
            expect_event(&history, event, binding, expected);
            tri_emit(tri_site_at(&events[event], __FILE__, __LINE__), objects[0], objects[1],
                     objects[2]);
        }
        if (!agree(expected, reported, selective)) cr_assert_fail("round %d, step %d", round, step);
        for (int binding = 0; binding < BINDINGS; binding++) total += reported[binding];
    }
    return total;
}

/* Returns the number of violations. */
static int compare_rules(int count, const char *policy) {
    uint64_t seed = 4;
    int violations = 0;
    cr_assert_eq(tri_select(policy), TRI_OK);
    for (int round = 0; round < count; round++) {
        choose_model(&seed);
        tri_rule rule = {"random", __FILE__, __LINE__, .describe = describe};
        for (int p = 0; p < model.parameter_count; p++) rule.parameters[p] = state_names[p];
        /* It may be unable to fail, or leave a parameter out. */
        if (tri_rule_start(&rule) != TRI_OK) continue;
        for (int run = 0; run < 3; run++)
            violations += compare_run(&seed, round, strcmp(policy, "all") != 0);
        tri_rule_stop(&rule);
    }
    return violations;
}

Test(slicing, the_same_bindings_fail_at_the_same_steps) {
    cr_assert_gt(compare_rules(2500, "all"), 10000);
}

Test(slicing, skipping_never_raises_a_false_alarm) {
    cr_assert_not_null(freopen("/dev/null", "w", stderr));
    int all = compare_rules(500, "all");
    static const char *const policies[] = {"random,rate=0.5", "valg,epsilon=1",
                                           "adaptive,warmup=0,patience=0,growth=2"};
    for (int i = 0; i < 3; i++) {
        int found = compare_rules(500, policies[i]);
        cr_assert(found > all / 4 && found < all, "%s: %d of %d", policies[i], found, all);
    }
}
