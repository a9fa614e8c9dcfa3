/* Turns the static descriptions that TRI_STRUCT declares into a model's types and fields. */
#include "contracts/builder/builder.h"

static struct type *add_type(struct builder *builder, const char *name, size_t size,
                             size_t alignment) {
    struct type *type = ZEROED(builder->arena, struct type, 1);
    *type = (struct type){
        .name = name, .id = builder->model->types.count, .size = size, .alignment = alignment};
    if (type->id == UINT8_MAX) builder_fail(builder, "more than %d types", UINT8_MAX);
    PUSH(builder->arena, &builder->model->types, type);
    return type;
}

static void set_range(struct builder *builder, struct field *field) {
    const tri_field_description *description = field->description;
    unsigned bits = field->is_bool ? 1 : 8 * (unsigned)field->size - field->is_signed;
    field->most = ((number)1 << bits) - 1;
    field->least = field->is_signed ? -field->most - 1 : 0;
    field->is_wide_unsigned = bits == 64;
    if (description->first > description->last) return;
    if (description->first < field->least || description->last > field->most)
        builder_fail(builder, "the C type of %s cannot hold %lld to %lld", field->name,
                     description->first, description->last);
    field->least = description->first;
    field->most = description->last;
}

static struct field *add_field(struct builder *builder, struct type *type,
                               const tri_field_description *description, tri_field_kind kind) {
    struct field *field = ZEROED(builder->arena, struct field, 1);
    *field = (struct field){.name = description->name,
                            .kind = kind,
                            .owner = type,
                            .description = description,
                            .id = builder->model->field_count++,
                            .cell = type->stored.count,
                            .offset = description->offset,
                            .size = description->size,
                            .passing = description->passing,
                            .is_signed = description->is_signed,
                            .is_bool = description->is_bool,
                            .fixed_extent = description->fixed_extent,
                            .at_null =
                                description->has_value_at_null ? description->value_at_null : NONE};
    PUSH(builder->arena, &type->fields, field);
    if (kind != TRI_FIELD_DERIVED) PUSH(builder->arena, &type->stored, field);
    if (type->stored.count > builder->model->widest_row)
        builder->model->widest_row = type->stored.count;
    if (kind == TRI_FIELD_INTEGER) set_range(builder, field);
    field->target = type_of(builder, description->target);
    return field;
}

/* An element of an array of scalars is an object with one field. */
static const struct type *slot_type(struct builder *builder, const tri_field_description *array) {
    struct type *slot = add_type(builder, array->name, array->size, array->size);
    add_field(builder, slot, array, array->element)->offset = 0;
    return slot;
}

struct field *type_add_field(struct builder *builder, struct type *type,
                             const tri_field_description *description) {
    struct field *field = add_field(builder, type, description, description->kind);
    if (field->kind == TRI_FIELD_ARRAY && description->element != TRI_FIELD_EMBEDDED)
        field->target = slot_type(builder, description);
    return field;
}

const struct field *type_member(const struct type *type, size_t view_offset) {
    return view_offset ? type->fields.at[view_offset / sizeof(void *) - TRI_HEADER_WORDS_] : NULL;
}

static const struct field *measure(struct builder *builder, const struct field *array,
                                   size_t view_offset) {
    const struct field *field = type_member(array->owner, view_offset);
    if (field && field->kind != TRI_FIELD_INTEGER)
        builder_fail(builder, "%s measures the array %s, so it must be a stored integer",
                     field->name, array->name);
    return field;
}

static size_t stored_size(const struct field *field) {
    if (field->kind != TRI_FIELD_ARRAY) return field->size;
    return field->fixed_extent ? field->fixed_extent * field->size : sizeof(void *);
}

static bool any_set(const unsigned char *bytes, size_t from, size_t below) {
    while (from < below)
        if (bytes[from++]) return true;
    return false;
}

/* A gap counts as padding only where the probe proves it, which it cannot after the last member. */
static bool has_undescribed_bytes(const struct type *type) {
    const unsigned char *probe = type->description->probe;
    for (size_t end = 0; probe && end < type->size;) {
        const struct field *next = NULL;
        FOR_EACH(field, &type->stored)
            if ((*field)->offset >= end && (!next || (*field)->offset < next->offset))
                next = *field;
        if (!next) return true;
        size_t next_end = next->offset + stored_size(next);
        if (next->offset > end &&
            (any_set(probe, end, next->offset) || !any_set(probe, next->offset, next_end)))
            return true;
        end = next_end;
    }
    return false;
}

struct type *type_of(struct builder *builder, const tri_description *description) {
    if (!description) return NULL;
    FOR_EACH(known, &builder->model->types)
        if ((*known)->description == description) return *known;
    if (!description->name)
        builder_fail(builder, "a field names a type that no TRI_STRUCT in its file describes");
    struct type *type =
        add_type(builder, description->name, description->size, description->alignment);
    type->description = description;
    for (size_t i = 0; i < description->field_count; i++)
        type_add_field(builder, type, &description->fields[i]);
    FOR_EACH(field, &type->fields) {
        (*field)->length = measure(builder, *field, (*field)->description->length_member);
        (*field)->capacity = measure(builder, *field, (*field)->description->capacity_member);
    }
    type->has_undescribed_bytes = has_undescribed_bytes(type);
    return type;
}
