/* Sets a translation's budgets, and says in its own terms which ran out. */
#include "monitors/logic/limits.h"

static const char beginning[] = "gave up: the translation needs more than";

struct translation {
    void (*job)(struct work *, void *);
    void *context;
};

static tri_status say_needs(int limit, const char *what) {
    return status_fail(TRI_GAVE_UP, "%s %d %s; split the formula into smaller ones", beginning,
                       limit, what);
}

void refuse_translation(struct work *work, int limit, const char *what) {
    work_escape(work, say_needs(limit, what));
}

static tri_status attempt(struct work *work, void *context) {
    const struct translation *translation = context;
    translation->job(work, translation->context);
    return TRI_OK;
}

static tri_status limit_and_attempt(struct work *work, void *context) {
    work_limit(work, MAX_STEPS, 0);
    work->memory_limit = (size_t)MAX_MEGABYTES << 20;
    tri_status status = work_try(work, attempt, context);
    if (status != TRI_GAVE_UP || !strncmp(tri_message(), beginning, sizeof beginning - 1))
        return status;
    return work->steps >= MAX_STEPS ? say_needs(MAX_STEPS, "steps")
                                    : say_needs(MAX_MEGABYTES, "MB of memory");
}

tri_status run_translation(void (*job)(struct work *, void *context), void *context) {
    return work_run(limit_and_attempt, &(struct translation){job, context});
}
