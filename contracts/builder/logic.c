/* Builds comparisons, connectives and arithmetic.
 *
 * A few rewrites make clauses that read as quadratic linear. An order between sets compares their
 * extremes; the extreme of a closure, and whether an object is below itself, are looked up in
 * tables that one pass over the heap fills. */
#include "contracts/builder/builder.h"

const struct term *negation(struct builder *builder, const struct term *a) {
    a = as_truth(builder, a);
    return a->op == OP_NOT ? a->a : TERM(builder, .op = OP_NOT, .a = a);
}

const struct term *conjunction(struct builder *builder, const struct term *a,
                               const struct term *b) {
    return TERM(builder, .op = OP_AND, .a = as_truth(builder, a), .b = as_truth(builder, b));
}

/* A conjunction that is undefined if either side is. */
static const struct term *both(struct builder *builder, const struct term *a,
                               const struct term *b) {
    return TERM(builder, .op = OP_AND, .a = a, .b = b, .value = b->is_partial);
}

const struct term *implication(struct builder *builder, const struct term *a,
                               const struct term *b) {
    return TERM(builder, .op = OP_OR, .a = negation(builder, a), .b = as_truth(builder, b));
}

const struct term *equality(struct builder *builder, const struct term *a, const struct term *b) {
    enum shape shape = a->shape > b->shape ? a->shape : b->shape;
    if (shape == SHAPE_SCALAR) return TERM(builder, .op = OP_EQUAL, .a = a, .b = b);
    if (a->key_type != b->key_type)
        builder_fail(builder, "tri_eq compares maps with keys of different types");
    return TERM(builder, .op = OP_SAME, .a = as_shape(builder, a, shape),
                .b = as_shape(builder, b, shape));
}

const struct term *ordering(struct builder *builder, const struct term *a, const struct term *b,
                            bool or_equal) {
    return TERM(builder, .op = OP_LESS, .a = extreme(builder, ARITHMETIC_MAX, a),
                .b = extreme(builder, ARITHMETIC_MIN, b), .value = or_equal);
}

const struct term *non_empty(struct builder *builder, const struct term *a) {
    if (a->shape == SHAPE_SCALAR) return TERM(builder, .op = OP_PRESENT, .a = a);
    if (a->op == OP_RANGE) return ordering(builder, a->a, a->b, false);
    if (a->shape == SHAPE_SEQ)
        return ordering(builder, constant(builder, 0), count_of(builder, a), false);
    return TERM(builder, .op = OP_SOME, .a = as_elements(builder, a));
}

/* Whether `start` is what the plain `step` leads to from `object` in one go. */
static bool is_one_step(const struct term *start, const struct term *object,
                        const struct term *step) {
    const struct field *const *link = step->links;
    while (link[1]) link++;
    for (; link > step->links; link--, start = start->a) {
        if (start->op != OP_CONCAT || start->b->op != OP_SINGLE) return false;
        if (start->b->a->op != OP_FIELD || start->b->a->a != object || start->b->a->field != *link)
            return false;
    }
    return start->op == OP_SINGLE && start->a->op == OP_FIELD && start->a->a == object &&
           start->a->field == *link;
}

const struct term *membership(struct builder *builder, const struct term *element,
                              const struct term *set) {
    set = as_elements(builder, set);
    if (element->shape != SHAPE_SCALAR)
        return both(builder, non_empty(builder, element), inclusion(builder, element, set));
    if (set->op == OP_RANGE) {
        const struct term *within = both(builder, ordering(builder, set->a, element, true),
                                         ordering(builder, element, set->b, false));
        return element->may_be_none ? both(builder, within, non_empty(builder, element)) : within;
    }
    if (set->op == OP_CLOSURE && set->b->links && is_one_step(set->a, element, set->b))
        return TERM(builder, .op = OP_ON_CYCLE, .a = element, .b = set->b);
    return TERM(builder, .op = OP_IN, .a = element, .b = set);
}

const struct term *inclusion(struct builder *builder, const struct term *a, const struct term *b) {
    a = as_elements(builder, a);
    b = as_elements(builder, b);
    if (b->op != OP_RANGE) return TERM(builder, .op = OP_SUBSET, .a = a, .b = b);
    const struct term *element = term_variable(builder, NULL, "element", false);
    return needing(builder, b, for_all(builder, element, a, membership(builder, element, b)));
}

static bool is_free_in(const struct term *variable, const struct term *term) {
    for (uint32_t i = 0; i < term->free_count; i++)
        if (term->free_variables[i] == variable->value) return true;
    return false;
}

static bool is_field_of(const struct term *term, const struct term *variable) {
    return term->op == OP_FIELD && term->a == variable;
}

const struct term *for_all(struct builder *builder, const struct term *variable,
                           const struct term *domain, const struct term *body) {
    body = as_truth(builder, body);
    domain = as_elements(builder, domain);
    if (domain->op == OP_CLOSURE && body->op == OP_LESS && !body->is_partial) {
        if (is_field_of(body->a, variable) && !is_free_in(variable, body->b))
            return ordering(builder, field_of(builder, domain, body->a->field), body->b,
                            body->value);
        if (is_field_of(body->b, variable) && !is_free_in(variable, body->a))
            return ordering(builder, body->a, field_of(builder, domain, body->b->field),
                            body->value);
    }
    return TERM(builder, .op = OP_ALL, .variable = variable, .a = domain, .b = body);
}

const struct term *arithmetic(struct builder *builder, enum arithmetic op, const struct term *a,
                              const struct term *b) {
    a = as_integer(builder, a);
    b = as_integer(builder, b);
    if (a->op == OP_CONSTANT && b->op == OP_CONSTANT && arithmetic_is_defined(op, b->value)) {
        number value = number_apply(op, a->value, b->value);
        if (!number_overflowed(value)) return constant(builder, value);
    }
    return TERM(builder, .op = OP_ARITHMETIC, .value = op, .a = a, .b = b);
}

const struct term *better(struct builder *builder, enum arithmetic op, const struct term *a,
                          const struct term *b) {
    return TERM(builder, .op = OP_BETTER, .value = op, .a = a, .b = b);
}

static const struct term *summary(struct builder *builder, const struct term *start,
                                  const struct term *table) {
    enum arithmetic op = (enum arithmetic)table->value;
    if (start->op == OP_CONCAT)
        return better(builder, op, summary(builder, start->a, table),
                      summary(builder, start->b, table));
    if (start->op == OP_SINGLE && start->a)
        return TERM(builder, .op = OP_SUMMARY, .a = start->a, .b = table);
    const struct term *object = term_variable(builder, start->type, NULL, false);
    return extreme(
        builder, op,
        image(builder, object, start, TERM(builder, .op = OP_SUMMARY, .a = object, .b = table)));
}

const struct term *extreme(struct builder *builder, enum arithmetic op, const struct term *a) {
    if (a->shape == SHAPE_SCALAR) return a;
    a = as_elements(builder, a);
    if (a->op == OP_SINGLE && a->a) return a->a;
    if (a->op == OP_CONCAT)
        return better(builder, op, extreme(builder, op, a->a), extreme(builder, op, a->b));
    if (a->op == OP_JOIN && a->a->op == OP_CLOSURE && a->a->b->links && a->free_count > 0)
        return summary(
            builder, a->a->a,
            TERM(builder, .op = OP_SUMMARY_TABLE, .value = op, .a = a->a->b, .field = a->field));
    return TERM(builder, .op = OP_EXTREME, .value = op, .a = a);
}

const struct term *count_of(struct builder *builder, const struct term *a) {
    if (a->shape == SHAPE_SCALAR) return non_empty(builder, a);
    if (a->shape == SHAPE_MAP)
        a = distinct(builder,
                     TERM(builder, .op = OP_KEYS, .shape = SHAPE_BAG, .type = a->key_type, .a = a),
                     false);
    while (a->shape == SHAPE_SEQ && a->op == OP_JOIN) a = a->a;
    if (a->op == OP_ALONG) a = as_elements(builder, a);
    if (a->op == OP_RANGE)
        return arithmetic(builder, ARITHMETIC_MAX, constant(builder, 0),
                          arithmetic(builder, ARITHMETIC_SUB, a->b, a->a));
    return TERM(builder, .op = OP_COUNT, .a = a);
}
