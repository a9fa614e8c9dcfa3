/* Compiles cleanly as it is, and must fail with any one of the macros below defined. */
#include <tritium.h>
#include <tritium/ltl.h>
#include <tritium/rules.h>

struct file;
struct folder;

TRI_EVENT(started);
TRI_EVENT(opened, struct file *);
TRI_EVENT(closed, struct file *);
TRI_EVENT(moved, struct file *, struct folder *, int);
TRI_CONDITION(ready) { return true; }
TRI_CONDITION(fits, (struct file *, file), (struct folder *, folder), (int, slot)) {
    return file && folder && slot;
}
TRI_RULE_RELEASED(files_are_closed, opened, closed);

#ifdef FOUR_OBJECTS
TRI_EVENT(crowded, int, int, int, int);
#endif

TRI_RULE(moves_fit, file, folder, slot) {
    tri_starts_on(started);
    tri_on(moved, file, folder, slot);
    tri_sample(ready);
    tri_sample(fits, file, folder, slot);
#ifdef MISSPELT_PARAMETER
    tri_on(opened, fiel);
#endif
#ifdef MISSING_PARAMETER
    tri_on(opened);
#endif
    tri_ltl("G(moved -> ready & fits)");
}

void use(struct file *file, struct folder *folder) {
    TRI_EMIT(started);
    TRI_EMIT_AT("caller.c", 1, moved, file, folder, 3);
#ifdef MISSPELT_EVENT
    TRI_EMIT(opend, file);
#endif
#ifdef MISSING_OBJECT
    TRI_EMIT(opened);
#endif
#ifdef WRONG_TYPE
    TRI_EMIT(opened, folder);
#endif
    TRI_END(file);
}
