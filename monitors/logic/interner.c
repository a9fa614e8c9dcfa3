/* Open addressing over the numbers of the entries. */
#include "monitors/logic/interner.h"

#include "monitors/hash.h"

#include <string.h>

static void grow(struct work *work, struct interner *interner) {
    interner->slot_count = interner->slot_count ? 4 * interner->slot_count : 64;
    interner->slots = NEW(work, uint32_t, interner->slot_count);
    uint32_t mask = interner->slot_count - 1;
    for (uint32_t i = 0; i < interner->entries.count; i++) {
        uint32_t slot = interner->entries.at[i].hash & mask;
        while (interner->slots[slot]) slot = (slot + 1) & mask;
        interner->slots[slot] = i + 1;
    }
}

uint32_t intern(struct work *work, struct interner *interner, const uint32_t *words,
                uint32_t length) {
    work_spend(work, 4 + length);
    if (2 * interner->entries.count >= interner->slot_count) grow(work, interner);
    uint64_t mixed = length;
    for (uint32_t i = 0; i < length; i++) mixed = hash_add(mixed, words[i]);
    uint32_t hash = (uint32_t)mixed, mask = interner->slot_count - 1, slot = hash & mask;
    size_t size = length * sizeof *words;
    for (; interner->slots[slot]; slot = (slot + 1) & mask) {
        const struct interned *entry = &interner->entries.at[interner->slots[slot] - 1];
        if (entry->hash == hash && entry->length == length &&
            (!length || !memcmp(entry->words, words, size)))
            return interner->slots[slot] - 1;
    }
    uint32_t *copy = NEW(work, uint32_t, length);
    if (length) memcpy(copy, words, size);
    APPEND(work, interner->entries, {copy, length, hash});
    interner->slots[slot] = interner->entries.count;
    return interner->entries.count - 1;
}
