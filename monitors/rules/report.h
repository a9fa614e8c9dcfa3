/* Puts a violation into the user's terms. */
#ifndef MONITORS_RULES_REPORT_H
#define MONITORS_RULES_REPORT_H

#include "monitors/rules/slicer.h"

/* `site` is that of the call under way. The violation's text is the thread's message. */
tri_violation report_violation(const struct finding *finding, uint32_t site);

#endif
