/* Lists the conjuncts, and parts those that are linked to the first by atoms from the rest. */
#include "monitors/logic/split.h"

struct conjunct {
    formula formula;
    bool always; /* it stands under G */
};

struct conjuncts {
    struct formulas *formulas;
    VECTOR(struct conjunct) list;
    bool (*listed)[2]; /* by formula and `always` */
};

static void list_conjuncts(struct conjuncts *conjuncts, formula f, bool always) {
    if (conjuncts->listed[f][always]) return;
    conjuncts->listed[f][always] = true;
    struct formula_node node = formula_node(conjuncts->formulas, f);
    if (node.connective == AND && !formula_is_negated(f)) {
        list_conjuncts(conjuncts, node.left, always);
        list_conjuncts(conjuncts, node.right, always);
    } else if (node.connective == UNTIL && node.left == FORMULA_TRUE && formula_is_negated(f)) {
        list_conjuncts(conjuncts, formula_not(node.right), true);
    } else {
        APPEND(conjuncts->formulas->work, conjuncts->list, {f, always});
    }
}

/* By node, the atoms that it mentions. */
static const uint64_t *find_atoms(const struct formulas *formulas, formula root) {
    uint64_t *atoms = NEW(formulas->work, uint64_t, root / 2 + 1);
    for (formula f = 0; f <= root; f += 2) {
        struct formula_node node = formula_node(formulas, f);
        atoms[f / 2] = node.connective == ATOM ? UINT64_C(1) << node.left
                                               : atoms[node.left / 2] | atoms[node.right / 2];
    }
    return atoms;
}

bool formula_split(struct formulas *formulas, formula f, formula parts[2]) {
    struct conjuncts conjuncts = {
        formulas, .listed = arena_zeroed(&formulas->work->lasting, sizeof(bool[2]) * (f + 2))};
    list_conjuncts(&conjuncts, f, false);
    const struct conjunct *items = conjuncts.list.at;
    uint32_t count = conjuncts.list.count;
    if (count < 2 || formulas->nodes.entries.count + count + 4 > MAX_SUBFORMULAS) return false;

    const uint64_t *atoms = find_atoms(formulas, f);
    uint64_t linked = atoms[items[0].formula / 2];
    for (uint64_t before = 0; linked != before;) {
        before = linked;
        for (uint32_t i = 0; i < count; i++)
            if (atoms[items[i].formula / 2] & linked) linked |= atoms[items[i].formula / 2];
    }
    if (!linked || linked == atoms[f / 2]) return false;

    formula joined[2][2] = {{FORMULA_TRUE}}; /* by part and `always` */
    for (uint32_t i = 0; i < count; i++) {
        formula *into = &joined[!(atoms[items[i].formula / 2] & linked)][items[i].always];
        *into = formula_and(formulas, *into, items[i].formula);
    }
    for (int part = 0; part < 2; part++)
        parts[part] = formula_and(formulas, joined[part][false],
                                  formula_always(formulas, joined[part][true]));
    return true;
}
