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

/* A shell command that compiles a program with the library into "$program". Its source follows,
 * as a file or as `-`. */
#define WITH_PROGRAM(source)                                                             \
    "program=$(mktemp) && trap 'rm -f $program' EXIT && $CC $CFLAGS -pthread -Iinclude " \
    "-xc " source " -xnone $BUILD/libtritium.a $LIBS -o $program 2>&1 && "

#endif
