/* Chains the passes. A monitor fails when the formula has no run left, and is satisfied when its
 * negation has none. */
#include "monitors/logic/translate.h"

#include "monitors/logic/components.h"
#include "monitors/logic/parser.h"
#include "monitors/logic/simulation.h"
#include "monitors/logic/split.h"

struct property property_parse(struct work *work, const char *text, struct names known) {
    struct alphabet alphabet = {formulas_new(work), diagrams_new(work), {0}};
    formula root =
        parse_whole_formula((struct parser){.formulas = alphabet.formulas, .known = known}, text);
    for (uint32_t atom = 0; atom < alphabet.formulas->atoms.count; atom++)
        alphabet.atoms[atom] = diagram_branch(alphabet.diagrams, atom, DIAGRAM_FALSE, DIAGRAM_TRUE);
    return (struct property){text, alphabet, root};
}

/* False if the automaton is too large for it. */
static bool reduce(struct automaton *automaton) {
    bool compared = automaton_reduce(automaton).matrix;
    automaton_drop_unreachable(automaton);
    return compared;
}

struct tgba property_tgba(const struct property *property) {
    struct automaton *automaton = tableau(&property->alphabet, property->root, INFINITE_TRACES);
    automaton_drop_hopeless(automaton);
    /* The promises on edges between components are free, and each choice shows other likenesses. */
    for (uint32_t before = 0; before != automaton->states.count;) {
        before = automaton->states.count;
        if (!reduce(automaton)) break;
        automaton_level_promises(automaton, UINT64_MAX);
        reduce(automaton);
        automaton_level_promises(automaton, 0);
        reduce(automaton);
    }
    return (struct tgba){automaton, automaton_pack_promises(automaton)};
}

static enum standing against(enum standing holds, enum standing negation) {
    return negation == FAILED ? SATISFIED : holds;
}

static enum standing worse(enum standing a, enum standing b) { return a < b ? a : b; }
static enum standing better(enum standing a, enum standing b) { return a > b ? a : b; }

static struct dfa monitor_of(const struct alphabet *alphabet, formula f, enum traces traces) {
    /* Parts with no atom in common can be continued each in its own way, so their verdicts decide
     * the whole. Not so on finite traces, where both must end at the same step. */
    for (formula negated = 0; negated < 2 && traces == INFINITE_TRACES; negated++) {
        formula parts[2];
        if (!formula_split(alphabet->formulas, f ^ negated, parts)) continue;
        struct dfa left = monitor_of(alphabet, parts[0] ^ negated, traces);
        struct dfa right = monitor_of(alphabet, parts[1] ^ negated, traces);
        return dfa_product(&left, &right, negated ? better : worse);
    }
    struct dfa holds = dfa_determinise(tableau(alphabet, f, traces), REQUIRED);
    struct dfa negation = dfa_determinise(tableau(alphabet, formula_not(f), traces), REQUIRED);
    return dfa_product(&holds, &negation, against);
}

struct dfa property_monitor(const struct property *property, enum traces traces) {
    struct dfa monitor = monitor_of(&property->alphabet, property->root, traces);
    return dfa_compact(&monitor);
}
