#include "solvers/ground/net.h"

/* The entries for one list of seeds, each known by its guard and the portals below it. */
struct departure {
    uint32_t count;
    struct way_in {
        wire guard;
        const uint64_t *portals;
    } * ways;
    const struct items *entries;
};

struct net *net_new(struct grounder *grounder) {
    struct net *net = ZEROED(grounder->arena, struct net, 1);
    graph_clear(grounder->arena, &net->fixed, grounder->heap->objects.count);
    RESERVE(grounder->arena, &net->fixed.edges, grounder->heap->objects.count);
    return net;
}

void net_add_edge(struct grounder *grounder, struct net *net, uint32_t target, wire guard) {
    guard = wire_truth(grounder->circuit, guard);
    if (!target || guard == WIRE_FALSE) return;
    if (guard == WIRE_TRUE)
        PUSH(grounder->arena, &net->fixed.edges, target);
    else
        PUSH(grounder->arena, &net->edges, (struct open_edge){target, guard});
}

void net_end_object(struct grounder *grounder, struct net *net) {
    uint32_t first = net->portals.count ? net->portals.at[net->portals.count - 1].edge_end : 0;
    if (first < net->edges.count)
        PUSH(grounder->arena, &net->portals,
             (struct portal){net->fixed.starts.count - 1, first, net->edges.count});
    graph_end_vertex(&net->fixed);
}

static size_t words_of(const struct net *net) { return ((size_t)net->portals.count + 63) / 64; }

/* Most objects have one set below them or none, and share it. */
static const uint64_t *united(struct grounder *grounder, const struct net *net, const uint64_t *a,
                              const uint64_t *b) {
    if (!a || !b || a == b) return a ? a : b;
    uint64_t *both = ALLOCATE(grounder->arena, uint64_t, words_of(net));
    for (size_t i = 0; i < words_of(net); i++) both[i] = a[i] | b[i];
    return both;
}

void net_finish(struct grounder *grounder, struct net *net) {
    const struct graph *graph = &net->fixed;
    const uint64_t **below = net->portals_below =
        ZEROED(grounder->arena, const uint64_t *, grounder->heap->objects.count);
    graph_find_components(grounder->arena, &net->fixed);
    work_spend(grounder->heap->work, (uint64_t)4 * graph->order.count);
    for (uint32_t i = 0; i < net->portals.count; i++) {
        uint64_t *itself = ZEROED(grounder->arena, uint64_t, words_of(net));
        itself[i / 64] = (uint64_t)1 << i % 64;
        below[net->portals.at[i].object] = itself;
    }
    for (uint32_t start = 0, end; net->portals.count && start < graph->order.count; start = end) {
        const uint64_t *set = NULL;
        end = graph_component_end(graph, start);
        for (uint32_t i = start; i < end; i++) {
            set = united(grounder, net, set, below[graph->order.at[i]]);
            FOR_EDGES(edge, graph, graph->order.at[i])
                set = united(grounder, net, set, below[graph->edges.at[edge]]);
        }
        for (uint32_t i = start; i < end; i++) below[graph->order.at[i]] = set;
    }
}

#define FOR_PORTALS(portal, net, set)                                               \
    for (uint32_t portal = next_portal(net, set, 0); portal < (net)->portals.count; \
         portal = next_portal(net, set, portal + 1))

static uint32_t next_portal(const struct net *net, const uint64_t *set, uint32_t from) {
    for (; set && from < net->portals.count; from = (from | 63) + 1)
        if (set[from / 64] >> from % 64)
            return from + (uint32_t)__builtin_ctzll(set[from / 64] >> from % 64);
    return net->portals.count;
}

/* A portal is reached if a seed leads to it, or the entry of a reached portal's edge does. */
static const struct items *work_out_entries(struct grounder *grounder, const struct net *net,
                                            const struct departure *departure) {
    struct circuit *circuit = grounder->circuit;
    wire *reached = ZEROED(grounder->arena, wire, net->portals.count);
    struct groups reasons = {0}, ways_to = {0};
    id_vector queue = {0};
    for (uint32_t i = 0; i < departure->count; i++) {
        FOR_PORTALS(portal, net, departure->ways[i].portals) {
            groups_add(grounder->arena, &reasons, portal, departure->ways[i].guard);
            if (!reached[portal]) PUSH(grounder->arena, &queue, portal);
            if (reached[portal] != WIRE_TRUE)
                reached[portal] = departure->ways[i].guard == WIRE_TRUE ? WIRE_TRUE : WIRE_FALSE;
        }
    }
    for (uint32_t i = 0; i < queue.count; i++) {
        const struct portal *portal = &net->portals.at[queue.at[i]];
        if (reached[queue.at[i]] != WIRE_TRUE) reached[queue.at[i]] = circuit_open_loop(circuit);
        for (const struct open_edge *edge = &net->edges.at[portal->first_edge];
             edge < &net->edges.at[portal->edge_end]; edge++) {
            wire way = circuit_and(circuit, reached[queue.at[i]], edge->guard),
                 key = wire_of_small(edge->target);
            if (way == WIRE_FALSE) continue;
            bool is_new = !groups_find(&ways_to, key);
            groups_add(grounder->arena, &ways_to, key, way);
            FOR_PORTALS(next, net, is_new ? net->portals_below[edge->target] : NULL) {
                if (!reached[next]) PUSH(grounder->arena, &queue, next);
                if (!reached[next]) reached[next] = WIRE_FALSE;
            }
        }
    }
    struct items *entries = items_new(grounder);
    FOR_EACH(entry, &ways_to.groups) {
        wire guard = groups_any(circuit, &ways_to, entry);
        items_add_value(grounder, entries, guard, entry->key);
        FOR_PORTALS(portal, net, net->portals_below[object_of(entry->key)])
            groups_add(grounder->arena, &reasons, portal, guard);
    }
    FOR_EACH(portal, &queue)
        if (reached[*portal] != WIRE_TRUE)
            circuit_close_loop(circuit, reached[*portal],
                               groups_any(circuit, &reasons, groups_find(&reasons, *portal)));
    return entries;
}

const struct items *net_entries(struct grounder *grounder, struct net *net,
                                const struct item *seeds, uint32_t count) {
    static const struct items none;
    struct way_in few[4],
        *ways = count <= 4 ? few : ALLOCATE(grounder->arena, struct way_in, count);
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct way_in way = {wire_truth(grounder->circuit, seeds[i].element.present),
                             net->portals_below[object_of(seeds[i].element.value)]};
        if (way.portals && way.guard != WIRE_FALSE) ways[used++] = way;
    }
    if (!used) return &none;
    for (uint32_t i = net->departures.count; i-- > 0;)
        if (net->departures.at[i].count == used &&
            !memcmp(net->departures.at[i].ways, ways, used * sizeof *ways))
            return net->departures.at[i].entries;
    struct departure departure = {
        used, memcpy(ALLOCATE(grounder->arena, struct way_in, used), ways, used * sizeof *ways),
        NULL};
    departure.entries = work_out_entries(grounder, net, &departure);
    PUSH(grounder->arena, &net->departures, departure);
    return departure.entries;
}

struct flood {
    struct items *result;
    id_vector stack;
    struct groups more; /* further guards of objects that several regions hold */
};

static void flood_from(struct grounder *grounder, struct net *net, struct flood *flood,
                       struct symbol entry) {
    wire guard = wire_truth(grounder->circuit, entry.present);
    if (guard != WIRE_FALSE) PUSH(grounder->arena, &flood->stack, object_of(entry.value));
    while (flood->stack.count) {
        uint32_t object = flood->stack.at[--flood->stack.count];
        wire last = net->last_guard[object];
        if (last == guard || last == WIRE_TRUE) continue;
        net->last_guard[object] = guard;
        if (last)
            groups_add(grounder->arena, &flood->more, wire_of_small(object), guard);
        else
            PUSH(grounder->arena, &flood->result->all,
                 (struct item){{guard, wire_of_small(object)}, ABSENT_SYMBOL});
        FOR_EDGES(edge, &net->fixed, object)
            PUSH(grounder->arena, &flood->stack, net->fixed.edges.at[edge]);
        work_spend(grounder->heap->work, 2);
    }
}

const struct items *net_closure(struct grounder *grounder, struct net *net,
                                const struct items *seeds) {
    const struct items *entries = net_entries(grounder, net, seeds->all.at, seeds->all.count);
    struct flood flood = {.result = items_new(grounder)};
    if (!net->last_guard)
        net->last_guard = ZEROED(grounder->arena, wire, grounder->heap->objects.count);
    FOR_EACH(seed, &seeds->all) flood_from(grounder, net, &flood, seed->element);
    FOR_EACH(entry, &entries->all) flood_from(grounder, net, &flood, entry->element);
    FOR_EACH(item, &flood.result->all) {
        net->last_guard[object_of(item->element.value)] = 0;
        const struct group *more = groups_find(&flood.more, item->element.value);
        if (!more) continue;
        uint32_t mark = groups_push(grounder->circuit, &flood.more, more);
        circuit_push(grounder->circuit, item->element.present);
        item->element.present = circuit_any(grounder->circuit, mark);
    }
    return flood.result;
}

bool net_region_has(struct grounder *grounder, struct net *net, uint32_t from, uint32_t to) {
    const struct graph *graph = &net->fixed;
    if (graph->component.at[from] <= graph->component.at[to])
        return graph->component.at[from] == graph->component.at[to];
    if (!net->regions)
        net->regions = ZEROED(grounder->arena, bool *, grounder->heap->objects.count);
    if (!net->regions[from]) {
        bool *region = net->regions[from] =
            ZEROED(grounder->arena, bool, grounder->heap->objects.count);
        id_vector *stack = &grounder->matches;
        stack->count = 0;
        PUSH(grounder->arena, stack, from);
        while (stack->count) {
            uint32_t object = stack->at[--stack->count];
            FOR_EDGES(edge, graph, object) {
                if (!region[graph->edges.at[edge]])
                    PUSH(grounder->arena, stack, graph->edges.at[edge]);
                region[graph->edges.at[edge]] = true;
            }
        }
    }
    return net->regions[from][to];
}
