/* Enumerates from a plain C predicate, as Korat does (Boyapati, Khurshid and Marinov, 2002). */
#ifndef SOLVERS_ENUMERATE_PREDICATE_H
#define SOLVERS_ENUMERATE_PREDICATE_H

#include "solvers/enumerate/scope.h"

void enumerate_by_predicate(struct work *work, const struct scope *scope, struct client *client);

#endif
