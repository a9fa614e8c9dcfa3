/* The subset construction and the product. In both, the leaves of a diagram first hold keys (sets
 * or pairs of states), and those that can be reached are then numbered as states. */
#include "monitors/logic/components.h"
#include "monitors/logic/dfa.h"
#include "monitors/logic/interner.h"
#include "monitors/logic/simulation.h"

struct exploration {
    struct work *work;
    struct interner keys;
    id_vector state_of_key; /* plus one */
    id_vector key_of_state;
};

static uint32_t state_of_key(void *context, uint32_t key) {
    struct exploration *exploration = context;
    struct work *work = exploration->work;
    while (exploration->state_of_key.count <= key) APPEND(work, exploration->state_of_key, 0);
    uint32_t *state = &exploration->state_of_key.at[key];
    if (!*state) {
        if (exploration->key_of_state.count == MAX_STATES)
            refuse_translation(work, MAX_STATES, "states");
        APPEND(work, exploration->key_of_state, key);
        *state = exploration->key_of_state.count;
    }
    return *state - 1;
}

/* `describe` gives the state for a key, with keys at the leaves of its diagram. */
static struct dfa explore(struct exploration *exploration, struct diagrams *diagrams,
                          uint32_t first_key,
                          struct dfa_state (*describe)(struct exploration *, uint32_t key)) {
    struct dfa dfa = {.diagrams = diagrams};
    struct relabelling numbering = {diagrams, diagrams, state_of_key, exploration, {0}};
    state_of_key(exploration, first_key);
    while (dfa.states.count < exploration->key_of_state.count) {
        struct dfa_state state =
            describe(exploration, exploration->key_of_state.at[dfa.states.count]);
        state.successors = diagram_relabel(&numbering, state.successors);
        APPEND(exploration->work, dfa.states, state);
    }
    return dfa_minimise(&dfa);
}

/* A key is a sorted set of states, none of which simulates another. Key 0 is the empty set. */
struct subsets {
    struct exploration exploration;
    const struct automaton *automaton;
    enum polarity polarity;
    struct simulation simulation;
    struct leaf_operation unite;
    diagram *successors; /* by state; 0 until needed */
    uint32_t *scratch;
};

static bool is_outdone(const struct subsets *subsets, uint32_t state, struct interned rivals) {
    if (!subsets->simulation.matrix) return false;
    work_spend(subsets->exploration.work, rivals.length / 2);
    for (uint32_t i = 0; i < rivals.length; i++)
        if (simulates(&subsets->simulation, rivals.words[i], state)) return true;
    return false;
}

static uint32_t unite_sets(void *context, uint32_t left, uint32_t right) {
    struct subsets *subsets = context;
    struct interner *keys = &subsets->exploration.keys;
    struct interned a = keys->entries.at[left], b = keys->entries.at[right];
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < a.length || j < b.length;) {
        uint32_t from_a = i < a.length ? a.words[i] : UINT32_MAX;
        uint32_t from_b = j < b.length ? b.words[j] : UINT32_MAX;
        uint32_t state = from_a < from_b ? from_a : from_b;
        if (from_a == from_b || !is_outdone(subsets, state, state == from_a ? b : a))
            subsets->scratch[count++] = state;
        i += state == from_a;
        j += state == from_b;
    }
    return intern(subsets->exploration.work, keys, subsets->scratch, count);
}

static uint32_t singleton(struct subsets *subsets, uint32_t state) {
    return intern(subsets->exploration.work, &subsets->exploration.keys, &state, 1);
}

/* Unites by halves, so that the diagrams along the way stay small. */
static diagram unite_edges(struct subsets *subsets, const struct edge *edges, uint32_t count) {
    struct diagrams *diagrams = subsets->automaton->diagrams;
    if (count == 0) return DIAGRAM_FALSE;
    if (count == 1)
        return diagram_and(diagrams, edges->label,
                           diagram_leaf(diagrams, singleton(subsets, edges->target)));
    diagram first = unite_edges(subsets, edges, count / 2);
    diagram second = unite_edges(subsets, edges + count / 2, count - count / 2);
    return diagram_combine(diagrams, &subsets->unite, first, second);
}

static struct dfa_state describe_set(struct exploration *exploration, uint32_t key) {
    struct subsets *subsets = (struct subsets *)exploration;
    struct diagrams *diagrams = subsets->automaton->diagrams;
    struct interned set = exploration->keys.entries.at[key];
    diagram successors = DIAGRAM_FALSE;
    bool final = false;
    for (uint32_t i = 0; i < set.length; i++) {
        const struct automaton_state *member = &subsets->automaton->states.at[set.words[i]];
        diagram *own = &subsets->successors[set.words[i]];
        if (!*own) *own = unite_edges(subsets, member->edges.at, member->edges.count);
        successors = diagram_combine(diagrams, &subsets->unite, successors, *own);
        final |= member->final;
    }
    if (subsets->polarity == REQUIRED)
        return (struct dfa_state){successors, final ? CONTENT : set.length ? OWING : FAILED};
    return final ? (struct dfa_state){diagram_leaf(diagrams, key), FAILED}
                 : (struct dfa_state){successors, CONTENT};
}

static bool is_deterministic(const struct automaton *automaton) {
    for (uint32_t state = 0; state < automaton->states.count; state++) {
        diagram taken = DIAGRAM_FALSE;
        FOR_OUT_EDGES(edge, automaton, state) {
            if (diagram_and(automaton->diagrams, taken, edge->label)) return false;
            taken = diagram_or(automaton->diagrams, taken, edge->label);
        }
    }
    return true;
}

struct dfa dfa_determinise(struct automaton *automaton, enum polarity polarity) {
    /* Once every state can still accept, which runs do so no longer matters. */
    automaton_drop_hopeless(automaton);
    for (uint32_t state = 0; state < automaton->states.count; state++) {
        FOR_OUT_EDGES(edge, automaton, state) edge->promises = 0;
        automaton_merge_edges(automaton, state);
    }
    struct work *work = automaton->work;
    struct subsets subsets = {
        .exploration = {.work = work},
        .automaton = automaton,
        .polarity = polarity,
        .unite = {.combine = unite_sets, .context = &subsets, .is_union = true},
        .successors = NEW(work, diagram, automaton->states.count),
        .scratch = NEW(work, uint32_t, automaton->states.count)};
    if (!is_deterministic(automaton)) subsets.simulation = automaton_reduce(automaton);
    uint32_t first = intern(work, &subsets.exploration.keys, NULL, 0);
    const struct automaton_state *initial = &automaton->states.at[0];
    if (initial->final || initial->edges.count) first = singleton(&subsets, 0);
    return explore(&subsets.exploration, automaton->diagrams, first, describe_set);
}

struct pairs {
    struct exploration exploration;
    const struct dfa *left, *right;
    standing_operator *combine;
    struct leaf_operation pair;
};

static uint32_t pair_states(void *context, uint32_t left, uint32_t right) {
    struct exploration *exploration = context;
    return intern(exploration->work, &exploration->keys, (uint32_t[]){left, right}, 2);
}

static struct dfa_state describe_pair(struct exploration *exploration, uint32_t key) {
    struct pairs *pairs = (struct pairs *)exploration;
    const uint32_t *pair = interned_words(&exploration->keys, key);
    struct dfa_state left = pairs->left->states.at[pair[0]];
    struct dfa_state right = pairs->right->states.at[pair[1]];
    return (struct dfa_state){
        diagram_combine(pairs->left->diagrams, &pairs->pair, left.successors, right.successors),
        pairs->combine(left.standing, right.standing)};
}

struct dfa dfa_product(const struct dfa *left, const struct dfa *right,
                       standing_operator *combine) {
    struct pairs pairs = {.exploration = {.work = left->diagrams->work},
                          .left = left,
                          .right = right,
                          .combine = combine,
                          .pair = {.combine = pair_states, .context = &pairs.exploration}};
    return explore(&pairs.exploration, left->diagrams, pair_states(&pairs.exploration, 0, 0),
                   describe_pair);
}
