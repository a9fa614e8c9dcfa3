/* What selection and recording keep in a monitor, and what the slicer tells them. */
#ifndef MONITORS_SELECTION_WATCH_H
#define MONITORS_SELECTION_WATCH_H

#include "monitors/selection/traces.h"

struct watch {
    uint64_t trace;      /* a hash of the steps so far, which is the same in every run */
    record_number node;  /* the steps themselves, if traces are recorded */
    record_number point; /* where the monitor was chosen, until that has been taught */
    uint32_t serial;     /* which of that point's monitors it is */
};

/* The watch of a monitor that has taken no step. */
struct watch watch_start(const tri_rule *rule);

/* A monitor with this watch could be made by an event at `site`. Returns whether it should be. */
bool watch_choose(struct watch *watch, const tri_rule *rule, uint32_t site);

void watch_step(struct watch *watch, uint32_t site, unsigned conditions);
void watch_end(struct watch *watch, enum trace_ending ending);

/* A rule without parameters is broken at `site`. Returns whether that should go unreported. */
bool watch_mutes(const tri_rule *rule, uint32_t site);

#endif
