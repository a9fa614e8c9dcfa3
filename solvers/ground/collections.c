/* The operators that give sets, bags and maps, on symbolic elements. */
#include "solvers/ground/symbols.h"

enum { LONGEST_OPEN_RANGE = 1024 };

static void add_all(struct grounder *grounder, struct items *whole, wire guard,
                    const struct items *part) {
    RESERVE(grounder->arena, &whole->all, (size_t)whole->all.count + part->all.count);
    FOR_EACH(item, &part->all) items_add(grounder, whole, guard, *item);
}

/* Adds `part` to `whole` on a condition, where at most one part's condition holds. */
static void items_merge(struct grounder *grounder, const struct term *term, struct items *whole,
                        wire guard, const struct items *part) {
    if (term->shape != SHAPE_SEQ) {
        add_all(grounder, whole, guard, part);
        return;
    }
    whole->length = circuit_if(grounder->circuit, guard, part->length, whole->length);
    for (uint32_t i = 0; i < part->all.count; i++) {
        if (i == whole->all.count) PUSH(grounder->arena, &whole->all, part->all.at[i]);
        whole->all.at[i].element = symbol_if(grounder, guard, part->all.at[i].element,
                                             whole->all.at[i].element, term->type);
    }
}

static const struct items *either(struct grounder *grounder, const struct term *term) {
    wire condition = wire_truth(grounder->circuit, ground_value(grounder, term->a));
    if (wire_is_immediate(condition))
        return ground_items(grounder, condition == WIRE_TRUE ? term->b : term->c);
    struct items *result = items_new(grounder);
    for (int branch = 0; branch < 2; branch++, condition = wire_not(condition)) {
        struct guarding guarding = guard_enter(grounder, condition);
        items_merge(grounder, term, result, condition,
                    ground_items(grounder, branch ? term->c : term->b));
        guard_leave(grounder, guarding);
    }
    return term->shape == SHAPE_SET ? items_distinct(grounder, result) : result;
}

static void add_for_element(struct grounder *grounder, const struct term *term,
                            struct items *result, struct symbol element) {
    wire guard = element.present;
    struct symbol outer = ground_bind(grounder, term->variable, certain(element.value));
    struct guarding guarding = guard_enter(grounder, guard);
    if (term->b->shape != SHAPE_SCALAR) {
        add_all(grounder, result, guard, ground_items(grounder, term->b));
    } else if (term->op == OP_FILTER) {
        items_add(grounder, result, ground_value(grounder, term->b),
                  (struct item){element, ABSENT_SYMBOL});
    } else {
        struct item item = {ground_scalar(grounder, term->b), ABSENT_SYMBOL};
        if (term->op == OP_PAIRS) item.mapped = ground_scalar(grounder, term->c);
        items_add(grounder, result, guard, item);
    }
    guard_leave(grounder, guarding);
    ground_bind(grounder, term->variable, outer);
}

static void add_overlap(struct grounder *grounder, const struct term *term, struct items *result,
                        const struct items *a) {
    const struct items *b = ground_items(grounder, term->b);
    for (uint32_t i = 0; i < a->all.count; i++) {
        wire value = a->all.at[i].element.value, is_shared;
        if (term->shape == SHAPE_BAG) {
            wire earlier = items_occurrences(grounder, a, value, i);
            is_shared = circuit_less(grounder->circuit, earlier,
                                     items_occurrences(grounder, b, value, UINT32_MAX));
        } else {
            is_shared = items_contain(grounder, b, certain(value));
        }
        items_add(grounder, result, term->op == OP_INTERSECT ? is_shared : wire_not(is_shared),
                  a->all.at[i]);
    }
}

static void add_owners(struct grounder *grounder, const struct term *term, struct items *result,
                       const struct items *targets) {
    struct symbolic_memo *memo = ground_memo(grounder, term->b);
    if (!memo->owners) {
        const struct items *members = ground_items(grounder, term->b->a);
        memo->items = members;
        memo->owners = ZEROED(grounder->arena, struct groups, 1);
        for (uint32_t i = 0; i < members->all.count; i++) {
            wire link =
                ground_cell(grounder, object_of(members->all.at[i].element.value), term->b->field);
            for (uint32_t j = 0; j < circuit_case_count(grounder->circuit, link); j++)
                groups_add(grounder->arena, memo->owners,
                           circuit_case(grounder->circuit, link, j).value, i);
        }
    }
    FOR_EACH(target, &targets->all) {
        const struct group *owners = groups_find(memo->owners, target->element.value);
        FOR_MEMBERS(at, memo->owners, owners) {
            struct item owner = memo->items->all.at[memo->owners->members.at[at].member];
            wire points =
                circuit_equal(grounder->circuit,
                              ground_cell(grounder, object_of(owner.element.value), term->b->field),
                              target->element.value);
            items_add(grounder, result,
                      circuit_and(grounder->circuit, target->element.present, points), owner);
        }
    }
}

static const struct items *transform(struct grounder *grounder, const struct term *term) {
    const struct items *a = ground_items(grounder, term->a);
    if (term->op == OP_DISTINCT) return items_distinct(grounder, a);
    if (term->op == OP_KEYS || (term->op == OP_ELEMENTS && term->a->shape != SHAPE_SEQ)) return a;
    struct items *result = items_new(grounder);
    RESERVE(grounder->arena, &result->all, a->all.count);
    struct symbol key = term->op == OP_WITHOUT ? ground_scalar(grounder, term->b) : ABSENT_SYMBOL;
    switch (term->op) {
    case OP_INTERSECT:
    case OP_MINUS: add_overlap(grounder, term, result, a); return result;
    case OP_INVERSE: add_owners(grounder, term, result, a); return items_distinct(grounder, result);
    case OP_CONCAT:
        add_all(grounder, result, WIRE_TRUE, a);
        add_all(grounder, result, WIRE_TRUE, ground_items(grounder, term->b));
        return result;
    default: break;
    }
    for (uint32_t i = 0; i < a->all.count; i++) {
        struct item item = a->all.at[i];
        if (wire_truth(grounder->circuit, item.element.present) == WIRE_FALSE) continue;
        if (term->op == OP_ELEMENTS)
            items_add(grounder, result, sequence_has(grounder, a, i), item);
        else if (term->op == OP_WITHOUT)
            items_add(grounder, result,
                      wire_not(symbols_equal(grounder, certain(item.element.value), key)), item);
        else if (term->op == OP_JOIN)
            items_add(
                grounder, result, item.element.present,
                (struct item){symbol_field(grounder, certain(item.element.value), term->field),
                              ABSENT_SYMBOL});
        else
            add_for_element(grounder, term, result, item.element);
    }
    return result;
}

/* An open range is cut short, and the problem then asks for it to be no longer. */
struct bounds ground_range_limits(struct grounder *grounder, wire from, wire below) {
    struct circuit *circuit = grounder->circuit;
    struct bounds start = wire_bounds(circuit, from), end = wire_bounds(circuit, below);
    number most =
        LONGEST_OPEN_RANGE + grounder->heap->objects.count + number_max(0, end.low - start.high);
    if (end.high - start.low <= most) return (struct bounds){start.low, end.high};
    circuit->loses_answers = "a range whose ends are open may have to be longer";
    number first = start.low == start.high ? start.low
                   : end.low == end.high   ? end.high - most
                                           : number_clamp(-most / 8, start.low, start.high);
    wire fits = circuit_at_most(circuit, circuit_constant(circuit, first), from);
    ground_needs(grounder, circuit_and(circuit, fits,
                                       circuit_at_most(circuit, below,
                                                       circuit_constant(circuit, first + most))));
    return (struct bounds){first, first + most};
}

static const struct items *range(struct grounder *grounder, const struct term *term) {
    struct circuit *circuit = grounder->circuit;
    wire from = ground_value(grounder, term->a), below = ground_value(grounder, term->b);
    struct bounds limits = ground_range_limits(grounder, from, below);
    struct items *result = items_new(grounder);
    for (number value = limits.low; value < limits.high; value++) {
        wire element = circuit_constant(circuit, value),
             has_begun = circuit_at_most(circuit, from, element);
        items_add_value(grounder, result,
                        circuit_and(circuit, has_begun, circuit_less(circuit, element, below)),
                        element);
    }
    return result;
}

static const struct items *slots_of(struct grounder *grounder, const struct term *term,
                                    uint32_t object) {
    const struct block *block = heap_block(grounder->heap, object, term->field);
    wire length = ground_array_length(grounder, object, term->field);
    struct items *result = items_new(grounder);
    uint32_t count =
        (uint32_t)number_clamp(wire_bounds(grounder->circuit, length).high, 0, block->slots.count);
    ground_needs(grounder, circuit_at_most(grounder->circuit, WIRE_FALSE, length));
    if (wire_is_fixed(grounder->circuit, length))
        ground_needs(grounder, wire_of_truth(wire_low(grounder->circuit, length) == count));
    result->length = length;
    RESERVE(grounder->arena, &result->all, count);
    for (uint32_t i = 0; i < count; i++)
        items_add_value(grounder, result,
                        term->shape == SHAPE_SEQ
                            ? WIRE_TRUE
                            : circuit_less(grounder->circuit, wire_of_small(i), length),
                        wire_of_small(block->slots.at[i]));
    return result;
}

static const struct items *
for_each_owner(struct grounder *grounder, const struct term *term,
               const struct items *(*items_of)(struct grounder *, const struct term *, uint32_t)) {
    wire owner = circuit_settle(grounder->circuit, ground_value(grounder, term->a));
    if (wire_is_immediate(owner))
        return owner == WIRE_FALSE ? items_new(grounder)
                                   : items_of(grounder, term, object_of(owner));
    struct items *result = items_new(grounder);
    for (uint32_t i = 0; i < circuit_case_count(grounder->circuit, owner); i++) {
        struct wire_case one = circuit_case(grounder->circuit, owner, i);
        if (one.guard == WIRE_FALSE || one.value == WIRE_FALSE) continue;
        struct guarding guarding = guard_enter(grounder, one.guard);
        items_merge(grounder, term, result, one.guard,
                    items_of(grounder, term, object_of(one.value)));
        guard_leave(grounder, guarding);
    }
    return term->shape == SHAPE_SET ? items_distinct(grounder, result) : result;
}

const struct items *ground_collection(struct grounder *grounder, const struct term *term) {
    enum moment moment = grounder->moment;
    const struct items *result;
    switch (term->op) {
    case OP_IF: return either(grounder, term);
    case OP_OLD:
        grounder->moment = BEFORE;
        result = ground_items(grounder, term->a);
        grounder->moment = moment;
        return result;
    case OP_RECURSIVE: return for_each_owner(grounder, term, ground_recursive_items);
    case OP_SLOTS: return for_each_owner(grounder, term, slots_of);
    default: break;
    }
    if (term->shape == SHAPE_SEQ) return ground_sequence(grounder, term);
    switch (term->op) {
    case OP_SINGLE: {
        struct items *single = items_new(grounder);
        if (term->a)
            items_add(grounder, single, WIRE_TRUE,
                      (struct item){ground_scalar(grounder, term->a), ABSENT_SYMBOL});
        return single;
    }
    case OP_RANGE: return range(grounder, term);
    case OP_CLOSURE: return ground_closure(grounder, term);
    case OP_ALONG: return ground_chain_set(grounder, term);
    case OP_MEMBERS: return ground_members(grounder, term->type);
    default: return transform(grounder, term);
    }
}
