/* Selection among heap checks. */
#ifndef MONITORS_SELECTION_CHECKS_H
#define MONITORS_SELECTION_CHECKS_H

#include <stdbool.h>

/* Puts the selector in front of every heap check, or takes it away. */
void checks_select(bool on);

#endif
