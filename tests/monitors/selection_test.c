/* Selection and recording in a running program. */
#include "structures/linked_list.h"
#include "tests/monitors/catcher.h"
#include "tests/support/shell.h"

#include <criterion/redirect.h>
#include <tritium/rules.h>
#include <tritium/selection.h>
#include <tritium/structure.h>
#include <unistd.h>

static void set_up(void) {
    catch_violations();
    cr_redirect_stderr();
}

TestSuite(selection, .init = set_up);

TRI_EVENT(asked, int);
TRI_EVENT(taken, int);
TRI_RULE_HAS_NEXT(asks_before_taking, asked, taken);

static void live_correctly(int count) {
    for (int object = 0; object < count; object++) {
        TRI_EMIT(asked, object);
        TRI_EMIT(taken, object);
        TRI_END(object);
    }
}

Test(selection, the_default_monitors_everything) {
    for (int object = 0; object < 5000; object++) TRI_EMIT(taken, object);
    cr_assert_eq(caught.count, 5000);
}

Test(selection, a_hot_site_is_skipped_and_a_cold_one_is_not) {
    static const char *const policies[] = {"valg", "adaptive"};
    for (int i = 0; i < 2; i++) {
        assert_allowed(tri_select(policies[i]));
        live_correctly(50000);
        assert_breaks(asks_before_taking, TRI_EMIT(taken, -1));
        cr_assert_eq(tri_monitoring_finish(), TRI_VIOLATED);
        tri_selection_counts counts = tri_selection_last_run();
        cr_assert_eq(counts.monitors + counts.skipped_monitors, 50001);
        cr_assert_lt(counts.monitors, i ? 200 : 3500);
    }
}

Test(selection, a_seed_repeats_a_run_which_says_what_it_skipped) {
    uint64_t monitors[3];
    for (int run = 0; run < 3; run++) {
        assert_allowed(tri_select(run < 2 ? "random,rate=0.5,seed=3" : "random,rate=0.5,seed=4"));
        live_correctly(10000);
        assert_allowed(tri_monitoring_finish());
        monitors[run] = tri_selection_last_run().monitors;
    }
    cr_assert_eq(monitors[0], monitors[1]);
    cr_assert_neq(monitors[0], monitors[2]);
    char line[200], expected[200];
    fflush(stderr);
    cr_assert_not_null(fgets(line, sizeof line, cr_get_redirected_stderr()));
    snprintf(expected, sizeof expected,
             "tritium: selection (random) skipped %d of 10000 monitors and 0 of 0 heap checks\n",
             10000 - (int)monitors[0]);
    cr_assert_str_eq(line, expected);
}

Test(selection, the_policy_cannot_change_while_monitors_live) {
    TRI_EMIT(asked, 1);
    cr_assert_eq(tri_select("adaptive"), TRI_BAD_INPUT);
    assert_contains(tri_message(), "before the first event");
    assert_allowed(TRI_EMIT(taken, 1));
}

TRI_EVENT(shown, int, int);
TRI_EVENT(walked, int, int);
TRI_EVENT(stepped, int);
TRI_EVENT(altered, int);
TRI_RULE_NO_STALE_VIEW_ITERATOR(views_stay_fresh, shown, walked, stepped, altered);

Test(selection, with_partial_bindings_the_choice_is_among_copies) {
    assert_allowed(tri_select("random,rate=0.25"));
    TRI_EMIT(shown, -1, -2);
    for (int iterator = 0; iterator < 1000; iterator++) TRI_EMIT(walked, -2, iterator);
    TRI_EMIT(altered, -1);
    for (int iterator = 0; iterator < 1000; iterator++) TRI_EMIT(stepped, iterator);
    tri_monitoring_finish();
    tri_selection_counts counts = tri_selection_last_run();
    cr_assert_eq(counts.monitors + counts.skipped_monitors, 1000);
    cr_assert_eq(counts.monitors, (uint64_t)caught.count);
    cr_assert(caught.count > 200 && caught.count < 300);
}

TRI_EVENT(forbidden);
TRI_RULE(never_happens) {
    tri_on(forbidden);
    tri_ltl("G !forbidden");
}

Test(selection, valg_mutes_a_place_that_broke_a_rule_without_parameters) {
    caught.reaction = TRI_RECOVER;
    assert_allowed(tri_select("valg"));
    for (int i = 0; i < 10; i++) TRI_EMIT(forbidden);
    assert_breaks(never_happens, TRI_EMIT(forbidden));
    cr_assert_eq(caught.count, 2);
    tri_monitoring_finish();
    cr_assert_eq(tri_selection_last_run().muted_violations, 9);
}

static bool add_unless_zero(struct linked_list *list, int key) {
    return !key || linked_list_add(list, key);
}

static bool find_unless_empty(const struct linked_list *list, int key) {
    return !list->size || linked_list_find(list, key);
}

static tri_status check(tri_verb verb, tri_any_function *function, struct linked_list *list,
                        int key) {
    const tri_structure *lists;
    assert_allowed(tri_find_structure("linked-list", &lists));
    return lists->methods[verb].call(tri_check_call_, function, list, key, &(int){0},
                                     &(bool){false});
}

Test(selection, an_unusual_argument_or_size_at_a_hot_site_is_checked) {
    assert_allowed(tri_select("adaptive"));
    struct linked_list list = {0};
    for (int i = 0; i < 3000; i++) {
        if (check(TRI_VERB_ADD, (tri_any_function *)add_unless_zero, &list, 5) ||
            check(TRI_VERB_FIND, (tri_any_function *)find_unless_empty, &list, 5) || list.size != 1)
            cr_assert_fail("%s", tri_message());
        linked_list_clear(&list);
    }
    cr_assert_eq(check(TRI_VERB_ADD, (tri_any_function *)add_unless_zero, &list, 0), TRI_VIOLATED);
    cr_assert_eq(check(TRI_VERB_FIND, (tri_any_function *)find_unless_empty, &list, 5),
                 TRI_VIOLATED);
    assert_contains(tri_message(), "one of those calls may be the cause");
    assert_allowed(tri_monitoring_finish());
    cr_assert_lt(tri_selection_last_run().checks, 100);
}

Test(selection, a_driver_that_checks_every_call_is_never_skipped) {
    assert_allowed(tri_select("random,rate=0"));
    const tri_structure *lists;
    assert_allowed(tri_find_structure("linked-list", &lists));
    tri_instance broken = {lists, &(struct linked_list){.size = 1}, NULL, 0};
    cr_assert_eq(tri_perform(&broken, TRI_MODE_CHECK, (tri_operation){.verb = TRI_VERB_FIND},
                             &(tri_answer){0}),
                 TRI_PRECONDITION);
}

Test(selection, recording_stops_growing_at_its_limit_and_says_so) {
    assert_allowed(tri_record(&(tri_record_options){.traces_path = "/dev/null", .megabytes = 1}));
    live_correctly(100000);
    for (int i = 0; i < 20000; i++) TRI_EMIT(asked, 1);
    TRI_END(1);
    live_correctly(10);
    assert_allowed(tri_monitoring_finish());
    cr_assert_eq(tri_selection_last_run().unique_traces, 1);
    cr_assert_eq(tri_selection_last_run().lost_traces, 1);
    char line[200];
    cr_assert_not_null(fgets(line, sizeof line, cr_get_redirected_stderr()));
    assert_contains(line, "reached its limit of 1 MB");
}

Test(selection, a_recording_that_cannot_be_written_fails_the_run) {
    assert_allowed(tri_record(&(tri_record_options){.chances_path = "/dev/full"}));
    cr_assert_eq(tri_select("valg"), TRI_BAD_INPUT);
    live_correctly(10);
    cr_assert_eq(tri_monitoring_finish(), TRI_BAD_INPUT);
    assert_contains(tri_message(), "cannot write /dev/full");
}

/* Runs `commands` in a new folder, where $program is the example and $tritium the command. */
static struct shell_result run_example(const char *commands) {
    return shell_run(
        "program=$(realpath $BUILD/examples/selection) tritium=$(realpath $BUILD/tritium) "
        "folder=$(mktemp -d) && trap 'rm -r $folder' EXIT && cd $folder && { %s; } 2>&1",
        commands);
}

Test(environment, chooses_the_policy_with_no_rebuild) {
    cr_assert_str_empty(run_example("$program").output);
    struct shell_result result = run_example("TRITIUM_SELECT=random,rate=0 $program");
    cr_assert_eq(result.status, 0);
    cr_assert_str_eq(
        result.output,
        "tritium: selection (random) skipped 1000 of 1000 monitors and 1000 of 1000 heap checks\n");
    result = run_example("TRITIUM_SELECT=adaptiv $program");
    cr_assert_eq(result.status, 2);
    assert_contains(result.output, "unknown policy \"adaptiv\"");
}

Test(environment, a_recording_is_tuned_and_the_tuning_is_loaded) {
    const char *output =
        run_example(
            "export TRITIUM_RECORD=r.csv && $program && $tritium tune r.csv --evaluate all && "
            "$tritium tune r.csv --output t.json && unset TRITIUM_RECORD && "
            "TRITIUM_SELECT=tuning=t.json $program")
            .output;
    assert_contains(output, "all: 2000 of 2000 monitors, 4 of 4 unique traces");
    assert_contains(output, "selection (adaptive) skipped 9");
}

Test(environment, traces_are_kept_whole_and_compared_between_runs) {
    const char *output = run_example("TRITIUM_TRACES=a $program && TRITIUM_TRACES=b $program 4 && "
                                     "$tritium traces a b | sed 's/ at [^,]*//'")
                             .output;
    cr_assert_str_eq(
        output,
        "+ sessions_end, 250 times, object ended\n    opened\n    served, 3 times\n    closed\n"
        "unique traces: 3 in both, 0 only in a, 1 only in b\n");
    struct shell_result result =
        run_example("TRITIUM_TRACES=a $program && head -n 3 a >b && $tritium traces b");
    cr_assert_eq(result.status, 2);
    assert_contains(result.output, "b is damaged");
}
