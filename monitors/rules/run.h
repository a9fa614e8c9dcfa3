/* The rules of the program, from their declaration to the end of the run. */
#ifndef MONITORS_RULES_RUN_H
#define MONITORS_RULES_RUN_H

#include "monitors/rules/slicer.h"

/* Builds the rules that wait to be built. A failure is printed, and counts against the run. */
void run_start(void);

/* The running rules, linked by `next`. Rules that start later are added in front. */
slicer *run_rules(void);

/* After an event was lost: drops every monitor, and makes none until the next run. */
void run_abandon_monitors(void);

#endif
