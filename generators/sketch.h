/* A shape being drawn on numbered positions, and the choices that a generator has made. */
#ifndef GENERATORS_SKETCH_H
#define GENERATORS_SKETCH_H

#include "contracts/arena.h"

#include <stdbool.h>
#include <tritium/generators.h>

#define NOWHERE UINT32_MAX

/* The links of a shape, in the order in which the user names them. A chain has only NEXT and, in
 * the place of RIGHT, the link back. */
enum role {
    LEFT,
    RIGHT,
    PARENT,
    ROLES,
    NEXT = LEFT,
    PREVIOUS = RIGHT,
    CHILD = LEFT,
    SIBLING = RIGHT
};

struct tri_sketch {
    struct arena *arena;
    uint32_t count, root;
    uint32_t (*links)[ROLES]; /* by position; all start as NOWHERE */
};

struct choice {
    size_t taken, count;
};

/* The choice points of one run of a call's generators. Runs count through them like an odometer. */
struct choices {
    struct arena *arena;
    VECTOR(struct choice) made;
    uint32_t next;
    uint64_t rotation; /* decides with which alternative each choice starts */
    bool is_dead_end;  /* some choice had no alternatives */
    bool is_erratic;   /* the same choices led to another choice point */
};

/* Makes tri_choose answer from `choices` on this thread, and returns what it answered
 * from before. */
struct choices *choices_use(struct choices *choices);

/* Moves to the next combination. Returns false if all have been tried. */
bool choices_advance(struct choices *choices);

#endif
