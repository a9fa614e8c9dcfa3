/* Linear probing with deletion by shifting back, so that short-lived objects leave no marks. */
#include "monitors/family.h"

#include <stdlib.h>
#include <string.h>

enum { SPARSE_SLOT_COUNT = 2048, FIRST_SLOT_COUNT = 32, FIRST_CAPACITY = 16 };

/* Every empty index points here, so that a look-up needs no test for one. Never written. */
static uint32_t no_slots[WINDOW];

static void empty(struct family *family) {
    family->records = NULL;
    family->end = 1;
    family->capacity = family->first_free = NO_RECORD;
    FOR_DOMAINS(key, family->keys) {
        family->indexes[key].slots = no_slots;
        family->indexes[key].mask = family->indexes[key].count = 0;
    }
}

void family_start(struct family *family, domain own, domain_set keys, size_t own_size) {
    *family = (struct family){.domain = own, .keys = keys};
    size_t size = sizeof(struct record) + (size_t)__builtin_popcount(own) * sizeof(uintptr_t);
    FOR_DOMAINS(key, keys) {
        struct index *index = &family->indexes[key];
        for (unsigned parameter = 0; parameter < TRI_MAX_PARAMETERS; parameter++) {
            if (!(key >> parameter & 1)) continue;
            index->parameters[index->key_length] = (uint8_t)parameter;
            index->places[index->key_length++] =
                (uint8_t)__builtin_popcount(own & ((1U << parameter) - 1));
        }
        if (key == own) continue;
        index->links_offset = (uint8_t)size;
        size += sizeof(struct links);
    }
    family->own_offset = (uint32_t)((size + 7) / 8 * 8);
    family->stride = family->own_offset + (uint32_t)own_size;
    empty(family);
}

void family_clear(struct family *family) {
    free(family->records);
    FOR_DOMAINS(key, family->keys) {
        if (family->indexes[key].slots != no_slots) free(family->indexes[key].slots);
    }
    empty(family);
}

static inline uint32_t home_of(const struct family *family, const struct index *index,
                               uint32_t slot) {
    const uintptr_t *objects = family_record(family, slot_record(slot))->objects;
    const uint8_t *places = index->places;
    if (index->key_length == 1) return hash_key(1, objects[places[0]], 0, 0) & index->mask;
    if (index->key_length == 0) return 0;
    return hash_key(index->key_length, objects[places[0]], objects[places[1]], objects[places[2]]) &
           index->mask;
}

struct probe {
    uint32_t *slot; /* the one that has the key, or the empty one where it would go */
    uint32_t tag;
};

__attribute__((always_inline)) static inline struct probe
probe_with(unsigned length, const struct family *family, const struct index *index,
           const struct binding *binding) {
    uintptr_t first = binding->objects[index->parameters[0]],
              second = binding->objects[index->parameters[1]],
              third = binding->objects[index->parameters[2]];
    uint32_t hash = hash_key(length, first, second, third), tag = hash & ~(uint32_t)MAX_RECORDS;
    for (;; hash++) {
        uint32_t *slot = &index->slots[hash & index->mask];
        if (!*slot || ((*slot ^ tag) <= MAX_RECORDS &&
                       record_has_key(family_record(family, slot_record(*slot)), index, length,
                                      first, second, third)))
            return (struct probe){slot, tag};
    }
}

__attribute__((always_inline)) static inline struct probe
probe(const struct family *family, const struct index *index, const struct binding *binding) {
    return index->key_length == 1 ? probe_with(1, family, index, binding)
                                  : probe_with(index->key_length, family, index, binding);
}

record_number family_find(const struct family *family, domain key, const struct binding *binding) {
    return slot_record(*probe(family, &family->indexes[key], binding).slot);
}

/* A family with one index spends its room on fewer collisions. */
static bool has_room(const struct family *family, const struct index *index) {
    bool sparse = index->mask < SPARSE_SLOT_COUNT - 1 || !(family->keys & (family->keys - 1));
    return index->count * (sparse ? 4 : 2) < index->mask;
}

static bool grow_index(const struct family *family, struct index *index) {
    struct index grown = *index;
    grown.mask = index->mask ? 2 * index->mask + 1 : FIRST_SLOT_COUNT - 1;
    grown.slots = calloc((size_t)grown.mask + WINDOW, sizeof *grown.slots);
    if (!grown.slots) return false;
    for (uint32_t i = 0; i <= index->mask; i++) {
        if (index->slots[i] == 0) continue;
        uint32_t slot = home_of(family, &grown, index->slots[i]);
        while (grown.slots[slot]) slot = (slot + 1) & grown.mask;
        grown.slots[slot] = index->slots[i];
    }
    if (index->slots != no_slots) free(index->slots);
    *index = grown;
    return true;
}

static record_number take_record(struct family *family) {
    record_number number = family->first_free;
    if (number != NO_RECORD) {
        family->first_free = (record_number)(family_record(family, number)->value >> 32);
        return number;
    }
    if (family->end >= family->capacity) {
        record_number capacity = family->capacity + family->capacity / 8 + FIRST_CAPACITY;
        if (capacity > MAX_RECORDS) return NO_RECORD;
        char *records = reallocarray(family->records, capacity, family->stride);
        if (!records) return NO_RECORD;
        family->records = records;
        family->capacity = capacity;
    }
    return family->end++;
}

record_number family_add(struct family *family, const struct binding *binding) {
    FOR_DOMAINS(key, family->keys) {
        struct index *index = &family->indexes[key];
        if (!has_room(family, index) && !grow_index(family, index)) return NO_RECORD;
    }
    record_number number = take_record(family);
    if (number == NO_RECORD) return NO_RECORD;
    struct record *record = family_record(family, number);
    record->value = 0;
    if (family->stride > family->own_offset)
        memset((char *)record + family->own_offset, 0, family->stride - family->own_offset);
    const struct index *whole = &family->indexes[family->domain];
    for (unsigned i = 0; i < whole->key_length; i++)
        record->objects[i] = binding->objects[whole->parameters[i]];

    FOR_DOMAINS(key, family->keys) {
        struct index *index = &family->indexes[key];
        struct probe found = probe(family, index, binding);
        record_number head = slot_record(*found.slot);
        if (index->links_offset) *record_links(record, index) = (struct links){head, NO_RECORD};
        if (head == NO_RECORD)
            index->count++;
        else
            record_links(family_record(family, head), index)->previous = number;
        *found.slot = found.tag | number;
    }
    return number;
}

record_number family_find_or_add(struct family *family, const struct binding *binding) {
    record_number number = family_find(family, family->domain, binding);
    return number != NO_RECORD ? number : family_add(family, binding);
}

static void vacate(const struct family *family, struct index *index, uint32_t hole) {
    for (uint32_t i = (hole + 1) & index->mask; index->slots[i]; i = (i + 1) & index->mask) {
        uint32_t displacement = (i - home_of(family, index, index->slots[i])) & index->mask;
        if (displacement < ((i - hole) & index->mask)) continue;
        index->slots[hole] = index->slots[i];
        hole = i;
    }
    index->slots[hole] = 0;
    index->count--;
}

void family_remove(struct family *family, record_number number) {
    struct record *record = family_record(family, number);
    FOR_DOMAINS(key, family->keys) {
        struct index *index = &family->indexes[key];
        struct links links = index->links_offset ? *record_links(record, index) : (struct links){0};
        if (links.next)
            record_links(family_record(family, links.next), index)->previous = links.previous;
        if (links.previous) {
            record_links(family_record(family, links.previous), index)->next = links.next;
            continue;
        }
        uint32_t slot = home_of(family, index, number);
        while (slot_record(index->slots[slot]) != number) slot = (slot + 1) & index->mask;
        if (links.next)
            index->slots[slot] += links.next - number;
        else
            vacate(family, index, slot);
    }
    record->value = (uint64_t)family->first_free << 32;
    family->first_free = number;
}

void family_read_binding(const struct family *family, record_number number,
                         struct binding *binding) {
    const struct index *whole = &family->indexes[family->domain];
    for (unsigned i = 0; i < whole->key_length; i++)
        binding->objects[whole->parameters[i]] = family_record(family, number)->objects[i];
}
