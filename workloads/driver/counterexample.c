/* Writes a heap for people, and as a C function that builds it. Both give objects the same names.
 */
#include "contracts/explain/report.h"
#include "workloads/driver/driver.h"

#include <stdarg.h>

struct name {
    const char *pointer; /* node_1, or &list_1->head */
    const char *prefix;  /* node_1->, or list_1->head. A slot's is the whole of heap_1->keys[0] */
};

struct writing {
    FILE *out;
    const struct heap *heap;
    enum moment moment;
    struct name *names;
};

__attribute__((format(printf, 2, 3))) static const char *text_of(const struct writing *writing,
                                                                 const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(&writing->heap->work->lasting, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static void name_parts(const struct writing *writing, uint32_t object) {
    const struct heap *heap = writing->heap;
    if (!(heap->objects.at[object].flags & OBJECT_KNOWN)) return;
    FOR_EACH(field, &heap_type(heap, object)->stored) {
        struct targets parts = {0};
        if ((*field)->kind > TRI_FIELD_LINK)
            heap_targets(heap, writing->moment, object, *field, &parts);
        for (uint32_t i = 0; i < parts.count; i++) {
            const char *place = text_of(
                writing, "%s%s%s", writing->names[object].prefix, (*field)->description->spelling,
                (*field)->kind == TRI_FIELD_ARRAY ? text_of(writing, "[%u]", i) : "");
            writing->names[parts.at[i]] = (struct name){
                text_of(writing, "&%s", place),
                (*field)->target->description ? text_of(writing, "%s.", place) : place};
            name_parts(writing, parts.at[i]);
        }
    }
}

static struct writing start_writing(FILE *out, const struct heap *heap, enum moment moment) {
    struct arena *arena = &heap->work->lasting;
    struct writing writing = {out, heap, moment, ZEROED(arena, struct name, heap->objects.count)};
    uint32_t *counts = ZEROED(arena, uint32_t, heap->model->types.count);
    writing.names[0].pointer = "NULL";
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++) {
        if (heap->objects.at[id].flags & OBJECT_INNER) continue;
        const struct type *type = heap_type(heap, id);
        const char *name = text_of(&writing, "%s_%u", type->name, ++counts[type->id]);
        writing.names[id] = (struct name){name, text_of(&writing, "%s->", name)};
        name_parts(&writing, id);
    }
    return writing;
}

static void write_value(const struct writing *writing, uint32_t object, const struct field *field) {
    const struct heap *heap = writing->heap;
    const char *pointer =
        field->target ? writing->names[heap_bits(heap, writing->moment, object, field)].pointer
                      : "";
    if (field->target)
        fputs(pointer ? pointer : "(a dead slot)", writing->out);
    else
        fputs(cell_text(heap, writing->moment, object, field).text, writing->out);
}

static void write_elements(const struct writing *writing, uint32_t object,
                           const struct field *array) {
    struct targets slots;
    heap_targets(writing->heap, writing->moment, object, array, &slots);
    fputc('[', writing->out);
    for (uint32_t i = 0; i < slots.count; i++) {
        if (i) fputs(", ", writing->out);
        write_value(writing, slots.at[i], array->target->stored.at[0]);
    }
    fputc(']', writing->out);
}

static bool is_shown(const struct writing *writing, uint32_t object, const struct field *field) {
    if (object == CALL_OBJECT)
        return writing->moment == BEFORE ? !(field->passing & TRI_PASS_RESULT)
                                         : field_is_output(field) || field->global;
    return field->kind <= TRI_FIELD_LINK ||
           (field->kind == TRI_FIELD_ARRAY && !field->target->description);
}

static void write_object(const struct writing *writing, uint32_t object) {
    const char *name = writing->names[object].pointer, *separator = "";
    if (object != CALL_OBJECT && (!name || !heap_type(writing->heap, object)->description)) return;
    FOR_EACH(field, &heap_type(writing->heap, object)->stored) {
        if (!is_shown(writing, object, *field)) continue;
        if (!*separator) fputs("  ", writing->out);
        if (!*separator && name) fprintf(writing->out, "%s: ", name + (*name == '&'));
        fprintf(writing->out, "%s%s%s = ", separator,
                (*field)->passing & (TRI_PASS_OUT | TRI_PASS_INOUT) ? "*" : "",
                (*field)->passing & TRI_PASS_RESULT ? "result" : (*field)->name);
        ((*field)->kind == TRI_FIELD_ARRAY ? write_elements : write_value)(writing, object, *field);
        separator = ", ";
    }
    if (*separator) fputc('\n', writing->out);
}

void write_heap(FILE *out, const struct heap *heap, enum moment moment) {
    struct writing writing = start_writing(out, heap, moment);
    FOR_EACH(member, &heap->members[moment]) {
        write_object(&writing, *member);
        if (*member != heap->fault.object || !heap->fault.field) continue;
        fputs("  (nothing further was read)\n", out);
        return;
    }
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++)
        if (heap->objects.at[id].presence[moment] == PRESENT &&
            !(moment == AFTER && heap->objects.at[id].flags & OBJECT_RELEASED))
            write_object(&writing, id);
}

void keep_outcome(struct worker *worker, const char *heading, const struct heap *heap) {
    snprintf(worker->graphviz, sizeof worker->graphviz, "%s", tri_graphviz());
    FILE *out = fmemopen(worker->outcome, sizeof worker->outcome - 1, "a");
    if (!out) return;
    fprintf(out, "%s:\n", heading);
    write_heap(out, heap, AFTER);
    fclose(out);
}

static bool is_argument(const struct field *field) {
    return !field->global && !(field->passing & TRI_PASS_RESULT);
}

static void declare_arguments(FILE *out, const struct tri_model *model) {
    bool has_any = false;
    fprintf(out, "struct %s_input {\n", model->name);
    FOR_EACH(stored, &model->call->stored) {
        const struct field *field = *stored;
        if (!is_argument(field)) continue;
        has_any = true;
        if (field->target)
            fprintf(out, "    %s *%s;\n", field->target->description->spelling, field->name);
        else if (field->is_bool)
            fprintf(out, "    bool %s;\n", field->name);
        else
            fprintf(out, "    %sint%zu_t %s;\n", field->is_signed ? "" : "u", 8 * field->size,
                    field->name);
    }
    fprintf(out, "%s};\n\n", has_any ? "" : "    char no_arguments;\n");
}

/* The widest values have no plain literal. */
static void write_literal(const struct writing *writing, uint32_t object,
                          const struct field *field) {
    number value = field->target ? 0 : heap_value(writing->heap, BEFORE, object, field);
    if (value == INT64_MIN)
        fputs("INT64_MIN", writing->out);
    else
        write_value(writing, object, field);
    fputs(value > INT64_MAX ? "u;\n" : ";\n", writing->out);
}

static void allocate_arrays(const struct writing *writing, uint32_t object) {
    const struct heap *heap = writing->heap;
    FOR_EACH(stored, &heap_type(heap, object)->stored) {
        const struct field *field = *stored;
        if (field->kind <= TRI_FIELD_LINK) continue;
        const char *prefix = writing->names[object].prefix, *member = field->description->spelling;
        if (field->capacity && heap_capacity(heap, BEFORE, object, field))
            fprintf(writing->out, "    %s%s = calloc(%s, sizeof *%s%s);\n", prefix, member,
                    number_format(heap_capacity(heap, BEFORE, object, field)).text, prefix, member);
        struct targets parts;
        heap_targets(heap, BEFORE, object, field, &parts);
        for (uint32_t i = 0; i < parts.count; i++) allocate_arrays(writing, parts.at[i]);
    }
}

static void assign_fields(const struct writing *writing, uint32_t object) {
    const struct type *type = heap_type(writing->heap, object);
    FOR_EACH(stored, &type->stored) {
        const struct field *field = *stored;
        if (field->kind > TRI_FIELD_LINK || (object == CALL_OBJECT && !is_argument(field)) ||
            (field->target && !heap_bits(writing->heap, BEFORE, object, field)))
            continue;
        if (object == CALL_OBJECT)
            fprintf(writing->out, "    input.%s = ", field->name);
        else
            fprintf(writing->out, "    %s%s = ", writing->names[object].prefix,
                    type->description ? field->description->spelling : "");
        write_literal(writing, object, field);
    }
}

void write_c_function(FILE *out, const struct heap *heap, const struct input *input) {
    struct writing writing = start_writing(out, heap, BEFORE);
    const char *name = heap->model->name;
    fputs("#include <stdbool.h>\n#include <stdint.h>\n#include <stdlib.h>\n\n", out);
    declare_arguments(out, heap->model);
    if (input->hash_modulus)
        fprintf(out, "/* The hash of a key is the key modulo %u. */\n", input->hash_modulus);
    if (input->failing_allocation)
        fprintf(out, "/* The call's allocation number %u fails. */\n", input->failing_allocation);
    fprintf(out, "static struct %s_input rebuild_%s(void) {\n", name, name);
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++) {
        if (heap->objects.at[id].flags & OBJECT_INNER) continue;
        fprintf(out, "    %s *%s = calloc(1, sizeof *%s);\n",
                heap_type(heap, id)->description->spelling, writing.names[id].pointer,
                writing.names[id].pointer);
        allocate_arrays(&writing, id);
    }
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++) assign_fields(&writing, id);
    fprintf(out, "    struct %s_input input = {0};\n", name);
    assign_fields(&writing, CALL_OBJECT);
    fputs("    return input;\n}\n", out);
}
