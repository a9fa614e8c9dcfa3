/* Registers the structures that the tests keep beside the bundled ones. */
#include "tests/structures/leftist_heap.h"
#include "tests/structures/sized_tree.h"
#include "tests/structures/sorted_ring.h"
#include "tests/structures/treap.h"
