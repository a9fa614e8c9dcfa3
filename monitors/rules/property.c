/* An event is not a bit of the letter but a number in it. So the translation knows that no two
 * events happen at once, and its verdicts come as early as they can. */
#include "monitors/rules/property.h"

#include "contracts/status.h"
#include "monitors/logic/regex.h"

#include <string.h>

static diagram letters_of_event(struct diagrams *diagrams, const struct vocabulary *vocabulary,
                                unsigned event) {
    diagram label = DIAGRAM_TRUE;
    for (unsigned bit = 8; bit--;) {
        if (!((vocabulary->event_count - 1) >> bit)) continue;
        unsigned place = vocabulary->condition_count + bit;
        label = event >> bit & 1 ? diagram_branch(diagrams, place, DIAGRAM_FALSE, label)
                                 : diagram_branch(diagrams, place, label, DIAGRAM_FALSE);
    }
    return label;
}

static struct alphabet make_alphabet(const tri_rule_builder *builder) {
    const struct vocabulary *vocabulary = &builder->vocabulary;
    struct alphabet alphabet = {formulas_new(builder->work), diagrams_new(builder->work), {0}};
    diagram *atom = alphabet.atoms, rest = DIAGRAM_TRUE;
    for (unsigned i = 0; i < vocabulary->event_count; i++, atom++) {
        const char *name = vocabulary->events[i].event->name;
        formula_atom(alphabet.formulas, name, strlen(name));
        /* The last event also takes the numbers that no event has. */
        bool last = i + 1 == vocabulary->event_count;
        *atom = last ? rest : letters_of_event(alphabet.diagrams, vocabulary, i);
        rest = diagram_minus(alphabet.diagrams, rest, *atom);
    }
    for (unsigned i = 0; i < vocabulary->condition_count; i++, atom++) {
        const char *name = vocabulary->conditions[i].condition->name;
        formula_atom(alphabet.formulas, name, strlen(name));
        *atom = diagram_branch(alphabet.diagrams, i, DIAGRAM_FALSE, DIAGRAM_TRUE);
    }
    return alphabet;
}

static uint32_t number_state(struct work *work, struct interner *names, const char *name) {
    size_t length = strlen(name);
    uint32_t count = (uint32_t)(length / sizeof(uint32_t) + 1);
    return intern(work, names, memcpy(NEW(work, uint32_t, count), name, length), count);
}

static struct automaton *machine_automaton(const tri_rule_builder *builder,
                                           const struct alphabet *alphabet, struct parser parser) {
    struct automaton *automaton = automaton_new(alphabet->diagrams);
    struct interner names = {0};
    for (uint32_t i = 0; i < builder->transitions.count; i++) {
        struct transition transition = builder->transitions.at[i];
        uint32_t from = number_state(builder->work, &names, transition.from);
        uint32_t to = number_state(builder->work, &names, transition.to);
        while (automaton->states.count < names.entries.count)
            automaton_add_state(automaton, !builder->final_states.count);
        parser.text = parser.at = transition.guard;
        diagram label = parse_label(alphabet, &parser);
        if (parser_peek(&parser)) parser_fail(&parser, "expected a binary operator");
        if (!label) builder_fail(builder, "no step satisfies the guard \"%s\"", transition.guard);
        automaton_add_edge(automaton, from, (struct edge){NEVER_KEPT, label, to});
    }
    for (uint32_t i = 0; i < builder->final_states.count; i++) {
        const char *name = builder->final_states.at[i];
        uint32_t state = number_state(builder->work, &names, name);
        if (state >= automaton->states.count)
            builder_fail(builder, "no transition has the state \"%s\"", name);
        automaton->states.at[state].final = true;
    }
    return automaton;
}

struct dfa property_automaton(const tri_rule_builder *builder) {
    struct alphabet alphabet = make_alphabet(builder);
    struct parser parser = {.formulas = alphabet.formulas,
                            .known = {alphabet.formulas->atoms.at, alphabet.formulas->atoms.count},
                            .only_known = true};
    if (!builder->text)
        return dfa_determinise(machine_automaton(builder, &alphabet, parser), REQUIRED);
    if (builder->kind == TRI_PROPERTY_LTL)
        return dfa_determinise(
            tableau(&alphabet, parse_whole_formula(parser, builder->text), ALL_TRACES), REQUIRED);
    return dfa_determinise(regex_automaton(&alphabet, parser, builder->text),
                           builder->kind == TRI_PROPERTY_NEVER ? FORBIDDEN : REQUIRED);
}
