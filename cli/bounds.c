#include "cli/bounds.h"

#include "contracts/status.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool read_range(const char *text, tri_bound *bound) {
    char *end;
    errno = 0;
    bound->least = strtoll(text, &end, 10);
    if (end == text || strncmp(end, "..", 2) != 0) return false;
    text = end + 2;
    bound->most = strtoll(text, &end, 10);
    return end != text && !*end && !errno;
}

tri_status bounds_parse(struct bound_list *list, const char *word) {
    if (list->count == TRI_MOST_BOUNDS)
        return status_fail(TRI_BAD_INPUT, "--bound may be given %d times at most", TRI_MOST_BOUNDS);
    tri_bound *bound = &list->at[list->count++];
    const char *equals = strchr(word, '=');
    if (!equals || !read_range(equals + 1, bound))
        return status_fail(TRI_BAD_INPUT,
                           "--bound takes NAME=LEAST..MOST, such as node.key=0..3, not \"%s\"",
                           word);
    bound->name = strndup(word, (size_t)(equals - word));
    return bound->name ? TRI_OK : status_fail(TRI_NO_MEMORY, "out of memory");
}

json_t *bounds_json(const struct bound_list *list) {
    json_t *bounds = json_object();
    for (const tri_bound *bound = list->at; bound->name; bound++)
        json_object_set_new(bounds, bound->name, json_pack("[II]", bound->least, bound->most));
    return bounds;
}

void bounds_free(struct bound_list *list) {
    for (size_t i = 0; i < list->count; i++) free((char *)list->at[i].name);
}
