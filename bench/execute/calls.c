/* Rows that call a structure's contracts, with the real implementation run in step beside them. */
#include "bench/execute/trial.h"
#include "bench/harness.h"

#include <limits.h>
#include <stdlib.h>

struct pair {
    tri_instance mock, real;
};

static void insist(tri_status status) {
    if (status != TRI_OK) bench_wrong(tri_message());
}

static struct pair pair_create(const char *name) {
    const tri_structure *structure = NULL;
    struct pair pair;
    insist(tri_find_structure(name, &structure));
    insist(tri_create(structure, &pair.mock));
    insist(tri_create(structure, &pair.real));
    return pair;
}

static tri_answer really(tri_instance *instance, tri_operation operation) {
    tri_answer answer;
    insist(tri_perform(instance, TRI_MODE_IMPLEMENTATION, operation, &answer));
    return answer;
}

static void expect(struct pair *pair, tri_operation operation, tri_answer answer) {
    tri_answer expected = really(&pair->real, operation);
    if (!tri_same_answer(&answer, &expected))
        bench_wrong("the contract and the implementation disagree");
}

/* The real code must find the same keys and values in what the contracts built. */
static void expect_same_contents(struct pair *pair) {
    tri_operation print = {.verb = TRI_VERB_PRINT};
    tri_answer contents = really(&pair->mock, print);
    expect(pair, print, contents);
    tri_behaviour behaviour = pair->real.structure->behaviour;
    if (behaviour != TRI_LIKE_SET && behaviour != TRI_LIKE_MAP) return;
    for (size_t i = 0; i < contents.key_count; i++) {
        tri_operation look_up = {.verb = behaviour == TRI_LIKE_MAP ? TRI_VERB_GET : TRI_VERB_FIND,
                                 .key = contents.keys[i]};
        expect(pair, look_up, really(&pair->mock, look_up));
    }
}

static void pair_destroy(struct pair *pair) {
    tri_answer answer; /* A checked call starts from the invariants. */
    insist(
        tri_perform(&pair->mock, TRI_MODE_CHECK, (tri_operation){.verb = TRI_VERB_FIND}, &answer));
    tri_destroy(&pair->mock);
    tri_destroy(&pair->real);
}

static int below(unsigned short random[3], int count) { return (int)(erand48(random) * count); }

/* Small and wide keys come in the same order. Sets and maps are given only keys that they lack. */
static tri_operation draw_add(const struct row *row, tri_instance *real, unsigned short random[3]) {
    int ranks = 8 * row->size;
    tri_behaviour behaviour = real->structure->behaviour;
    for (;;) {
        long long rank = below(random, ranks);
        int key = (int)(row->has_small_keys ? rank : INT_MIN + rank * UINT_MAX / (ranks - 1));
        if (behaviour == TRI_LIKE_LIST || behaviour == TRI_LIKE_HEAP ||
            !really(real, (tri_operation){.verb = TRI_VERB_FIND, .key = key}).truth)
            return (tri_operation){TRI_VERB_ADD, key, below(random, ranks)};
    }
}

static tri_operation draw_remove(const struct row *row, tri_instance *real,
                                 unsigned short random[3]) {
    tri_answer contents = really(real, (tri_operation){.verb = TRI_VERB_PRINT});
    int index = row->removes_least ? 0 : below(random, (int)contents.key_count);
    return (tri_operation){.verb = TRI_VERB_REMOVE, .key = contents.keys[index]};
}

/* The real code builds a structure of the row's size. Adds and removes then take turns, so every
 * call changes the heap. */
void run_adds_and_removes(const struct row *row, struct trial *trial) {
    unsigned short random[3] = {1, 2, 3};
    struct pair pair = pair_create(row->subject);
    for (int i = 0; i < row->size; i++) {
        tri_operation add = draw_add(row, &pair.real, random);
        expect(&pair, add, really(&pair.mock, add));
    }
    for (;;) {
        tri_operation operation = trial->samples % 2 ? draw_remove(row, &pair.real, random)
                                                     : draw_add(row, &pair.real, random);
        tri_answer answer;
        if (!sample_begin(row, trial)) break;
        tri_status status = tri_perform(&pair.mock, TRI_MODE_EXECUTE, operation, &answer);
        if (!sample_end(trial, status, 1)) answer = really(&pair.mock, operation);
        expect(&pair, operation, answer);
        expect_same_contents(&pair);
    }
    pair_destroy(&pair);
}

enum { LONGEST_TEST = 10 };

/* A sample is a test of 1 to 10 adds, removes and finds, from empty, on keys below the row's size.
 */
void run_random_tests(const struct row *row, struct trial *trial) {
    static const tri_verb verbs[] = {TRI_VERB_ADD, TRI_VERB_REMOVE, TRI_VERB_FIND};
    unsigned short random[3] = {1, 2, 3};
    for (bool goes_on = true; goes_on;) {
        tri_operation operations[LONGEST_TEST];
        tri_answer answers[LONGEST_TEST];
        int length = 1 + below(random, LONGEST_TEST), done = 0;
        for (int i = 0; i < length; i++) {
            operations[i] = (tri_operation){.verb = verbs[below(random, 3)]};
            operations[i].key = below(random, row->size);
        }
        struct pair pair = pair_create(row->subject);
        tri_status status = TRI_OK;
        goes_on = sample_begin(row, trial);
        for (; goes_on && status == TRI_OK && done < length; done++)
            status = tri_perform(&pair.mock, TRI_MODE_EXECUTE, operations[done], &answers[done]);
        if (goes_on && sample_end(trial, status, done)) {
            for (int i = 0; i < done; i++) expect(&pair, operations[i], answers[i]);
            expect_same_contents(&pair);
        }
        pair_destroy(&pair);
    }
}
