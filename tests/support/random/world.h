/* The heap that random formulas speak of: a few nodes, linked in any way at all. */
#ifndef TESTS_SUPPORT_RANDOM_WORLD_H
#define TESTS_SUPPORT_RANDOM_WORLD_H

#include "tests/support/random/dice.h"

#include <stdio.h>

enum { NODES = 6, KIDS = 2, MARKS = 2, POOL = 3, ITEMS = 4 };

enum level { LOW, MIDDLE, HIGH };

struct node {
    int id; /* one more than its index, so that formulas can name it */
    int key;
    enum level level;
    int8_t tiny;
    uint8_t byte;
    int16_t half;
    uint32_t word;
    int64_t wide;
    uint64_t huge;
    bool flag;
    uint8_t kid_count;
    uint16_t marks[MARKS];
    struct node *left, *right, *kids[KIDS];
};

struct holder {
    struct node *root, *pool[POOL];
    int *items;
    size_t length, capacity;
};

/* Pointers always lead into `live`, also in a copy that stands for another state. */
struct world {
    struct holder holder;
    struct node nodes[NODES];
    int items[ITEMS];
    struct node *argument;
    int x;
    long global;
};

extern struct world live;

/* Mostly small, so that values collide, and otherwise at the edge of some C type. */
__int128 random_integer(struct dice *dice);

/* Nodes that are not members are zeroed, as fresh ones are. */
struct world world_random(struct dice *dice, int node_count);

/* Changes anything but the arguments, and may bring in fresh nodes. */
struct world world_changed(struct dice *dice, const struct world *before);

/* A bit for the index of each node that the arguments lead to. */
unsigned world_members(const struct world *world);

void world_print(FILE *out, const struct world *world);

#endif
