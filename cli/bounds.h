/* The option `--bound NAME=LEAST..MOST`, for any command that enumerates. */
#ifndef CLI_BOUNDS_H
#define CLI_BOUNDS_H

#include <jansson.h>
#include <tritium/subject.h>

/* A zeroed one is empty. */
struct bound_list {
    tri_bound at[TRI_MOST_BOUNDS + 1]; /* ends with a NULL name */
    size_t count;
};

tri_status bounds_parse(struct bound_list *list, const char *word);
json_t *bounds_json(const struct bound_list *list);
void bounds_free(struct bound_list *list);

#endif
