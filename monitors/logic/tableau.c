/* A tableau after Couvreur, and Gastin and Oddoux.
 *
 * A state is a set of obligations: formulas that must hold from here on. Each unfolds into moves,
 * which say what the present letter must be and what is left for the next step; a state's edges are
 * the product of these. For the past, a state also has one bit for each past-time operator, which
 * the edge into it set by unfolding the remembered formula or its negation. So past and future nest
 * freely. */
#include "monitors/logic/tableau.h"

#include <stdlib.h>
#include <string.h>

/* As an obligation, `true` says that there must be another step. */
enum {
    ANOTHER_STEP = FORMULA_TRUE,
    NO_OBLIGATIONS = 0,
    FEW_MOVES = 100,
    MAX_COMPARED_MOVES = 2000
};

#define CONTRADICTION UINT32_MAX

struct move {
    uint64_t promises, memory;
    uint32_t obligations; /* the number of a set */
    diagram label;
};

typedef VECTOR(struct move) move_list;

struct subformula {
    move_list moves;
    uint32_t unfolded_in; /* the latest state, plus one, for which `moves` was computed */
    uint64_t bit;         /* its promise or its bit of memory */
    uint64_t past;        /* the bits of memory that it and its operands read */
};

struct tableau {
    struct work *work;
    const struct alphabet *alphabet;
    enum traces traces;
    struct subformula *subformulas; /* by formula */
    formula remembered[MAX_PAST_OPERATORS];
    int promise_count;

    struct interner sets; /* of obligations, as bits by formula */
    uint32_t set_length, *scratch;
    struct interner states; /* a set and a memory */
    struct automaton *automaton;
    uint32_t state;
    uint64_t memory;
};

static void add_bit(uint32_t *set, formula f) { set[f / 32] |= 1U << f % 32; }
static bool has_bit(const uint32_t *set, formula f) { return set[f / 32] >> f % 32 & 1; }

/* Adds `f` by its conjuncts. `a R b` brings `b` along, so that states which differ only in such
 * consequences are the same state. */
static void add_obligation(const struct tableau *tableau, uint32_t *set, formula f) {
    if (f == FORMULA_TRUE || has_bit(set, f)) return;
    work_spend(tableau->work, 1);
    struct formula_node node = formula_node(tableau->alphabet->formulas, f);
    if (node.connective == AND && !formula_is_negated(f)) {
        add_obligation(tableau, set, node.left);
        add_obligation(tableau, set, node.right);
        return;
    }
    add_bit(set, f);
    if (node.connective == UNTIL && formula_is_negated(f))
        add_obligation(tableau, set, formula_not(node.right));
}

static uint32_t *empty_scratch(const struct tableau *tableau) {
    return memset(tableau->scratch, 0, tableau->set_length * sizeof *tableau->scratch);
}

static uint32_t intern_scratch(struct tableau *tableau) {
    return intern(tableau->work, &tableau->sets, tableau->scratch, tableau->set_length);
}

static uint32_t obligations_of(struct tableau *tableau, formula f, bool needs_step) {
    add_obligation(tableau, empty_scratch(tableau), f);
    if (needs_step && tableau->traces == ALL_TRACES) add_bit(tableau->scratch, ANOTHER_STEP);
    return intern_scratch(tableau);
}

/* Whether the set asks for a next step at which some formula and its negation both hold. */
static bool is_contradictory(const struct tableau *tableau, const uint32_t *set) {
    if (tableau->traces == ALL_TRACES && !has_bit(set, ANOTHER_STEP)) return false;
    for (uint32_t i = 0; i < tableau->set_length; i++)
        if (set[i] & set[i] >> 1 & 0x55555555) return true;
    return false;
}

static uint32_t unite(struct tableau *tableau, uint32_t left, uint32_t right) {
    if (!left || !right || left == right) return left ? left : right;
    const uint32_t *a = interned_words(&tableau->sets, left);
    const uint32_t *b = interned_words(&tableau->sets, right);
    for (uint32_t i = 0; i < tableau->set_length; i++) tableau->scratch[i] = a[i] | b[i];
    return is_contradictory(tableau, tableau->scratch) ? CONTRADICTION : intern_scratch(tableau);
}

static bool asks_less(const struct tableau *tableau, const struct move *easy,
                      const struct move *hard) {
    if (easy->promises & ~hard->promises || easy->memory != hard->memory) return false;
    const uint32_t *a = interned_words(&tableau->sets, easy->obligations);
    const uint32_t *b = interned_words(&tableau->sets, hard->obligations);
    for (uint32_t i = 0; i < tableau->set_length; i++)
        if (a[i] & ~b[i]) return false;
    return true;
}

static int compare_moves(const void *left, const void *right) {
    const struct move *a = left, *b = right;
    if (a->obligations != b->obligations) return a->obligations < b->obligations ? -1 : 1;
    if (a->promises != b->promises) return a->promises < b->promises ? -1 : 1;
    return (a->memory > b->memory) - (a->memory < b->memory);
}

/* A long list whose labels do not overlap has nothing to gain from comparing all its pairs. */
static bool is_worth_comparing(struct diagrams *diagrams, const struct move *moves,
                               uint32_t count) {
    if (count <= FEW_MOVES || count > MAX_COMPARED_MOVES) return count <= FEW_MOVES;
    diagram taken = DIAGRAM_FALSE;
    for (uint32_t i = 0; i < count; i++) {
        if (diagram_and(diagrams, taken, moves[i].label)) return true;
        taken = diagram_or(diagrams, taken, moves[i].label);
    }
    return false;
}

/* Joins moves that differ only in label, and takes from each the letters of any easier move. */
static void simplify(const struct tableau *tableau, move_list *moves) {
    if (moves->count < 2) return;
    struct diagrams *diagrams = tableau->alphabet->diagrams;
    struct move *items = moves->at;
    work_spend(tableau->work, 24 * (uint64_t)moves->count);
    qsort(items, moves->count, sizeof *items, compare_moves);
    uint32_t count = 1;
    for (uint32_t i = 1; i < moves->count; i++) {
        if (compare_moves(&items[count - 1], &items[i]))
            items[count++] = items[i];
        else
            items[count - 1].label = diagram_or(diagrams, items[count - 1].label, items[i].label);
    }
    if (is_worth_comparing(diagrams, items, count)) {
        work_spend(tableau->work, (uint64_t)count * count);
        for (struct move *hard = items; hard < items + count; hard++)
            for (const struct move *easy = items; easy < items + count && hard->label; easy++)
                if (easy != hard && asks_less(tableau, easy, hard))
                    hard->label = diagram_minus(diagrams, hard->label, easy->label);
    }
    moves->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (items[i].label) items[moves->count++] = items[i];
}

static void add_move(const struct tableau *tableau, move_list *moves, struct move move) {
    if (move.label) APPEND(tableau->work, *moves, move);
}

/* Adds to `result` each way to make both `first` and one of `moves`. */
static void add_with(struct tableau *tableau, move_list *result, struct move first,
                     const move_list *moves) {
    work_spend(tableau->work, 2 * (uint64_t)moves->count);
    for (uint32_t i = 0; i < moves->count; i++) {
        struct move second = moves->at[i];
        diagram label = diagram_and(tableau->alphabet->diagrams, first.label, second.label);
        uint32_t obligations =
            label ? unite(tableau, first.obligations, second.obligations) : CONTRADICTION;
        if (obligations == CONTRADICTION) continue;
        add_move(tableau, result,
                 (struct move){first.promises | second.promises, first.memory | second.memory,
                               obligations, label});
    }
}

static void add_product(struct tableau *tableau, move_list *result, const move_list *left,
                        const move_list *right) {
    for (uint32_t i = 0; i < left->count; i++) add_with(tableau, result, left->at[i], right);
}

static const struct move free_move = {.label = DIAGRAM_TRUE};

static struct move move_to(struct tableau *tableau, formula f, bool needs_step) {
    return (struct move){.obligations = obligations_of(tableau, f, needs_step),
                         .label = DIAGRAM_TRUE};
}

static uint64_t promise_of(struct tableau *tableau, formula until) {
    uint64_t *bit = &tableau->subformulas[until].bit;
    if (*bit) return *bit;
    if (tableau->promise_count == MAX_EVENTUALITIES)
        refuse_translation(tableau->work, MAX_EVENTUALITIES, "eventualities");
    return *bit = UINT64_C(1) << tableau->promise_count++;
}

static const move_list *unfold(struct tableau *tableau, formula f);

/* `a U b` is `b | (a & rest)`, where `rest` is the same formula a step later; and `a S b` is the
 * same with `rest` a step earlier. Negated, they are `!b & (!a | rest)`. */
static void unfold_span(struct tableau *tableau, formula f, struct move rest, move_list *moves) {
    struct formula_node node = formula_node(tableau->alphabet->formulas, f);
    if (formula_is_negated(f)) {
        const move_list *right = unfold(tableau, formula_not(node.right));
        add_product(tableau, moves, unfold(tableau, formula_not(node.left)), right);
        add_with(tableau, moves, rest, right);
    } else {
        add_with(tableau, moves, free_move, unfold(tableau, node.right));
        add_with(tableau, moves, rest, unfold(tableau, node.left));
    }
}

static const move_list *unfold(struct tableau *tableau, formula f) {
    struct subformula *subformula = &tableau->subformulas[f];
    move_list *moves = &subformula->moves;
    if (subformula->past ? subformula->unfolded_in == tableau->state + 1 : subformula->unfolded_in)
        return moves;
    subformula->unfolded_in = tableau->state + 1;
    moves->count = 0;

    struct formula_node node = formula_node(tableau->alphabet->formulas, f);
    bool negated = formula_is_negated(f);
    struct move recalled = {.label = !(tableau->memory & subformula->bit) == negated};
    switch (node.connective) {
    case CONSTANT: add_move(tableau, moves, (struct move){.label = !negated}); break;
    case ATOM: {
        diagram label = tableau->alphabet->atoms[node.left];
        if (negated) label = diagram_minus(tableau->alphabet->diagrams, DIAGRAM_TRUE, label);
        add_move(tableau, moves, (struct move){.label = label});
        break;
    }
    case AND: {
        const move_list *left = unfold(tableau, node.left ^ negated);
        const move_list *right = unfold(tableau, node.right ^ negated);
        if (negated) {
            add_with(tableau, moves, free_move, left);
            add_with(tableau, moves, free_move, right);
        } else {
            add_product(tableau, moves, left, right);
        }
        break;
    }
    case NEXT: add_move(tableau, moves, move_to(tableau, node.right ^ negated, !negated)); break;
    case UNTIL: {
        struct move later = move_to(tableau, f, !negated);
        if (!negated) later.promises = promise_of(tableau, f);
        unfold_span(tableau, f, later, moves);
        break;
    }
    case YESTERDAY: add_move(tableau, moves, recalled); break;
    case SINCE: unfold_span(tableau, f, recalled, moves); break;
    }
    simplify(tableau, moves);
    return moves;
}

static void assign_memory(struct tableau *tableau, formula root) {
    struct subformula *subformulas = tableau->subformulas;
    int count = 0;
    for (formula f = 0; f <= root; f += 2) {
        struct formula_node node = formula_node(tableau->alphabet->formulas, f);
        if (node.connective == ATOM) continue;
        if (node.connective == YESTERDAY || node.connective == SINCE) {
            if (count == MAX_PAST_OPERATORS)
                refuse_translation(tableau->work, MAX_PAST_OPERATORS, "past-time operators");
            tableau->remembered[count] = node.connective == SINCE ? f : node.right;
            subformulas[f].bit = UINT64_C(1) << count++;
        }
        subformulas[f].past =
            subformulas[f].bit | subformulas[node.left].past | subformulas[node.right].past;
        subformulas[formula_not(f)] = subformulas[f];
    }
}

/* Lists the obligations of a set that are not consequences of others. */
static void list_obligations(struct tableau *tableau, uint32_t number, id_vector *obligations) {
    const uint32_t *set = interned_words(&tableau->sets, number);
    uint32_t *covered = empty_scratch(tableau);
    add_bit(covered, ANOTHER_STEP);
    obligations->count = 0;
    for (uint32_t i = tableau->set_length; i--;) {
        while (set[i] & ~covered[i]) {
            formula f = 32 * i + 31 - (formula)__builtin_clz(set[i] & ~covered[i]);
            add_obligation(tableau, covered, f);
            APPEND(tableau->work, *obligations, f);
        }
    }
}

static uint64_t memory_read_by(const struct tableau *tableau, const id_vector *obligations) {
    uint64_t past = 0;
    for (uint32_t i = 0; i < obligations->count; i++)
        past |= tableau->subformulas[obligations->at[i]].past;
    return past;
}

static uint32_t find_state(struct tableau *tableau, uint32_t obligations, uint64_t memory) {
    uint32_t key[] = {obligations, (uint32_t)memory, (uint32_t)(memory >> 32)};
    uint32_t state = intern(tableau->work, &tableau->states, key, 3);
    if (state < tableau->automaton->states.count) return state;
    bool may_stop = !has_bit(interned_words(&tableau->sets, obligations), ANOTHER_STEP);
    return automaton_add_state(tableau->automaton, tableau->traces == ALL_TRACES && may_stop);
}

/* Lists that are used again for each state. */
struct expansion {
    id_vector obligations;
    move_list moves, product, guesses;
};

static void multiply(struct tableau *tableau, struct expansion *expansion,
                     const move_list *factor) {
    move_list product = expansion->product;
    product.count = 0;
    add_product(tableau, &product, &expansion->moves, factor);
    simplify(tableau, &product);
    expansion->product = expansion->moves;
    expansion->moves = product;
}

static void expand_state(struct tableau *tableau, struct expansion *expansion) {
    const uint32_t *key = interned_words(&tableau->states, tableau->state);
    tableau->memory = (uint64_t)key[2] << 32 | key[1];
    list_obligations(tableau, key[0], &expansion->obligations);
    expansion->moves.count = 0;
    add_move(tableau, &expansion->moves, free_move);
    for (uint32_t i = 0; i < expansion->obligations.count; i++)
        multiply(tableau, expansion, unfold(tableau, expansion->obligations.at[i]));

    for (uint64_t past = memory_read_by(tableau, &expansion->obligations); past; past &= past - 1) {
        formula remembered = tableau->remembered[__builtin_ctzll(past)];
        struct move remember = {.memory = past & -past, .label = DIAGRAM_TRUE};
        expansion->guesses.count = 0;
        add_with(tableau, &expansion->guesses, remember, unfold(tableau, remembered));
        add_with(tableau, &expansion->guesses, free_move, unfold(tableau, formula_not(remembered)));
        multiply(tableau, expansion, &expansion->guesses);
    }

    for (uint32_t i = 0; i < expansion->moves.count; i++) {
        struct move move = expansion->moves.at[i];
        if (move.memory) {
            list_obligations(tableau, move.obligations, &expansion->obligations);
            move.memory &= memory_read_by(tableau, &expansion->obligations);
        }
        uint32_t target = find_state(tableau, move.obligations, move.memory);
        automaton_add_edge(tableau->automaton, tableau->state,
                           (struct edge){move.promises, move.label, target});
    }
}

static struct tableau start_tableau(const struct alphabet *alphabet, formula root,
                                    enum traces traces) {
    struct work *work = alphabet->formulas->work;
    uint32_t set_length = root / 32 + 1;
    struct tableau tableau = {.work = work,
                              .alphabet = alphabet,
                              .traces = traces,
                              .subformulas = NEW(work, struct subformula, root + 2),
                              .set_length = set_length,
                              .scratch = NEW(work, uint32_t, set_length)};
    intern_scratch(&tableau); /* NO_OBLIGATIONS */
    assign_memory(&tableau, root);
    return tableau;
}

struct automaton *tableau(const struct alphabet *alphabet, formula root, enum traces traces) {
    struct tableau tableau = start_tableau(alphabet, root, traces);
    tableau.automaton = automaton_new(alphabet->diagrams);
    bool needs_step = traces == ALL_TRACES && !formula_holds_when_empty(alphabet->formulas, root);
    find_state(&tableau, obligations_of(&tableau, root, needs_step), 0);
    struct expansion expansion = {0};
    for (; tableau.state < tableau.automaton->states.count; tableau.state++)
        expand_state(&tableau, &expansion);
    return tableau.automaton;
}

bool formula_label(const struct alphabet *alphabet, formula f, diagram *label) {
    struct tableau tableau = start_tableau(alphabet, f, ALL_TRACES);
    const move_list *moves = unfold(&tableau, f);
    *label = moves->count ? moves->at[0].label : DIAGRAM_FALSE;
    bool only_now =
        !moves->count || (moves->count == 1 && moves->at[0].obligations == NO_OBLIGATIONS);
    return only_now && !tableau.subformulas[f].past;
}
