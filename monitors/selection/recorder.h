/* Records a run: its chances as they come, and its unique traces in a trie. The caller holds the
 * selector's lock. */
#ifndef MONITORS_SELECTION_RECORDER_H
#define MONITORS_SELECTION_RECORDER_H

#include "monitors/selection/selector.h"

/* Drops what was recorded before. */
tri_status recorder_configure(tri_record_options options);

bool recorder_wants_chances(void);
bool recorder_wants_traces(void);

static inline bool recorder_is_on(void) {
    return recorder_wants_chances() || recorder_wants_traces();
}

void recorder_add_chance(const struct choice_point *point, uint64_t trace);

/* Brings both files up to date, and fills in the counts of traces. */
tri_status recorder_save(tri_selection_counts *counts);

#endif
