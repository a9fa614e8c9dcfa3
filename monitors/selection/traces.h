/* The unique traces of every rule, in one trie, so that equal traces and common beginnings are
 * stored once. The caller holds the selector's lock. */
#ifndef MONITORS_SELECTION_TRACES_H
#define MONITORS_SELECTION_TRACES_H

#include "monitors/family.h"
#include "monitors/selection/saved.h"

#include <tritium/selection.h>

extern const struct saved_format traces_format;

enum trace_ending { TRACE_OBJECT_ENDED, TRACE_RUN_ENDED, TRACE_VIOLATED, TRACE_SETTLED };

/* Forgets every trace, and sets the limit. */
void traces_start(size_t megabytes);

/* A node stands for the steps that lead to it. NO_RECORD is a trace that did not fit, and stays so.
 */
record_number traces_root(const tri_rule *rule);
record_number traces_step(record_number node, uint32_t site, unsigned conditions);

/* Counts the trace. `hash` names it in the file, and in every other run. */
void traces_end(record_number node, enum trace_ending ending, uint64_t hash);

/* Fills in the counts of traces. Returns whether they have changed since the last call. */
bool traces_count(tri_selection_counts *counts);

/* One JSON object a line: a header, and then the traces in the order of their hashes. */
tri_status traces_write(FILE *file);

#endif
