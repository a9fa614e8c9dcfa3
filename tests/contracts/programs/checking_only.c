/* With second_file.c, a program that only checks, under no test framework. */
#include "tests/support/tree.h"

bool add_elsewhere(struct tree *tree, long key);

int main(int count, char **arguments) {
    (void)arguments;
    OWNED_TREE tree = TREE_OF(2, 1);
    if (!add_elsewhere(&tree, 3) || TRI_CHECK(tree, &tree) != TRI_OK) return 1;
    tree.root->key = 7;
    if (TRI_CHECK(tree, &tree) == TRI_VIOLATED) puts(tri_message());
    if (count > 1) add_elsewhere(&tree, 4);
    return 0;
}
