/* A lock for sections of a few nanoseconds, which costs nothing until a second thread exists. */
#ifndef MONITORS_LOCK_H
#define MONITORS_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/single_threaded.h>

struct lock {
    atomic_bool held;
};

static inline bool lock_try(struct lock *lock) {
    return __libc_single_threaded ||
           !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

void lock_wait(struct lock *lock);

/* Code that holds a lock must not start a thread. */
static inline void lock_take(struct lock *lock) {
    if (!lock_try(lock)) lock_wait(lock);
}

static inline void lock_release(struct lock *lock) {
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
