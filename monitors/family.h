/* The records of all bindings with one domain, found by the whole binding or by a part of it.
 *
 * Records lie in one array and are named by their places in it, so a slot of an index and a link
 * take four bytes each. Records that share a part form a doubly linked chain, and the index holds
 * its head. A flat table, because a look-up here is the whole cost of an event. */
#ifndef MONITORS_FAMILY_H
#define MONITORS_FAMILY_H

#include "monitors/domain.h"
#include "monitors/hash.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint32_t record_number;
enum { NO_RECORD, RECORD_BITS = 26, MAX_RECORDS = (1 << RECORD_BITS) - 1 };

/* How many slots index_guess reads. So that it may, the last slot is followed by empty ones. */
enum { WINDOW = 4 };

/* The links of each index follow the objects, and the owner's other fields follow those. */
struct record {
    uint64_t value;      /* the owner's; a removed record has 0 in its low half */
    uintptr_t objects[]; /* those of the family's domain, in order */
};

struct links {
    record_number next, previous;
};

struct index {
    uint32_t *slots; /* a record's number under the top bits of its hash, or 0 */
    uint32_t mask, count;
    uint8_t key_length, links_offset;       /* the offset is 0 where the key is the whole binding */
    uint8_t parameters[TRI_MAX_PARAMETERS]; /* those of the key */
    uint8_t places[TRI_MAX_PARAMETERS];     /* where a record has their objects */
};

struct family {
    char *records;
    uint32_t stride, own_offset;
    record_number end, capacity, first_free;
    domain domain;
    domain_set keys;
    struct index indexes[DOMAIN_COUNT]; /* by key */
};

/* Starts an empty family whose records have `own_size` more bytes for its owner. */
void family_start(struct family *family, domain own, domain_set keys, size_t own_size);

/* Starts one as a plain table, whose keys are the first `key_length` objects of a binding. */
static inline void family_start_table(struct family *family, unsigned key_length, size_t own_size) {
    domain own = (1U << key_length) - 1;
    family_start(family, own, 1U << own, own_size);
}

/* Frees the records, and leaves the family empty. */
void family_clear(struct family *family);

/* Adds a zeroed record for a binding that has none. NO_RECORD if there is no memory. Records move.
 */
record_number family_add(struct family *family, const struct binding *binding);

record_number family_find_or_add(struct family *family, const struct binding *binding);

void family_remove(struct family *family, record_number number);

/* Writes the record's objects into `binding`, and leaves its other objects alone. */
void family_read_binding(const struct family *family, record_number number,
                         struct binding *binding);

static inline struct record *family_record(const struct family *family, record_number number) {
    return (struct record *)(family->records + (size_t)number * family->stride);
}

static inline void *family_own(const struct family *family, record_number number) {
    return (char *)family_record(family, number) + family->own_offset;
}

static inline struct links *record_links(struct record *record, const struct index *index) {
    return (struct links *)((char *)record + index->links_offset);
}

static inline record_number family_next(const struct family *family, domain key,
                                        record_number number) {
    const struct index *index = &family->indexes[key];
    return index->links_offset ? record_links(family_record(family, number), index)->next
                               : NO_RECORD;
}

/* Callers pass a constant `length` where they can, and the tests on it fold away. */
static inline uint32_t hash_key(unsigned length, uintptr_t first, uintptr_t second,
                                uintptr_t third) {
    uint64_t hash = length > 0 ? hash_object(0, first) : 0;
    if (length > 1) hash = hash_object(hash, second);
    return (uint32_t)(length > 2 ? hash_object(hash, third) : hash);
}

static inline record_number slot_record(uint32_t slot) { return slot & MAX_RECORDS; }

static inline bool record_has_key(const struct record *record, const struct index *index,
                                  unsigned length, uintptr_t first, uintptr_t second,
                                  uintptr_t third) {
    return (length < 1 || record->objects[index->places[0]] == first) &&
           (length < 2 || record->objects[index->places[1]] == second) &&
           (length < 3 || record->objects[index->places[2]] == third);
}

/* The record that most likely has the key with this hash, or NO_RECORD. It is chosen among the
 * first few slots without a branch, since a mispredicted one would wait for memory twice. */
static inline record_number index_guess(const struct index *index, uint32_t hash) {
    const uint32_t *window = &index->slots[hash & index->mask];
#ifdef __SSE2__
    __m128i differences =
        _mm_xor_si128(_mm_loadu_si128((const __m128i *)window), _mm_set1_epi32((int)hash));
    __m128i matches =
        _mm_cmpeq_epi32(_mm_srli_epi32(differences, RECORD_BITS), _mm_setzero_si128());
    window +=
        __builtin_ctz((unsigned)_mm_movemask_ps(_mm_castsi128_ps(matches)) | 1U << (WINDOW - 1));
#endif
    return slot_record(*window);
}

/* The record of `binding` if `key` is the family's domain, and otherwise the first of those that
 * agree with it on `key`. */
record_number family_find(const struct family *family, domain key, const struct binding *binding);

#endif
