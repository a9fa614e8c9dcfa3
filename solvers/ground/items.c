/* Looks elements up in symbolic sets, bags and maps, and folds them.
 *
 * Most elements are constants, and most of those share a few guards. Both facts keep the work
 * linear. */
#include "solvers/ground/symbols.h"

enum { FEW = 8 };

struct item_index {
    struct groups constants; /* positions by value */
    id_vector others;        /* positions of the elements that are not constants */
    bool is_constant;        /* every element is a constant that is certainly there */
    const struct table *keys, *values;
    bool has_tried_values;
};

struct items *items_new(struct grounder *grounder) {
    struct items *items = ZEROED(grounder->arena, struct items, 1);
    items->all.at = ALLOCATE(grounder->arena, struct item, 2);
    items->all.capacity = 2;
    items->length = WIRE_FALSE;
    return items;
}

void items_add(struct grounder *grounder, struct items *items, wire guard, struct item item) {
    struct circuit *circuit = grounder->circuit;
    wire value = item.element.value;
    guard = circuit_and(circuit, guard, item.element.present);
    uint32_t cases =
        guard == WIRE_FALSE || wire_is_immediate(value) ? 0 : circuit_case_count(circuit, value);
    if (guard != WIRE_FALSE && !cases)
        PUSH(grounder->arena, &items->all, (struct item){{guard, value}, item.mapped});
    for (uint32_t i = 0; i < cases; i++) {
        struct wire_case one = circuit_case(circuit, value, i);
        if (one.guard == wire_not(item.element.present)) continue; /* NULL, for an object */
        wire both = circuit_and(circuit, guard, one.guard);
        if (both != WIRE_FALSE)
            PUSH(grounder->arena, &items->all, (struct item){{both, one.value}, item.mapped});
    }
}

bool items_are_constant(const struct grounder *grounder, const struct items *items) {
    FOR_EACH(item, &items->all)
        if (wire_truth(grounder->circuit, item->element.present) != WIRE_TRUE ||
            !wire_is_fixed(grounder->circuit, item->element.value))
            return false;
    return true;
}

/* The index is a cache, and no part of the value. */
static struct item_index *index_of(struct grounder *grounder, const struct items *items) {
    if (items->index) return items->index;
    struct item_index *index = ((struct items *)items)->index =
        ZEROED(grounder->arena, struct item_index, 1);
    index->is_constant = items_are_constant(grounder, items);
    groups_reserve(grounder->arena, &index->constants, items->all.count);
    for (uint32_t i = 0; i < items->all.count; i++) {
        wire value = circuit_settle(grounder->circuit, items->all.at[i].element.value);
        if (wire_is_fixed(grounder->circuit, value))
            groups_add(grounder->arena, &index->constants, value, i);
        else
            PUSH(grounder->arena, &index->others, i);
    }
    return index;
}

/* The positions below `below` whose element may equal `value`. The list lasts until the next. */
static const id_vector *candidates(struct grounder *grounder, const struct items *items, wire value,
                                   uint32_t below) {
    id_vector *positions = &grounder->matches;
    positions->count = 0;
    if (!wire_is_fixed(grounder->circuit, value) || items->all.count <= 2) {
        for (uint32_t i = 0; i < items->all.count && i < below; i++)
            PUSH(grounder->arena, positions, i);
    } else {
        const struct item_index *index = index_of(grounder, items);
        const struct group *equal =
            groups_find(&index->constants, circuit_settle(grounder->circuit, value));
        FOR_MEMBERS(at, &index->constants, equal)
            if (index->constants.members.at[at].member < below)
                PUSH(grounder->arena, positions, (uint32_t)index->constants.members.at[at].member);
        FOR_EACH(other, &index->others)
            if (*other < below) PUSH(grounder->arena, positions, *other);
    }
    work_spend(grounder->heap->work, 1 + positions->count);
    return positions;
}

static wire matches(struct grounder *grounder, const struct item *item, wire value) {
    return circuit_and(grounder->circuit, item->element.present,
                       circuit_equal(grounder->circuit, item->element.value, value));
}

uint32_t items_push_matches(struct grounder *grounder, const struct items *items, wire value,
                            uint32_t below) {
    uint32_t mark = circuit_mark(grounder->circuit);
    const id_vector *positions = candidates(grounder, items, value, below);
    FOR_EACH(position, positions)
        circuit_push(grounder->circuit, matches(grounder, &items->all.at[*position], value));
    return mark;
}

static const struct table *tabulate(struct grounder *grounder, const struct items *items,
                                    bool with_values) {
    number *keys = ALLOCATE(grounder->arena, number, (size_t)2 * items->all.count),
           *values = keys + items->all.count;
    for (uint32_t i = 0; i < items->all.count; i++) {
        struct symbol mapped = items->all.at[i].mapped;
        if (with_values &&
            (mapped.present != WIRE_TRUE || !wire_is_fixed(grounder->circuit, mapped.value)))
            return NULL;
        keys[i] = wire_low(grounder->circuit, items->all.at[i].element.value);
        values[i] = with_values ? wire_low(grounder->circuit, mapped.value) : 1;
    }
    const struct table *table = table_make(grounder->arena, keys, values, items->all.count, true);
    return with_values && table->count < items->all.count ? NULL : table;
}

/* Whether to look `value` up in a table, rather than compare it with each element. */
static bool suits_table(struct grounder *grounder, const struct items *items, wire value) {
    return items->all.count > FEW && !circuit_case_count(grounder->circuit, value) &&
           index_of(grounder, items)->is_constant;
}

wire items_contain(struct grounder *grounder, const struct items *items, struct symbol element) {
    struct circuit *circuit = grounder->circuit;
    if (element.present == WIRE_FALSE) return WIRE_FALSE;
    if (suits_table(grounder, items, element.value)) {
        if (!items->index->keys) items->index->keys = tabulate(grounder, items, false);
        return circuit_and(circuit, element.present,
                           circuit_lookup(circuit, items->index->keys, element.value));
    }
    uint32_t cases = circuit_case_count(circuit, element.value), mark = circuit_mark(circuit);
    for (uint32_t i = 0; cases > 1 && i < cases; i++) {
        struct wire_case one = circuit_case(circuit, element.value, i);
        circuit_push(circuit,
                     circuit_and(circuit, one.guard,
                                 circuit_any(circuit, items_push_matches(grounder, items, one.value,
                                                                         UINT32_MAX))));
    }
    if (cases <= 1) items_push_matches(grounder, items, element.value, UINT32_MAX);
    return circuit_and(circuit, element.present, circuit_any(circuit, mark));
}

wire items_occurrences(struct grounder *grounder, const struct items *items, wire value,
                       uint32_t below) {
    uint32_t mark = items_push_matches(grounder, items, value, below);
    if (circuit_mark(grounder->circuit) == mark) return WIRE_FALSE;
    return circuit_fold(grounder->circuit, ARITHMETIC_ADD, mark);
}

struct symbol items_get(struct grounder *grounder, const struct items *map, struct symbol key,
                        bool of_objects) {
    struct circuit *circuit = grounder->circuit;
    if (!of_objects && suits_table(grounder, map, key.value)) {
        if (!map->index->has_tried_values) map->index->values = tabulate(grounder, map, true);
        map->index->has_tried_values = true;
        wire present = map->index->values ? items_contain(grounder, map, key) : 0;
        if (present)
            return (struct symbol){present, circuit_lookup(circuit, map->index->values, key.value)};
    }
    const id_vector *positions = candidates(grounder, map, key.value, UINT32_MAX);
    if (positions->count == 1) {
        const struct item *item = &map->all.at[positions->at[0]];
        return symbol_if(grounder,
                         circuit_and(circuit, key.present, matches(grounder, item, key.value)),
                         item->mapped, ABSENT_SYMBOL, of_objects);
    }
    struct selection selection = {0};
    wire earlier = wire_not(key.present);
    FOR_EACH(position, positions) {
        wire match = matches(grounder, &map->all.at[*position], key.value);
        selection_add(grounder, &selection, circuit_and(circuit, match, wire_not(earlier)),
                      map->all.at[*position].mapped);
        earlier = circuit_or(circuit, earlier, match);
    }
    struct symbol value = selection_finish(grounder, &selection, of_objects);
    FOR_EACH(position, positions) {
        wire match = circuit_and(circuit, key.present,
                                 matches(grounder, &map->all.at[*position], key.value));
        if (match != WIRE_FALSE)
            ground_needs(
                grounder,
                circuit_implies(circuit, match,
                                symbols_equal(grounder, map->all.at[*position].mapped, value)));
    }
    return value;
}

const struct items *items_distinct(struct grounder *grounder, const struct items *items) {
    struct circuit *circuit = grounder->circuit;
    if (items->all.count <= 1) return items;
    const struct item_index *index = index_of(grounder, items);
    if (index->constants.groups.count == items->all.count) return items;
    struct items *result = items_new(grounder);
    FOR_EACH(group, &index->constants.groups) {
        uint32_t mark = circuit_mark(circuit);
        FOR_MEMBERS(at, &index->constants, group)
            circuit_push(circuit,
                         items->all.at[index->constants.members.at[at].member].element.present);
        items_add_value(grounder, result, circuit_any(circuit, mark), group->key);
    }
    FOR_EACH(other, &index->others) {
        struct item item = items->all.at[*other];
        uint32_t mark = circuit_mark(circuit);
        FOR_EACH(earlier, &result->all)
            circuit_push(circuit, matches(grounder, earlier, item.element.value));
        items_add(grounder, result, wire_not(circuit_any(circuit, mark)), item);
    }
    return result;
}

struct symbol items_fold(struct grounder *grounder, const struct items *items, enum arithmetic op,
                         bool counts) {
    struct circuit *circuit = grounder->circuit;
    struct groups *by_guard = &grounder->by_guard;
    groups_clear(by_guard);
    FOR_EACH(item, &items->all) {
        wire guard = wire_truth(circuit, item->element.present),
             value = counts ? WIRE_TRUE : item->element.value;
        struct group *group = wire_is_immediate(value) ? groups_find(by_guard, guard) : NULL;
        wire *first = group ? &by_guard->members.at[group->first].member : NULL;
        if (first && wire_is_immediate(*first))
            *first = circuit_arithmetic(circuit, op, *first, value);
        else if (guard != WIRE_FALSE)
            groups_add(grounder->arena, by_guard, guard, value);
    }
    if (!by_guard->groups.count) return op == ARITHMETIC_ADD ? certain(WIRE_FALSE) : ABSENT_SYMBOL;
    /* An element that is not there stands for 0 in a sum, and otherwise for a value that cannot
     * win. */
    struct bounds all = {NUMBER_LIMIT, -NUMBER_LIMIT};
    FOR_EACH(member, &by_guard->members) {
        struct bounds bounds = wire_bounds(circuit, member->member);
        all = (struct bounds){number_min(all.low, bounds.low), number_max(all.high, bounds.high)};
    }
    wire neutral = circuit_constant(circuit, op == ARITHMETIC_ADD   ? 0
                                             : op == ARITHMETIC_MAX ? all.low
                                                                    : all.high);
    uint32_t mark = circuit_mark(circuit);
    FOR_EACH(group, &by_guard->groups)
        circuit_push(circuit,
                     circuit_if(circuit, group->key,
                                circuit_fold(circuit, op, groups_push(circuit, by_guard, group)),
                                neutral));
    wire value = circuit_fold(circuit, op, mark);
    if (op == ARITHMETIC_ADD || groups_find(by_guard, WIRE_TRUE)) return certain(value);
    FOR_EACH(group, &by_guard->groups) circuit_push(circuit, group->key);
    return (struct symbol){circuit_any(circuit, mark), value};
}
