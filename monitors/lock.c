/* Waiting for a lock. Its holder wakes nobody, which keeps releasing it down to one store. */
#include "monitors/lock.h"

#include <sched.h>
#include <time.h>

enum { SPINS = 200, YIELDS = 20, SLEEP_NANOSECONDS = 50000 };

void lock_wait(struct lock *lock) {
    for (unsigned tries = 0;
         atomic_load_explicit(&lock->held, memory_order_relaxed) || !lock_try(lock); tries++) {
        /* Sleeping lets a holder of lower priority run, which yielding does not. */
        if (tries > SPINS + YIELDS)
            nanosleep(&(struct timespec){.tv_nsec = SLEEP_NANOSECONDS}, NULL);
        else if (tries > SPINS)
            sched_yield();
    }
}
