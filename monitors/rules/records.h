/* What the record of a binding holds. */
#ifndef MONITORS_RULES_RECORDS_H
#define MONITORS_RULES_RECORDS_H

#include "monitors/family.h"
#include "monitors/rules/plan.h"
#include "monitors/selection/watch.h"

/* A record's value is its progress: the monitor's state, and above it the sites of its latest
 * steps. A binding with no monitor, also one that selection skipped, is RETIRED. */

static inline monitor_state record_state(const struct record *record) {
    return (monitor_state)record->value;
}

/* The progress after a step at `site` that leads to `next`. */
static inline uint64_t progress_after(uint64_t progress, uint32_t site, monitor_state next) {
    return (progress >> 16 << 16 | site) << 16 | next;
}

/* The site of the step that came `age` steps before the latest, or 0 if there was none. */
static inline uint32_t progress_site(uint64_t progress, size_t age) {
    return (uint16_t)(progress >> 16 * (age + 1));
}

/* In the records of a rule whose plan notes events. */
struct times {
    uint64_t start;  /* of the slice; 0 if the binding has never had a monitor */
    uint64_t latest; /* event with exactly this binding; FOREVER after a creation event */
};

#define FOREVER UINT64_MAX

/* At the end of the records of a rule that samples the thread, or that is watched by selection. */
struct extras {
    struct watch watch;
    uint32_t owner;
};

static inline struct times *times_of(const struct family *family, record_number number) {
    return family_own(family, number);
}

static inline struct extras *extras_of(const struct family *family, record_number number) {
    return (struct extras *)family_record(family, number + 1) - 1;
}

#endif
