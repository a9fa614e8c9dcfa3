/* Korat's counts at the small sizes, by every route. `make bench` has the large ones. */
#include "tests/enumerate/counts.h"

#include <tritium/criterion.h>
#include <tritium/subject.h>

typedef void count_check(const struct korat_count *count, const tri_subject *subject);

/* Checks the rows that Korat finishes within `most_explored` candidates. */
static void for_small_counts(uint64_t most_explored, count_check *check) {
    FILE *file = fopen(KORAT_COUNTS, "r");
    cr_assert_not_null(file);
    int rows = 0;
    for (struct korat_count count; korat_count_read(file, &count);) {
        if (count.explored > most_explored) continue;
        tri_subject subject;
        tri_assert_ok(tri_find_subject(count.subject, &subject));
        check(&count, &subject);
        rows++;
    }
    fclose(file);
    cr_assert_geq(rows, 30);
}

static tri_tally tally_of(const tri_subject *subject, tri_enumeration enumeration) {
    tri_tally tally;
    tri_assert_ok(tri_enumerate_subject(subject, &enumeration, NULL, NULL, &tally));
    return tally;
}

static tri_tally expect_count(const struct korat_count *count, const tri_subject *subject,
                              tri_enumeration enumeration) {
    enumeration.size = count->size;
    tri_tally tally = tally_of(subject, enumeration);
    cr_expect_eq(tally.valid, count->valid, "%s of size %u gave %" PRIu64, count->subject,
                 count->size, tally.valid);
    return tally;
}

static void from_notation(const struct korat_count *count, const tri_subject *subject) {
    expect_count(count, subject, (tri_enumeration){0});
}

static void by_sat(const struct korat_count *count, const tri_subject *subject) {
    expect_count(count, subject, (tri_enumeration){.solver = TRI_SOLVER_SAT});
}

static void from_c(const struct korat_count *count, const tri_subject *subject) {
    tri_tally tally =
        expect_count(count, subject, (tri_enumeration){.predicate = subject->predicate});
    if (korat_count_has_same_search(count)) cr_expect_eq(tally.explored, count->explored);
}

static void split_every_way(const struct korat_count *count, const tri_subject *subject) {
    for (int in_c = 0; in_c < 2; in_c++) {
        tri_enumeration enumeration = {.size = count->size,
                                       .predicate = in_c ? subject->predicate : NULL};
        tri_tally whole = tally_of(subject, enumeration), sum = {0};
        enumeration.threads = 3;
        tri_tally threaded = expect_count(count, subject, enumeration);
        enumeration.shards = 2 + count->size % 3;
        for (enumeration.shard = 1; enumeration.shard <= enumeration.shards; enumeration.shard++) {
            enumeration.threads = 1 + enumeration.shard % 2;
            tri_tally share = tally_of(subject, enumeration);
            sum.valid += share.valid;
            sum.explored += share.explored;
        }
        cr_expect_eq(sum.valid, count->valid, "%s of size %u", count->subject, count->size);
        cr_expect_eq(sum.explored, threaded.explored, "%s of size %u", count->subject, count->size);
        cr_expect_eq(sum.explored, whole.explored, "%s of size %u", count->subject, count->size);
    }
}

Test(korat_counts, come_from_the_notation) { for_small_counts(400000, from_notation); }
Test(korat_counts, come_from_sat) { for_small_counts(1000, by_sat); }
Test(korat_counts, come_from_c_predicates) { for_small_counts(400000, from_c); }
Test(korat_counts, are_the_same_on_threads_and_in_shards) {
    for_small_counts(20000, split_every_way);
}

Test(korat_counts, generators_agree_with_the_notation_and_with_c) {
    for (const char *const *name = (const char *[]){"korat/binary-tree", "red-black-shapes", NULL};
         *name; name++) {
        tri_subject subject;
        tri_assert_ok(tri_find_subject(*name, &subject));
        for (unsigned size = 0; size <= 8; size++) {
            struct korat_count count = {.size = size};
            count.valid =
                tally_of(&subject, (tri_enumeration){.size = size, .predicate = subject.predicate})
                    .valid;
            from_notation(&count, &subject);
            expect_count(&count, &subject,
                         (tri_enumeration){.generator = subject.generator,
                                           .generated = subject.generated,
                                           .threads = 1 + size % 2});
        }
    }
}

Test(korat_counts, shards_are_even) {
    tri_subject subject;
    tri_assert_ok(tri_find_subject("korat/binary-tree", &subject));
    for (unsigned i = 0; i < 8; i++) {
        tri_enumeration enumeration = {.size = 10,
                                       .predicate = i / 4 ? subject.predicate : NULL,
                                       .shard = 1 + i % 4,
                                       .shards = 4};
        double share = (double)tally_of(&subject, enumeration).valid / 16796;
        cr_expect(share > 0.2 && share < 0.3, "shard %u has %g of the trees", i, share);
    }
}
