/* A violation handler that keeps what it is given, for tests to look at. */
#ifndef TESTS_MONITORS_CATCHER_H
#define TESTS_MONITORS_CATCHER_H

#include "tests/monitors/support.h"

#include <tritium/monitor.h>

extern struct catcher {
    int count;
    tri_violation latest;
    tri_reaction reaction;
} caught;

/* For a suite's `.init`. */
void catch_violations(void);

/* Asserts that `call` breaks the rule called `rule_name`, once, and no other. */
#define assert_breaks(rule_name, call)                          \
    do {                                                        \
        int before = caught.count;                              \
        cr_assert_eq(call, TRI_VIOLATED);                       \
        cr_assert_eq(caught.count, before + 1);                 \
        cr_assert_str_eq(caught.latest.rule->name, #rule_name); \
    } while (0)

#define assert_allowed(call) cr_assert_eq(call, TRI_OK, "%s", tri_message())

#endif
