/* Translates a formula to an automaton. */
#ifndef MONITORS_LOGIC_TABLEAU_H
#define MONITORS_LOGIC_TABLEAU_H

#include "monitors/logic/automaton.h"
#include "monitors/logic/formula.h"

/* What the atoms mean: each is true of some set of letters. */
struct alphabet {
    struct formulas *formulas;
    struct diagrams *diagrams;
    diagram atoms[MAX_ATOMS];
};

enum traces {
    INFINITE_TRACES, /* no state is final */
    ALL_TRACES,      /* finite traces are accepted too, and in them X needs a next step */
};

struct automaton *tableau(const struct alphabet *alphabet, formula root, enum traces traces);

/* The letters that satisfy `f`. False if `f` has a temporal operator. */
bool formula_label(const struct alphabet *alphabet, formula f, diagram *label);

#endif
