/* The shapes that come with the library. Positions follow the order of keys where there is one, so
 * objects that are handed over in order often need no dealing. */
#include "generators/sketch.h"

static void attach(struct tri_sketch *sketch, uint32_t parent, enum role side, uint32_t child) {
    if (parent == NOWHERE)
        sketch->root = child;
    else
        sketch->links[parent][side] = child;
    sketch->links[child][PARENT] = parent;
}

struct span {
    uint32_t from, count, parent;
    enum role side;
};

/* Numbers a binary tree in order. `split` says how many of a subtree's nodes go to its left. */
static void draw_tree(struct tri_sketch *sketch, uint32_t (*split)(uint32_t count)) {
    VECTOR(struct span) spans = {0};
    PUSH(sketch->arena, &spans, (struct span){0, sketch->count, NOWHERE, LEFT});
    while (spans.count) {
        struct span span = spans.at[--spans.count];
        if (!span.count) continue;
        uint32_t left = split(span.count), top = span.from + left;
        attach(sketch, span.parent, span.side, top);
        PUSH(sketch->arena, &spans, (struct span){top + 1, span.count - left - 1, top, RIGHT});
        PUSH(sketch->arena, &spans, (struct span){span.from, left, top, LEFT});
    }
}

static uint32_t split_evenly(uint32_t count) { return count / 2; }

/* Even splits come first, since most invariants prefer them. */
static uint32_t split_by_choice(uint32_t count) {
    uint32_t choice = (uint32_t)tri_choose(count);
    return choice % 2 ? count / 2 - (choice + 1) / 2 : count / 2 + choice / 2;
}

static void draw_balanced_tree(struct tri_sketch *sketch) { draw_tree(sketch, split_evenly); }
static void draw_any_tree(struct tri_sketch *sketch) { draw_tree(sketch, split_by_choice); }

static void draw_complete_tree(struct tri_sketch *sketch) {
    for (uint32_t i = 0; i < sketch->count; i++)
        attach(sketch, i ? (i - 1) / 2 : NOWHERE, i % 2 ? LEFT : RIGHT, i);
}

static void draw_chain(struct tri_sketch *sketch) {
    if (sketch->count) sketch->root = 0;
    for (uint32_t i = 1; i < sketch->count; i++) {
        sketch->links[i - 1][NEXT] = i;
        sketch->links[i][PREVIOUS] = i - 1;
    }
}

static void draw_ring(struct tri_sketch *sketch) {
    if (!sketch->count) return;
    draw_chain(sketch);
    sketch->links[sketch->count - 1][NEXT] = 0;
    sketch->links[0][PREVIOUS] = sketch->count - 1;
}

/* The tree takes 2^degree positions from `top` on, and its children come in falling degree. */
static void draw_binomial_tree(struct tri_sketch *sketch, uint32_t top, unsigned degree) {
    uint32_t *link = &sketch->links[top][CHILD];
    for (uint32_t child = top + 1; degree-- > 0; child += 1u << degree) {
        *link = child;
        sketch->links[child][PARENT] = top;
        draw_binomial_tree(sketch, child, degree);
        link = &sketch->links[child][SIBLING];
    }
}

static void draw_binomial_forest(struct tri_sketch *sketch) {
    uint32_t *link = &sketch->root, top = 0;
    for (unsigned degree = 0; top < sketch->count; degree++) {
        if (!(sketch->count >> degree & 1)) continue;
        *link = top;
        draw_binomial_tree(sketch, top, degree);
        link = &sketch->links[top][SIBLING];
        top += 1u << degree;
    }
}

const tri_generator tri_balanced_tree_ = {"tri_balanced_tree", NULL, draw_balanced_tree};
const tri_generator tri_complete_tree_ = {"tri_complete_tree", NULL, draw_complete_tree};
const tri_generator tri_any_tree_ = {"tri_any_tree", NULL, draw_any_tree};
const tri_generator tri_chain_ = {"tri_chain", NULL, draw_chain};
const tri_generator tri_ring_ = {"tri_ring", NULL, draw_ring};
const tri_generator tri_binomial_forest_ = {"tri_binomial_forest", NULL, draw_binomial_forest};
