/* The cost of a step, of an event and of a translation, against baselines in the same run. */
#include "bench/harness.h"
#include "monitors/random.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <tritium/ltl.h>
#include <tritium/rules.h>
#include <unistd.h>
#include <uthash.h>

enum { ORDER_LENGTH = 1 << 22, REPEATS = 5 };

TRI_EVENT(has_next, const void *);
TRI_EVENT(next, const void *);
TRI_RULE_HAS_NEXT(asks_first, has_next, next);

TRI_EVENT(iterate, const void *, const void *);
TRI_EVENT(use, const void *);
TRI_EVENT(change, const void *);
TRI_RULE_NO_STALE_ITERATOR(fresh, iterate, use, change);

static void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) bench_wrong("no memory");
    return memory;
}

static void finish_cleanly(void) {
    if (tri_monitoring_finish() != TRI_OK) bench_wrong(tri_message());
}

static double bytes_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* The best of several runs of `work`, in nanoseconds for each of its `count` operations. */
static double time_of(void (*work)(void), double count) {
    double best = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        double start = bench_seconds();
        work();
        best = fmin(best, bench_seconds() - start);
    }
    return best * 1e9 / count;
}

static void compare(const char *name, double ours, double baseline, double limit) {
    char remark[64];
    snprintf(remark, sizeof remark, "%.2f ns against %.2f ns", ours, baseline);
    bench_at_most(name, ours / baseline, limit, "x", remark);
}

/* One monitor. */

static uint8_t *letters;
static uint8_t plain_table[4][8];
static tri_monitor *monitor;
static volatile unsigned sink;

static void step_plain_table(void) {
    unsigned state = 0;
    for (int i = 0; i < ORDER_LENGTH; i++) state = plain_table[state][letters[i]];
    sink = state;
}

static void step_monitor(void) {
    tri_verdict verdict = TRI_UNDECIDED;
    for (int i = 0; i < ORDER_LENGTH; i++) verdict = tri_monitor_step(monitor, letters[i]);
    if (verdict != TRI_UNDECIDED) bench_wrong("the monitor left its undecided states");
}

static void measure_steps(void) {
    bench_section("A step of one monitor, over a plain table step");
    if (tri_monitor_create("G(a -> (b S c))", TRI_ENDLESS, &monitor)) bench_wrong(tri_message());
    uint64_t seed = 1;
    letters = allocate(ORDER_LENGTH);
    for (unsigned i = 0, since = 0; i < ORDER_LENGTH; i++) {
        unsigned letter = random_below(&seed, 8);
        since = letter & 4 || (letter & 2 && since);
        letters[i] = (uint8_t)(since ? letter : letter & 6);
        plain_table[i % 4][letter] = (uint8_t)random_below(&seed, 4);
    }
    compare("G(a -> (b S c))", time_of(step_monitor, ORDER_LENGTH),
            time_of(step_plain_table, ORDER_LENGTH), 3);
    tri_monitor_destroy(monitor);
    free(letters);
}

/* Objects, visited in a random order. Each is its own entry in the baseline's table. */

struct object {
    const struct object *key;
    unsigned visits;
    UT_hash_handle hh;
};

static struct object *table, **order;

static void look_up_in_uthash(void) {
    for (int i = 0; i < ORDER_LENGTH; i++) {
        struct object *found;
        HASH_FIND_PTR(table, &order[i], found);
        if (!found) bench_wrong("uthash lost an object");
    }
}

static void emit_has_next(void) {
    for (int i = 0; i < ORDER_LENGTH; i++) TRI_EMIT(has_next, order[i]);
}

static void emit_use(void) {
    for (int i = 0; i < ORDER_LENGTH; i++) TRI_EMIT(use, order[i]);
}

static void measure_events(int count, const char *title) {
    bench_section(title);
    struct object **objects = allocate((size_t)count * sizeof *objects);
    for (int i = 0; i < count; i++) {
        struct object *object = objects[i] = allocate(sizeof *object);
        object->key = object;
        HASH_ADD_PTR(table, key, object);
    }
    uint64_t seed = 2;
    order = allocate(ORDER_LENGTH * sizeof *order);
    for (int i = 0; i < ORDER_LENGTH; i++) order[i] = objects[random_below(&seed, (uint32_t)count)];
    double baseline = time_of(look_up_in_uthash, ORDER_LENGTH), before = bytes_in_use();

    for (int i = 0; i < count; i++) TRI_EMIT(has_next, objects[i]);
    double bytes = (bytes_in_use() - before) / count;
    compare("has-next rule", time_of(emit_has_next, ORDER_LENGTH), baseline, 0.6);
    bench_at_most("  memory an object", bytes, 64, "bytes", NULL);
    finish_cleanly();

    before = bytes_in_use();
    for (int i = 0; i < count; i++) TRI_EMIT(iterate, objects[i % 10], objects[i]);
    bytes = (bytes_in_use() - before) / count;
    compare("stale-iterator rule", time_of(emit_use, ORDER_LENGTH), baseline, 0.6);
    bench_at_most("  memory an object", bytes, 64, "bytes", NULL);
    finish_cleanly();

    HASH_CLEAR(hh, table);
    for (int i = 0; i < count; i++) free(objects[i]);
    free(objects);
    free(order);
}

/* Objects that come and go. Their addresses are made up, and never come again. */

static const char container;

static void emit_change(void) {
    for (int i = 0; i < ORDER_LENGTH; i++) TRI_EMIT(change, &container);
}

static const void *address(long number) { return (const void *)(4096 + 16 * number); }

static void live_briefly(long first, long count) {
    for (long i = first; i < first + count; i++) {
        TRI_EMIT(iterate, &container, address(i));
        TRI_EMIT(use, address(i));
        TRI_END(address(i - 100));
    }
}

static void measure_turnover(void) {
    bench_section("Objects that end");
    TRI_EMIT(iterate, &container, &container);
    double alone = time_of(emit_change, ORDER_LENGTH);
    for (long i = 0; i < 1000000; i++) TRI_EMIT(iterate, &container, address(i));
    for (long i = 0; i < 1000000; i++) TRI_END(address(i));
    compare("a change after 1,000,000 iterators, over none", time_of(emit_change, ORDER_LENGTH),
            alone, 1.25);
    finish_cleanly();

    live_briefly(0, 1000);
    double before = bytes_in_use(), start = bench_seconds();
    live_briefly(1000, 100000000);
    char remark[64];
    snprintf(remark, sizeof remark, "%.0f ns a life of three events",
             (bench_seconds() - start) * 10);
    bench_at_most("growth over 100,000,000 short lives", bytes_in_use() - before, 0, "bytes",
                  remark);
    finish_cleanly();
}

/* Translation. */

static char formulas[55][512];
static int formula_count;

static void translate(void) {
    for (int i = 0; i < formula_count; i++) {
        if (tri_monitor_create(formulas[i], TRI_ENDLESS, &monitor)) bench_wrong(tri_message());
        tri_monitor_destroy(monitor);
    }
}

static void measure_translation(const char *name, const char *row_prefix, int count,
                                double spot_ms) {
    FILE *file = fopen("tests/data/ltl-sizes.tsv", "r");
    if (!file) bench_wrong("cannot open tests/data/ltl-sizes.tsv");
    formula_count = 0;
    for (char line[1024]; formula_count < count && fgets(line, sizeof line, file);)
        if (!strncmp(line, row_prefix, strlen(row_prefix)))
            formula_count += sscanf(line, "%*s %511[^\t]", formulas[formula_count]) == 1;
    fclose(file);
    if (formula_count != count) bench_wrong("formulas are missing");
    bench_at_most(name, time_of(translate, 1) / 1e6, spot_ms / 2 * bench_scale(), "ms",
                  "half of Spot's time, scaled");
}

static void measure_standalone_size(void) {
    FILE *compiler = popen("cc -O2 -xc -c - -o \"$BUILD/bench/chain.o\"", "w");
    if (!compiler || tri_ltl_write_c(formulas[0], "chain", compiler) || pclose(compiler))
        bench_wrong("the standalone monitor did not compile");
    FILE *sizes = popen("size \"$BUILD/bench/chain.o\" | awk 'END {print $4}'", "r");
    double bytes;
    if (!sizes || fscanf(sizes, "%lf", &bytes) != 1 || pclose(sizes)) bench_wrong("`size` failed");
    bench_at_most("  its standalone monitor, code and data", bytes, 2047, "bytes", NULL);
}

static void *idle(void *unused) {
    pause();
    return unused;
}

int main(void) {
    if (tri_monitoring_start()) bench_wrong(tri_message());
    measure_steps();
    measure_events(1000, "An event among 1,000 objects, over a uthash look-up");
    measure_events(1000000, "An event among 1,000,000 objects, over a uthash look-up");
    measure_turnover();

    bench_section("Translation to a monitor");
    measure_translation("the ten-deep until chain", "basic=4", 1, 20);
    measure_standalone_size();
    measure_translation("the 55 Dwyer patterns together", "dac-patterns=", 55, 29);

    /* Last, since locks cost nothing only until a second thread has existed. */
    if (pthread_create(&(pthread_t){0}, NULL, idle, NULL)) bench_wrong("no thread");
    measure_events(1000, "With a second thread: 1,000 objects");
    measure_events(1000000, "With a second thread: 1,000,000 objects");
    return bench_finish();
}
