#include "tests/monitors/catcher.h"

#include <pthread.h>
#include <stdio.h>

struct catcher caught;

static tri_reaction keep(const tri_violation *violation, void *context) {
    static char text[4096];
    pthread_mutex_lock(context);
    caught.count++;
    caught.latest = *violation;
    snprintf(text, sizeof text, "%s", violation->text);
    caught.latest.text = text;
    pthread_mutex_unlock(context);
    return caught.reaction;
}

void catch_violations(void) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    tri_on_violation(keep, &mutex);
}
