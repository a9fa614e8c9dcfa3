/* A table of unique nodes, and a lossy table of results that grows with it. */
#include "monitors/logic/diagram.h"

#include "monitors/hash.h"

#include <string.h>

/* A step costs more once the tables have left the processor's cache. */
enum { FIRST_SLOT_COUNT = 512, CACHED_SLOT_COUNT = 1 << 17, NEAR_COST = 4, FAR_COST = 20 };

struct diagram_memo {
    uint32_t operands[3];
    diagram result;
};

static uint32_t hash_three(uint32_t a, uint32_t b, uint32_t c) {
    return (uint32_t)(hash_add(hash_add(0, (uint64_t)a << 32 | b), c) >> 32);
}

static uint32_t memo_count(const struct diagrams *diagrams) { return diagrams->slot_count / 4; }

/* Node 0 is in no slot, so 0 marks an empty one. */
static diagram *find_slot(const struct diagrams *diagrams, struct diagram_node node) {
    uint32_t mask = diagrams->slot_count - 1;
    for (uint32_t i = hash_three(node.low, node.high, node.bit);; i++) {
        diagram *slot = &diagrams->slots[i & mask];
        if (!*slot || !memcmp(&diagrams->nodes.at[*slot], &node, sizeof node)) return slot;
    }
}

static void resize(struct diagrams *diagrams, uint32_t slot_count) {
    diagrams->slot_count = slot_count;
    diagrams->slots = NEW(diagrams->work, diagram, slot_count);
    diagrams->memos = NEW(diagrams->work, struct diagram_memo, memo_count(diagrams));
    for (diagram d = 1; d < diagrams->nodes.count; d++)
        *find_slot(diagrams, diagrams->nodes.at[d]) = d;
}

static diagram make(struct diagrams *diagrams, struct diagram_node node) {
    diagram *slot = find_slot(diagrams, node);
    if (*slot) return *slot;
    diagram made = *slot = diagrams->nodes.count;
    APPEND(diagrams->work, diagrams->nodes, node);
    if (2 * made > diagrams->slot_count) resize(diagrams, 2 * diagrams->slot_count);
    return made;
}

struct diagrams *diagrams_new(struct work *work) {
    struct diagrams *diagrams = NEW(work, struct diagrams, 1);
    diagrams->work = work;
    APPEND(work, diagrams->nodes, {LEAF, 0, 0});
    APPEND(work, diagrams->nodes, {LEAF, 1, 0});
    resize(diagrams, FIRST_SLOT_COUNT);
    return diagrams;
}

void diagrams_clear(struct diagrams *diagrams) {
    work_spend(diagrams->work, diagrams->slot_count / 8);
    memset(diagrams->slots, 0, diagrams->slot_count * sizeof *diagrams->slots);
    memset(diagrams->memos, 0, memo_count(diagrams) * sizeof *diagrams->memos);
    diagrams->nodes.count = 2;
}

diagram diagram_branch(struct diagrams *diagrams, uint32_t bit, diagram low, diagram high) {
    work_spend(diagrams->work, diagrams->slot_count <= CACHED_SLOT_COUNT ? NEAR_COST : FAR_COST);
    return low == high ? low : make(diagrams, (struct diagram_node){bit, low, high});
}

diagram diagram_leaf(struct diagrams *diagrams, uint32_t value) {
    return value <= 1 ? value : make(diagrams, (struct diagram_node){LEAF, value, 0});
}

/* The table may move while a result is computed, so it is looked up again to store one. */
static struct diagram_memo *find_memo(const struct diagrams *diagrams,
                                      const struct diagram_memo *key) {
    uint32_t hash = hash_three(key->operands[0], key->operands[1], key->operands[2]);
    return &diagrams->memos[hash & (memo_count(diagrams) - 1)];
}

static bool recall(const struct diagrams *diagrams, struct diagram_memo *key) {
    const struct diagram_memo *memo = find_memo(diagrams, key);
    key->result = memo->result;
    return !memcmp(memo->operands, key->operands, sizeof key->operands);
}

static diagram remember(struct diagrams *diagrams, struct diagram_memo key, diagram result) {
    key.result = result;
    *find_memo(diagrams, &key) = key;
    return result;
}

diagram diagram_if(struct diagrams *diagrams, diagram condition, diagram then, diagram otherwise) {
    if (condition <= DIAGRAM_TRUE) return condition ? then : otherwise;
    if (then == condition) then = DIAGRAM_TRUE;
    if (otherwise == condition) otherwise = DIAGRAM_FALSE;
    if (then == otherwise) return then;
    if (then == DIAGRAM_TRUE && otherwise == DIAGRAM_FALSE) return condition;
    struct diagram_memo key = {.operands = {condition, then, otherwise}};
    if (recall(diagrams, &key)) return key.result;

    uint32_t bit = diagram_top_bit(diagrams, then, otherwise);
    if (diagrams->nodes.at[condition].bit < bit) bit = diagrams->nodes.at[condition].bit;
    struct diagram_node c = diagram_split(diagrams, condition, bit),
                        t = diagram_split(diagrams, then, bit),
                        o = diagram_split(diagrams, otherwise, bit);
    diagram low = diagram_if(diagrams, c.low, t.low, o.low);
    diagram high = diagram_if(diagrams, c.high, t.high, o.high);
    return remember(diagrams, key, diagram_branch(diagrams, bit, low, high));
}

diagram diagram_combine(struct diagrams *diagrams, struct leaf_operation *operation, diagram left,
                        diagram right) {
    if (operation->is_union && (!left || !right || left == right)) return left ? left : right;
    /* Operations count down from the top, where no node's number can be. */
    if (!operation->number) operation->number = UINT32_MAX - diagrams->operation_count++;
    struct diagram_memo key = {.operands = {operation->number, left, right}};
    if (recall(diagrams, &key)) return key.result;

    uint32_t bit = diagram_top_bit(diagrams, left, right);
    struct diagram_node l = diagram_split(diagrams, left, bit),
                        r = diagram_split(diagrams, right, bit);
    if (bit == LEAF) {
        uint32_t value = operation->combine(operation->context, l.low, r.low);
        return remember(diagrams, key, diagram_leaf(diagrams, value));
    }
    diagram low = diagram_combine(diagrams, operation, l.low, r.low);
    diagram high = diagram_combine(diagrams, operation, l.high, r.high);
    return remember(diagrams, key, diagram_branch(diagrams, bit, low, high));
}

diagram diagram_relabel(struct relabelling *relabelling, diagram original) {
    struct diagrams *to = relabelling->to;
    while (relabelling->copies.count <= original) APPEND(to->work, relabelling->copies, 0);
    if (relabelling->copies.at[original]) return relabelling->copies.at[original] - 1;
    struct diagram_node node = relabelling->from->nodes.at[original];
    diagram copy;
    if (node.bit == LEAF) {
        copy = diagram_leaf(to, relabelling->value(relabelling->context, node.low));
    } else {
        diagram low = diagram_relabel(relabelling, node.low);
        copy = diagram_branch(to, node.bit, low, diagram_relabel(relabelling, node.high));
    }
    relabelling->copies.at[original] = copy + 1;
    return copy;
}
