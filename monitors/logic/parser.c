/* Precedence climbing, with each derived operator rewritten as it is read. */
#include "monitors/logic/parser.h"

#include "contracts/status.h"
#include "monitors/logic/tokens.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXCERPT_RADIUS = 60 };

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

static int count_characters(const char *start, const char *end) {
    int count = 0;
    for (; start < end; start++) count += !continues_character(*start);
    return count;
}

void parser_fail(const struct parser *parser, const char *format, ...) {
    char problem[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);

    const char *at = skip_space(parser->at), *start = at, *end = at;
    while (start > parser->text && (at - start < EXCERPT_RADIUS || continues_character(*start)))
        start--;
    while (*end && (end - at < EXCERPT_RADIUS || continues_character(*end))) end++;
    status_fail(TRI_BAD_INPUT, "column %d: %s\n  ", count_characters(parser->text, at) + 1,
                problem);
    for (const char *c = start; c < end; c++)
        status_append("%c", (unsigned char)*c < ' ' ? ' ' : *c);
    status_append("\n  %*s^", count_characters(start, at), "");
    work_escape(parser->formulas->work, TRI_BAD_INPUT);
}

char parser_peek(struct parser *parser) {
    parser->at = skip_space(parser->at);
    return *parser->at;
}

bool parser_accept(struct parser *parser, char expected) {
    if (parser_peek(parser) != expected) return false;
    parser->at++;
    return true;
}

void parser_descend(struct parser *parser) {
    if (++parser->depth > MAX_NESTING)
        parser_fail(parser, "nested more than %d levels deep", MAX_NESTING);
}

static struct token unquote(const struct parser *parser, struct token token) {
    char *name = NEW(parser->formulas->work, char, (size_t)(token.end - token.start));
    char *end = name;
    for (const char *c = token.start + 1; c < token.end - 1; c++) {
        c += *c == '\\' && (c[1] == '"' || c[1] == '\\');
        *end++ = *c;
    }
    if (end == name) parser_fail(parser, "an atom needs a name");
    return (struct token){TOKEN_NAME, name, end};
}

formula parse_atom(struct parser *parser) {
    struct token token = token_for_atom(parser->at);
    if (token.kind == TOKEN_OTHER)
        parser_fail(parser, *token.start == '"' ? "this quote is not closed" : "expected a name");
    struct token name = token.kind == TOKEN_QUOTED ? unquote(parser, token) : token;
    int length = (int)(name.end - name.start);
    if (parser->only_known && !names_contain(parser->known, name.start, name.end))
        parser_fail(parser, "\"%.*s\" is not an event or condition of this rule", length,
                    name.start);
    parser->at = token.end;
    return formula_atom(parser->formulas, name.start, (size_t)length);
}

static formula apply_unary(struct formulas *formulas, enum token_kind kind, formula operand) {
    formula negated = formula_not(operand);
    switch (kind) {
    case TOKEN_NEXT: return formula_next(formulas, operand);
    case TOKEN_WEAK_NEXT: return formula_not(formula_next(formulas, negated));
    case TOKEN_EVENTUALLY: return formula_until(formulas, FORMULA_TRUE, operand);
    case TOKEN_ALWAYS: return formula_always(formulas, operand);
    case TOKEN_YESTERDAY: return formula_yesterday(formulas, operand);
    case TOKEN_ONCE: return formula_since(formulas, FORMULA_TRUE, operand);
    case TOKEN_HISTORICALLY: return formula_not(formula_since(formulas, FORMULA_TRUE, negated));
    default: return negated;
    }
}

static formula apply_binary(struct formulas *formulas, enum token_kind kind, formula left,
                            formula right) {
    formula not_left = formula_not(left), not_right = formula_not(right);
    switch (kind) {
    case TOKEN_IMPLIES: return formula_or(formulas, not_left, right);
    case TOKEN_IFF: return apply_binary(formulas, TOKEN_XOR, left, not_right);
    case TOKEN_XOR: {
        formula only_left = formula_and(formulas, left, not_right);
        return formula_or(formulas, only_left, formula_and(formulas, not_left, right));
    }
    case TOKEN_OR: return formula_or(formulas, left, right);
    case TOKEN_UNTIL: return formula_until(formulas, left, right);
    case TOKEN_RELEASE: return formula_not(formula_until(formulas, not_left, not_right));
    case TOKEN_STRONG_RELEASE:
        return formula_until(formulas, right, formula_and(formulas, left, right));
    case TOKEN_WEAK_UNTIL:
        return formula_not(apply_binary(formulas, TOKEN_STRONG_RELEASE, not_left, not_right));
    case TOKEN_SINCE: return formula_since(formulas, left, right);
    default: return formula_and(formulas, left, right);
    }
}

static unsigned long parse_bound(struct parser *parser) {
    char first = parser_peek(parser), *end;
    unsigned long bound = strtoul(parser->at, &end, 10);
    if (first < '0' || first > '9' || bound > MAX_NESTING)
        parser_fail(parser, "expected a number of steps from 0 to %d", MAX_NESTING);
    parser->at = end;
    return bound;
}

static formula parse_operand(struct parser *parser);

/* Reads what follows the bracket in X[3], F[1:3] or G[0..2]. */
static formula parse_bounded(struct parser *parser, enum token_kind kind) {
    unsigned long first = parse_bound(parser), last = first;
    if (kind != TOKEN_NEXT && (parser_peek(parser) == ':' || !strncmp(parser->at, "..", 2))) {
        parser->at += *parser->at == ':' ? 1 : 2;
        last = parse_bound(parser);
    }
    if (last < first) parser_fail(parser, "this range ends before it starts");
    if (!parser_accept(parser, ']')) parser_fail(parser, "expected \"]\"");
    formula negate = kind == TOKEN_ALWAYS, operand = parse_operand(parser) ^ negate;
    formula result = operand;
    for (; last > 0; last--) {
        result = formula_next(parser->formulas, result);
        if (last > first) result = formula_or(parser->formulas, operand, result);
    }
    return result ^ negate;
}

static formula parse_unary(struct parser *parser, enum token_kind kind) {
    if (kind == TOKEN_NEXT && !strncmp(parser->at, "[!]", 3)) parser->at += 3;
    bool may_be_bounded = kind == TOKEN_NEXT || kind == TOKEN_EVENTUALLY || kind == TOKEN_ALWAYS;
    if (may_be_bounded && parser->at[0] == '[' && parser->at[1] != ']') {
        parser->at++;
        return parse_bounded(parser, kind);
    }
    return apply_unary(parser->formulas, kind, parse_operand(parser));
}

static formula parse_operand(struct parser *parser) {
    struct token token = token_for_operand(parser->at, parser->known);
    if (token.kind == TOKEN_NAME || *token.start == '"') {
        formula atom = parse_atom(parser);
        if (parser_peek(parser) != '=' || (parser->at[1] != '0' && parser->at[1] != '1'))
            return atom;
        parser->at += 2;
        return parser->at[-1] == '0' ? formula_not(atom) : atom;
    }
    if (token.kind == TOKEN_OTHER || token_is_binary(token.kind))
        parser_fail(parser, "expected an atom, a unary operator or \"(\"%s",
                    *token.start ? "" : ", but the formula ends");
    parser->at = token.end;
    if (token.kind == TOKEN_TRUE) return FORMULA_TRUE;
    if (token.kind == TOKEN_FALSE) return FORMULA_FALSE;

    parser_descend(parser);
    formula result =
        token.kind == TOKEN_OPEN ? parse_formula(parser) : parse_unary(parser, token.kind);
    if (token.kind == TOKEN_OPEN && !parser_accept(parser, ')'))
        parser_fail(parser, "expected a binary operator, or \")\" to close column %d",
                    count_characters(parser->text, token.start) + 1);
    parser->depth--;
    return result;
}

enum precedence { NO_OPERATOR, IMPLICATION, DISJUNCTION, EXCLUSION, CONJUNCTION, TEMPORAL };

static enum precedence precedence_of(enum token_kind kind) {
    switch (kind) {
    case TOKEN_IMPLIES:
    case TOKEN_IFF: return IMPLICATION;
    case TOKEN_XOR: return EXCLUSION;
    case TOKEN_OR: return DISJUNCTION;
    case TOKEN_AND: return CONJUNCTION;
    default: return token_is_binary(kind) ? TEMPORAL : NO_OPERATOR;
    }
}

static formula parse_binary(struct parser *parser, enum precedence lowest) {
    formula left = parse_operand(parser);
    for (;;) {
        struct token token = token_for_operator(parser->at);
        enum precedence precedence = precedence_of(token.kind);
        if (precedence < lowest) return left;
        parser->at = token.end;
        bool groups_right = precedence == IMPLICATION || precedence == TEMPORAL;
        parser_descend(parser);
        formula right = parse_binary(parser, precedence + !groups_right);
        parser->depth--;
        left = apply_binary(parser->formulas, token.kind, left, right);
    }
}

formula parse_formula(struct parser *parser) { return parse_binary(parser, IMPLICATION); }

formula parse_whole_formula(struct parser parser, const char *text) {
    parser.text = parser.at = text;
    formula result = parse_formula(&parser);
    if (parser_peek(&parser) == ')') parser_fail(&parser, "this \")\" closes nothing");
    if (parser_peek(&parser)) parser_fail(&parser, "expected a binary operator");
    return result;
}
