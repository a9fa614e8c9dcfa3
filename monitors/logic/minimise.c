/* Moore's minimisation. With classes at their leaves, the diagrams of two states are the same node
 * exactly when every letter takes both to the same class. */
#include "monitors/logic/dfa.h"

static uint32_t look_up(void *table, uint32_t value) { return ((const uint32_t *)table)[value]; }

static uint32_t unchanged(void *context, uint32_t value) {
    (void)context;
    return value;
}

struct dfa dfa_compact(const struct dfa *dfa) {
    struct work *work = dfa->diagrams->work;
    struct dfa compact = {.diagrams = diagrams_new(work)};
    struct relabelling copy = {dfa->diagrams, compact.diagrams, unchanged, NULL, {0}};
    for (uint32_t i = 0; i < dfa->states.count; i++) {
        struct dfa_state state = dfa->states.at[i];
        APPEND(work, compact.states, {diagram_relabel(&copy, state.successors), state.standing});
    }
    return compact;
}

/* Splits the classes once, numbers them in order of their first states, and returns their count. */
static uint32_t refine(const struct dfa *dfa, struct relabelling *to_classes, uint32_t *classes,
                       diagram *signatures, id_vector *numbers) {
    struct diagrams *scratch = to_classes->to;
    diagrams_clear(scratch);
    to_classes->copies.count = numbers->count = 0;
    for (uint32_t i = 0; i < dfa->states.count; i++) {
        /* A node of its own pairs the old class, kept apart from every leaf, with the successors.
         */
        diagram own = diagram_leaf(scratch, MAX_STATES + classes[i]);
        diagram successors = diagram_relabel(to_classes, dfa->states.at[i].successors);
        signatures[i] = diagram_branch(scratch, 0, own, successors);
    }
    do APPEND(scratch->work, *numbers, 0);
    while (numbers->count < scratch->nodes.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < dfa->states.count; i++) {
        uint32_t *number = &numbers->at[signatures[i]];
        if (!*number) *number = ++count;
        classes[i] = *number - 1;
    }
    return count;
}

struct dfa dfa_minimise(const struct dfa *dfa) {
    struct work *work = dfa->diagrams->work;
    struct dfa compact = dfa_compact(dfa);
    uint32_t *classes = NEW(work, uint32_t, dfa->states.count);
    diagram *signatures = NEW(work, diagram, dfa->states.count);
    for (uint32_t i = 0; i < dfa->states.count; i++) classes[i] = dfa->states.at[i].standing;

    struct relabelling to_classes = {compact.diagrams, diagrams_new(work), look_up, classes, {0}};
    id_vector numbers = {0};
    for (uint32_t count = 0, before = 1; count != before;) {
        before = count;
        count = refine(&compact, &to_classes, classes, signatures, &numbers);
        if (count == dfa->states.count) return *dfa;
    }

    struct dfa minimal = {.diagrams = dfa->diagrams};
    to_classes.to = minimal.diagrams;
    to_classes.copies.count = 0;
    for (uint32_t i = 0; i < dfa->states.count; i++) {
        if (classes[i] != minimal.states.count) continue;
        struct dfa_state state = compact.states.at[i];
        APPEND(work, minimal.states,
               {diagram_relabel(&to_classes, state.successors), state.standing});
    }
    return minimal;
}
