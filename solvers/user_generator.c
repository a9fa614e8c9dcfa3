/* Runs a user's generator, which writes real memory, and keeps nothing of that but the declared
 * cells.
 *
 * Every known object is saved first and put back at once, so the commit stays the only lasting
 * writer. Any other byte that differs is the generator's fault. */
#include "contracts/memory.h"
#include "solvers/execution.h"

struct saved {
    char *address, *copy;
    size_t size;
    uint32_t object;
};

struct run {
    struct execution *execution;
    struct heap *heap;
    const struct generation *generation;
    VECTOR(struct saved) saved;
    VECTOR(struct {
        uint32_t object;
        const struct field *field;
    })
    declared;
    void **addresses;
    void *root;
    uint32_t root_object;
    const struct choices *choices;
};

static void save(struct run *run, char *address, size_t size, uint32_t object) {
    struct arena *arena = &run->heap->work->scratch;
    if (address && size)
        PUSH(arena, &run->saved,
             (struct saved){address, memcpy(arena_allocate(arena, size), address, size), size,
                            object});
}

static void save_everything(struct run *run) {
    const struct heap *heap = run->heap;
    for (uint32_t id = CALL_OBJECT + 1; id < heap->objects.count; id++)
        if ((heap->objects.at[id].flags & (OBJECT_KNOWN | OBJECT_INNER)) == OBJECT_KNOWN)
            save(run, heap->objects.at[id].address, heap_type(heap, id)->size, id);
    FOR_EACH(block, &heap->blocks) {
        if (!block->field || block->field->fixed_extent) continue;
        size_t slots = (size_t)number_clamp(heap_capacity(heap, BEFORE, block->owner, block->field),
                                            0, block->slots.count);
        save(run, block->first_base, slots * block->field->size, block->owner);
    }
    FOR_EACH(field, &heap->model->call->stored)
        if ((*field)->global) save(run, memory_place(*field, NULL), (*field)->size, CALL_OBJECT);
}

static void declare_cells(struct run *run) {
    const struct statement *generate = run->generation->statement,
                           *end =
                               run->heap->model->statements.at + run->heap->model->statements.count;
    struct arena *arena = &run->heap->work->scratch;
    for (const struct field *const *field = generate->writes; field && *field; field++)
        FOR_EACH(object, &run->generation->objects) PUSH(arena, &run->declared, {*object, *field});
    for (const struct statement *cells = generate + 1;
         cells < end && cells->kind == STATEMENT_MODIFIES && cells->generator; cells++) {
        const struct collection *objects = call_objects(&run->execution->call, cells->term);
        for (uint32_t i = 0; i < objects->count; i++)
            PUSH(arena, &run->declared, {(uint32_t)collection_at(objects, i), cells->field});
    }
}

static _Noreturn void blame(const struct run *run, const char *what, const char *field,
                            const char *of) {
    const struct statement *generate = run->generation->statement;
    work_fail(run->heap->work, TRI_BAD_GENERATOR,
              "%s: the generator %s %s %s%s; its writes are undone\n  stated at %s:%d",
              run->heap->model->name, generate->name, what, field, of, generate->site.file,
              generate->site.line);
}

static uint32_t target_of(const struct run *run, const void *address, const struct field *link) {
    uint32_t target = address ? heap_find(run->heap, address, link->target) : 0;
    if (address && (!target || (run->heap->objects.at[target].flags &
                                (OBJECT_KNOWN | OBJECT_RELEASED)) != OBJECT_KNOWN))
        blame(run, "pointed", link->name,
              target ? " at an object that the call releases"
                     : " at something that it was not handed");
    return target;
}

/* Where a cell really is: a slot may have been given a stand-in. */
static char *real_place(const struct heap *heap, uint32_t object, const struct field *field) {
    char *place = memory_place(field, heap->objects.at[object].address);
    FOR_EACH(block, &heap->blocks) {
        uintptr_t offset = (uintptr_t)place - (uintptr_t)block->base;
        if (block->base != block->first_base && block->first_base &&
            offset < block->slots.count * block->field->size)
            return block->first_base + offset;
    }
    return place;
}

/* Moves a declared cell from memory to the state after, leaving its old value behind. */
static void take_cell(struct run *run, uint32_t object, const struct field *field,
                      const char *old_bytes) {
    struct heap *heap = run->heap;
    char *place = real_place(heap, object, field);
    int64_t bits = memory_load(field, place);
    heap->cells[AFTER].at[heap_cell(heap, object, field)] =
        field->target ? target_of(run, (void *)bits, field) : bits;
    run->execution->is_generated[heap_cell(heap, object, field)] = true;
    memcpy(place, old_bytes, field->size);
}

static void insist_on_no_stray_writes(const struct run *run) {
    FOR_EACH(saved, &run->saved) {
        if (!memcmp(saved->address, saved->copy, saved->size)) continue;
        size_t offset = 0;
        while (saved->address[offset] == saved->copy[offset]) offset++;
        FOR_EACH(field, &heap_type(run->heap, saved->object)->stored)
            if (saved->address == run->heap->objects.at[saved->object].address &&
                offset - (*field)->offset < (*field)->size)
                blame(run, "wrote", (*field)->name, ", which it does not declare for that object");
        blame(run, "wrote undeclared bytes of a", heap_type(run->heap, saved->object)->name, "");
    }
}

static tri_status run_and_take(struct work *work, void *context) {
    struct run *run = context;
    const struct statement *generate = run->generation->statement;
    uint64_t *old_bytes = ALLOCATE(&work->scratch, uint64_t, run->declared.count);
    for (uint32_t i = 0; i < run->declared.count; i++)
        memcpy(&old_bytes[i],
               real_place(run->heap, run->declared.at[i].object, run->declared.at[i].field),
               run->declared.at[i].field->size);
    run->root = generate->generator->run(run->addresses, run->generation->objects.count);
    if (run->choices->is_dead_end) return TRI_OK;
    for (uint32_t i = 0; i < run->declared.count; i++)
        if (!run->execution->is_generated[heap_cell(run->heap, run->declared.at[i].object,
                                                    run->declared.at[i].field)])
            take_cell(run, run->declared.at[i].object, run->declared.at[i].field,
                      (const char *)&old_bytes[i]);
    insist_on_no_stray_writes(run);
    if (generate->field) run->root_object = target_of(run, run->root, generate->field);
    return TRI_OK;
}

uint32_t run_user_generator(struct execution *execution, const struct generation *generation,
                            struct choices *choices) {
    struct run run = {.execution = execution,
                      .heap = &execution->call.heap,
                      .generation = generation,
                      .choices = choices,
                      .addresses =
                          ALLOCATE(&execution->work->scratch, void *, generation->objects.count)};
    for (uint32_t i = 0; i < generation->objects.count; i++)
        run.addresses[i] = run.heap->objects.at[generation->objects.at[i]].address;
    declare_cells(&run);
    save_everything(&run);
    struct choices *outer = choices_use(choices);
    tri_status status = work_try(execution->work, run_and_take, &run);
    choices_use(outer);
    FOR_EACH(saved, &run.saved)
        if (memcmp(saved->address, saved->copy, saved->size) != 0)
            memcpy(saved->address, saved->copy, saved->size);
    if (status != TRI_OK) work_escape(execution->work, status);
    return run.root_object;
}
