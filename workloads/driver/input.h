/* The input of one test case: its arguments and all that they lead to, as numbered objects.
 *
 * An input holds no pointers and has a fixed size, so it can lie in memory that a worker shares
 * with the process that outlives it. Only the part in use is ever touched. */
#ifndef WORKLOADS_DRIVER_INPUT_H
#define WORKLOADS_DRIVER_INPUT_H

#include "contracts/heap.h"

#include <stdio.h>

enum { INPUT_OBJECTS = 1 << 14, INPUT_CELLS = 1 << 17 };

/* An embedded struct or an array's slot has an owner, which comes before it. */
struct input_object {
    uint32_t type, row;
    uint32_t owner, cell, index;
};

struct input {
    uint32_t object_count, cell_count;
    uint32_t hash_modulus;       /* 0 if tri_test_hash is not in use */
    uint32_t failing_allocation; /* from 1; 0 if none fails */
    struct input_object objects[INPUT_OBJECTS];
    /* A link or an embedded struct holds an object's number, and an array its number of slots. */
    int64_t cells[INPUT_CELLS];
};

/* An input, and what gives its numbers their meaning. */
struct draft {
    struct work *work;
    const struct tri_model *model;
    struct input *input;
};

static inline const struct type *draft_type(struct draft draft, uint32_t object) {
    return draft.model->types.at[draft.input->objects[object].type];
}

static inline int64_t *draft_cell(struct draft draft, uint32_t object, const struct field *field) {
    return &draft.input->cells[draft.input->objects[object].row + field->cell];
}

/* Leaves only the call, whose cells are zero but for the values that globals have now. */
void draft_start(struct draft draft);

/* Add zeroed objects, with what is embedded in them, and return the first. */
uint32_t draft_add(struct draft draft, const struct type *type);
uint32_t draft_add_slots(struct draft draft, uint32_t owner, const struct field *array,
                         uint32_t count);

/* Adds a copy of a live structure, and returns its number. */
uint32_t draft_capture(struct draft draft, const struct type *type, const void *structure);

void input_copy(struct input *to, const struct input *from);

/* Where an input ends, so that what is added later can be dropped. */
struct input_mark {
    uint32_t objects, cells;
};

static inline struct input_mark input_mark(const struct input *input) {
    return (struct input_mark){input->object_count, input->cell_count};
}

static inline void input_rewind(struct input *input, struct input_mark mark) {
    input->object_count = mark.objects;
    input->cell_count = mark.cells;
}

/* token.c. A token is one word, which names its format and its contract. */
void token_write(FILE *out, struct draft draft);
void token_read(struct draft draft, const char *token);

#endif
