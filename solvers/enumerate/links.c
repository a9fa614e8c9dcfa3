/* Enumerates links and the lengths of arrays in Korat's order, which meets each shape once.
 *
 * Objects are taken as they are discovered, and a link may point to NULL, to an object already
 * discovered, or to the first that is not. One circuit over the whole pool prunes the choices. */
#include "solvers/enumerate/pool.h"

enum { STEPS_FOR_A_GATE = 64, SAT_EFFORT = 100000000 };

struct walker {
    struct pool *pool;
    struct heap *heap;
    struct problem problem;
    bool prunes;
    id_vector discovered;
    uint32_t *used; /* by type */
};

static bool is_shape(const struct field *field) {
    return field->kind == TRI_FIELD_LINK && !type_is_featureless(field->target);
}

static void discover(struct walker *walker, uint32_t object) {
    PUSH(&walker->pool->work->lasting, &walker->discovered, object);
    FOR_EACH(field, &heap_type(walker->heap, object)->stored) {
        struct targets parts = {0};
        if ((*field)->kind > TRI_FIELD_LINK && !(*field)->length)
            heap_targets(walker->heap, AFTER, object, *field, &parts);
        for (uint32_t i = 0; i < parts.count; i++) discover(walker, parts.at[i]);
    }
}

/* Bounds may creep through a wide range, so propagation is cut short. It only prunes. */
static bool may_hold(struct walker *walker) {
    struct propagator *propagator = &walker->problem.propagator;
    propagator->last_step =
        walker->pool->work->steps + (uint64_t)STEPS_FOR_A_GATE * propagator->live.count + 1000;
    if (propagator_run(propagator) == REFUTED) return false;
    propagator_undo(propagator, propagator->trail.count);
    if (walker->pool->scope->request->solver != TRI_SOLVER_SAT) return true;
    arena_reset(&walker->pool->work->scratch);
    propagator_queue_all(propagator);
    return problem_decide(&walker->problem, TRI_SOLVER_SAT, SAT_EFFORT) != REFUTED;
}

static void walk(struct walker *walker, uint32_t position, uint32_t step);

/* `is_new` says that the value is an undiscovered object, or for an array that its slots are. */
static void try_value(struct walker *walker, uint32_t position, uint32_t step,
                      const struct field *field, uint32_t value, bool is_new) {
    struct propagator *propagator = &walker->problem.propagator;
    uint32_t object = walker->discovered.at[position], trail = propagator->trail.count,
             known = walker->discovered.count;
    const struct field *cell = field->kind == TRI_FIELD_ARRAY ? field->length : field;
    walker->pool->client->tally.explored++;
    if (walker->prunes)
        propagator_narrow(propagator,
                          walker->problem.grounder.cells[heap_cell(walker->heap, object, cell)],
                          value, value);
    if (!walker->pool->client->has_stopped && (!walker->prunes || may_hold(walker))) {
        pool_set(walker->pool, object, cell, value);
        pool_decide(walker->pool, object, cell);
        for (uint32_t i = 0; cell != field && i < value; i++)
            discover(walker, heap_block(walker->heap, object, field)->slots.at[i]);
        if (is_new) discover(walker, value);
        walker->used[field->target->id] += is_new;
        walk(walker, position, step + 1);
        walker->used[field->target->id] -= is_new;
    }
    walker->discovered.count = known;
    if (walker->prunes) propagator_undo(propagator, trail);
}

static void choose_length(struct walker *walker, uint32_t position, uint32_t step,
                          const struct field *array) {
    uint32_t object = walker->discovered.at[position];
    struct bounds lengths = walker->pool->scope->values[array->length->id];
    /* Arrays that share a length take the one that the first of them chose. */
    FOR_EACH(earlier, &array->owner->stored)
        if ((*earlier)->cell < array->cell && (*earlier)->length == array->length)
            lengths.low = lengths.high = heap_length(walker->heap, AFTER, object, array);
    for (number length = lengths.low;
         length <= lengths.high && length <= heap_block(walker->heap, object, array)->slots.count;
         length++)
        try_value(walker, position, step, array, (uint32_t)length, false);
}

static void choose_target(struct walker *walker, uint32_t position, uint32_t step,
                          const struct field *link) {
    const id_vector *objects = &walker->pool->objects[link->target->id];
    try_value(walker, position, step, link, 0, false);
    for (uint32_t i = 0; i < walker->discovered.count; i++)
        if (heap_type(walker->heap, walker->discovered.at[i]) == link->target)
            try_value(walker, position, step, link, walker->discovered.at[i], false);
    if (walker->used[link->target->id] < objects->count)
        try_value(walker, position, step, link, objects->at[walker->used[link->target->id]], true);
}

/* An object takes two rounds of steps through its fields: lengths, so that links may point to
 * slots, and then links. */
static void walk(struct walker *walker, uint32_t position, uint32_t step) {
    for (; position < walker->discovered.count; position++, step = 0) {
        const struct type *type = heap_type(walker->heap, walker->discovered.at[position]);
        for (; step < 2 * type->stored.count; step++) {
            const struct field *field = type->stored.at[step % type->stored.count];
            if (step < type->stored.count ? !field->length : !is_shape(field)) continue;
            (field->length ? choose_length : choose_target)(walker, position, step, field);
            return;
        }
    }
    FOR_EACH(type, &walker->heap->model->types)
        if (!type_is_featureless(*type) &&
            walker->used[(*type)->id] < walker->pool->objects[(*type)->id].count)
            return;
    /* The number of shapes is not known ahead, so the earlier ones are cut finer. */
    share part = 1;
    if (pool_enter(walker->pool, &part, ++walker->pool->shapes))
        enumerate_values(walker->pool, part);
}

void enumerate_links(struct pool *pool) {
    struct walker walker = {
        .pool = pool,
        .heap = &pool->call.heap,
        .used = ZEROED(&pool->work->lasting, uint32_t, pool->scope->model->types.count)};
    struct window window = pool_window(pool);
    for (uint32_t object = pool->root; object < walker.heap->objects.count; object++) {
        FOR_EACH(field, &heap_type(walker.heap, object)->stored) {
            if ((*field)->kind <= TRI_FIELD_LINK)
                window_open(&pool->call.heap, &window, object, *field);
            walker.prunes |= is_shape(*field);
        }
    }
    if (walker.prunes) {
        problem_start(&walker.problem, pool, &pool->work->lasting, &window);
        problem_require_invariants(&walker.problem, pool);
        if (walker.problem.circuit.loses_answers)
            walker.prunes = false;
        else if (!problem_finish(&walker.problem) || !may_hold(&walker))
            return;
    }
    discover(&walker, pool->root);
    walk(&walker, 0, 0);
}
