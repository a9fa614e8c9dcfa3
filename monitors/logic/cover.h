/* Writes labels as sums of products. */
#ifndef MONITORS_LOGIC_COVER_H
#define MONITORS_LOGIC_COVER_H

#include "monitors/logic/diagram.h"

struct product {
    uint64_t bits, values; /* the bits that it tests, and what they must be */
};

typedef VECTOR(struct product) cover;

/* Products whose sum is `label`, with none to spare. */
cover cover_of(struct diagrams *diagrams, diagram label);

#endif
