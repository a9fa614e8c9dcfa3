/* Translates a rule's formula, regular expression or state machine. */
#ifndef MONITORS_RULES_PROPERTY_H
#define MONITORS_RULES_PROPERTY_H

#include "monitors/logic/dfa.h"
#include "monitors/rules/builder.h"

/* The minimal automaton over the rule's letters, of which exactly one event is true. */
struct dfa property_automaton(const tri_rule_builder *builder);

#endif
