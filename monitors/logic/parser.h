/* Reads formulas in Spot's syntax, with words for operators and with past-time operators. */
#ifndef MONITORS_LOGIC_PARSER_H
#define MONITORS_LOGIC_PARSER_H

#include "monitors/logic/formula.h"

struct parser {
    struct formulas *formulas;
    const char *text, *at;
    struct names known; /* a word that is one of these is an atom, even `Full` or `On` */
    bool only_known;    /* any other atom is an error */
    int depth;
};

/* Reads the whole of `text`. */
formula parse_whole_formula(struct parser parser, const char *text);

/* For grammars that embed formulas. Each reads from `at` on, and stops where it cannot go on. */
formula parse_formula(struct parser *parser);
formula parse_atom(struct parser *parser);

/* Skips white space, and returns the character that follows. */
char parser_peek(struct parser *parser);
bool parser_accept(struct parser *parser, char expected);

/* Goes one level deeper, within the limit. The caller lowers `depth` again. */
void parser_descend(struct parser *parser);

/* Leaves the job with a message that points at `at`. */
__attribute__((format(printf, 2, 3))) _Noreturn void parser_fail(const struct parser *parser,
                                                                 const char *format, ...);

#endif
