/* Narrows the bounds of a finished circuit's gates, in both directions, and takes that back.
 *
 * Only the gates around a change are looked at again, which is what makes the
 * search incremental. */
#ifndef SOLVERS_CIRCUIT_PROPAGATOR_H
#define SOLVERS_CIRCUIT_PROPAGATOR_H

#include "solvers/circuit/circuit.h"

enum verdict { SATISFIED, REFUTED, UNDECIDED };

struct change {
    struct bounds before;
    uint32_t gate;
};

struct propagator {
    struct circuit *circuit;
    id_vector live;           /* the gates that a root depends on, in order */
    id_vector loops;          /* those among them that are loops */
    uint32_t *starts, *users; /* of each gate: users[starts[gate]] up to users[starts[gate + 1]] */
    uint32_t *queue, head, tail, queue_size;
    id_vector costly; /* permutations wait until the queue is empty */
    bool *is_queued;
    VECTOR(struct change) trail;
    bool has_failed;
    uint64_t last_step; /* of the work, after which propagation stops undecided */
    uint32_t *counts;   /* scratch, by gate */
    id_vector tally, worklist;
};

/* Queues every live gate. */
void propagator_start(struct propagator *propagator, struct circuit *circuit);
void propagator_queue_all(struct propagator *propagator);

void propagator_narrow(struct propagator *propagator, wire w, number low, number high);

/* SATISFIED means only that nothing was refuted. */
enum verdict propagator_run(struct propagator *propagator);
void propagator_undo(struct propagator *propagator, uint32_t trail_length);

static inline bool propagator_is_spent(const struct propagator *propagator) {
    return propagator->circuit->work->steps >= propagator->last_step;
}

/* rules.c: what one gate allows its inputs and itself. */
void propagator_revise(struct propagator *propagator, uint32_t id);

/* loops.c. Leaves in `unfounded` the loops that are not false, but could hold only by virtue of
 * themselves. `is_false` says which wires cannot help. */
typedef bool wire_test(const void *context, wire w);
void loops_find_unfounded(struct propagator *propagator, wire_test *is_false, const void *context,
                          id_vector *unfounded);
/* After that: the false wires of which one would have to hold for `loop` to have a foundation. */
void loops_missing_support(struct propagator *propagator, wire_test *is_false, const void *context,
                           uint32_t loop, wire_vector *support);

/* deal.c. Guesses values for each permutation's inputs from the order that is required among them.
 * Returns false if there was nothing to guess. */
bool deal_permutations(struct propagator *propagator);

/* Runs a GATE_CALL on values from a solver. `value_of` gives NONE for a wire that has no value yet,
 * and the result then means nothing. Returns false if the function did not return. */
struct oracle {
    bool (*call)(const struct oracle *oracle, const struct gate *call,
                 number (*value_of)(void *solver, wire w), void *solver, number *result);
    struct grounder *grounder;
};

#endif
