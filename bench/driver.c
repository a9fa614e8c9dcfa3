/* Times the test driver: how soon it finds each planted bug, and how many cases it runs a second.
 * Cases run in child processes, so the times are those of the wall clock. */
#include "bench/harness.h"
#include "tests/driver/planted.h"

#include <inttypes.h>
#include <time.h>

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void time_planted_bug(const struct planted_bug *bug) {
    double start = wall_seconds();
    tri_status status = test_planted(bug, (tri_test){.size = 8, .quiet = true});
    double seconds = wall_seconds() - start;
    if (status != TRI_VIOLATED || tri_last_test()->size != bug->smallest_size)
        bench_wrong(bug->name);
    char remark[64];
    snprintf(remark, sizeof remark, "size %zu, %" PRIu64 " cases", bug->smallest_size,
             tri_last_test()->cases);
    bench_at_most(bug->name, seconds, bench_scale(), "s", remark);
}

static void time_removal(const char *structure, tri_test test) {
    double start = wall_seconds();
    if (test_bundled(structure, TRI_VERB_REMOVE, NULL, test) != TRI_OK) bench_wrong(tri_message());
    printf("  %-14s size %3zu %10" PRIu64 " cases %8.3f s\n", structure, test.size,
           tri_last_test()->cases, wall_seconds() - start);
}

int main(void) {
    static const struct {
        const char *name;
        size_t size;
    } subjects[] = {
        {"bst", 8}, {"avl-tree", 12}, {"int-tree-map", 12}, {"linked-list", 7}, {"array-heap", 8}};
    enum { SUBJECTS = sizeof subjects / sizeof *subjects };
    bench_section("Planted bugs, found at their smallest size");
    for (int i = 0; i < PLANTED_BUGS; i++) time_planted_bug(&planted_bugs[i]);
    bench_section("Testing remove on every input up to a size");
    for (int i = 0; i < SUBJECTS; i++)
        time_removal(subjects[i].name, (tri_test){.size = subjects[i].size});
    bench_section("Testing remove on 6 random structures");
    for (int i = 0; i < SUBJECTS; i++)
        time_removal(subjects[i].name, (tri_test){.size = 200, .random = 6});
    return bench_finish();
}
