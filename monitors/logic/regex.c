/* Glushkov's construction: a state for each step in the expression, and no empty moves. */
#include "monitors/logic/regex.h"

struct regex {
    const struct alphabet *alphabet;
    struct parser parser;
    struct automaton *automaton;
};

struct fragment {
    edge_list first; /* the edges that enter it */
    id_vector last;
    bool may_be_empty;
};

diagram parse_label(const struct alphabet *alphabet, struct parser *parser) {
    struct parser start = *parser;
    diagram label;
    if (!formula_label(alphabet, parse_formula(parser), &label))
        parser_fail(&start, "this describes one step, so it cannot have a temporal operator");
    return label;
}

static void connect(const struct regex *regex, const id_vector *from, const edge_list *to) {
    work_spend(regex->automaton->work, (uint64_t)from->count * to->count);
    for (uint32_t i = 0; i < from->count; i++)
        for (uint32_t j = 0; j < to->count; j++)
            automaton_add_edge(regex->automaton, from->at[i], to->at[j]);
}

#define APPEND_ALL(regex, list, more) \
    for (uint32_t i = 0; i < (more).count; i++) APPEND((regex)->automaton->work, list, (more).at[i])

static diagram parse_letters(struct regex *regex) {
    struct parser *parser = &regex->parser;
    if (parser_accept(parser, '.')) return DIAGRAM_TRUE;
    diagram label;
    if (parser_accept(parser, '[')) {
        label = parse_label(regex->alphabet, parser);
        if (!parser_accept(parser, ']')) parser_fail(parser, "expected \"]\"");
    } else {
        bool negated = parser_accept(parser, '!');
        formula_label(regex->alphabet, parse_atom(parser) ^ negated, &label);
    }
    return label;
}

static struct fragment parse_choice(struct regex *regex);

static struct fragment parse_step(struct regex *regex) {
    struct parser *parser = &regex->parser;
    struct fragment fragment = {0};
    if (parser_accept(parser, '(')) {
        parser_descend(parser);
        fragment = parse_choice(regex);
        if (!parser_accept(parser, ')')) parser_fail(parser, "expected \")\"");
        parser->depth--;
        return fragment;
    }
    struct edge edge = {.promises = NEVER_KEPT, .label = parse_letters(regex)};
    edge.target = automaton_add_state(regex->automaton, false);
    if (edge.label) APPEND(regex->automaton->work, fragment.first, edge);
    APPEND(regex->automaton->work, fragment.last, edge.target);
    return fragment;
}

static struct fragment parse_repeat(struct regex *regex) {
    struct fragment fragment = parse_step(regex);
    for (char c; (c = parser_peek(&regex->parser)) == '*' || c == '+' || c == '?';) {
        regex->parser.at++;
        if (c != '?') connect(regex, &fragment.last, &fragment.first);
        if (c != '+') fragment.may_be_empty = true;
    }
    return fragment;
}

static struct fragment parse_sequence(struct regex *regex) {
    struct fragment whole = parse_repeat(regex);
    for (char c; (c = parser_peek(&regex->parser)) && c != '|' && c != ')';) {
        struct fragment next = parse_repeat(regex);
        connect(regex, &whole.last, &next.first);
        if (whole.may_be_empty) APPEND_ALL(regex, whole.first, next.first);
        if (!next.may_be_empty) whole.last.count = 0;
        APPEND_ALL(regex, whole.last, next.last);
        whole.may_be_empty &= next.may_be_empty;
    }
    return whole;
}

static struct fragment parse_choice(struct regex *regex) {
    struct fragment whole = parse_sequence(regex);
    while (parser_accept(&regex->parser, '|')) {
        struct fragment other = parse_sequence(regex);
        APPEND_ALL(regex, whole.first, other.first);
        APPEND_ALL(regex, whole.last, other.last);
        whole.may_be_empty |= other.may_be_empty;
    }
    return whole;
}

struct automaton *regex_automaton(const struct alphabet *alphabet, struct parser parser,
                                  const char *text) {
    parser.text = parser.at = text;
    struct regex regex = {alphabet, parser, automaton_new(alphabet->diagrams)};
    uint32_t initial = automaton_add_state(regex.automaton, false);
    struct fragment whole = parse_choice(&regex);
    if (parser_peek(&regex.parser)) parser_fail(&regex.parser, "this \")\" closes nothing");
    connect(&regex, &(id_vector){&initial, 1, 1}, &whole.first);
    struct automaton_state *states = regex.automaton->states.at;
    states[initial].final = whole.may_be_empty;
    for (uint32_t i = 0; i < whole.last.count; i++) states[whole.last.at[i]].final = true;
    return regex.automaton;
}
