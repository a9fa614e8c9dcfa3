#include "solvers/enumerate/predicate_pool.h"

#include "contracts/memory.h"

enum { MOST_POOL_BYTES = 1 << 24 };

/* The pool is laid out twice: first without memory, to measure it. */
struct layout {
    struct work *work;
    const struct scope *scope;
    struct predicate_pool pool;
    size_t alignment;
};

/* Where an object lies: in an array's slot, and whether it is always part of the structure. */
struct position {
    size_t offset;
    struct pool_cell *length;
    uint32_t index;
    bool is_fixed;
};

static size_t reserve(struct layout *layout, const struct type *type, size_t count) {
    size_t offset = (layout->pool.size + type->alignment - 1) / type->alignment * type->alignment;
    if (type->alignment > layout->alignment) layout->alignment = type->alignment;
    layout->pool.size = offset + type->size * count;
    if (layout->pool.size > MOST_POOL_BYTES)
        work_fail(layout->work, TRI_BAD_INPUT,
                  "within these bounds the objects are past the limit of 16 MiB for a predicate");
    return offset;
}

static struct pool_cell *cell_of(const struct layout *layout, size_t owner,
                                 const struct field *field) {
    const struct predicate_pool *pool = &layout->pool;
    if (!field || !pool->memory) return NULL;
    return pool->cell_at[(uintptr_t)(pool->memory + owner + field->offset) & pool->mask];
}

/* The values of an integer, less those that would measure an array which cannot exist. */
static struct bounds values_of(const struct layout *layout, const struct field *field) {
    const struct bounds *all = layout->scope->values;
    struct bounds values = all[field->id];
    FOR_EACH(item, &field->owner->stored) {
        const struct field *array = *item;
        if (array->length == field && array->fixed_extent)
            values.high = number_min(values.high, array->fixed_extent);
        if (array->capacity == field)
            values.low = number_max(values.low, all[array->length->id].low);
    }
    if (values.low > values.high)
        work_fail(layout->work, TRI_BAD_INPUT, "the bounds leave no value for %s.%s",
                  field->owner->name, field->name);
    if (values.high - values.low >= TRI_MOST_VALUES)
        work_fail(layout->work, TRI_BAD_INPUT, "%s.%s is past the limit of %d values",
                  field->owner->name, field->name, TRI_MOST_VALUES);
    return values;
}

static void add_cell(struct layout *layout, const struct field *field, struct position owner) {
    struct predicate_pool *pool = &layout->pool;
    uint32_t id = pool->cell_count++;
    if (!pool->memory) return;
    struct pool_cell *cell = &pool->cells[id];
    *cell = (struct pool_cell){.place = pool->memory + owner.offset + field->offset,
                               .field = field,
                               .length = owner.length,
                               .index = owner.index};
    if (field->kind == TRI_FIELD_LINK) {
        cell->kind = &pool->kinds[field->target->id];
    } else {
        struct bounds values = values_of(layout, field);
        cell->least = (int64_t)values.low;
        cell->span = (uint32_t)(values.high - values.low);
    }
    memory_store(field, cell->place, cell->least);
    pool->cell_at[(uintptr_t)cell->place & pool->mask] = cell;
    pool->unread[(uintptr_t)cell->place & pool->mask] = true;
}

static void add_object(struct layout *layout, const struct type *type, struct position position);

/* A link could reach such an object before anything had reached what holds it. */
static void add_inner_object(struct layout *layout, const struct type *type,
                             struct position position) {
    FOR_EACH(owner, &layout->scope->model->types)
        FOR_EACH(link, &(*owner)->stored)
            if (!position.is_fixed && *owner != layout->scope->model->call &&
                (*link)->kind == TRI_FIELD_LINK && (*link)->target == type)
                work_fail(layout->work, TRI_BAD_INPUT,
                          "%s.%s may lead into another object or an array, which a C predicate "
                          "cannot enumerate; use the notation",
                          (*owner)->name, (*link)->name);
    add_object(layout, type, position);
}

static void add_array(struct layout *layout, const struct field *array, struct position owner) {
    size_t start = owner.offset + array->offset, count = array->fixed_extent;
    if (!count) {
        count = (size_t)values_of(layout, array->capacity).high;
        /* A spare slot, which is never live, catches a read just past the end. */
        size_t slots = reserve(layout, array->target, ++count);
        if (layout->pool.memory)
            memcpy(layout->pool.memory + start, &(char *){layout->pool.memory + slots},
                   sizeof(char *));
        start = slots;
    }
    struct pool_cell *length = cell_of(layout, owner.offset, array->length);
    if (length) length->is_length = true;
    if (length && array->capacity && array->capacity != array->length)
        length->capacity = cell_of(layout, owner.offset, array->capacity);
    for (uint32_t index = 0; index < count; index++) {
        struct position slot = array->length ? (struct position){0, length, index, false} : owner;
        slot.offset = start + index * array->target->size;
        add_inner_object(layout, array->target, slot);
    }
}

static void add_target(struct layout *layout, const struct type *type, size_t offset) {
    if (layout->pool.memory)
        PUSH(&layout->work->lasting, &layout->pool.kinds[type->id].targets,
             layout->pool.memory + offset);
}

/* Lengths come before the slots that they measure. */
static void add_object(struct layout *layout, const struct type *type, struct position position) {
    if (position.is_fixed) add_target(layout, type, position.offset);
    FOR_EACH(field, &type->stored)
        if ((*field)->kind == TRI_FIELD_INTEGER || (*field)->kind == TRI_FIELD_LINK)
            add_cell(layout, *field, position);
    FOR_EACH(field, &type->stored) {
        struct position inner = position;
        inner.offset += (*field)->offset;
        if ((*field)->kind == TRI_FIELD_EMBEDDED) add_inner_object(layout, (*field)->target, inner);
        if ((*field)->kind == TRI_FIELD_ARRAY) add_array(layout, *field, position);
    }
}

static void lay_out(struct layout *layout) {
    struct predicate_pool *pool = &layout->pool;
    const struct scope *scope = layout->scope;
    pool->size = pool->cell_count = 0;
    add_object(layout, scope->root,
               (struct position){.offset = reserve(layout, scope->root, 1), .is_fixed = true});
    pool->root_cells = pool->cell_count;
    FOR_EACH(type, &scope->model->types) {
        struct pool_kind *kind = &pool->kinds[(*type)->id];
        kind->reached = kind->inside = kind->targets.count - 1;
        kind->first_cell = pool->cell_count;
        for (uint32_t count = 1; count <= scope->objects[(*type)->id].most; count++) {
            size_t offset = reserve(layout, *type, 1);
            add_target(layout, *type, offset);
            add_object(layout, *type, (struct position){.offset = offset});
            kind->cells_each = (pool->cell_count - kind->first_cell) / count;
        }
    }
}

struct predicate_pool predicate_pool_build(struct work *work, const struct scope *scope) {
    struct arena *arena = &work->lasting;
    struct layout layout = {.work = work, .scope = scope, .alignment = 1};
    struct predicate_pool *pool = &layout.pool;
    pool->kind_count = scope->model->types.count;
    pool->kinds = ZEROED(arena, struct pool_kind, pool->kind_count);
    FOR_EACH(type, &scope->model->types) PUSH(arena, &pool->kinds[(*type)->id].targets, NULL);
    lay_out(&layout);

    while (pool->mask < pool->size) pool->mask = pool->mask * 2 + 1;
    pool->memory = ZEROED(arena, char, pool->size + layout.alignment);
    pool->memory += -(uintptr_t)pool->memory % layout.alignment;
    pool->cells = ALLOCATE(arena, struct pool_cell, pool->cell_count);
    pool->cell_at = ZEROED(arena, struct pool_cell *, pool->mask + 1);
    pool->unread = ZEROED(arena, bool, pool->mask + 1);
    lay_out(&layout);
    return *pool;
}
