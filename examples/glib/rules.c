/* Ready-made rules for GLib's hash table iterators, with no edit to the program that uses them.
 *
 * Link this file with -Wl,--wrap=NAME for each function wrapped below. Reports name the client's
 * own lines, which libdw finds in its debugging information. */
#include <elfutils/libdwfl.h>
#include <glib.h>
#include <tritium/rules.h>
#include <unistd.h>

TRI_EVENT(table_changed, GHashTable *);
TRI_EVENT(iterator_placed, GHashTable *, GHashTableIter *);
TRI_EVENT(iterator_owned, GHashTableIter *);
TRI_EVENT(iterator_used, GHashTableIter *);
TRI_EVENT(entry_found, GHashTableIter *);
TRI_EVENT(entry_removed, GHashTableIter *);

TRI_RULE_NO_STALE_ITERATOR(iterator_is_fresh, iterator_placed, iterator_used, table_changed);
TRI_RULE_HAS_NEXT(entry_is_found_before_removal, entry_found, entry_removed);
TRI_RULE_ONE_THREAD(iterator_stays_on_its_thread, iterator_owned, iterator_used);

struct place {
    const void *address;
    const char *file;
    int line;
};

static void look_up(struct place *place) {
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = dwfl_build_id_find_debuginfo};
    static Dwfl *process;
    static GMutex mutex;
    g_mutex_lock(&mutex);
    if (!process && (process = dwfl_begin(&callbacks))) {
        dwfl_linux_proc_report(process, getpid());
        dwfl_report_end(process, NULL, NULL);
    }
    /* The call is the instruction before the return address. */
    Dwarf_Addr address = (Dwarf_Addr)place->address - 1, bias;
    Dwfl_Module *module = dwfl_addrmodule(process, address);
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));) {
        if (dwarf_haspc(unit, address - bias) <= 0) continue;
        Dwarf_Line *line = dwarf_getsrc_die(unit, address - bias);
        place->file = dwarf_linesrc(line, NULL, NULL);
        dwarf_lineno(line, &place->line);
    }
    g_mutex_unlock(&mutex);
}

static struct place place_of(const void *return_address) {
    static _Thread_local struct place known[256];
    struct place *place = &known[(uintptr_t)return_address % G_N_ELEMENTS(known)];
    if (place->address != return_address) {
        *place = (struct place){.address = return_address};
        look_up(place);
    }
    return *place;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)
#define CALLER place_of(__builtin_return_address(0))
#define EMIT(...) TRI_EMIT_AT(caller.file, caller.line, __VA_ARGS__)

/* GLib never ends an iterator, so the next one at its address does. */
WRAP(void, g_hash_table_iter_init, GHashTableIter *iterator, GHashTable *table) {
    struct place caller = CALLER;
    TRI_END_AT(caller.file, caller.line, iterator);
    EMIT(iterator_placed, table, iterator);
    EMIT(iterator_owned, iterator);
    __real_g_hash_table_iter_init(iterator, table);
}

/* A stale iterator is not passed on to GLib: the loop just ends. */
WRAP(gboolean, g_hash_table_iter_next, GHashTableIter *iterator, gpointer *key, gpointer *value) {
    struct place caller = CALLER;
    if (EMIT(iterator_used, iterator) == TRI_VIOLATED) return FALSE;
    gboolean found = __real_g_hash_table_iter_next(iterator, key, value);
    if (found) EMIT(entry_found, iterator);
    return found;
}

/* Removing through an iterator makes every iterator stale but that one. */
#define WRAP_REMOVAL(name)                                              \
    WRAP(void, name, GHashTableIter *iterator) {                        \
        struct place caller = CALLER;                                   \
        GHashTable *table = g_hash_table_iter_get_hash_table(iterator); \
        EMIT(iterator_used, iterator);                                  \
        EMIT(entry_removed, iterator);                                  \
        __real_##name(iterator);                                        \
        EMIT(table_changed, table);                                     \
        EMIT(iterator_placed, table, iterator);                         \
    }

WRAP_REMOVAL(g_hash_table_iter_remove)
WRAP_REMOVAL(g_hash_table_iter_steal)

/* Each of these says whether the set of keys changed. */
#define WRAP_CHANGE(type, name, arguments, ...)        \
    WRAP(type, name, GHashTable *table, __VA_ARGS__) { \
        struct place caller = CALLER;                  \
        type changed = __real_##name arguments;        \
        if (changed) EMIT(table_changed, table);       \
        return changed;                                \
    }

WRAP_CHANGE(gboolean, g_hash_table_add, (table, key), gpointer key)
WRAP_CHANGE(gboolean, g_hash_table_insert, (table, key, value), gpointer key, gpointer value)
WRAP_CHANGE(gboolean, g_hash_table_replace, (table, key, value), gpointer key, gpointer value)
WRAP_CHANGE(gboolean, g_hash_table_remove, (table, key), gconstpointer key)
WRAP_CHANGE(gboolean, g_hash_table_steal, (table, key), gconstpointer key)
WRAP_CHANGE(guint, g_hash_table_foreach_remove, (table, test, data), GHRFunc test, gpointer data)
WRAP_CHANGE(guint, g_hash_table_foreach_steal, (table, test, data), GHRFunc test, gpointer data)

#define WRAP_EMPTYING(name)                                       \
    WRAP(void, name, GHashTable *table) {                         \
        struct place caller = CALLER;                             \
        if (g_hash_table_size(table)) EMIT(table_changed, table); \
        __real_##name(table);                                     \
    }

WRAP_EMPTYING(g_hash_table_remove_all)
WRAP_EMPTYING(g_hash_table_steal_all)
WRAP_EMPTYING(g_hash_table_destroy)
/* NOLINTEND(bugprone-reserved-identifier) */
