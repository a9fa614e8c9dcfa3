/* The user's memory: what is allocated for an answer, and writing the answer into it.
 *
 * A failed call changes nothing: allocation comes before the first write, and freeing after the
 * last check. */
#include "contracts/memory.h"
#include "solvers/execution.h"

static char *allocate(struct execution *execution, size_t size, const char *what) {
    const tri_allocator *allocator = &execution->options.allocator;
    RESERVE(&execution->work->lasting, &execution->allocations,
            (size_t)execution->allocations.count + 1);
    char *memory = allocator->allocate(size, allocator->context);
    if (!memory)
        work_fail(execution->work, TRI_NO_MEMORY, "%s: the allocator has no %zu bytes for %s",
                  execution->model->name, size, what);
    execution->allocations.at[execution->allocations.count++] = memory;
    return memory;
}

static void release(const struct execution *execution, void *memory) {
    if (memory) execution->options.allocator.release(memory, execution->options.allocator.context);
}

void storage_abandon(struct execution *execution) {
    FOR_EACH(memory, &execution->allocations) release(execution, *memory);
    memset(&execution->allocations, 0, sizeof execution->allocations);
}

static bool is_live(const struct heap *heap, uint32_t object) {
    return (heap->objects.at[object].flags & (OBJECT_KNOWN | OBJECT_RELEASED)) == OBJECT_KNOWN;
}

static size_t old_bytes(const struct heap *heap, const struct block *block) {
    number capacity =
        block->first_base ? heap_capacity(heap, BEFORE, block->owner, block->field) : 0;
    return (size_t)number_clamp(capacity, 0, PTRDIFF_MAX / block->field->size) * block->field->size;
}

/* Slots past an array's storage get addresses in a stand-in, for the sake of C functions. */
static void give_room(struct execution *execution, uint32_t index, uint32_t room) {
    struct heap *heap = &execution->call.heap;
    const struct block *block = &heap->blocks.at[index];
    const struct field *array = block->field;
    if (!array->length || !is_live(heap, block->owner) ||
        !call_may_modify(&execution->call, heap_cell(heap, block->owner, array->length)))
        return;
    number capacity = number_max(heap_capacity(heap, BEFORE, block->owner, array), 0),
           count = (number)block->slots.count + room;
    if (!call_may_resize(&execution->call, block)) count = number_min(count, capacity);
    if (count > capacity || !block->base) {
        char *stand_in = arena_zeroed(&heap->work->lasting, (size_t)count * array->size + 1);
        if (block->base) memcpy(stand_in, block->base, (size_t)block->slots.count * array->size);
        heap_move_block(heap, index, stand_in);
    }
    heap_extend_block(heap, index, (uint32_t)count);
}

void storage_prepare(struct execution *execution, const uint32_t *counts, uint32_t room) {
    struct heap *heap = &execution->call.heap;
    execution->fresh_count = 0;
    FOR_EACH(type, &execution->model->types) {
        for (uint32_t i = 0; i < counts[(*type)->id]; i++, execution->fresh_count++)
            heap_add_fresh(
                heap, memset(allocate(execution, (*type)->size, (*type)->name), 0, (*type)->size),
                *type);
    }
    for (uint32_t block = 1; block < heap->blocks.count; block++) give_room(execution, block, room);
    if (heap->objects.count > execution->call.old_objects)
        evaluator_forget(&execution->call.evaluator, BEFORE);
}

/* Returns where the block is to be: where it was, or in new storage if its capacity changes. */
static char *final_base(struct execution *execution, const struct block *block) {
    const struct heap *heap = &execution->call.heap;
    number capacity = heap_capacity(heap, AFTER, block->owner, block->field);
    if (!call_may_resize(&execution->call, block) ||
        (capacity == heap_capacity(heap, BEFORE, block->owner, block->field) &&
         (block->first_base || !heap_length(heap, AFTER, block->owner, block->field))))
        return block->first_base;
    if (capacity <= 0) return NULL;
    if (capacity > PTRDIFF_MAX / block->field->size)
        work_fail(execution->work, TRI_NO_MEMORY, "%s: no memory can hold %s elements of %s",
                  execution->model->name, number_format(capacity).text, block->field->name);
    size_t size = (size_t)capacity * block->field->size,
           kept = old_bytes(heap, block) < size ? old_bytes(heap, block) : size;
    char *base = allocate(execution, size, block->field->name);
    if (kept) memcpy(base, block->first_base, kept);
    memset(base + kept, 0, size - kept);
    return base;
}

/* The writes of a commit are listed first, so that making them cannot fail, and making them again
 * undoes them. */
struct write {
    char *place;
    uint64_t bytes;
    size_t size;
};
typedef VECTOR(struct write) write_vector;

static void exchange(const write_vector *writes, bool is_undo) {
    for (uint32_t i = 0; i < writes->count; i++) {
        struct write *write = &writes->at[is_undo ? writes->count - 1 - i : i];
        uint64_t bytes = write->bytes;
        memcpy(&write->bytes, write->place, write->size);
        memcpy(write->place, &bytes, write->size);
    }
}

static void list_writes(const struct call *call, uint32_t object, write_vector *writes) {
    const struct heap *heap = &call->heap;
    FOR_EACH(stored, &heap_type(heap, object)->stored) {
        const struct field *field = *stored;
        int64_t bits = heap_bits(heap, AFTER, object, field);
        if (field->kind <= TRI_FIELD_LINK) {
            if (object < call->old_objects && bits == heap_bits(heap, BEFORE, object, field))
                continue;
            struct write write = {memory_place(field, heap->objects.at[object].address), 0,
                                  field->size};
            memory_store(field, (char *)&write.bytes,
                         field->target ? (intptr_t)heap->objects.at[bits].address : bits);
            PUSH(&heap->work->lasting, writes, write);
            continue;
        }
        const struct block *block =
            field->kind == TRI_FIELD_ARRAY ? heap_block(heap, object, field) : NULL;
        if (block && !field->fixed_extent &&
            (block->base != block->first_base || object >= call->old_objects))
            PUSH(&heap->work->lasting, writes,
                 (struct write){heap->objects.at[object].address + field->offset,
                                (uintptr_t)block->base, sizeof block->base});
        struct targets inner;
        heap_targets(heap, AFTER, object, field, &inner);
        for (uint32_t i = 0; i < inner.count; i++)
            if (heap->objects.at[inner.at[i]].presence[AFTER] != MEMBER)
                list_writes(call, inner.at[i], writes);
    }
}

static bool is_in_use(const struct heap *heap, const struct block *block) {
    const struct object *owner = &heap->objects.at[block->owner];
    return is_live(heap, block->owner) && (owner->presence[AFTER] == MEMBER ||
                                           owner->presence[BEFORE] || owner->flags & OBJECT_FRESH);
}

/* A C function that reads a cell without TRI_READ saw its old value until now. */
static tri_status judge_in_memory(struct work *work, void *context) {
    struct call *call = &((struct execution *)context)->call;
    evaluator_forget(&call->evaluator, BEFORE);
    const struct statement *broken = call_broken_clause(call);
    if (broken)
        work_fail(work, TRI_BAD_INPUT,
                  "%s: \"%s\" at %s:%d held until the answer was written, so a C function in it "
                  "reads a modifiable field without TRI_READ; the heap is as it was",
                  call->heap.model->name, broken->name, broken->site.file, broken->site.line);
    return TRI_OK;
}

void storage_commit(struct execution *execution) {
    struct heap *heap = &execution->call.heap;
    execution->work->next_look = UINT64_MAX;
    /* Owners come before the blocks inside their slots, which move with them. */
    for (uint32_t i = 1; i < heap->blocks.count; i++)
        if (!heap->blocks.at[i].field->fixed_extent && is_in_use(heap, &heap->blocks.at[i]))
            heap_move_block(heap, i, final_base(execution, &heap->blocks.at[i]));
    write_vector writes = {0};
    for (uint32_t id = CALL_OBJECT; id < heap->objects.count; id++)
        if (is_live(heap, id) && (heap->objects.at[id].presence[AFTER] == MEMBER ||
                                  !(heap->objects.at[id].flags & OBJECT_INNER)))
            list_writes(&execution->call, id, &writes);
    exchange(&writes, false);
    tri_status status = execution->model->has_calls
                            ? work_try(execution->work, judge_in_memory, execution)
                            : TRI_OK;
    if (status != TRI_OK) {
        exchange(&writes, true);
        work_escape(execution->work, status);
    }
    execution->allocations.count = 0;
    FOR_EACH(block, &heap->blocks) {
        if (!block->field || block->field->fixed_extent) continue;
        if (heap->objects.at[block->owner].flags & OBJECT_RELEASED ||
            (is_in_use(heap, block) && block->base != block->first_base))
            release(execution, block->first_base);
    }
    FOR_EACH(object, &heap->objects)
        if ((object->flags & (OBJECT_RELEASED | OBJECT_INNER)) == OBJECT_RELEASED)
            release(execution, object->address);
}
