/* Looks elements up: by a scan in a short collection, and through a flat table in a long one. */
#include "contracts/collection.h"

enum { SHORT = 8 };

static uint32_t *place_of(const struct collection *collection, number element) {
    uint32_t mask = collection->table.count - 1;
    for (uint32_t at = hash_word((uint64_t)element);; at++) {
        uint32_t *place = &collection->table.at[at & mask];
        if (!*place || collection_at(collection, *place - 1) == element) return place;
    }
}

static void build_index(struct arena *arena, struct collection *collection) {
    size_t size = 32;
    while (size < (size_t)collection->count * 2) size *= 2;
    RESERVE(arena, &collection->table, size);
    RESERVE(arena, &collection->repeats, collection->count);
    collection->table.count = (uint32_t)size;
    memset(collection->table.at, 0, size * sizeof(uint32_t));
    for (uint32_t i = 0; i < collection->count; i++) {
        uint32_t *place = place_of(collection, collection_at(collection, i));
        collection->repeats.at[i] = 0;
        if (!*place) *place = i + 1;
        collection->repeats.at[*place - 1]++;
    }
    collection->is_indexed = true;
}

uint32_t collection_find(struct arena *arena, const struct collection *collection, number element) {
    if (collection->count <= SHORT) {
        for (uint32_t i = 0; i < collection->count; i++)
            if (collection_at(collection, i) == element) return i;
        return NOT_FOUND;
    }
    /* The index is a cache, and no part of the value. */
    if (!collection->is_indexed) build_index(arena, (struct collection *)collection);
    return *place_of(collection, element) - 1;
}

uint32_t collection_repeats(const struct collection *collection, uint32_t first) {
    if (first == NOT_FOUND) return 0;
    if (collection->count > SHORT) return collection->repeats.at[first];
    uint32_t repeats = 0;
    for (uint32_t i = first; i < collection->count; i++)
        repeats += collection_at(collection, i) == collection_at(collection, first);
    return repeats;
}
