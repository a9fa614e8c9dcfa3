#include "workloads/driver/live.h"

#include "contracts/memory.h"

/* What a slot past an array's length holds, so that reading one shows. */
enum { DEAD_BYTE = 0x5a };

static char *allocate(struct draft draft, const struct maker *maker, size_t size) {
    char *memory = maker->allocator.allocate(size, maker->allocator.context);
    if (!memory)
        work_fail(draft.work, TRI_NO_MEMORY, "%s: the allocator has no %zu bytes for an input",
                  draft.model->name, size);
    return memory;
}

static char *pointer_at(const char *place) {
    char *pointer;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

static char *place_object(struct draft draft, const struct maker *maker, char *const *addresses,
                          uint32_t id) {
    const struct input_object *object = &draft.input->objects[id];
    size_t size = draft_type(draft, id)->size;
    if (!object->owner) return memset(allocate(draft, maker, size), 0, size);
    const struct field *field = draft_type(draft, object->owner)->stored.at[object->cell];
    char *place = addresses[object->owner] + field->offset;
    if (field->kind == TRI_FIELD_EMBEDDED) return place;
    return memset((field->fixed_extent ? place : pointer_at(place)) + object->index * size, 0,
                  size);
}

static void allocate_arrays(struct draft draft, const struct maker *maker, uint32_t id,
                            char *address) {
    FOR_EACH(stored, &draft_type(draft, id)->stored) {
        const struct field *array = *stored;
        if (array->kind != TRI_FIELD_ARRAY || array->fixed_extent) continue;
        size_t size = (size_t)*draft_cell(draft, id, array->capacity) * array->size;
        char *base = size ? memset(allocate(draft, maker, size), DEAD_BYTE, size) : NULL;
        memcpy(address + array->offset, &base, sizeof base);
    }
}

static char *build_call(struct draft draft) {
    struct arena *arena = &draft.work->lasting;
    char *call = arena_zeroed(arena, draft.model->call->size);
    FOR_EACH(field, &draft.model->call->stored) {
        if (!((*field)->passing & (TRI_PASS_OUT | TRI_PASS_INOUT))) continue;
        char *room = arena_zeroed(arena, (*field)->size);
        memcpy(call + (*field)->offset, &room, sizeof room);
    }
    return call;
}

void *live_build(struct draft draft, const struct maker *maker) {
    uint32_t count = draft.input->object_count;
    char **addresses = ALLOCATE(&draft.work->lasting, char *, count);
    addresses[0] = NULL;
    addresses[CALL_OBJECT] = build_call(draft);
    for (uint32_t id = CALL_OBJECT + 1; id < count; id++) {
        addresses[id] = place_object(draft, maker, addresses, id);
        if (maker->prepare && draft_type(draft, id)->description)
            maker->prepare(draft_type(draft, id)->name, addresses[id]);
        allocate_arrays(draft, maker, id, addresses[id]);
    }
    for (uint32_t id = CALL_OBJECT; id < count; id++) {
        FOR_EACH(stored, &draft_type(draft, id)->stored) {
            const struct field *field = *stored;
            if (field->kind > TRI_FIELD_LINK || (field->global && field->target)) continue;
            int64_t bits = *draft_cell(draft, id, field);
            char *place = memory_place(field, addresses[id]);
            /* A global that has its value may be in memory that cannot be written. */
            if (!field->global || memory_load(field, place) != bits)
                memory_store(field, place, field->target ? (intptr_t)addresses[bits] : bits);
        }
    }
    return addresses[CALL_OBJECT];
}

void live_free(const struct heap *heap, enum moment moment, const struct maker *maker) {
    unsigned gone = moment == AFTER ? OBJECT_RELEASED : 0;
    FOR_EACH(block, &heap->blocks)
        if (block->base && !block->field->fixed_extent &&
            heap->objects.at[block->owner].presence[moment] &&
            !(heap->objects.at[block->owner].flags & gone))
            maker->allocator.release(block->base, maker->allocator.context);
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++) {
        const struct object *object = &heap->objects.at[id];
        if (object->presence[moment] && !(object->flags & (OBJECT_INNER | gone)))
            maker->allocator.release(object->address, maker->allocator.context);
    }
}
