/* The passes in order, from the text of a formula to its automaton and its monitor. */
#ifndef MONITORS_LOGIC_TRANSLATE_H
#define MONITORS_LOGIC_TRANSLATE_H

#include "monitors/logic/dfa.h"
#include "monitors/logic/tableau.h"

/* A formula in which each atom is one bit of the letter, in order of first mention. */
struct property {
    const char *text;
    struct alphabet alphabet;
    formula root;
};

struct tgba {
    const struct automaton *automaton;
    int promise_count;
};

struct property property_parse(struct work *work, const char *text, struct names known);

/* A small automaton for the infinite traces that satisfy the property. */
struct tgba property_tgba(const struct property *property);

/* The minimal monitor, compacted. Over INFINITE_TRACES no state is CONTENT, so it is three-valued.
 */
struct dfa property_monitor(const struct property *property, enum traces traces);

#endif
