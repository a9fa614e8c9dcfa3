/* Tells how far an enumeration has got: on a terminal as it runs, and when a signal ends it. */
#ifndef SOLVERS_ENUMERATE_ENUMERATE_PROGRESS_H
#define SOLVERS_ENUMERATE_ENUMERATE_PROGRESS_H

#include "solvers/enumerate/parts.h"

/* Only one enumeration in a program is followed at a time: the first to start. */
void enumerate_progress_start(struct crew *crew);
void enumerate_progress_end(const struct crew *crew);

#endif
