/* The subjects that a program has registered for enumeration, and its structures as subjects. */
#include "contracts/status.h"

#include <stdlib.h>
#include <string.h>
#include <tritium/structure.h>
#include <tritium/subject.h>

static tri_subject *registered;

void tri_register_subject_(tri_subject *subject) {
    tri_subject **place = &registered;
    while (*place && strcmp((*place)->name, subject->name) < 0) place = &(*place)->next;
    subject->next = *place;
    *place = subject;
}

const tri_subject *tri_subjects(void) { return registered; }

static tri_status refuse_unknown(const char *name) {
    status_fail(TRI_BAD_INPUT, "unknown subject \"%s\"; %s", name,
                registered || tri_structures() ? "the subjects are" : "none is registered");
    for (const tri_structure *known = tri_structures(); known; known = known->next)
        status_append(" %s", known->name);
    for (const tri_subject *known = registered; known; known = known->next)
        status_append(" %s", known->name);
    return TRI_BAD_INPUT;
}

tri_status tri_find_subject(const char *name, tri_subject *subject) {
    int matches = 0;
    for (const tri_structure *known = tri_structures(); known; known = known->next) {
        if (strcmp(known->name, name) != 0) continue;
        *subject = (tri_subject){
            .name = known->name, .summary = known->summary, .description = known->description};
        matches++;
    }
    for (const tri_subject *known = registered; known; known = known->next) {
        if (strcmp(known->name, name) != 0) continue;
        *subject = *known;
        matches++;
    }
    if (matches > 1)
        return status_fail(TRI_BAD_INPUT, "two subjects are registered as \"%s\"", name);
    return matches ? TRI_OK : refuse_unknown(name);
}

tri_status tri_enumerate_subject(const tri_subject *subject, const tri_enumeration *enumeration,
                                 tri_visitor *visit, void *context, tri_tally *tally) {
    if (!enumeration || !subject->bounds || enumeration->size > TRI_LARGEST_SIZE)
        return tri_enumerate_(subject->description, enumeration, visit, context, tally);
    tri_bounds own = subject->bounds((long long)enumeration->size);
    size_t own_count = 0, count = 0;
    while (own_count < TRI_MOST_BOUNDS && own.at[own_count].name) own_count++;
    while (enumeration->bounds && enumeration->bounds[count].name) count++;
    tri_bound *bounds = calloc(own_count + count + 1, sizeof *bounds);
    if (!bounds) return status_fail(TRI_NO_MEMORY, "out of memory");
    memcpy(bounds, own.at, own_count * sizeof *bounds);
    for (size_t i = 0; i < count; i++) bounds[own_count + i] = enumeration->bounds[i];
    tri_enumeration request = *enumeration;
    request.bounds = bounds;
    tri_status status = tri_enumerate_(subject->description, &request, visit, context, tally);
    free(bounds);
    return status;
}
