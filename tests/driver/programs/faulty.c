/* A user's own command, for a bundled tree whose removal is replaced by one that loses a subtree.
 */
#include "structures/bst.h"

#include <tritium/cli.h>

bool __real_bst_remove(struct bst *tree, int key); /* NOLINT */

bool __wrap_bst_remove(struct bst *tree, int key) { /* NOLINT */
    if (tree->root && tree->root->key == key && tree->root->right) tree->root->left = 0;
    return __real_bst_remove(tree, key);
}

int main(int argc, char **argv) { return tri_main(argc, argv); }
