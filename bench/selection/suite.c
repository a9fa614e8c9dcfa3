/* The suite has a few hot sites, some warm ones, and many that run a handful of times. A site calls
 * the real function, and when its bug fires spoils the result or the heap. The damage is undone
 * after the call, so a bug counts as found only by the check of the very call in which it fired. */
#include "bench/selection/suite.h"

#include "bench/harness.h"
#include "bench/selection/selection.h"
#include "monitors/random.h"
#include "structures/array_heap.h"
#include "structures/bst.h"
#include "structures/linked_list.h"

#include <limits.h>
#include <string.h>
#include <tritium/monitor.h>
#include <tritium/structure.h>

enum { HOT = 9, WARM = 12, COLD = 80, SITES = HOT + WARM + COLD };

/* The first two leave the heap valid. */
enum effect { WRONG_RESULT, STRAY_KEY, BROKEN_HEAP };

static struct site {
    tri_verb verb;
    enum trigger trigger;
    enum effect effect;
    int key; /* for ON_EDGE_KEY */
    bool fired, found;
} sites[SITES];

/* How to reach inside one structure. `spoil` is its own inverse. */
struct subject {
    const char *name;
    tri_any_function *functions[3];
    bool (*real)(tri_verb verb, void *object, int key);
    bool (*spoil)(void *object);
    bool (*is_full)(const void *object);
};

static const struct subject *subject;
static struct site *site;
static bool fires, answer, has_stray, is_spoilt;
static int stray_key;

static bool faulty(tri_verb verb, void *object, int key) {
    answer = subject->real(verb, object, key);
    has_stray =
        fires && site->effect == STRAY_KEY && subject->real(TRI_VERB_ADD, object, stray_key);
    is_spoilt = fires && site->effect == BROKEN_HEAP && subject->spoil(object);
    return fires && !has_stray && !is_spoilt ? !answer : answer;
}

#define SUBJECT(type)                                                    \
    static bool type##_real(tri_verb verb, void *object, int key) {      \
        return verb == TRI_VERB_ADD      ? type##_add(object, key)       \
               : verb == TRI_VERB_REMOVE ? type##_remove(object, key)    \
                                         : type##_find(object, key);     \
    }                                                                    \
    static bool type##_faulty_add(struct type *object, int key) {        \
        return faulty(TRI_VERB_ADD, object, key);                        \
    }                                                                    \
    static bool type##_faulty_remove(struct type *object, int key) {     \
        return faulty(TRI_VERB_REMOVE, object, key);                     \
    }                                                                    \
    static bool type##_faulty_find(const struct type *object, int key) { \
        return faulty(TRI_VERB_FIND, (void *)object, key);               \
    }
#define FUNCTIONS(type)                                                               \
    {(tri_any_function *)type##_faulty_add, (tri_any_function *)type##_faulty_remove, \
     (tri_any_function *)type##_faulty_find},                                         \
        type##_real

SUBJECT(bst)
SUBJECT(linked_list)
SUBJECT(array_heap)

static bool swap_subtrees(void *object) {
    struct bst_node *root = ((struct bst *)object)->root;
    if (root) *root = (struct bst_node){root->key, root->right, root->left};
    return root && root->left != root->right;
}

static bool miscount(void *object) {
    ((struct linked_list *)object)->size ^= 1;
    return true;
}

static bool swap_ends(void *object) {
    struct array_heap *heap = object;
    if (!heap->size || heap->keys[0] == heap->keys[heap->size - 1]) return false;
    int first = heap->keys[0];
    heap->keys[0] = heap->keys[heap->size - 1];
    heap->keys[heap->size - 1] = first;
    return true;
}

static bool heap_is_full(const void *object) {
    const struct array_heap *heap = object;
    return heap->size == heap->capacity;
}

static const struct subject subjects[] = {
    {"bst", FUNCTIONS(bst), swap_subtrees, NULL},
    {"linked-list", FUNCTIONS(linked_list), miscount, NULL},
    {"array-heap", FUNCTIONS(array_heap), swap_ends, heap_is_full},
};

static const int edge_keys[] = {0, -1, INT_MIN, INT_MAX};

/* Hot and warm sites take each trigger in turn. A cold site runs too seldom for most of them. */
static void plant(struct suite suite, uint64_t *random) {
    for (int i = 0; i < SITES; i++) {
        enum trigger trigger = i < HOT + WARM ? (enum trigger)(i % TRIGGER_COUNT)
                               : i % 4        ? ALWAYS
                                              : ON_SOME_KEYS;
        if (!suite.breathes && trigger == ON_EDGE_SIZE) trigger = ON_EDGE_KEY;
        if (!suite.breathes && trigger == ON_LARGE_SIZE) trigger = ON_SOME_KEYS;
        int key = edge_keys[random_below(random, 4)];
        sites[i] = (struct site){(tri_verb)((i + suite.seed) % 3), trigger,
                                 (enum effect)random_below(random, 3), .key = key};
    }
}

/* A cold site has five calls on average, and about one call in 20 is at a warm one. */
static struct site *pick_site(uint64_t *random, int operations) {
    uint32_t draw = random_below(random, (uint32_t)operations);
    if (draw < 5 * COLD) return &sites[HOT + WARM + random_below(random, COLD)];
    return draw < (uint32_t)operations / 20 ? &sites[HOT + random_below(random, WARM)]
                                            : &sites[random_below(random, HOT)];
}

/* One key in 200 is an edge, and one in 200 is negative. */
static int pick_key(uint64_t *random, int size) {
    uint32_t draw = random_below(random, 200);
    int key = 2 + (int)random_below(random, 2 * (uint32_t)size);
    return draw == 0 ? edge_keys[random_below(random, 4)] : draw == 1 ? -key : key;
}

static bool is_triggered(const void *object, int key, int size, double progress) {
    switch (site->trigger) {
    case ALWAYS: return true;
    case ON_SOME_KEYS: return key % 4 == 3;
    case ON_NEGATIVE: return key < -1 && key > INT_MIN;
    case ON_EDGE_SIZE: return !size || (subject->is_full && subject->is_full(object));
    case ON_LARGE_SIZE: return size >= 1024;
    case LATE: return key % 4 == 3 && progress > 2.0 / 3;
    case ON_EDGE_KEY: return key == site->key;
    case ONCE: return !site->fired && progress > 0.5 && key > 1 && key < INT_MAX;
    default: return false;
    }
}

static tri_status check_at_site(tri_routine *contract, tri_any_function *function, void *call,
                                tri_site adapter) {
    adapter.file = "suite.c";
    adapter.line = (int)(site - sites) + 1;
    return tri_check_call_(contract, function, call, adapter);
}

static void take_first(int key, void *first) {
    if (*(int *)first == INT_MAX) *(int *)first = key;
}

/* Brings the size to `goal` by calls that are not checked. */
static void resize(const tri_instance *instance, uint64_t *random, int *size, int goal, int range) {
    while (*size < goal)
        *size += subject->real(TRI_VERB_ADD, instance->object,
                               2 + (int)random_below(random, 2 * (uint32_t)range));
    for (int key = INT_MAX; *size > goal; key = INT_MAX) {
        instance->structure->each_key(instance->object, take_first, &key);
        *size -= subject->real(TRI_VERB_REMOVE, instance->object, key);
    }
}

static void run_operations(struct suite suite, const tri_instance *instance, uint64_t *random,
                           int size) {
    for (int i = 0; i < suite.operations; i++) {
        double progress = (double)i / suite.operations,
               rise = 2 * (progress < 0.5 ? progress : 1 - progress);
        if (suite.breathes)
            resize(instance, random, &size, (int)(suite.size * rise * rise), suite.size);
        site = pick_site(random, suite.operations);
        int key = pick_key(random, suite.size);
        stray_key = 3 * suite.size + i;
        fires = is_triggered(instance->object, key, size, progress);
        tri_status status = instance->structure->methods[site->verb].call(
            check_at_site, subject->functions[site->verb], instance->object, key, &(int){0},
            &(bool){false});
        if (status != TRI_OK && (status != TRI_VIOLATED || !fires)) bench_wrong(tri_message());
        site->fired |= fires;
        site->found |= status == TRI_VIOLATED;
        if (is_spoilt) subject->spoil(instance->object);
        if (has_stray) subject->real(TRI_VERB_REMOVE, instance->object, stray_key);
        if (answer && site->verb != TRI_VERB_FIND) size += site->verb == TRI_VERB_ADD ? 1 : -1;
    }
}

struct findings suite_run(struct suite suite, const char *policy) {
    for (subject = subjects; strcmp(subject->name, suite.structure) != 0;) subject++;
    const tri_structure *structure;
    tri_instance instance;
    if (tri_find_structure(suite.structure, &structure) || tri_create(structure, &instance))
        bench_wrong(tri_message());
    uint64_t random = (uint64_t)suite.seed;
    plant(suite, &random);
    int size = 0;
    if (!suite.breathes) resize(&instance, &random, &size, suite.size, suite.size);

    choose(policy);
    double start = bench_seconds();
    run_operations(suite, &instance, &random, size);
    struct findings findings = {.seconds = bench_seconds() - start};
    if (tri_monitoring_finish()) bench_wrong(tri_message());
    findings.checks =
        (double)((uint64_t)suite.operations - tri_selection_last_run().skipped_checks);
    tri_destroy(&instance);
    for (const struct site *each = sites; each < sites + SITES; each++) {
        findings.fired[each->trigger] += each->fired;
        findings.found[each->trigger] += each->found;
        findings.found_with_valid_heap += each->found && each->effect != BROKEN_HEAP;
    }
    return findings;
}
