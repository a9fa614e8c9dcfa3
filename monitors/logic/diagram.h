/* Ordered decision diagrams over the bits of a letter, with numbers at the leaves.
 *
 * With leaves 0 and 1 a diagram is an edge's label. With states at the leaves it is all the edges
 * of a deterministic state, so no pass ever lists the letters. BuDDy has no such leaves, and its
 * one global table could not be shared with a monitored program that uses it too. */
#ifndef MONITORS_LOGIC_DIAGRAM_H
#define MONITORS_LOGIC_DIAGRAM_H

#include "monitors/logic/limits.h"

#include <stdbool.h>

/* The number of a node. Equal functions have equal numbers. */
typedef uint32_t diagram;
enum { DIAGRAM_FALSE, DIAGRAM_TRUE };

/* The `bit` of a leaf, whose value is in `low`. Lower bits are nearer the root. */
enum { LEAF = MAX_ATOMS };

struct diagram_node {
    uint32_t bit;
    diagram low, high;
};

struct diagrams {
    struct work *work;
    VECTOR(struct diagram_node) nodes;
    diagram *slots;
    struct diagram_memo *memos;
    uint32_t slot_count, operation_count;
};

/* A function of two leaves. Results are remembered, so one serves many calls. */
struct leaf_operation {
    uint32_t (*combine)(void *context, uint32_t left, uint32_t right);
    void *context;
    bool is_union;   /* combining a value with itself or with 0 gives that value */
    uint32_t number; /* zero until first used */
};

struct diagrams *diagrams_new(struct work *work);

/* Forgets every diagram, and keeps the memory. */
void diagrams_clear(struct diagrams *diagrams);

diagram diagram_branch(struct diagrams *diagrams, uint32_t bit, diagram low, diagram high);
diagram diagram_leaf(struct diagrams *diagrams, uint32_t value);

/* `then` for the letters where the label `condition` is true, and elsewhere `otherwise`. */
diagram diagram_if(struct diagrams *diagrams, diagram condition, diagram then, diagram otherwise);

diagram diagram_combine(struct diagrams *diagrams, struct leaf_operation *operation, diagram left,
                        diagram right);

/* Copies diagrams, changing their leaves. */
struct relabelling {
    const struct diagrams *from;
    struct diagrams *to; /* may be `from` */
    uint32_t (*value)(void *context, uint32_t old_value);
    void *context;
    id_vector copies; /* by node of `from`, the copy plus one; empty it when `value` changes */
};

diagram diagram_relabel(struct relabelling *relabelling, diagram original);

static inline diagram diagram_and(struct diagrams *diagrams, diagram left, diagram right) {
    return diagram_if(diagrams, left, right, DIAGRAM_FALSE);
}

static inline diagram diagram_or(struct diagrams *diagrams, diagram left, diagram right) {
    return diagram_if(diagrams, left, DIAGRAM_TRUE, right);
}

static inline diagram diagram_minus(struct diagrams *diagrams, diagram left, diagram right) {
    return diagram_if(diagrams, right, DIAGRAM_FALSE, left);
}

/* The two halves of `root` on `bit`, which is not below the root's own. */
static inline struct diagram_node diagram_split(const struct diagrams *diagrams, diagram root,
                                                uint32_t bit) {
    struct diagram_node node = diagrams->nodes.at[root];
    return node.bit == bit ? node : (struct diagram_node){bit, root, root};
}

static inline uint32_t diagram_top_bit(const struct diagrams *diagrams, diagram a, diagram b) {
    uint32_t a_bit = diagrams->nodes.at[a].bit, b_bit = diagrams->nodes.at[b].bit;
    return a_bit < b_bit ? a_bit : b_bit;
}

static inline uint32_t diagram_evaluate(const struct diagram_node *nodes, diagram root,
                                        uint64_t letter) {
    while (nodes[root].bit != LEAF)
        root = letter >> nodes[root].bit & 1 ? nodes[root].high : nodes[root].low;
    return nodes[root].low;
}

#endif
