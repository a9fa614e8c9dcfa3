/* Numbers objects, and keeps their rows and the blocks of their arrays. */
#include "contracts/heap.h"

#include "contracts/snapshot.h"

enum { FIRST_TABLE_SIZE = 64 };

static uint32_t *place_in_table(const struct heap *heap, const void *address, uint32_t type) {
    for (uint32_t at = hash_word((uintptr_t)address);; at++) {
        uint32_t *place = &heap->table[at & heap->table_mask];
        const struct object *object = &heap->objects.at[*place];
        if (!*place) return place;
        if (object->address == address && object->type == type &&
            !(heap->may_reuse_addresses && object->flags & OBJECT_RELEASED))
            return place;
    }
}

static void grow_table(struct heap *heap) {
    size_t size = (size_t)heap->table_mask + 1, larger = size * (size < 1 << 16 ? 4 : 2);
    heap->table = arena_resize(&heap->work->lasting, heap->table, size * sizeof(uint32_t),
                               larger * sizeof(uint32_t));
    memset(heap->table, 0, larger * sizeof(uint32_t));
    heap->table_mask = (uint32_t)(larger - 1);
    heap->table_count = 0;
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++) {
        if (!heap_type(heap, id)->description) continue;
        uint32_t at = hash_word((uintptr_t)heap->objects.at[id].address);
        while (heap->table[at & heap->table_mask]) at++;
        heap->table[at & heap->table_mask] = id;
        heap->table_count++;
    }
}

static void enter(struct heap *heap, uint32_t *place, uint32_t object) {
    *place = object;
    if (++heap->table_count * 2 > heap->table_mask) grow_table(heap);
}

static void add_cells(struct heap *heap, enum moment moment, uint32_t count) {
    RESERVE(&heap->work->lasting, &heap->cells[moment],
            (size_t)heap->cells[moment].count + count + 1);
    while (count--) heap->cells[moment].at[heap->cells[moment].count++] = 0;
}

static uint32_t add_object(struct heap *heap, char *address, const struct type *type) {
    PUSH(&heap->work->lasting, &heap->objects,
         (struct object){
             .address = address, .row = heap->cells[BEFORE].count, .type = (uint8_t)type->id});
    add_cells(heap, BEFORE, type->stored.count);
    if (heap->cells[AFTER].at) add_cells(heap, AFTER, type->stored.count);
    return heap->objects.count - 1;
}

void heap_start(struct heap *heap, struct work *work, const struct tri_model *model,
                void *arguments) {
    *heap = (struct heap){.work = work,
                          .model = model,
                          .table_mask = FIRST_TABLE_SIZE - 1,
                          .table = ZEROED(&work->lasting, uint32_t, FIRST_TABLE_SIZE)};
    RESERVE(&work->lasting, &heap->cells[BEFORE], 128);
    /* Object 0 and block 0 stand for NULL, and read as zeros whatever their type is taken to be. */
    PUSH(&work->lasting, &heap->objects, (struct object){0});
    PUSH(&work->lasting, &heap->blocks, (struct block){0});
    add_cells(heap, BEFORE, model->widest_row);
    add_object(heap, arguments, model->call);
}

void heap_fork(struct heap *heap) {
    RESERVE(&heap->work->lasting, &heap->cells[AFTER], heap->cells[BEFORE].count + 32);
    heap->cells[AFTER].count = heap->cells[BEFORE].count;
    memcpy(heap->cells[AFTER].at, heap->cells[BEFORE].at,
           heap->cells[BEFORE].count * sizeof(int64_t));
}

uint32_t heap_find(const struct heap *heap, const void *address, const struct type *type) {
    return *place_in_table(heap, address, type->id);
}

uint32_t heap_intern(struct heap *heap, char *address, const struct type *type) {
    uint32_t *place = place_in_table(heap, address, type->id);
    if (*place) return *place;
    uint32_t object = add_object(heap, address, type);
    enter(heap, place, object);
    return object;
}

static void set_for_good(struct heap *heap, uint32_t cell, uint32_t value) {
    heap->cells[BEFORE].at[cell] = value;
    if (heap->cells[AFTER].at) heap->cells[AFTER].at[cell] = value;
}

void heap_add_parts(struct heap *heap, uint32_t object, const struct field *field) {
    char *place = heap->objects.at[object].address + field->offset;
    uint32_t part = heap->blocks.count;
    if (field->kind == TRI_FIELD_EMBEDDED) {
        part = heap_intern(heap, place, field->target);
        heap->objects.at[part].flags |= OBJECT_INNER;
    } else {
        char *base = field->fixed_extent ? place : NULL;
        PUSH(&heap->work->lasting, &heap->blocks, (struct block){object, field, base, base, {0}});
    }
    set_for_good(heap, heap_cell(heap, object, field), part);
}

void heap_add_slots(struct heap *heap, uint32_t number_of_block, uint32_t count) {
    struct block *block = &heap->blocks.at[number_of_block];
    const struct type *type = block->field->target;
    RESERVE(&heap->work->lasting, &block->slots, count);
    while (block->slots.count < count) {
        char *address = block->base + (size_t)block->slots.count * type->size;
        uint32_t slot =
            type->description ? heap_intern(heap, address, type) : add_object(heap, address, type);
        heap->objects.at[slot].flags |= OBJECT_INNER;
        block->slots.at[block->slots.count++] = slot;
    }
}

static void make_zeroed(struct heap *heap, uint32_t object) {
    if (heap->objects.at[object].flags & OBJECT_KNOWN) return;
    heap->objects.at[object].flags |= OBJECT_KNOWN;
    FOR_EACH(field, &heap_type(heap, object)->stored) {
        if ((*field)->kind != TRI_FIELD_EMBEDDED && (*field)->kind != TRI_FIELD_ARRAY) continue;
        heap_add_parts(heap, object, *field);
        uint32_t part = (uint32_t)heap_bits(heap, BEFORE, object, *field);
        if ((*field)->kind == TRI_FIELD_EMBEDDED)
            make_zeroed(heap, part);
        else if (!(*field)->length)
            heap_extend_block(heap, part, (uint32_t)(*field)->fixed_extent);
    }
}

uint32_t heap_add_fresh(struct heap *heap, char *address, const struct type *type) {
    uint32_t object = heap_intern(heap, address, type);
    heap->objects.at[object].flags |= OBJECT_FRESH;
    make_zeroed(heap, object);
    return object;
}

void heap_extend_block(struct heap *heap, uint32_t block, uint32_t count) {
    uint32_t first = heap->blocks.at[block].slots.count;
    heap_add_slots(heap, block, count);
    for (uint32_t i = first; i < count; i++) make_zeroed(heap, heap->blocks.at[block].slots.at[i]);
}

static void move_object(struct heap *heap, uint32_t object, char *address) {
    const struct type *type = heap_type(heap, object);
    heap->objects.at[object].address = address;
    if (!type->description) return;
    uint32_t *place = place_in_table(heap, address, type->id);
    if (*place != object) enter(heap, place, object);
    FOR_EACH(field, &type->stored) {
        uint32_t part = (uint32_t)heap_bits(heap, BEFORE, object, *field);
        if (!part) continue;
        if ((*field)->kind == TRI_FIELD_EMBEDDED)
            move_object(heap, part, address + (*field)->offset);
        if ((*field)->fixed_extent) heap_move_block(heap, part, address + (*field)->offset);
    }
}

void heap_move_block(struct heap *heap, uint32_t number_of_block, char *base) {
    struct block *block = &heap->blocks.at[number_of_block];
    if (block->base == base) return;
    block->base = base;
    for (uint32_t i = 0; i < block->slots.count; i++)
        move_object(heap, block->slots.at[i],
                    base ? base + (size_t)i * block->field->target->size : NULL);
}

void heap_release(struct heap *heap, uint32_t object) {
    heap->objects.at[object].flags |= OBJECT_RELEASED;
    FOR_EACH(field, &heap_type(heap, object)->stored) {
        uint32_t part = (uint32_t)heap_bits(heap, BEFORE, object, *field);
        if ((*field)->kind == TRI_FIELD_EMBEDDED) heap_release(heap, part);
        if ((*field)->kind == TRI_FIELD_ARRAY)
            FOR_EACH(slot, &heap->blocks.at[part].slots) heap_release(heap, *slot);
    }
}

void heap_targets(const struct heap *heap, enum moment moment, uint32_t object,
                  const struct field *field, struct targets *targets) {
    if (field->kind == TRI_FIELD_ARRAY) {
        const struct block *block = heap_block(heap, object, field);
        targets->at = block->slots.at;
        targets->count =
            (uint32_t)number_clamp(heap_length(heap, moment, object, field), 0, block->slots.count);
        return;
    }
    targets->only = field->target ? (uint32_t)heap_bits(heap, moment, object, field) : 0;
    targets->at = &targets->only;
    targets->count = targets->only != 0;
}
