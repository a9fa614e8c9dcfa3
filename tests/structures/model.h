/* An independent model of every kind of structure, as a plain array, and random operations for it.
 */
#ifndef TESTS_STRUCTURES_MODEL_H
#define TESTS_STRUCTURES_MODEL_H

#include <tritium/structure.h>

enum { MODEL_CAPACITY = 2048 };

struct model {
    tri_behaviour behaviour;
    size_t limit; /* the most keys that random operations make it hold */
    unsigned short random[3];
    bool is_shrinking;
    size_t count;
    int keys[MODEL_CAPACITY], values[MODEL_CAPACITY];
};

struct model model_start(tri_behaviour behaviour, size_t limit, unsigned short seed);

/* The next random operation. The model fills up to its limit and empties again, over and over, with
 * keys that are present, small, extreme or anywhere in the range of int. */
tri_operation model_draw(struct model *model);

tri_answer model_perform(struct model *model, tri_operation operation);

struct comparison {
    tri_mode mode;
    size_t limit;
    int steps;
    bool removes_least;                  /* a remove is only ever asked for the least key */
    bool interleaves_real_calls;         /* every third step calls the implementation */
    void (*inspect)(const void *object); /* after every step, unless NULL */
};

/* Performs random operations on a new instance and on the model. Returns the first status other
 * than TRI_OK, and fails the test if an answer differs. */
tri_status model_compare(const tri_structure *structure, struct comparison comparison);

/* An assertion for inner loops, where Criterion's own is slow even when it passes. */
#define INSIST(condition)                                   \
    do {                                                    \
        if (!(condition)) cr_assert_fail("%s", #condition); \
    } while (0)

/* Their names, and then NULL. */
extern const char *const bundled_structures[];

/* Fails the test if there is none. */
const tri_structure *structure_named(const char *name);

#endif
