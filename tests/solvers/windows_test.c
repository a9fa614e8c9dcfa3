/* Structures whose changes the windows have to find without a key order to follow. */
#include <stdlib.h>
#include <tritium/criterion.h>

enum { BUCKETS = 16, KEYS = 120 };

struct entry {
    int key;
    struct entry *next;
};

struct table {
    struct entry *buckets[BUCKETS];
};

TRI_STRUCT(entry, struct entry, TRI_INT(key), TRI_LINK(next, entry));
TRI_STRUCT(table, struct table, TRI_FIXED(buckets, link entry), TRI_DERIVED(entries, entry));

TRI_DEFINE(table, entries, t) { return tri_reach(tri_set(t->buckets), next); }

TRI_INVARIANT(table, t) {
    tri_clause("chains are apart", tri_tree(tri_set(t->buckets), next));
    tri_clause("each key is in its bucket",
               tri_all(i, tri_indexes(t->buckets),
                       tri_all(e, tri_reach(tri_at(t->buckets, i), next),
                               tri_eq(tri_mod(e->key, BUCKETS), i))));
}

TRI_CONTRACT(void, table_add, (table, t), (int, x)) {
    tri_fresh(entry, 1);
    tri_modifies(t->buckets, t->entries->next);
    tri_ensures(tri_eq(t->entries->key, tri_union(tri_old(t->entries->key), x)));
}

Test(windows, a_fresh_entry_finds_its_bucket_in_the_first_few) {
    struct table table = {0};
    for (int i = 0; i < KEYS; i++) {
        tri_assert_executes(table_add, NULL, &table, i * 37 % KEYS);
        if (i >= BUCKETS) cr_assert_leq(tri_last_statistics().windows, 2);
    }
    int count = 0;
    for (int i = 0; i < BUCKETS; i++) {
        for (struct entry *entry = table.buckets[i], *next; entry; entry = next, count++) {
            cr_assert_eq(entry->key % BUCKETS, i);
            next = entry->next;
            free(entry);
        }
    }
    cr_assert_eq(count, KEYS);
}
