/* An ordinary GLib program, which knows nothing of Tritium. rules.c is linked beside it.
 *
 * It drops the short words from a set. With --careless it does so behind its iterator's back. */
#include <glib.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    gboolean careless = argc > 1 && !strcmp(argv[1], "--careless");
    char *text[] = {"a", "contract", "is", "checked", "as", "the", "program", "runs"};
    GHashTable *words = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(text); i++) g_hash_table_add(words, text[i]);

    GHashTableIter iterator;
    gpointer word;
    g_hash_table_iter_init(&iterator, words);
    while (g_hash_table_iter_next(&iterator, &word, NULL)) {
        if (strlen(word) > 3) continue;
        if (careless)
            g_hash_table_remove(words, word);
        else
            g_hash_table_iter_remove(&iterator);
    }
    printf("%u words are left\n", g_hash_table_size(words));
    g_hash_table_destroy(words);
    return 0;
}
