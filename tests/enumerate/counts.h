/* Reads the counts that Korat gives, for the tests and the benchmark. */
#ifndef TESTS_ENUMERATE_COUNTS_H
#define TESTS_ENUMERATE_COUNTS_H

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define KORAT_COUNTS "tests/data/korat-counts.tsv"

struct korat_count {
    char subject[64]; /* as it is registered */
    unsigned size;
    uint64_t valid, explored;
};

static inline bool korat_count_read(FILE *file, struct korat_count *count) {
    for (char line[256]; fgets(line, sizeof line, file);)
        if (sscanf(line, "%40s %u %" SCNu64 " %" SCNu64, stpcpy(count->subject, "korat/"),
                   &count->size, &count->valid, &count->explored) == 4)
            return true;
    return false;
}

/* Whether the subject's C predicate reads in the same order as Korat's example. */
static inline bool korat_count_has_same_search(const struct korat_count *count) {
    return !strcmp(count->subject, "korat/binary-tree") ||
           !strcmp(count->subject, "korat/search-tree");
}

#endif
