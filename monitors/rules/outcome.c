/* The handler, and the counts of what went wrong. */
#include "monitors/rules/outcome.h"

#include "contracts/status.h"
#include "monitors/rules/report.h"
#include "monitors/thread.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

enum { KEPT_TEXT_SIZE = 2048 };

/* The first failure of one kind, with its message. */
struct failure {
    tri_status status;
    char text[KEPT_TEXT_SIZE];
};

struct place {
    struct place_key {
        const tri_rule *rule;
        uint32_t site;
        bool owed;
    } key;
    size_t violations;
    UT_hash_handle hh;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static tri_violation_handler *handler;
static void *handler_context;
static struct failure bad_setup, incomplete, violated;
static size_t violation_count, unseen_count;
static bool bad_setup_seen;
static struct place *places;

void tri_on_violation(tri_violation_handler *new_handler, void *context) {
    pthread_mutex_lock(&mutex);
    handler = new_handler;
    handler_context = context;
    pthread_mutex_unlock(&mutex);
}

/* Returns whether it is the first. */
static bool keep(struct failure *failure, tri_status status, const char *text) {
    if (failure->status != TRI_OK) return false;
    failure->status = status;
    snprintf(failure->text, sizeof failure->text, "%s", text);
    return true;
}

void outcome_note_bad_setup(tri_status status) {
    fprintf(stderr, "tritium: %s\n", tri_message());
    pthread_mutex_lock(&mutex);
    keep(&bad_setup, status, tri_message());
    pthread_mutex_unlock(&mutex);
}

tri_status outcome_of_setup(void) {
    pthread_mutex_lock(&mutex);
    tri_status status = bad_setup.status;
    if (status != TRI_OK) status_fail(status, "%s", bad_setup.text);
    pthread_mutex_unlock(&mutex);
    return status;
}

/* What is owed is blamed on the last step taken, not on wherever the object ended. A place that
 * cannot be remembered only has its violations printed again. */
static size_t count_repeats(const struct finding *finding, uint32_t site) {
    struct place_key key;
    memset(&key, 0, sizeof key);
    key.rule = finding->slicer->plan->rule;
    key.owed = finding->kind != TRI_BAD_CALL;
    key.site = key.owed ? progress_site(finding->progress, 0) : site;
    struct place *place;
    HASH_FIND(hh, places, &key, sizeof key, place);
    if (place) return place->violations++;
    place = malloc(sizeof *place);
    if (!place) return 0;
    memcpy(&place->key, &key, sizeof key);
    place->violations = 1;
    HASH_ADD(hh, places, key, sizeof key, place);
    if (!place->hh.tbl) free(place);
    return 0;
}

static void report(const struct finding *finding, uint32_t site) {
    tri_violation violation = report_violation(finding, site);
    thread_is_inside = true;
    pthread_mutex_lock(&mutex);
    violation.repeats = count_repeats(finding, site);
    tri_violation_handler *handle = handler;
    void *context = handler_context;
    /* Counted first, since a handler need not return. */
    violation_count++;
    unseen_count += !handle;
    bool first = keep(&violated, TRI_VIOLATED, violation.text);
    if (!handle && !violation.repeats) fprintf(stderr, "%s\n", violation.text);
    pthread_mutex_unlock(&mutex);
    thread_is_inside = false;

    if (!handle || handle(&violation, context) != TRI_RECOVER) return;
    if (finding->kind == TRI_BAD_CALL) slicer_recover(finding);
    pthread_mutex_lock(&mutex);
    violation_count -= violation_count > 0;
    if (first) violated.status = TRI_OK;
    pthread_mutex_unlock(&mutex);
}

void outcome_note_trouble(struct findings *findings, tri_status status) {
    findings->trouble = status;
    pthread_mutex_lock(&mutex);
    bool first = keep(&incomplete, status, tri_message());
    pthread_mutex_unlock(&mutex);
    if (first) fprintf(stderr, "tritium: monitoring is incomplete: %s\n", tri_message());
}

tri_status outcome_report(struct findings *findings) {
    /* A handler that leaves by longjmp leaks this list, so one violation is kept on the stack. */
    struct finding last;
    for (size_t i = 0; i + 1 < findings->count; i++) report(&findings->at[i], findings->site);
    if (findings->count) last = findings->at[findings->count - 1];
    free(findings->at);
    if (!findings->count) return findings->trouble;
    report(&last, findings->site);
    /* The handler may have changed the message. */
    report_violation(&last, findings->site);
    return TRI_VIOLATED;
}

tri_status outcome_take(bool unseen_only) {
    thread_is_inside = true;
    pthread_mutex_lock(&mutex);
    tri_status status = TRI_OK;
    size_t count = unseen_only ? unseen_count : violation_count;
    if (count) {
        status = status_fail(TRI_VIOLATED, "%zu violation%s of temporal rules", count,
                             count > 1 ? "s" : "");
        if (!unseen_only && violated.status != TRI_OK)
            status_append("; the first:\n%s", violated.text);
        if (incomplete.status != TRI_OK)
            status_append("\nmonitoring is incomplete: %s", incomplete.text);
    } else if (incomplete.status != TRI_OK) {
        status = status_fail(incomplete.status, "monitoring is incomplete: %s", incomplete.text);
    } else if (bad_setup.status != TRI_OK && !(unseen_only && bad_setup_seen)) {
        status = status_fail(bad_setup.status, "monitoring is incomplete: %s", bad_setup.text);
    }
    bad_setup_seen = bad_setup.status != TRI_OK;
    incomplete.status = violated.status = TRI_OK;
    violation_count = unseen_count = 0;
    struct place *place = places;
    HASH_CLEAR(hh, places);
    for (struct place *next; place; place = next) {
        next = place->hh.next;
        free(place);
    }
    pthread_mutex_unlock(&mutex);
    thread_is_inside = false;
    return status;
}
