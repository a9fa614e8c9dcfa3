/* Numbers arrays of words 0, 1, 2, ... so that equal arrays get the same number. */
#ifndef MONITORS_LOGIC_INTERNER_H
#define MONITORS_LOGIC_INTERNER_H

#include "monitors/logic/limits.h"

struct interned {
    const uint32_t *words;
    uint32_t length, hash;
};

/* Zero is an empty interner. */
struct interner {
    VECTOR(struct interned) entries;
    uint32_t *slots; /* an entry's number plus one */
    uint32_t slot_count;
};

/* A new array is copied, and its number is the count of entries before the call. */
uint32_t intern(struct work *work, struct interner *interner, const uint32_t *words,
                uint32_t length);

static inline const uint32_t *interned_words(const struct interner *interner, uint32_t number) {
    return interner->entries.at[number].words;
}

#endif
