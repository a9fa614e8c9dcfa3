/* The selection of a running program: its policy, what it has learnt, and what it has skipped.
 *
 * One lock guards all of it, and the recorder too. It is taken with thread_is_inside set. */
#ifndef MONITORS_SELECTION_SELECTOR_H
#define MONITORS_SELECTION_SELECTOR_H

#include "monitors/family.h"
#include "monitors/lock.h"
#include "monitors/selection/chooser.h"

#include <tritium/selection.h>

extern struct selector {
    struct lock lock;
    struct policy policy;
    tri_selection_counts counts;
} selector;

/* Somewhere that chances arise: a rule's site, or a heap check's site and signature. */
struct choice_point {
    struct chooser chooser;
    const char *subject, *file; /* the subject is a rule or a contract */
    int line;
    uint32_t signature;

    /* Valg is paid at its next choice, for the trace of its latest monitor as it then stands. */
    uint64_t latest_trace;
    uint32_t latest_serial;
    bool is_unpaid;
    bool is_muted;
};

/* Whether the run selects or records. It changes only between runs. */
bool selector_is_on(void);

/* The point for this subject and place, which `key` identifies. Valg has one for each thread.
 * NO_RECORD if there is no room for it, and then the chance must be taken. */
record_number selector_point(uint64_t key, const char *subject, const char *file, int line,
                             uint32_t signature);

/* Moves when a point is added. NULL for NO_RECORD, or for a number left over from an earlier run.
 */
struct choice_point *point_at(record_number point);

/* Tells the point what a chance that it took has shown. */
void selector_teach(record_number point, uint64_t trace);

/* The functions below take the lock themselves. */

tri_status selector_read_environment(void);
tri_status selector_choose(const char *text);
tri_status selector_record(const tri_record_options *options);

/* Writes what was recorded, says what was skipped, and forgets what was learnt. */
tri_status selector_end_run(bool exiting);

#endif
