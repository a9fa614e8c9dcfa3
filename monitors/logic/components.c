/* Tarjan's algorithm without recursion, and the three passes that rest on it. */
#include "monitors/logic/components.h"

struct component {
    uint64_t always_promised, ever_promised; /* over the edges inside it */
    bool cyclic, hopeful;
};

struct components {
    uint32_t *of_state; /* from 1; 0 until the state's component is complete */
    struct component *at;
    uint32_t count;
};

static bool accepts(const struct component *component) {
    return component->cyclic && !component->always_promised;
}

/* Every edge that leaves the members leads to a component that is already complete. */
static void complete(const struct automaton *automaton, struct components *components,
                     const uint32_t *members, uint32_t count) {
    uint32_t number = ++components->count;
    struct component *component = &components->at[number];
    component->always_promised = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) components->of_state[members[i]] = number;
    for (uint32_t i = 0; i < count; i++) {
        component->hopeful |= automaton->states.at[members[i]].final;
        FOR_OUT_EDGES(edge, automaton, members[i]) {
            uint32_t target = components->of_state[edge->target];
            component->hopeful |= components->at[target].hopeful;
            if (target != number) continue;
            component->cyclic = true;
            component->always_promised &= edge->promises;
            component->ever_promised |= edge->promises;
        }
    }
    component->hopeful |= accepts(component);
}

/* An unreachable state is left in component 0, which is not hopeful. */
static struct components find_components(const struct automaton *automaton) {
    struct work *work = automaton->work;
    uint32_t count = automaton->states.count;
    struct components components = {NEW(work, uint32_t, count),
                                    NEW(work, struct component, count + 1), 0};
    uint32_t *open = NEW(work, uint32_t, count), open_count = 1;
    uint32_t *depth = NEW(work, uint32_t, count); /* place in `open` plus one; 0 if unseen */
    struct visit {
        uint32_t state, next_edge, lowest;
    } *path = NEW(work, struct visit, count);
    path[0].lowest = depth[0] = 1;

    for (uint32_t length = 1; length;) {
        struct visit *visit = &path[length - 1];
        const edge_list *edges = &automaton->states.at[visit->state].edges;
        if (visit->next_edge < edges->count) {
            uint32_t target = edges->at[visit->next_edge++].target;
            if (!depth[target]) {
                open[open_count++] = target;
                depth[target] = open_count;
                path[length++] = (struct visit){target, 0, open_count};
            } else if (!components.of_state[target] && depth[target] < visit->lowest) {
                visit->lowest = depth[target];
            }
            continue;
        }
        length--;
        if (visit->lowest == depth[visit->state]) {
            uint32_t first = visit->lowest - 1;
            complete(automaton, &components, open + first, open_count - first);
            open_count = first;
        } else if (visit->lowest < path[length - 1].lowest) {
            path[length - 1].lowest = visit->lowest;
        }
    }
    return components;
}

void automaton_drop_hopeless(struct automaton *automaton) {
    struct components components = find_components(automaton);
    for (uint32_t state = 0; state < automaton->states.count; state++) {
        edge_list *edges = &automaton->states.at[state].edges;
        uint32_t kept = 0;
        FOR_OUT_EDGES(edge, automaton, state) {
            if (components.at[components.of_state[edge->target]].hopeful) edges->at[kept++] = *edge;
        }
        edges->count = kept;
    }
    automaton_drop_unreachable(automaton);
}

void automaton_level_promises(struct automaton *automaton, uint64_t promises) {
    struct components components = find_components(automaton);
    for (uint32_t state = 0; state < automaton->states.count; state++) {
        uint32_t own = components.of_state[state];
        FOR_OUT_EDGES(edge, automaton, state) {
            if (components.of_state[edge->target] != own)
                edge->promises = promises;
            else if (!accepts(&components.at[own]))
                edge->promises = UINT64_MAX;
        }
        automaton_merge_edges(automaton, state);
    }
}

/* The promises that a component needs: one is idle if every edge that makes it makes another that
 * is still needed, since keeping that other keeps both. */
static void drop_idle_promises(const struct automaton *automaton, struct components *components) {
    uint64_t *companions = NEW(automaton->work, uint64_t, components->count + 1);
    uint64_t in_use = 0;
    for (uint32_t c = 1; c <= components->count; c++)
        if (accepts(&components->at[c])) in_use |= components->at[c].ever_promised;
    for (; in_use; in_use &= in_use - 1) {
        uint64_t promise = in_use & -in_use;
        for (uint32_t c = 1; c <= components->count; c++) companions[c] = ~promise;
        for (uint32_t state = 0; state < automaton->states.count; state++) {
            uint32_t own = components->of_state[state];
            FOR_OUT_EDGES(edge, automaton, state) {
                if (components->of_state[edge->target] == own && edge->promises & promise)
                    companions[own] &= edge->promises;
            }
        }
        for (uint32_t c = 1; c <= components->count; c++)
            if (companions[c] & components->at[c].ever_promised)
                components->at[c].ever_promised &= ~promise;
    }
}

static uint64_t gather_bits(uint64_t bits, uint64_t mask) {
    uint64_t gathered = 0;
    for (int place = 0; mask; mask &= mask - 1, place++)
        if (bits & mask & -mask) gathered |= UINT64_C(1) << place;
    return gathered;
}

int automaton_pack_promises(struct automaton *automaton) {
    struct components components = find_components(automaton);
    drop_idle_promises(automaton, &components);
    int count = 0;
    for (uint32_t state = 0; state < automaton->states.count; state++) {
        uint32_t own = components.of_state[state];
        const struct component *component = &components.at[own];
        int needed =
            accepts(component) ? __builtin_popcountll(component->ever_promised) : component->cyclic;
        if (needed > count) count = needed;
        FOR_OUT_EDGES(edge, automaton, state) {
            bool counts = components.of_state[edge->target] == own && accepts(component);
            edge->promises =
                counts ? gather_bits(edge->promises, component->ever_promised) : UINT64_MAX;
        }
        automaton_merge_edges(automaton, state);
    }
    return count;
}
