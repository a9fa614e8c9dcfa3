/* What the library's own readers add to <tritium/ltl.h>. */
#ifndef MONITORS_MONITOR_H
#define MONITORS_MONITOR_H

#include "monitors/logic/formula.h"

#include <tritium/ltl.h>

/* As tri_monitor_create, but a word in `known` is an atom even if it starts like an operator. */
tri_status monitor_create(const char *text, tri_traces traces, struct names known,
                          tri_monitor **monitor);

/* Says on standard error if the monitor has one state, and so can never change its verdict. */
void monitor_note_if_constant(const tri_monitor *monitor);

#endif
