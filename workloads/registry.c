/* The structures that a program has registered. They arrive before main starts, where nothing can
 * be reported, so a clash of names is found when the name is asked for. */
#include "contracts/status.h"

#include <string.h>
#include <tritium/structure.h>

static tri_structure *registered;

void tri_register_(tri_structure *structure) {
    tri_structure **place = &registered;
    while (*place && strcmp((*place)->name, structure->name) < 0) place = &(*place)->next;
    structure->next = *place;
    *place = structure;
}

const tri_structure *tri_structures(void) { return registered; }

tri_status tri_find_structure(const char *name, const tri_structure **structure) {
    for (const tri_structure *known = registered; known; known = known->next) {
        if (strcmp(known->name, name) != 0) continue;
        if (known->next && !strcmp(known->next->name, name))
            return status_fail(TRI_BAD_INPUT, "two structures are registered as \"%s\"", name);
        *structure = known;
        return TRI_OK;
    }
    status_fail(TRI_BAD_INPUT, "unknown structure \"%s\"; %s", name,
                registered ? "the structures are" : "none is registered");
    for (const tri_structure *known = registered; known; known = known->next)
        status_append(" %s", known->name);
    return TRI_BAD_INPUT;
}
