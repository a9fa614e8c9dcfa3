#include "workloads/driver/input.h"

#include "contracts/memory.h"

static uint32_t add_object(struct draft draft, const struct type *type, struct input_object place) {
    struct input *input = draft.input;
    if (input->object_count == INPUT_OBJECTS ||
        type->stored.count > INPUT_CELLS - input->cell_count)
        work_fail(draft.work, TRI_BAD_INPUT,
                  "%s: an input is past the limit of %d objects and %d fields", draft.model->name,
                  INPUT_OBJECTS, INPUT_CELLS);
    place.type = type->id;
    place.row = input->cell_count;
    input->objects[input->object_count] = place;
    memset(&input->cells[place.row], 0, type->stored.count * sizeof(int64_t));
    input->cell_count += type->stored.count;
    return input->object_count++;
}

static void add_embedded(struct draft draft, uint32_t object) {
    FOR_EACH(field, &draft_type(draft, object)->stored) {
        if ((*field)->kind != TRI_FIELD_EMBEDDED) continue;
        uint32_t part = add_object(draft, (*field)->target,
                                   (struct input_object){.owner = object, .cell = (*field)->cell});
        *draft_cell(draft, object, *field) = part;
        add_embedded(draft, part);
    }
}

uint32_t draft_add(struct draft draft, const struct type *type) {
    uint32_t object = add_object(draft, type, (struct input_object){0});
    add_embedded(draft, object);
    return object;
}

uint32_t draft_add_slots(struct draft draft, uint32_t owner, const struct field *array,
                         uint32_t count) {
    uint32_t first = draft.input->object_count;
    *draft_cell(draft, owner, array) = count;
    for (uint32_t i = 0; i < count; i++)
        add_object(draft, array->target,
                   (struct input_object){.owner = owner, .cell = array->cell, .index = i});
    for (uint32_t i = 0; i < count; i++) add_embedded(draft, first + i);
    return first;
}

void draft_start(struct draft draft) {
    input_rewind(draft.input, (struct input_mark){CALL_OBJECT, 0});
    draft.input->hash_modulus = draft.input->failing_allocation = 0;
    draft_add(draft, draft.model->call);
    FOR_EACH(field, &draft.model->call->stored)
        if ((*field)->global && !(*field)->target)
            *draft_cell(draft, CALL_OBJECT, *field) =
                memory_load(*field, memory_place(*field, NULL));
}

struct capture {
    struct draft draft;
    const struct type *type;
    const void *structure;
    struct heap heap;
    uint32_t *copies; /* by object of the heap */
    uint32_t root;
};

/* The heap has a model of its own, whose types have the same cells in the same order. */
static void pair_up(struct capture *capture, uint32_t object, uint32_t copy) {
    const struct heap *heap = &capture->heap;
    capture->copies[object] = copy;
    FOR_EACH(field, &heap_type(heap, object)->stored) {
        if ((*field)->kind <= TRI_FIELD_LINK) continue;
        const struct field *same = draft_type(capture->draft, copy)->stored.at[(*field)->cell];
        struct targets parts;
        heap_targets(heap, BEFORE, object, *field, &parts);
        uint32_t first = same->kind == TRI_FIELD_ARRAY
                             ? draft_add_slots(capture->draft, copy, same, parts.count)
                             : (uint32_t)*draft_cell(capture->draft, copy, same);
        for (uint32_t i = 0; i < parts.count; i++) pair_up(capture, parts.at[i], first + i);
    }
}

static tri_status capture_structure(struct work *work, void *context) {
    struct capture *capture = context;
    struct heap *heap = &capture->heap;
    capture->draft.work = work;
    heap_start(heap, work, model_of_type(work, (tri_description *)capture->type->description),
               &capture->structure);
    if (!heap_read(heap, BEFORE))
        return status_fail(TRI_BAD_INPUT, "%s: a %s was built that cannot be read: it %s",
                           capture->draft.model->name, capture->type->name, heap->fault.reason);
    capture->copies = ZEROED(&work->lasting, uint32_t, heap->objects.count);
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++)
        FOR_EACH(type, &capture->draft.model->types)
            if (!(heap->objects.at[id].flags & OBJECT_INNER) &&
                (*type)->description == heap_type(heap, id)->description)
                pair_up(capture, id, draft_add(capture->draft, *type));
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++) {
        FOR_EACH(field, &heap_type(heap, id)->stored) {
            int64_t bits = heap_bits(heap, BEFORE, id, *field);
            if ((*field)->kind <= TRI_FIELD_LINK)
                *draft_cell(capture->draft, capture->copies[id], *field) =
                    (*field)->target ? capture->copies[bits] : bits;
        }
    }
    capture->root = capture->copies[CALL_OBJECT + 1];
    return TRI_OK;
}

uint32_t draft_capture(struct draft draft, const struct type *type, const void *structure) {
    if (!structure) return 0;
    struct capture capture = {.draft = draft, .type = type, .structure = structure};
    tri_status status = work_run(capture_structure, &capture);
    if (status != TRI_OK) work_escape(draft.work, status);
    return capture.root;
}

void input_copy(struct input *to, const struct input *from) {
    memcpy(to, from, offsetof(struct input, objects) + from->object_count * sizeof *from->objects);
    memcpy(to->cells, from->cells, from->cell_count * sizeof *from->cells);
}
