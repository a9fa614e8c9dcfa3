/* Includes the same descriptions as checking_only.c, and has names that the library uses too. */
#include "tests/support/tree.h"

int evaluate, constant, heap_read, status_fail;

bool add_elsewhere(struct tree *tree, long key) {
    return TRI_CHECKED(tree_add, tree_insert, tree, key);
}
