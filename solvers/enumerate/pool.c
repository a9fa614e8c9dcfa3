/* Sets up a pool for each number of objects in turn, and chooses how to fill it. */
#include "solvers/enumerate/pool.h"

#include "contracts/memory.h"
#include "solvers/sat/sat.h"
#include "solvers/search/search.h"

bool pool_claim(struct pool *pool) {
    struct client *client = pool->client;
    enum claim claim = client->has_stopped ? CLAIM_STOP
                       : client->claim     ? client->claim(client)
                                           : CLAIM_TAKE;
    client->has_stopped = claim == CLAIM_STOP;
    return claim == CLAIM_TAKE;
}

void pool_decide(struct pool *pool, uint32_t object, const struct field *field) {
    pool->is_decided[heap_cell(&pool->call.heap, object, field)] = true;
}

struct window pool_window(struct pool *pool) {
    return (struct window){
        .is_open = ZEROED(&pool->work->lasting, uint8_t, pool->call.heap.cells[AFTER].count),
        .ranges = pool->scope->values};
}

bool pool_has_undecided(const struct pool *pool) {
    const struct heap *heap = &pool->call.heap;
    return memchr(pool->is_decided + heap->objects.at[pool->root].row, false,
                  heap->cells[AFTER].count - heap->objects.at[pool->root].row);
}

void problem_start(struct problem *problem, struct pool *pool, struct arena *arena,
                   const struct window *window) {
    circuit_start(&problem->circuit, arena, 0);
    grounder_start(&problem->grounder, &pool->call, &problem->circuit, window);
    problem->grounder.needs_every_cell = true;
}

void problem_require_invariants(struct problem *problem, const struct pool *pool) {
    const struct tri_model *model = pool->scope->model;
    for (int is_local = 1; is_local >= 0; is_local--)
        for (uint32_t i = 0; i < model->statements.count; i++)
            if (!pool->is_ensured[i] &&
                ground_is_local(model->statements.at[i].term->b) == is_local)
                ground_require(&problem->grounder, model->statements.at[i].term, NULL);
}

bool problem_finish(struct problem *problem) {
    ground_finish(&problem->grounder);
    if (problem->circuit.is_refuted) return false;
    propagator_start(&problem->propagator, &problem->circuit);
    propagator_queue_all(&problem->propagator);
    return true;
}

enum verdict problem_decide(struct problem *problem, tri_solver solver, uint64_t effort) {
    struct propagator *propagator = &problem->propagator;
    struct oracle oracle = grounder_oracle(&problem->grounder);
    uint64_t last_step = propagator->last_step;
    tri_statistics statistics = {0};
    propagator->last_step = problem->circuit.work->steps + effort;
    enum verdict verdict = propagator_run(propagator);
    uint32_t trail = propagator->trail.count;
    if (verdict == SATISFIED)
        verdict = solver == TRI_SOLVER_SAT
                      ? sat_solve(propagator,
                                  &(struct sat_setting){&oracle, &(tri_options){0}, &statistics})
                      : search_solve(propagator, &(struct search_setting){&oracle, NULL,
                                                                          &statistics.decisions});
    propagator_undo(propagator, trail);
    propagator->last_step = last_step;
    return verdict;
}

static char *zeroed(struct pool *pool, size_t size, size_t alignment) {
    char *memory = arena_zeroed(&pool->work->lasting, size + alignment);
    return memory + (-(uintptr_t)memory & (alignment - 1));
}

/* Every array gets storage and slots for the most that its bounds allow. */
static void add_storage(struct pool *pool, uint32_t index) {
    struct heap *heap = &pool->call.heap;
    const struct field *array = heap->blocks.at[index].field;
    if (!array->length) return;
    number most = array->fixed_extent ? (number)array->fixed_extent
                                      : pool->scope->values[array->capacity->id].high;
    if (!array->fixed_extent) {
        char *base = zeroed(pool, (size_t)most * array->size, array->target->alignment);
        heap_move_block(heap, index, base);
        memcpy(heap->objects.at[heap->blocks.at[index].owner].address + array->offset, &base,
               sizeof base);
    }
    heap_extend_block(heap, index,
                      (uint32_t)number_min(most, pool->scope->values[array->length->id].high));
}

static void fill_pool(struct pool *pool, const uint32_t *counts) {
    const struct tri_model *model = pool->scope->model;
    struct arena *arena = &pool->work->lasting;
    struct heap *heap = &pool->call.heap;
    pool->structure = zeroed(pool, pool->scope->root->size, pool->scope->root->alignment);
    heap_start(heap, pool->work, model, &pool->structure);
    pool->root = heap_add_fresh(heap, pool->structure, pool->scope->root);
    heap->objects.at[CALL_OBJECT].flags |= OBJECT_KNOWN;
    heap->cells[BEFORE].at[heap_cell(heap, CALL_OBJECT, model->call->stored.at[0])] = pool->root;
    pool->objects = ZEROED(arena, id_vector, model->types.count);
    FOR_EACH(type, &model->types) {
        size_t size = (*type)->size ? (*type)->size : 1;
        char *memory = counts[(*type)->id]
                           ? zeroed(pool, size * counts[(*type)->id], (*type)->alignment)
                           : NULL;
        for (uint32_t i = 0; i < counts[(*type)->id]; i++) {
            uint32_t object = heap_add_fresh(heap, memory + i * size, *type);
            /* A fresh object has to be a member, and a featureless one need not be. */
            if (type_is_featureless(*type))
                heap->objects.at[object].flags &= (uint8_t)~OBJECT_FRESH;
            PUSH(arena, &pool->objects[(*type)->id], object);
        }
    }
    for (uint32_t block = 1; block < heap->blocks.count; block++) add_storage(pool, block);
    FOR_EACH(field, &model->call->stored)
        if ((*field)->global)
            heap->cells[BEFORE].at[heap_cell(heap, CALL_OBJECT, *field)] =
                memory_load(*field, memory_place(*field, NULL));
    heap_fork(heap);
    evaluator_start(&pool->call.evaluator, heap);
    pool->is_decided = ZEROED(arena, uint8_t, heap->cells[AFTER].count);
    pool->is_ensured = ZEROED(arena, bool, model->statements.count);
    pool->window = pool_window(pool);
    for (uint32_t object = pool->root; object < heap->objects.count; object++) {
        FOR_EACH(field, &heap_type(heap, object)->stored) {
            struct bounds values = pool->scope->values[(*field)->id];
            if ((*field)->target || values.low != values.high) continue;
            pool_set(pool, object, *field, (int64_t)values.low);
            pool_decide(pool, object, *field);
        }
    }
}

void enumerate_by_clauses(struct work *work, const struct scope *scope, struct client *client) {
    uint32_t types = scope->model->types.count, *counts = ALLOCATE(&work->lasting, uint32_t, types);
    struct fresh_range *ranges = ALLOCATE(&work->lasting, struct fresh_range, types);
    for (uint32_t type = 0; type < types; type++) {
        ranges[type] = scope->objects[type];
        if (type_is_featureless(scope->model->types.at[type]))
            ranges[type].least = ranges[type].most;
        counts[type] = ranges[type].least;
    }
    uint64_t shapes = 0;
    do {
        struct pool pool = {.work = work,
                            .scope = scope,
                            .client = client,
                            .has_open_cells = true,
                            .shapes = shapes};
        fill_pool(&pool, counts);
        if (scope->request->generator)
            enumerate_generated(&pool);
        else if (scope->request->solver == TRI_SOLVER_SAT || !enumerate_trees(&pool))
            enumerate_links(&pool);
        shapes = pool.shapes;
    } while (!client->has_stopped && fresh_next_counts(ranges, types, counts));
}
