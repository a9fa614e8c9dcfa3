/* Hashes of text. xxHash is compiled in, so that programs have no more to link. */
#include "monitors/hash.h"

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

uint64_t hash_text(uint64_t hash, const char *text) {
    return text ? XXH3_64bits_withSeed(text, strlen(text), hash) : hash;
}
