/* What rules need of the code that takes events. */
#ifndef MONITORS_RULES_EVENTS_H
#define MONITORS_RULES_EVENTS_H

#include "monitors/rules/slicer.h"

/* Gives the subscription the quickest `take` function that can serve it. */
void events_prepare(struct tri_subscription *subscription);

#endif
