/* Threads share containers and rules. Each plants a known number of faults, and all must be found.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <tritium/rules.h>

enum { THREADS = 4, ROUNDS = 20000, FAULT_EVERY = 100, BATCH = 50 };

TRI_EVENT(iterated, const void *, const void *);
TRI_EVENT(has_next, const void *);
TRI_EVENT(next, const void *);
TRI_EVENT(changed, const void *);
TRI_RULE_HAS_NEXT(asks_first, has_next, next);
TRI_RULE_NO_STALE_ITERATOR(fresh, iterated, next, changed);
TRI_RULE_ONE_THREAD(one_owner, has_next, next);

static char shared_container, own_containers[THREADS], iterators[THREADS][BATCH];
static atomic_int violations;

static tri_reaction count(const tri_violation *violation, void *context) {
    (void)context;
    violations += violation->rule == TRI_RULE_NAMED(fresh) ? 1 : ROUNDS;
    return violation->repeats % 2 ? TRI_RECOVER : TRI_RETIRE;
}

static void *work(void *own) {
    const char *batch = iterators[(char *)own - own_containers];
    for (int round = 0; round < ROUNDS; round++) {
        const char *iterator = &batch[round % BATCH];
        TRI_END(iterator);
        TRI_EMIT(iterated, round % 2 ? &shared_container : own, iterator);
        if (round % FAULT_EVERY == 0) TRI_EMIT(changed, own);
        TRI_EMIT_AT(__FILE__, round % 64, has_next, iterator);
        TRI_EMIT(next, iterator);
    }
    return NULL;
}

int main(void) {
    tri_on_violation(count, NULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, &own_containers[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    tri_monitoring_finish();
    printf("%d violations\n", violations);
    return violations != THREADS * ROUNDS / FAULT_EVERY;
}
