/* Finds the smallest input on which a heap's removal is wrong, and then tests the repair. */
#include <stdio.h>
#include <tritium/test.h>

struct heap {
    int *keys;
    size_t length;
    size_t capacity;
};

TRI_STRUCT(heap, struct heap, TRI_ARRAY(keys, int, length, capacity), TRI_INT(length),
           TRI_INT(capacity));

TRI_INVARIANT(heap, h) {
    tri_clause("no key is below its parent",
               tri_all(i, tri_range(1, h->length),
                       tri_le(tri_at(h->keys, tri_div(tri_sub(i, 1), 2)), tri_at(h->keys, i))));
}

TRI_CONTRACT(void, remove_at, (heap, h), (size_t, index)) {
    tri_requires(tri_lt(index, h->length));
    tri_modifies(h->length, h->keys);
    tri_ensures(tri_eq(tri_bag(h->keys), tri_old(tri_bag(tri_remove_at(h->keys, index)))));
}

/* The last key takes the place of the one removed, and sinks. */
static void remove_at(struct heap *heap, size_t hole) {
    int *keys = heap->keys, last = keys[--heap->length];
    for (size_t child; (child = 2 * hole + 1) < heap->length; hole = child) {
        child += child + 1 < heap->length && keys[child + 1] < keys[child];
        if (last <= keys[child]) break;
        keys[hole] = keys[child];
    }
    keys[hole] = last;
}

/* It may have to rise instead. */
static void remove_at_repaired(struct heap *heap, size_t hole) {
    int *keys = heap->keys, last = keys[heap->length - 1];
    for (; hole && last < keys[(hole - 1) / 2]; hole = (hole - 1) / 2)
        keys[hole] = keys[(hole - 1) / 2];
    remove_at(heap, hole);
}

int main(void) {
    tri_status faulty = TRI_TEST(remove_at, remove_at, .size = 7);
    puts(tri_last_test()->text);
    tri_status repaired = TRI_TEST(remove_at, remove_at_repaired, .size = 7);
    printf("\n%s\n", tri_last_test()->text);
    return faulty != TRI_VIOLATED || repaired != TRI_OK;
}
