/* Reduces values to a few classes, so that calls which are alike share a signature. */
#include "monitors/selection/signature.h"

#include "contracts/call.h"
#include "contracts/memory.h"
#include "monitors/hash.h"

const char *signature_subject(const struct tri_model *model) { return model->name; }

static uint64_t magnitude(uint64_t value) {
    return value ? 64 - (uint64_t)__builtin_clzll(value) : 0;
}

/* The values at which code goes wrong are classes of their own: -1, 0, 1 and the type's extremes.
 * The rest go by their sign, and perhaps by their logarithm to base 4.
 */
static uint64_t class_of(const struct field *field, int64_t bits, bool by_magnitude) {
    number value = cell_value(field, bits);
    if (value >= -1 && value <= 1) return (uint64_t)(value + 1);
    if (value <= field->least || value >= field->most) return 3 + (value > 0);
    return 5 + (value > 0) +
           (by_magnitude ? 2 * (magnitude((uint64_t)(value > 0 ? value : -value)) / 2) : 0);
}

static int64_t load(const struct field *field, char *owner) {
    return memory_load(field, memory_place(field, owner));
}

/* An integer counts by its magnitude, a link by whether it is NULL, and an array by whether it is
 * full. */
static uint64_t add_sizes(uint64_t hash, const struct type *type, char *object) {
    if (!object || memory_fault(object, type->size, type->alignment)) return hash;
    FOR_EACH(stored, &type->stored) {
        const struct field *field = *stored;
        if (field->kind == TRI_FIELD_INTEGER)
            hash = hash_add(hash, class_of(field, load(field, object), true));
        else if (field->kind == TRI_FIELD_LINK)
            hash = hash_add(hash, !load(field, object));
        else if (field->kind == TRI_FIELD_ARRAY && field->length && field->capacity)
            hash = hash_add(hash, load(field->length, object) == load(field->capacity, object));
    }
    return hash;
}

uint32_t call_signature(const struct tri_model *model, char *arguments,
                        enum signature_level level) {
    uint64_t hash = 0;
    FOR_EACH(stored, &model->call->stored) {
        const struct field *field = *stored;
        if (level < BY_SIZES || field_is_output(field)) continue;
        int64_t bits = load(field, arguments);
        if (field->kind == TRI_FIELD_LINK && !(field->passing & TRI_PASS_DETACHED))
            hash = add_sizes(hash_add(hash, !bits), field->target, (char *)bits);
        else if (field->kind == TRI_FIELD_INTEGER && level >= BY_ARGUMENTS)
            hash = hash_add(hash, class_of(field, bits, level >= BY_MAGNITUDES));
    }
    return (uint32_t)hash;
}

uint64_t call_sighting(const struct call *call) {
    const struct heap *heap = &call->heap;
    uint64_t seen = magnitude(heap->members[BEFORE].count) / 4;
    if (heap->cells[AFTER].count) {
        for (uint32_t i = 0; i < heap->model->cases.count; i++)
            seen = hash_add(seen, call->applies[i]);
        FOR_EACH(field, &heap->model->call->stored)
            if (field_is_output(*field))
                seen = hash_add(seen, heap_bits(heap, AFTER, CALL_OBJECT, *field) != 0);
        uint64_t changed = 0;
        for (uint32_t cell = 0; cell < call->old_cells; cell++)
            changed += heap->cells[BEFORE].at[cell] != heap->cells[AFTER].at[cell];
        seen = hash_add(seen, magnitude(changed) / 2);
    }
    return seen;
}
