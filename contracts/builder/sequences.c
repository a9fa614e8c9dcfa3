/* Builds the operators on sequences.
 *
 * Fields are moved outside indexes and slices, so that an element of an array stays a cell that
 * tri_modifies can name. Along a chain, neighbours and the last element are found through links,
 * because positions are costly when a solver may change those. */
#include "contracts/builder/builder.h"

const struct term *element_at(struct builder *builder, const struct term *sequence,
                              const struct term *index) {
    if (sequence->op == OP_JOIN)
        return field_of(builder, element_at(builder, sequence->a, index), sequence->field);
    return TERM(builder, .op = OP_AT, .type = sequence->type, .a = sequence,
                .b = as_integer(builder, index));
}

const struct term *slice(struct builder *builder, const struct term *sequence,
                         const struct term *from, const struct term *below) {
    if (sequence->op == OP_JOIN)
        return field_of(builder, slice(builder, sequence->a, from, below), sequence->field);
    return TERM(builder, .op = OP_SLICE, .shape = SHAPE_SEQ, .type = sequence->type, .a = sequence,
                .b = as_integer(builder, from), .c = as_integer(builder, below));
}

static const struct term *before(struct builder *builder, const struct term *index) {
    return arithmetic(builder, ARITHMETIC_SUB, index, constant(builder, 1));
}

/* Whether the chain goes on to `next`. */
static const struct term *goes_on(struct builder *builder, const struct term *chain,
                                  const struct term *next) {
    const struct term *result = conjunction(builder, non_empty(builder, next),
                                            negation(builder, equality(builder, next, chain->a)));
    if (chain->b->op == OP_CONSTANT) return result;
    return conjunction(builder, result, negation(builder, equality(builder, next, chain->b)));
}

const struct term *first_of(struct builder *builder, const struct term *sequence) {
    if (sequence->op == OP_JOIN)
        return field_of(builder, first_of(builder, sequence->a), sequence->field);
    const struct term *first = sequence->op == OP_ALONG
                                   ? sequence->a
                                   : element_at(builder, sequence, constant(builder, 0));
    return choice(builder, non_empty(builder, sequence), first, nothing(builder, sequence->type));
}

const struct term *last_of(struct builder *builder, const struct term *sequence) {
    if (sequence->op == OP_JOIN)
        return field_of(builder, last_of(builder, sequence->a), sequence->field);
    if (sequence->op != OP_ALONG)
        return choice(builder, non_empty(builder, sequence),
                      element_at(builder, sequence, before(builder, count_of(builder, sequence))),
                      nothing(builder, sequence->type));
    const struct term *object = term_variable(builder, sequence->type, NULL, false);
    return as_scalar(
        builder, TERM(builder, .op = OP_FILTER, .shape = SHAPE_SET, .type = sequence->type,
                      .variable = object, .a = as_elements(builder, sequence),
                      .b = negation(builder, goes_on(builder, sequence,
                                                     field_of(builder, object, sequence->field)))));
}

const struct term *reversed(struct builder *builder, const struct term *sequence) {
    const struct term *index = term_variable(builder, NULL, NULL, false),
                      *length = count_of(builder, sequence);
    const struct term *indexes =
        TERM(builder, .op = OP_RANGE, .shape = SHAPE_SEQ, .a = constant(builder, 0), .b = length);
    return image(builder, index, indexes,
                 element_at(builder, sequence,
                            arithmetic(builder, ARITHMETIC_SUB, before(builder, length), index)));
}

/* The fields that `sequence` takes of its underlying objects, taken of `object`. */
static const struct term *projected(struct builder *builder, const struct term *sequence,
                                    const struct term *object) {
    return sequence->op == OP_JOIN
               ? field_of(builder, projected(builder, sequence->a, object), sequence->field)
               : object;
}

static const struct term *let_pair(struct builder *builder, const struct term *x,
                                   const struct term *y, const struct term *first,
                                   const struct term *second, const struct term *body) {
    return TERM(
        builder, .op = OP_LET, .variable = x, .a = first,
        .b = TERM(builder, .op = OP_LET, .variable = y, .a = second, .b = as_truth(builder, body)));
}

static const struct term *adjacent(struct builder *builder, const struct term *x,
                                   const struct term *y, const struct term *sequence,
                                   const struct term *body) {
    const struct term *chain = sequence;
    while (chain->op == OP_JOIN) chain = chain->a;
    if (chain->op == OP_ALONG) {
        const struct term *object = term_variable(builder, chain->type, "from", false);
        const struct term *next = field_of(builder, object, chain->field);
        const struct term *holds = let_pair(builder, x, y, projected(builder, sequence, object),
                                            projected(builder, sequence, next), body);
        return for_all(builder, object, chain,
                       implication(builder, goes_on(builder, chain, next), holds));
    }
    const struct term *index = term_variable(builder, NULL, "index", false);
    const struct term *indexes = TERM(builder, .op = OP_RANGE, .shape = SHAPE_SET,
                                      .a = constant(builder, 1), .b = count_of(builder, sequence));
    return for_all(builder, index, indexes,
                   let_pair(builder, x, y, element_at(builder, sequence, before(builder, index)),
                            element_at(builder, sequence, index), body));
}

const struct term *sorted(struct builder *builder, const struct term *sequence, bool or_equal) {
    const struct term *x = term_variable(builder, NULL, "earlier", true),
                      *y = term_variable(builder, NULL, "later", true);
    return adjacent(builder, x, y, sequence, ordering(builder, x, y, or_equal));
}

tri_handle tri_adjacent_(tri_handle x, tri_handle y, tri_handle sequence, tri_handle body) {
    struct builder *builder = builder_current();
    const struct term *elements = handle_term(builder, sequence);
    return handle_of(builder, adjacent(builder, handle_term(builder, x), handle_term(builder, y),
                                       elements, handle_term(builder, body)));
}
