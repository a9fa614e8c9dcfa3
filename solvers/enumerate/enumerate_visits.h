/* Brings the workers' structures to the user's visitor, on the calling thread unless it allows
 * more.
 *
 * The calling thread is the first worker, and visits what the others hand over only between its own
 * parts. A hand-over costs microseconds, so where structures are many the others mostly wait, and
 * the enumeration is not much slower than on one thread. */
#ifndef SOLVERS_ENUMERATE_ENUMERATE_VISITS_H
#define SOLVERS_ENUMERATE_ENUMERATE_VISITS_H

#include "solvers/enumerate/parts.h"

/* Gives the worker's client its visitor. */
void visits_connect(struct worker *worker);

/* On the calling thread: visits what is waiting now, or all that comes until the workers end. */
void visits_serve(struct crew *crew);
void visits_serve_to_the_end(struct crew *crew);

#endif
