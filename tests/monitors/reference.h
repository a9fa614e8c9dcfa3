/* Random formulas, and their meaning straight from the definitions. */
#ifndef TESTS_MONITORS_REFERENCE_H
#define TESTS_MONITORS_REFERENCE_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_TREE_NODES = 16, MAX_WORD_LENGTH = 16 };

/* Over the atoms `a` and `b`. The root is the last node. */
struct tree {
    struct {
        char symbol;
        int left, right;
    } nodes[MAX_TREE_NODES];
    int count;
    char text[256];
};

/* Bit 0 of a letter is `a`, and bit 1 `b`. */
struct word {
    unsigned letters[MAX_WORD_LENGTH];
    int length;
    int loop; /* how many letters at the end repeat for ever; 0 for a finite word */
};

struct tree random_tree(uint64_t *seed, int size);
bool tree_holds(const struct tree *tree, const struct word *word);

#endif
