/* Starts and stops rules, and ends the run, also when the program exits without doing so.
 *
 * The lists of rules and of subscriptions change under a mutex, and events read them without it. */
#include "monitors/rules/run.h"

#include "contracts/status.h"
#include "monitors/rules/events.h"
#include "monitors/rules/outcome.h"
#include "monitors/thread.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static tri_rule *waiting, **waiting_end = &waiting;
static slicer *running;
static pid_t starter; /* the process that started monitoring, or 0 */

static void enter(void) {
    thread_is_inside = true;
    pthread_mutex_lock(&mutex);
}

static void leave(void) {
    pthread_mutex_unlock(&mutex);
    thread_is_inside = false;
}

slicer *run_rules(void) { return __atomic_load_n(&running, __ATOMIC_ACQUIRE); }

/* The link that points to `subscription`, or with NULL the end of the event's list. */
static struct tri_subscription **find_link(const slicer *rule, unsigned event,
                                           const struct tri_subscription *subscription) {
    struct tri_subscription **link = &rule->plan->vocabulary.events[event].event->subscriptions;
    while (*link != subscription) link = &(*link)->next;
    return link;
}

static tri_status start_rule(tri_rule *rule) {
    if (rule->running) return TRI_OK;
    struct plan *plan;
    tri_status status = plan_rule(rule, &plan);
    slicer *started = status == TRI_OK ? slicer_new(plan) : NULL;
    if (!started) {
        char cause[2048];
        snprintf(cause, sizeof cause, "%s", status == TRI_OK ? "no memory for it" : tri_message());
        return status_fail(status == TRI_OK ? TRI_NO_MEMORY : status, "%s:%d: rule %s: %s",
                           rule->file, rule->line, rule->name, cause);
    }
    rule->running = started;
    started->next = running;
    __atomic_store_n(&running, started, __ATOMIC_RELEASE);
    for (unsigned event = 0; event < started->plan->vocabulary.event_count; event++) {
        events_prepare(&started->subscriptions[event]);
        __atomic_store_n(find_link(started, event, NULL), &started->subscriptions[event],
                         __ATOMIC_RELEASE);
    }
    return TRI_OK;
}

static void start_waiting_rules(void) {
    if (!starter) starter = getpid();
    for (; waiting; waiting = waiting->next_declared) {
        tri_status status = start_rule(waiting);
        if (status != TRI_OK) outcome_note_bad_rule(status);
    }
    waiting_end = &waiting;
}

void run_start(void) {
    enter();
    start_waiting_rules();
    leave();
}

tri_status tri_monitoring_start(void) {
    run_start();
    return outcome_of_rules();
}

void tri_rule_declare(tri_rule *rule) {
    enter();
    *waiting_end = rule;
    waiting_end = &rule->next_declared;
    if (starter) start_waiting_rules();
    leave();
}

tri_status tri_rule_start(tri_rule *rule) {
    if (!rule || !rule->name || !rule->describe)
        return status_fail(TRI_BAD_INPUT, "tri_rule_start needs a rule with a name and a body");
    enter();
    tri_status status = start_rule(rule);
    leave();
    return status;
}

static void stop_rule(tri_rule *rule) {
    slicer *stopped = rule->running, **link = &running;
    while (*link != stopped) link = &(*link)->next;
    *link = stopped->next;
    for (unsigned event = 0; event < stopped->plan->vocabulary.event_count; event++)
        *find_link(stopped, event, &stopped->subscriptions[event]) =
            stopped->subscriptions[event].next;
    slicer_free(stopped);
    rule->running = NULL;
}

void tri_rule_stop(tri_rule *rule) {
    if (!rule) return;
    enter();
    for (waiting_end = &waiting; *waiting_end;) {
        if (*waiting_end == rule)
            *waiting_end = rule->next_declared;
        else
            waiting_end = &(*waiting_end)->next_declared;
    }
    if (rule->running) stop_rule(rule);
    leave();
}

/* With `closed`, other threads' later events make no monitors, which would start in mid-life. */
static struct findings end_rules(bool closed) {
    struct findings findings = {0};
    enter();
    for (slicer *rule = running; rule; rule = rule->next) {
        atomic_store(&rule->closed, closed);
        slicer_end_run(rule, &findings);
    }
    leave();
    return findings;
}

void run_abandon_monitors(void) { free(end_rules(true).at); }

static tri_status finish(bool exiting) {
    struct findings findings = end_rules(exiting);
    outcome_report(&findings);
    return outcome_take(exiting);
}

tri_status tri_monitoring_finish(void) {
    if (thread_is_inside) return status_fail(TRI_BAD_INPUT, "a condition cannot end the run");
    run_start();
    return finish(false);
}

/* The program is already exiting, and its own exit handlers and destructors have run. All that
 * changes is the status, as a leak checker changes it. A forked child holds only copies of its
 * parent's monitors, so it says nothing about them. */
__attribute__((destructor(101))) static void finish_at_exit(void) {
    if (thread_is_inside) return;
    enter();
    bool ours = starter == getpid();
    leave();
    tri_status status = ours ? finish(true) : TRI_OK;
    if (status == TRI_OK) return;
    fprintf(stderr, "tritium: %s\n", tri_message());
    fflush(NULL);
    _exit(status == TRI_VIOLATED ? 1 : status == TRI_BAD_INPUT ? 2 : 3);
}
