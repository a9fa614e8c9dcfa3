/* Formulas of linear temporal logic with past, as a graph in which equal subformulas are shared.
 *
 * Six operators and negation express the rest, by identities that hold on finite traces too. */
#ifndef MONITORS_LOGIC_FORMULA_H
#define MONITORS_LOGIC_FORMULA_H

#include "monitors/logic/interner.h"

#include <stdbool.h>

/* Twice the number of a node, plus one if it is negated. Operands have lower numbers. */
typedef uint32_t formula;
enum { FORMULA_TRUE, FORMULA_FALSE };

enum connective { CONSTANT, ATOM, AND, NEXT, UNTIL, YESTERDAY, SINCE };

struct formula_node {
    enum connective connective;
    formula left, right; /* a unary operator has only `right`; an atom's number is in `left` */
};

struct names {
    const char *const *at;
    size_t count;
};

struct formulas {
    struct work *work;
    struct interner nodes;
    VECTOR(const char *) atoms;
};

struct formulas *formulas_new(struct work *work);

static inline struct formula_node formula_node(const struct formulas *formulas, formula f) {
    const uint32_t *words = interned_words(&formulas->nodes, f / 2);
    return (struct formula_node){words[0], words[1], words[2]};
}

static inline formula formula_not(formula f) { return f ^ 1; }
static inline bool formula_is_negated(formula f) { return f & 1; }

/* Adds the atom if it is new. */
formula formula_atom(struct formulas *formulas, const char *name, size_t length);
formula formula_and(struct formulas *formulas, formula left, formula right);
formula formula_or(struct formulas *formulas, formula left, formula right);
formula formula_next(struct formulas *formulas, formula operand);
formula formula_until(struct formulas *formulas, formula left, formula right);
formula formula_always(struct formulas *formulas, formula operand);
formula formula_yesterday(struct formulas *formulas, formula operand);
formula formula_since(struct formulas *formulas, formula left, formula right);

/* Whether `f` holds of a trace with no steps, where nothing has happened and nothing will. */
bool formula_holds_when_empty(const struct formulas *formulas, formula f);

#endif
