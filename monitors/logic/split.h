/* Splits a conjunction into parts that have no atom in common. */
#ifndef MONITORS_LOGIC_SPLIT_H
#define MONITORS_LOGIC_SPLIT_H

#include "monitors/logic/formula.h"

/* Finds two such parts whose conjunction is `f`, also under G. False if there are none. */
bool formula_split(struct formulas *formulas, formula f, formula parts[2]);

#endif
