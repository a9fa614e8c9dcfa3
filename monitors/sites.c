/* The table of sites by number, and the sites that wrappers name at run time. */
#include "monitors/sites.h"

#include "monitors/hash.h"
#include "monitors/thread.h"

#include <pthread.h>
#include <stdlib.h>

enum { BUCKET_COUNT = 4096 };

/* Chains only ever grow at the head, so they are read without the mutex. */
struct named_site {
    tri_event_site site;
    struct named_site *next;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static tri_event_call calls[UNKNOWN_SITE + 1];
static uint64_t hashes[UNKNOWN_SITE + 1];
static uint32_t count;
static struct named_site *buckets[BUCKET_COUNT];

uint32_t site_enrol(tri_event_site *site) {
    pthread_mutex_lock(&mutex);
    uint32_t number = site->number;
    if (number == NO_SITE) {
        number = count < UNKNOWN_SITE ? ++count : count;
        if (number != UNKNOWN_SITE) {
            const char *event = site->event ? site->event->name : NULL;
            calls[number] = (tri_event_call){event, site->file, site->line};
            hashes[number] = hash_text(hash_text((uint64_t)site->line, event), site->file);
        }
        __atomic_store_n(&site->number, number, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&mutex);
    return number;
}

tri_event_call site_call(uint32_t number) {
    return number == UNKNOWN_SITE ? (tri_event_call){"an event", NULL, 0} : calls[number];
}

uint64_t site_hash(uint32_t number) { return hashes[number]; }

static tri_event_site *find(struct named_site **bucket, const tri_event_site *wanted) {
    for (struct named_site *named = __atomic_load_n(bucket, __ATOMIC_ACQUIRE); named;
         named = named->next)
        if (named->site.line == wanted->line && named->site.file == wanted->file &&
            named->site.event == wanted->event)
            return &named->site;
    return NULL;
}

tri_event_site *tri_site_at(tri_event *event, const char *file, int line) {
    tri_event_site wanted = {event, file, line, NO_SITE};
    uint64_t hash = hash_object((uintptr_t)event, (uintptr_t)file + (uintptr_t)line);
    struct named_site **bucket = &buckets[hash % BUCKET_COUNT];
    tri_event_site *site = find(bucket, &wanted);
    if (site || thread_is_inside) return site;

    thread_is_inside = true;
    pthread_mutex_lock(&mutex);
    site = find(bucket, &wanted);
    struct named_site *named = site ? NULL : malloc(sizeof *named);
    if (named) {
        *named = (struct named_site){wanted, *bucket};
        __atomic_store_n(bucket, named, __ATOMIC_RELEASE);
        site = &named->site;
    }
    pthread_mutex_unlock(&mutex);
    thread_is_inside = false;
    return site;
}
