/* Hands violations to the handler, and keeps the tally that decides whether the run passes. */
#ifndef MONITORS_RULES_OUTCOME_H
#define MONITORS_RULES_OUTCOME_H

#include "monitors/rules/slicer.h"

/* Reports and frees the findings, with no lock held. Returns the status for the call. */
tri_status outcome_report(struct findings *findings);

/* Monitoring is incomplete, as the message says. May be called with a rule locked. */
void outcome_note_trouble(struct findings *findings, tri_status status);

/* A declared rule could not be built, or the environment's settings are bad, as the message says.
 * No run can pass. */
void outcome_note_bad_setup(tri_status status);
tri_status outcome_of_setup(void);

/* The outcome of the run, whose tally is then cleared. With `unseen_only`, violations that went to
 * the program's own handler do not count. */
tri_status outcome_take(bool unseen_only);

#endif
