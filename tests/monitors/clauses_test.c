/* Heap invariants as atoms of rules. */
#include "tests/monitors/catcher.h"

#include <tritium.h>

TestSuite(heap_atoms, .init = catch_violations);

struct cell {
    int key;
    struct cell *next;
};

TRI_STRUCT(cell, struct cell, TRI_INT(key), TRI_LINK(next, cell));

TRI_INVARIANT(cell, c) {
    tri_clause("positive", tri_gt(c->key, 0));
    tri_clause("sorted", tri_lt(c->key, c->next->key));
}

TRI_EVENT(cells_edited, struct cell *);
TRI_EVENT(cells_searched, struct cell *);
TRI_EVENT(cells_saved, struct cell *);
TRI_HEAP_CLAUSE(sorted, cell, "sorted");
TRI_HEAP_CONDITION(valid, cell);

TRI_RULE(order_returns, head) {
    tri_on(cells_edited, head);
    tri_on(cells_searched, head);
    tri_sample(sorted, head);
    tri_ltl("G(!sorted -> (!cells_searched U sorted))");
}

TRI_RULE(saves_are_valid, head) {
    tri_on(cells_saved, head);
    tri_sample(valid, head);
    tri_ltl("G valid");
}

Test(heap_atoms, a_clause_may_be_false_for_a_while) {
    struct cell last = {2, NULL}, head = {3, &last};
    assert_allowed(TRI_EMIT(cells_edited, &head));
    head.key = -1;
    assert_allowed(TRI_EMIT(cells_searched, &head));
    assert_breaks(saves_are_valid, TRI_EMIT(cells_saved, &head));
    assert_allowed(TRI_EMIT(cells_saved, &last));
    head.key = 5;
    assert_allowed(TRI_EMIT(cells_edited, &head));
    assert_breaks(order_returns, TRI_END(&head));
    assert_breaks(order_returns, TRI_EMIT(cells_searched, &head));
}

TRI_HEAP_CLAUSE(misspelt, cell, "sortd");

static void describe_misspelt(tri_rule_builder *tri_builder_) {
    tri_sample(misspelt, TRI_NUMBERED_(0));
}

Test(heap_atoms, an_unknown_clause_is_an_error_when_the_rule_is_built) {
    tri_rule rule = {"typo", __FILE__, __LINE__, {"head"}, .describe = describe_misspelt};
    cr_assert_eq(tri_rule_start(&rule), TRI_BAD_INPUT);
    assert_contains(tri_message(), "cell has no clause \"sortd\"");
}
