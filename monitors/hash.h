/* Hashes of a few machine words, cheap enough for every event. */
#ifndef MONITORS_HASH_H
#define MONITORS_HASH_H

#include <stdint.h>

/* 2^64 over the golden ratio. */
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

/* The hash of a sequence that ends in `word`. Both halves of the result are well mixed. */
static inline uint64_t hash_add(uint64_t hash, uint64_t word) {
    hash = (hash * 5 + word + 1) * HASH_MULTIPLIER;
    return hash ^ hash >> 32;
}

/* The same in one multiplication, for addresses. Folding the whole product keeps a regular stride
 * from crowding a table, as it does with the product's top bits alone. */
static inline uint64_t hash_object(uint64_t hash, uintptr_t object) {
#ifdef __SIZEOF_INT128__
    unsigned __int128 product = (unsigned __int128)(hash ^ object) * HASH_MULTIPLIER;
    return ((uint64_t)product >> 32) ^ (uint64_t)(product >> 64);
#else
    return hash_add(hash, object);
#endif
}

/* The hash of a sequence that ends in `text`, which may be NULL. It is the same in every run. */
uint64_t hash_text(uint64_t hash, const char *text);

#endif
