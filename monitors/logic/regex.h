/* Translates a regular expression over atoms to an automaton. */
#ifndef MONITORS_LOGIC_REGEX_H
#define MONITORS_LOGIC_REGEX_H

#include "monitors/logic/parser.h"
#include "monitors/logic/tableau.h"

/*   choice   = sequence { "|" sequence }
 *   sequence = repeat { repeat }
 *   repeat   = step { "*" | "+" | "?" }
 *   step     = atom | "!" atom | "." | "[" formula "]" | "(" choice ")"
 *
 * `parser` gives the names that are known. Only finite traces are accepted. */
struct automaton *regex_automaton(const struct alphabet *alphabet, struct parser parser,
                                  const char *text);

/* Reads a formula about one step, with no temporal operator, as a label. */
diagram parse_label(const struct alphabet *alphabet, struct parser *parser);

#endif
