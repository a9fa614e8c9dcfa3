/* A correct program in which the allocation whose number is given fails. */
#include <stdio.h>
#include <stdlib.h>
#include <tritium/rules.h>

TRI_EVENT(allocated);
TRI_EVENT(viewed, long, long);
TRI_EVENT(iterated, long, long);
TRI_EVENT(has_next, long);
TRI_EVENT(next, long);
TRI_EVENT(changed, long);
TRI_RULE_HAS_NEXT(asks_first, has_next, next);
TRI_RULE_NO_STALE_VIEW_ITERATOR(fresh, viewed, iterated, next, changed);

static long countdown;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(name, parameters, arguments)                    \
    void *__real_##name parameters;                          \
    void *__wrap_##name parameters {                         \
        TRI_EMIT(allocated);                                 \
        return --countdown ? __real_##name arguments : NULL; \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
/* NOLINTEND(bugprone-reserved-identifier) */

int main(int argc, char **argv) {
    countdown = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    TRI_EMIT(viewed, 1, 2);
    for (long iterator = 10; iterator < 60; iterator++) {
        TRI_EMIT(iterated, 2, iterator);
        TRI_EMIT(has_next, iterator);
        TRI_EMIT(next, iterator);
        TRI_EMIT(changed, 1);
        TRI_EMIT_AT("wrapped.c", 1, iterated, 2, iterator);
        TRI_EMIT(has_next, iterator);
        TRI_EMIT(next, iterator);
    }
    if (countdown > 0) puts("no allocation failed");
}
