/* Plain C types that the driver's tests describe, and that the C it writes is compiled against. */
#ifndef TESTS_DRIVER_CONTAINERS_H
#define TESTS_DRIVER_CONTAINERS_H

#include <stddef.h>

struct item {
    struct {
        int key;
    } entry;
    struct item *next;
};

struct queue {
    struct item *head, *tail;
};

/* A ring around a head that is no element. */
struct hook {
    struct hook *next, *previous;
};

struct anchor {
    int unused;
    struct hook head;
};

struct deque {
    int *slots;
    size_t capacity, first, count;
};

struct table {
    struct item *buckets[2];
};

#endif
