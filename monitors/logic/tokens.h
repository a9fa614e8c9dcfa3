/* Splits the text of a formula into operators and atoms. */
#ifndef MONITORS_LOGIC_TOKENS_H
#define MONITORS_LOGIC_TOKENS_H

#include "monitors/logic/formula.h"

enum token_kind {
    TOKEN_OTHER, /* the end of the text, or a character that is no part of a formula */
    TOKEN_NAME,
    TOKEN_QUOTED,
    TOKEN_TRUE,
    TOKEN_FALSE,
    TOKEN_OPEN,

    TOKEN_NOT,
    TOKEN_NEXT,
    TOKEN_WEAK_NEXT,
    TOKEN_EVENTUALLY,
    TOKEN_ALWAYS,
    TOKEN_YESTERDAY,
    TOKEN_ONCE,
    TOKEN_HISTORICALLY,

    TOKEN_IMPLIES,
    TOKEN_IFF,
    TOKEN_XOR,
    TOKEN_OR,
    TOKEN_AND,
    TOKEN_UNTIL,
    TOKEN_WEAK_UNTIL,
    TOKEN_RELEASE,
    TOKEN_STRONG_RELEASE,
    TOKEN_SINCE,
};

struct token {
    enum token_kind kind;
    const char *start, *end;
};

static inline bool token_is_binary(enum token_kind kind) { return kind >= TOKEN_IMPLIES; }
static inline bool token_is_unary(enum token_kind kind) {
    return kind >= TOKEN_NOT && !token_is_binary(kind);
}

/* The next token where an operand is due, and where a binary operator is. No word is reserved:
 * `next` and `release` are operators only where an atom would make no sense. */
struct token token_for_operand(const char *text, struct names known);
struct token token_for_operator(const char *text);

/* The next token, with any word taken whole as a name. */
struct token token_for_atom(const char *text);

const char *skip_space(const char *text);
bool names_contain(struct names names, const char *start, const char *end);

#endif
