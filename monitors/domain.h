/* Sets of a rule's parameters, and objects for them. */
#ifndef MONITORS_DOMAIN_H
#define MONITORS_DOMAIN_H

#include <tritium/monitor.h>

/* A set of parameters, a bit for each. */
typedef unsigned domain;
enum { DOMAIN_COUNT = 1 << TRI_MAX_PARAMETERS };

static inline bool domain_includes(domain whole, domain part) { return !(part & ~whole); }

/* A set of domains, a bit for each. */
typedef unsigned domain_set;

#define FOR_DOMAINS(name, set)                                          \
    for (domain_set name##_rest = (set), name;                          \
         name##_rest && (name = (domain)__builtin_ctz(name##_rest), 1); \
         name##_rest &= name##_rest - 1)

/* Objects by parameter. Which of them count is said by a domain beside it. */
struct binding {
    uintptr_t objects[TRI_MAX_PARAMETERS];
};

#endif
