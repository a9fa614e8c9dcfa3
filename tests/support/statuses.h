/* Assertions on a status together with its message. */
#ifndef TESTS_SUPPORT_STATUSES_H
#define TESTS_SUPPORT_STATUSES_H

#include <string.h>
#include <tritium/criterion.h>

/* `parts` ends with NULL. */
static inline const char *first_missing(const char *text, const char *const *parts) {
    while (*parts && strstr(text, *parts)) parts++;
    return *parts;
}

#define assert_mentions(text, ...)                                                       \
    do {                                                                                 \
        const char *whole = (text);                                                      \
        const char *missing = first_missing(whole, (const char *[]){__VA_ARGS__, NULL}); \
        cr_assert(!missing, "\"%s\" is not in:\n%s", missing, whole);                    \
    } while (0)

/* Asserts that `call` gives `status`, with each of the texts in its message. */
#define assert_fails(call, status, ...)              \
    do {                                             \
        tri_assert_status(call, status);             \
        assert_mentions(tri_message(), __VA_ARGS__); \
    } while (0)

#endif
