/* The real objects of an enumeration, and the stages that fill them in.
 *
 * Links come first: from a generator, as trees, or by search. With the links fixed, the clauses
 * fold to a small circuit over the other cells, whose values are enumerated last. */
#ifndef SOLVERS_ENUMERATE_POOL_H
#define SOLVERS_ENUMERATE_POOL_H

#include "contracts/memory.h"
#include "solvers/enumerate/scope.h"
#include "solvers/ground/ground.h"

struct pool {
    struct work *work;
    const struct scope *scope;
    struct client *client;
    struct call call;
    void *structure;
    uint32_t root;
    id_vector *objects; /* by type: those that links may lead to, the root aside */

    uint8_t *is_decided;    /* by cell: by an earlier stage than the last */
    bool *is_ensured;       /* by statement: an earlier stage makes it true */
    bool has_open_cells;    /* whether the last stage may find anything to decide */
    struct window window;   /* of the last stage */
    bool has_fixed_members; /* every shape has the same, so they are found once */
    uint64_t shapes;
};

/* How many parts of the work are as large as the present branch. 0 within a part that
 * was claimed. */
typedef uint64_t share;
enum { FINEST_SHARE = 1 << 16 };

bool pool_claim(struct pool *pool);

/* Enters one of `width` branches. Returns false if it is another's to do. */
static inline bool pool_enter(struct pool *pool, share *part, uint64_t width) {
    if (pool->client->has_stopped) return false;
    *part *= width;
    if (*part < FINEST_SHARE) return true;
    *part = 0;
    return pool_claim(pool);
}

/* Hands over the structure as it is in memory. */
static inline void pool_visit(struct pool *pool, share part) {
    struct client *client = pool->client;
    if (part && !pool_claim(pool)) return;
    client->tally.valid++;
    if (client->visit && !client->visit(pool->structure, client->context))
        client->has_stopped = true;
}

/* Sets a cell of the state after, and the memory that it stands for. */
static inline void pool_set(struct pool *pool, uint32_t object, const struct field *field,
                            int64_t bits) {
    struct heap *heap = &pool->call.heap;
    heap->cells[AFTER].at[heap_cell(heap, object, field)] = bits;
    memory_store(field, heap->objects.at[object].address + field->offset,
                 field->target ? (intptr_t)heap->objects.at[bits].address : bits);
}

bool pool_has_undecided(const struct pool *pool);
void pool_decide(struct pool *pool, uint32_t object, const struct field *field);

/* A grounded and queued problem over some of the pool's cells. */
struct problem {
    struct circuit circuit;
    struct grounder grounder;
    struct propagator propagator;
};
struct window pool_window(struct pool *pool);

void problem_start(struct problem *problem, struct pool *pool, struct arena *arena,
                   const struct window *window);
void problem_require_invariants(struct problem *problem, const struct pool *pool);
/* Returns false if it is refuted already. */
bool problem_finish(struct problem *problem);
/* Asks a solver, and leaves the state as it was. */
enum verdict problem_decide(struct problem *problem, tri_solver solver, uint64_t effort);

/* The stages. Those that return false do not apply, and have done nothing. */
void enumerate_generated(struct pool *pool);
bool enumerate_trees(struct pool *pool);
void enumerate_links(struct pool *pool);
void enumerate_values(struct pool *pool, share part);

#endif
