/* Builds formulas, and simplifies them by identities that hold on finite and infinite traces alike.
 * Each until that goes can halve the tableau. */
#include "monitors/logic/formula.h"

#include <string.h>

enum { NODE_WORDS = 4, EVENTUAL_WORD = 3 }; /* that word has a bit for the node and its negation */

/* Whether `f`, if it holds at some step, held at every step before: it means the same as `F f`. */
static bool is_eventual(const struct formulas *formulas, formula f) {
    return interned_words(&formulas->nodes, f / 2)[EVENTUAL_WORD] >> formula_is_negated(f) & 1;
}

static bool will_be_eventual(const struct formulas *formulas, struct formula_node node,
                             bool negated) {
    switch (node.connective) {
    case CONSTANT: return true;
    case AND:
        return is_eventual(formulas, node.left ^ negated) &&
               is_eventual(formulas, node.right ^ negated);
    case NEXT: return !negated && is_eventual(formulas, node.right);
    case UNTIL:
        return negated ? is_eventual(formulas, formula_not(node.right)) : node.left == FORMULA_TRUE;
    default: return false;
    }
}

static formula make(struct formulas *formulas, enum connective connective, formula left,
                    formula right) {
    struct formula_node node = {connective, left, right};
    uint32_t words[NODE_WORDS] = {connective, left, right,
                                  will_be_eventual(formulas, node, false) |
                                      will_be_eventual(formulas, node, true) << 1};
    uint32_t number = intern(formulas->work, &formulas->nodes, words, NODE_WORDS);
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
    struct formula_node inner = formula_node(formulas, right), first = formula_node(formulas, left);
    if (!formula_is_negated(right) && inner.connective == connective) {
        if (inner.left == left || inner.left == FORMULA_TRUE) return right;
        if (left == FORMULA_TRUE) return make_span(formulas, connective, left, inner.right);
    }
    if (!formula_is_negated(left) && first.connective == connective && first.right == right)
        return left;
    return make(formulas, connective, left, right);
}

formula formula_until(struct formulas *formulas, formula left, formula right) {
    if (is_eventual(formulas, right)) return right;
    /* An eventual disjunct of the goal, or a conjunct that never changes, moves outside. */
    struct formula_node goal = formula_node(formulas, right);
    bool is_disjunction = formula_is_negated(right);
    for (int side = 0; side < 2 && goal.connective == AND; side++) {
        formula moved = (side ? goal.left : goal.right) ^ is_disjunction;
        formula kept = (side ? goal.right : goal.left) ^ is_disjunction;
        if (!is_eventual(formulas, moved)) continue;
        if (is_disjunction) return formula_or(formulas, moved, formula_until(formulas, left, kept));
        if (is_eventual(formulas, formula_not(moved)))
            return formula_and(formulas, moved, formula_until(formulas, left, kept));
    }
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
