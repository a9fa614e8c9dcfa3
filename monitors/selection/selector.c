/* Keeps a program's choice points and the traces that they have seen, both in bounded memory. At
 * either bound it errs towards monitoring. */
#include "monitors/selection/selector.h"

#include "contracts/status.h"
#include "monitors/selection/checks.h"
#include "monitors/selection/recorder.h"
#include "monitors/thread.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_POINTS = 1 << 18, MAX_SEEN = 1 << 20 };

#define DEFAULT_SETTING(name, kinds, standard, ...) .name = standard,
struct selector selector = {.policy = {.kind = POLICY_ALL, SETTINGS(DEFAULT_SETTING)}};
#undef DEFAULT_SETTING

static struct family points, seen;
static tri_selection_counts last_run;
static bool policy_is_from_environment, has_spoken;

bool selector_is_on(void) { return selector.policy.kind != POLICY_ALL || recorder_is_on(); }

struct choice_point *point_at(record_number point) {
    return point != NO_RECORD && point < points.end ? family_own(&points, point) : NULL;
}

record_number selector_point(uint64_t key, const char *subject, const char *file, int line,
                             uint32_t signature) {
    struct binding binding = {{key, selector.policy.kind == POLICY_VALG ? thread_number() : 0}};
    record_number point = family_find(&points, points.domain, &binding);
    if (point != NO_RECORD || points.end > MAX_POINTS) return point;
    point = family_add(&points, &binding);
    if (point == NO_RECORD) return point;
    uint64_t name = hash_add(hash_text(hash_text(signature, subject), file), (uint64_t)line);
    *point_at(point) = (struct choice_point){chooser_start(&selector.policy, name), subject, file,
                                             line, .signature = signature};
    return point;
}

static bool is_novel(uint64_t trace) {
    struct binding binding = {{trace}};
    if (family_find(&seen, seen.domain, &binding) != NO_RECORD) return false;
    if (seen.end > MAX_SEEN) family_clear(&seen);
    family_add(&seen, &binding);
    return true;
}

void selector_teach(record_number point, uint64_t trace) {
    if (!point_at(point)) return;
    if (selector.policy.kind == POLICY_ALL)
        recorder_add_chance(point_at(point), trace);
    else if (selector.policy.kind != POLICY_RANDOM)
        chooser_learn(&point_at(point)->chooser, &selector.policy, is_novel(trace));
}

static void forget(void) {
    family_clear(&points);
    family_clear(&seen);
    family_start_table(&points, 2, sizeof(struct choice_point));
    family_start_table(&seen, 1, 0);
    selector.counts = (tri_selection_counts){0};
}

static void say_what_was_skipped(const tri_selection_counts *counts) {
    fprintf(stderr,
            "tritium: selection (%s) skipped %" PRIu64 " of %" PRIu64 " monitors and %" PRIu64
            " of %" PRIu64 " heap checks",
            policy_name(selector.policy.kind), counts->skipped_monitors,
            counts->skipped_monitors + counts->monitors, counts->skipped_checks,
            counts->skipped_checks + counts->checks);
    if (counts->muted_violations)
        fprintf(stderr, ", and muted %" PRIu64 " violations", counts->muted_violations);
    fputc('\n', stderr);
    has_spoken = true;
}

static bool has_chances(const tri_selection_counts *counts) {
    return counts->monitors || counts->skipped_monitors || counts->checks ||
           counts->skipped_checks || counts->muted_violations;
}

/* Heap checks need no run, so the settings may change after some. What they skipped is still said.
 */
static void reconfigure(struct policy policy) {
    if (selector.policy.kind != POLICY_ALL && has_chances(&selector.counts))
        say_what_was_skipped(&selector.counts);
    selector.policy = policy;
    forget();
    checks_select(selector.policy.kind != POLICY_ALL || recorder_wants_chances());
}

static tri_status refuse_both(void) {
    return status_fail(
        TRI_BAD_INPUT,
        "a recording of chances needs the policy `all`, since it must have every chance");
}

tri_status selector_choose(const char *text) {
    struct policy policy;
    tri_status status = policy_parse(text, &policy);
    if (status != TRI_OK || policy_is_from_environment) return status;
    if (policy.kind != POLICY_ALL && recorder_wants_chances()) return refuse_both();
    lock_take(&selector.lock);
    reconfigure(policy);
    lock_release(&selector.lock);
    return TRI_OK;
}

/* A variable that is empty counts as unset. */
static const char *variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static tri_status record(tri_record_options options) {
    if (variable("TRITIUM_RECORD")) options.chances_path = variable("TRITIUM_RECORD");
    if (variable("TRITIUM_TRACES")) options.traces_path = variable("TRITIUM_TRACES");
    const char *megabytes = variable("TRITIUM_TRACE_MEGABYTES");
    if (megabytes) {
        char *end;
        long number = strtol(megabytes, &end, 10);
        if (*end || number < 1)
            return status_fail(TRI_BAD_INPUT,
                               "TRITIUM_TRACE_MEGABYTES is \"%s\", not a positive number",
                               megabytes);
        options.megabytes = (size_t)number;
    }
    if (options.chances_path && selector.policy.kind != POLICY_ALL) return refuse_both();
    lock_take(&selector.lock);
    tri_status status = recorder_configure(options);
    reconfigure(selector.policy);
    lock_release(&selector.lock);
    return status;
}

tri_status selector_record(const tri_record_options *options) {
    return record(options ? *options : (tri_record_options){0});
}

tri_status selector_read_environment(void) {
    const char *text = variable("TRITIUM_SELECT");
    tri_status status = text ? selector_choose(text) : TRI_OK;
    policy_is_from_environment = text;
    if (status != TRI_OK) status_append(" (from TRITIUM_SELECT)");
    return status == TRI_OK ? selector_record(NULL) : status;
}

tri_status selector_end_run(bool exiting) {
    lock_take(&selector.lock);
    tri_status status = recorder_save(&selector.counts);
    if (selector.policy.kind != POLICY_ALL &&
        (!exiting || !has_spoken || has_chances(&selector.counts)))
        say_what_was_skipped(&selector.counts);
    last_run = selector.counts;
    forget();
    lock_release(&selector.lock);
    return status;
}

tri_selection_counts tri_selection_last_run(void) {
    lock_take(&selector.lock);
    tri_selection_counts counts = last_run;
    lock_release(&selector.lock);
    return counts;
}
