/* Builds formulas, folding the cases that a parser or a bounded operator produces. */
#include "monitors/logic/formula.h"

#include <string.h>

static formula make(struct formulas *formulas, enum connective connective, formula left,
                    formula right) {
    uint32_t words[] = {connective, left, right};
    uint32_t number = intern(formulas->work, &formulas->nodes, words, 3);
    if (number > MAX_SUBFORMULAS)
        refuse_translation(formulas->work, MAX_SUBFORMULAS, "different subformulas");
    return 2 * number;
}

struct formulas *formulas_new(struct work *work) {
    struct formulas *formulas = NEW(work, struct formulas, 1);
    formulas->work = work;
    make(formulas, CONSTANT, 0, 0);
    return formulas;
}

formula formula_atom(struct formulas *formulas, const char *name, size_t length) {
    uint32_t atom = 0;
    for (; atom < formulas->atoms.count; atom++) {
        const char *known = formulas->atoms.at[atom];
        if (!strncmp(known, name, length) && !known[length]) return make(formulas, ATOM, atom, 0);
    }
    if (atom == MAX_ATOMS) refuse_translation(formulas->work, MAX_ATOMS, "atoms");
    char *copy = memcpy(NEW(formulas->work, char, length + 1), name, length);
    APPEND(formulas->work, formulas->atoms, copy);
    return make(formulas, ATOM, atom, 0);
}

formula formula_and(struct formulas *formulas, formula left, formula right) {
    if (left > right) return formula_and(formulas, right, left);
    if (left == FORMULA_TRUE || left == right) return right;
    if (left == FORMULA_FALSE || left == formula_not(right)) return FORMULA_FALSE;
    return make(formulas, AND, left, right);
}

formula formula_or(struct formulas *formulas, formula left, formula right) {
    return formula_not(formula_and(formulas, formula_not(left), formula_not(right)));
}

/* `X true` stays, since it is false at the last step of a finite trace. */
formula formula_next(struct formulas *formulas, formula operand) {
    return operand == FORMULA_FALSE ? operand : make(formulas, NEXT, 0, operand);
}

formula formula_yesterday(struct formulas *formulas, formula operand) {
    return operand == FORMULA_FALSE ? operand : make(formulas, YESTERDAY, 0, operand);
}

/* Until and since mirror each other, so the same cases fold. */
static formula make_span(struct formulas *formulas, enum connective connective, formula left,
                         formula right) {
    if (right <= FORMULA_FALSE || left == FORMULA_FALSE || left == right) return right;
    struct formula_node inner = formula_node(formulas, right);
    if (!formula_is_negated(right) && inner.connective == connective &&
        (inner.left == left || inner.left == FORMULA_TRUE))
        return right;
    return make(formulas, connective, left, right);
}

formula formula_until(struct formulas *formulas, formula left, formula right) {
    return make_span(formulas, UNTIL, left, right);
}

formula formula_always(struct formulas *formulas, formula operand) {
    return formula_not(formula_until(formulas, FORMULA_TRUE, formula_not(operand)));
}

formula formula_since(struct formulas *formulas, formula left, formula right) {
    return make_span(formulas, SINCE, left, right);
}

bool formula_holds_when_empty(const struct formulas *formulas, formula f) {
    bool *holds = NEW(formulas->work, bool, f + 2);
    for (formula g = 0; g <= f; g += 2) {
        struct formula_node node = formula_node(formulas, g);
        holds[g] = node.connective == AND ? holds[node.left] && holds[node.right]
                                          : node.connective == CONSTANT;
        holds[formula_not(g)] = !holds[g];
    }
    return holds[f];
}
