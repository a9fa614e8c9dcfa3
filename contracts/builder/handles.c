/* Fills in views, so that `n->left->key` is a pair of loads.
 *
 * A view cannot be filled without end, so each term gets the paths up to some depth. They are only
 * handles: a path becomes a term when an operator is given it. Beyond that depth every path leads
 * to one view of each type that leads back to itself, and using it is an error. */
#include "contracts/builder/builder.h"

enum { LEAST_DEPTH = 3, MOST_DEPTH = 12, VIEWS_FOR_A_TERM = 256, WORDS_IN_A_PIECE = 1024 };

struct tri_handle {
    const struct term *term;
    const struct tri_handle *parent; /* NULL with `term`: the path is too deep */
    const struct field *field;
    const struct tri_handle *members[];
};
_Static_assert(sizeof(struct tri_handle) == TRI_HEADER_WORDS_ * sizeof(void *),
               "views start with a handle");

/* The type whose view `field` leads to, or NULL if that has no members. */
static const struct type *viewed_through(const struct field *field) {
    const struct type *target = field->target;
    if (target && !target->description) return target->fields.at[0]->target;
    return target;
}

/* A term can need thousands of handles, so they are cut from larger pieces. */
static struct tri_handle *new_handle(struct builder *builder, const struct type *type) {
    size_t words = TRI_HEADER_WORDS_ + (type ? type->fields.count : 0);
    if (builder->spare_count < words) {
        builder->spare_count = words + WORDS_IN_A_PIECE;
        builder->spare_words = ZEROED(&builder->work->scratch, void *, builder->spare_count);
    }
    builder->spare_count -= words;
    return (struct tri_handle *)(builder->spare_words + builder->spare_count);
}

static const struct tri_handle *too_deep(struct builder *builder, const struct type *type) {
    if (!type) return new_handle(builder, NULL);
    while (builder->too_deep.count <= type->id)
        PUSH(&builder->work->scratch, &builder->too_deep, NULL);
    if (builder->too_deep.at[type->id]) return builder->too_deep.at[type->id];
    struct tri_handle *handle = new_handle(builder, type);
    builder->too_deep.at[type->id] = handle;
    for (uint32_t i = 0; i < type->fields.count; i++)
        handle->members[i] = too_deep(builder, viewed_through(type->fields.at[i]));
    return handle;
}

static void fill(struct builder *builder, struct tri_handle *handle, const struct type *type,
                 unsigned depth) {
    for (uint32_t i = 0; type && i < type->fields.count; i++) {
        const struct field *field = type->fields.at[i];
        const struct type *target = viewed_through(field);
        if (target && depth == 0) {
            handle->members[i] = too_deep(builder, target);
            continue;
        }
        struct tri_handle *member = new_handle(builder, target);
        member->parent = handle;
        member->field = field;
        handle->members[i] = member;
        fill(builder, member, target, depth - 1);
    }
}

static size_t count_views(const struct type *type, unsigned depth) {
    size_t count = 1;
    for (uint32_t i = 0; depth > 0 && i < type->fields.count && count <= VIEWS_FOR_A_TERM; i++) {
        const struct type *target = viewed_through(type->fields.at[i]);
        if (target) count += count_views(target, depth - 1);
    }
    return count;
}

tri_handle handle_of(struct builder *builder, const struct term *term) {
    FOR_EACH(known, &builder->views)
        if ((*known)->term == term) return *known;
    struct tri_handle *handle = new_handle(builder, term->type);
    handle->term = term;
    if (!term->type) return handle;
    unsigned depth = LEAST_DEPTH;
    while (depth < MOST_DEPTH && count_views(term->type, depth + 1) <= VIEWS_FOR_A_TERM) depth++;
    fill(builder, handle, term->type, depth);
    PUSH(&builder->work->scratch, &builder->views, handle);
    return handle;
}

tri_handle handle_of_call(struct builder *builder) {
    const struct type *call = builder->model->call;
    struct tri_handle *handle = new_handle(builder, call);
    for (uint32_t i = 0; i < call->fields.count; i++)
        handle->members[i] = handle_of(builder, call_field(builder, call->fields.at[i]));
    return handle;
}

const struct term *handle_term(struct builder *builder, tri_handle handle) {
    if (!handle || handle->term) return handle ? handle->term : NULL;
    if (!handle->parent)
        builder_fail(builder,
                     "a path is too long; break it after %d links with tri_set, as in "
                     "tri_set(n->a->b->c)->d",
                     LEAST_DEPTH);
    return field_of(builder, handle_term(builder, handle->parent), handle->field);
}
