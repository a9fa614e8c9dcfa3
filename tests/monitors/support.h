/* What the monitors' tests share. */
#ifndef TESTS_MONITORS_SUPPORT_H
#define TESTS_MONITORS_SUPPORT_H

#include <criterion/criterion.h>
#include <string.h>

/* `text` is evaluated once. */
#define assert_contains(text, part)                                      \
    do {                                                                 \
        const char *whole = text;                                        \
        cr_assert(strstr(whole, part), "no \"%s\" in: %s", part, whole); \
    } while (0)

#endif
