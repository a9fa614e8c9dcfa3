/* Selection among monitors, on two programs: one walks GLib hash tables, and one works on bundled
 * heaps under a rule that samples their invariant. Each is run from many sites, hot and cold, some
 * with bugs. A changed version of the first shows whether a tuning still holds. */
#include "bench/harness.h"
#include "bench/selection/selection.h"
#include "monitors/random.h"
#include "structures/array_heap.h"

#include <glib.h>
#include <stdlib.h>
#include <tritium/rules.h>
#include <tritium/structure.h>

enum { HOT = 6, SITES = 66, LINES_A_SITE = 10 };

TRI_EVENT(placed, GHashTable *, GHashTableIter *);
TRI_EVENT(moved, GHashTableIter *);
TRI_EVENT(changed, GHashTable *);
TRI_RULE_NO_STALE_ITERATOR(fresh, placed, moved, changed);

static const tri_structure *heaps;

TRI_EVENT(filled, struct array_heap *);
TRI_EVENT(edited, struct array_heap *);
TRI_CONDITION(ordered, (struct array_heap *, heap)) {
    return tri_sample_clause(heaps->description, NULL, (uintptr_t)heap) == TRI_OK;
}

TRI_RULE(heaps_stay_ordered, heap) {
    tri_starts_on(filled, heap);
    tri_on(edited, heap);
    tri_sample(ordered, heap);
    tri_ltl("G ordered");
}

/* One visit to a site. */
struct visit {
    int line, steps;
    bool is_faulty;
};

#define EMIT(offset, ...) TRI_EMIT_AT("program.c", visit.line + (offset), __VA_ARGS__)

static void walk_table(struct visit visit) {
    static GHashTable *table;
    if (!table) table = g_hash_table_new(NULL, NULL);
    for (guint key = g_hash_table_size(table); key < 64; key++)
        g_hash_table_add(table, GUINT_TO_POINTER(key));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, table);
    EMIT(0, placed, table, &iterator);
    for (int i = 0; i < visit.steps; i++) {
        EMIT(1, moved, &iterator);
        g_hash_table_iter_next(&iterator, NULL, NULL);
    }
    if (visit.is_faulty) {
        g_hash_table_remove(table, GUINT_TO_POINTER(63));
        EMIT(2, changed, table);
        EMIT(3, moved, &iterator); /* GLib is spared the call itself */
    }
    TRI_END(&iterator);
}

static void work_on_heap(struct visit visit) {
    struct array_heap heap = {0};
    for (int key = 0; key < 200; key++) array_heap_add(&heap, key);
    EMIT(0, filled, &heap);
    for (int i = 0; i < visit.steps; i++) {
        array_heap_remove(&heap, i);
        EMIT(1, edited, &heap);
    }
    if (visit.is_faulty) {
        heap.keys[0] = 1000;
        EMIT(3, edited, &heap);
    }
    array_heap_clear(&heap);
    TRI_END(&heap);
}

struct program {
    void (*work)(struct visit);
    int visits;
    bool is_correct;
    int version; /* a later one has other lines, more sites and other data */
};

/* Hot site 0 is correct; 1 is always wrong; 2 one time in 20; 3 one time in 10,000; 4 goes wrong in
 * the last third; and 5 takes a new path one time in 500. Every other cold site has a bug. */
static struct visit plan_visit(struct program program, uint64_t *random, int number) {
    uint32_t cold_sites = SITES - HOT + 10 * (uint32_t)program.version;
    bool is_cold = random_below(random, (uint32_t)program.visits) < 5 * cold_sites;
    int site = (int)(is_cold ? HOT + random_below(random, cold_sites) : random_below(random, HOT));
    struct visit visit = {site * LINES_A_SITE + 3 * program.version,
                          1 + (int)random_below(random, 3 + (uint32_t)program.version),
                          is_cold ? site % 2 : site == 1};
    if (site == 2 || site == 3) visit.is_faulty = !random_below(random, site == 2 ? 20 : 10000);
    if (site == 4) visit.is_faulty = number > program.visits / 3 * 2;
    if (site == 5 && !random_below(random, 500)) visit.steps += (int)random_below(random, 50);
    visit.is_faulty &= !program.is_correct;
    return visit;
}

static tri_reaction count_unique(const tri_violation *violation, void *count) {
    *(int *)count += !violation->repeats;
    return TRI_RETIRE;
}

struct outcome {
    double seconds;
    int violations;
    tri_selection_counts counts;
};

static struct outcome run(struct program program, const char *policy,
                          tri_record_options recording) {
    struct outcome outcome = {0};
    choose(policy);
    if (tri_record(&recording)) bench_wrong(tri_message());
    tri_on_violation(count_unique, &outcome.violations);
    uint64_t random = (uint64_t)program.version;
    double start = bench_seconds();
    for (int i = 0; i < program.visits; i++) program.work(plan_visit(program, &random, i));
    outcome.seconds = bench_seconds() - start;
    if (tri_monitoring_finish() != (outcome.violations ? TRI_VIOLATED : TRI_OK))
        bench_wrong(tri_message());
    outcome.counts = tri_selection_last_run();
    tri_on_violation(NULL, NULL);
    if (tri_record(NULL)) bench_wrong(tri_message());
    return outcome;
}

/* The time is that of a run without recording, and the counts of the same run with it. Returns the
 * share of monitors that were made. */
static double print_run(const char *name, struct program program, const char *policy) {
    double seconds = run(program, policy, (tri_record_options){0}).seconds;
    struct outcome outcome = run(program, policy, (tri_record_options){.traces_path = "/dev/null"});
    printf("  %-26s %8.3f %9.0f %14.0f %18d\n", name, seconds, (double)outcome.counts.monitors,
           (double)outcome.counts.unique_traces, outcome.violations);
    return (double)outcome.counts.monitors / program.visits;
}

static void start_table(const char *title, struct program program) {
    bench_section(title);
    printf("  %-26s %8s %9s %14s %18s\n", "", "seconds", "monitors", "unique traces",
           "unique violations");
    print_run("everything", program, "all");
}

static void compare_policies(const char *title, struct program program) {
    start_table(title, program);
    print_run("random, as many monitors", program,
              random_at(print_run("valg", program, "valg"), 1));
    print_run("random, as many monitors", program,
              random_at(print_run("adaptive", program, "adaptive"), 1));
}

static void carry_tuning_over(struct program program) {
    char *recording = g_strdup_printf("%s/bench/recording.csv", getenv("BUILD"));
    char *tuned = g_strdup_printf("tuning=%s/bench/tuning.json", getenv("BUILD"));
    run(program, "all", (tri_record_options){.chances_path = recording});
    bench_section("Tuning on a recording of the GLib program");
    fflush(stdout);
    if (system("cd \"$BUILD\" && ./tritium tune bench/recording.csv --output bench/tuning.json | "
               "sed '$d; s/^/  /'"))
        bench_wrong("tritium tune failed");
    program.version++;
    start_table("That tuning on a changed program: other lines, more sites, other data", program);
    print_run("adaptive", program, "adaptive");
    print_run("random, as many monitors", program,
              random_at(print_run("tuned", program, tuned), 1));
    g_free(recording);
    g_free(tuned);
}

void measure_rules(void) {
    if (tri_find_structure("array-heap", &heaps)) bench_wrong(tri_message());
    struct program glib = {.work = walk_table, .visits = 1000000};
    compare_policies("1,000,000 GLib iterators under the stale-iterator rule", glib);
    carry_tuning_over(glib);
    glib.is_correct = true;
    start_table("The GLib program with no bugs, and so no reports to save", glib);
    print_run("adaptive", glib, "adaptive");
    compare_policies("100,000 heaps of 200 keys under a rule that samples their invariant",
                     (struct program){.work = work_on_heap, .visits = 100000});
}
