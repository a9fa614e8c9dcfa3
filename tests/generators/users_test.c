/* Generators that users write: what they are handed, their choice points, and their bugs. */
#include "tests/support/solving.h"

struct cell {
    struct cell *next;
    long key, rank;
    long payload; /* not described */
};

struct list {
    struct cell *head;
};

TRI_STRUCT(cell, struct cell, TRI_LINK(next, cell), TRI_INT(key), TRI_INT(rank));
TRI_STRUCT(list, struct list, TRI_LINK(head, cell), TRI_DERIVED_SEQ(cells, cell));
TRI_DEFINE(list, cells, l) { return tri_along(l->head, next); }
TRI_INVARIANT(list, l) { tri_clause("ends", tri_tree(l->head, next)); }

static struct {
    struct list list;
    struct cell cells[3], stranger;
} heap;

static struct list *three_cells(void) {
    for (int i = 0; i < 3; i++)
        heap.cells[i] = (struct cell){i < 2 ? &heap.cells[i + 1] : NULL, 10L * (i + 1), 0, i};
    heap.list.head = heap.cells;
    return &heap.list;
}

static enum bug {
    NO_BUG,
    MAKES_A_CYCLE,
    DROPS_A_CELL,
    WRITES_A_KEY,
    WRITES_THE_PAYLOAD,
    LINKS_A_STRANGER,
    RETURNS_A_STRANGER,
    BUGS,
} bug;
static int runs;

TRI_GENERATOR(ranked_chain, cell, cells, count) {
    runs++;
    for (size_t i = 0; i < count; i++) {
        cells[i]->next = i + 1 < count ? cells[i + 1] : NULL;
        cells[i]->rank = (long)i + 1;
    }
    if (bug == MAKES_A_CYCLE) cells[count - 1]->next = cells[0];
    if (bug == DROPS_A_CELL) cells[0]->next = cells[2];
    if (bug == WRITES_A_KEY) cells[1]->key++;
    if (bug == WRITES_THE_PAYLOAD) cells[1]->payload++;
    if (bug == LINKS_A_STRANGER) cells[count - 1]->next = &heap.stranger;
    return bug == RETURNS_A_STRANGER ? &heap.stranger : cells[0];
}

TRI_CONTRACT(void, append, (list, l), (long, x)) {
    tri_fresh(cell, 1);
    tri_generate(l->head, tri_shape(ranked_chain, next, rank));
    tri_ensures(tri_eq(l->cells->key, tri_append(tri_old(l->cells->key), x)));
}

Test(generators, one_is_handed_the_old_objects_and_then_the_fresh) {
    FOR_EACH_SOLVER() {
        tri_assert_executes(append, NULL, three_cells(), 5);
        struct cell *last = heap.cells[2].next;
        cr_assert(heap.list.head == heap.cells && heap.cells[2].rank == 3);
        cr_assert(last && last->key == 5 && last->rank == 4 && !last->next);
        free(last);
    }
}

Test(generators, a_buggy_one_is_named_and_undone) {
    struct ledger ledger = {0};
    FOR_EACH_SOLVER(.allocator = KEPT_IN(ledger)) {
        for (bug = NO_BUG + 1; bug < BUGS; bug++) {
            struct list *list = three_cells();
            assert_refused(heap, TRI_TRY_EXECUTE(append, NULL, list, 5), TRI_BAD_GENERATOR,
                           "ranked_chain");
            cr_assert_eq(ledger.allocated, ledger.released);
        }
    }
}

static void append(struct list *l, long x) {
    heap.stranger.key = x;
    l->head->next->next->next = &heap.stranger;
    l->head->rank = 9;
}

Test(generators, without_it_and_for_the_checker_its_cells_are_only_a_frame) {
    FOR_EACH_SOLVER(.no_generator = true) {
        tri_assert_executes(append, NULL, three_cells(), 5);
        cr_assert(heap.cells[2].next->key == 5 && heap.cells[2].rank == 0);
        free(heap.cells[2].next);
    }
    tri_assert_call(append, append, NULL, three_cells(), 5);
    cr_assert_eq(runs, 0);
}

TRI_CONTRACT(void, insert, (list, l), (detached cell, c)) {
    tri_arrange(l->head, tri_shape(ranked_chain, next, rank));
    tri_ensures(tri_in(c, l->cells));
    tri_ensures(tri_sorted(l->cells->key));
}

TRI_CONTRACT(void, detach, (list, l), (detached cell, c)) {
    tri_generate(l->head, tri_chain(next));
    tri_ensures(tri_eq(tri_set(l->cells), tri_minus(tri_old(tri_set(l->cells)), c)));
}

Test(generators, a_detached_argument_joins_or_leaves) {
    FOR_EACH_SOLVER() {
        heap.stranger = (struct cell){(struct cell *)-8, 15, 0, 77};
        tri_assert_executes(insert, NULL, three_cells(), &heap.stranger);
        cr_assert(heap.cells[0].next == &heap.stranger && heap.stranger.next == &heap.cells[1]);
        cr_assert(heap.stranger.rank == 2 && heap.cells[2].rank == 4 &&
                  heap.stranger.payload == 77);
        tri_assert_executes(detach, NULL, &heap.list, &heap.cells[0]);
        cr_assert_eq(heap.list.head, &heap.stranger);
    }
}

TRI_GENERATOR(any_order, cell, cells, count) {
    runs++;
    struct cell *left[3], *head = NULL;
    memcpy(left, cells, sizeof left);
    while (count) {
        size_t chosen = tri_choose(count + (bug && runs > 1));
        left[chosen]->next = head;
        head = left[chosen];
        left[chosen] = left[--count];
    }
    return head;
}

TRI_CONTRACT(void, permute, (list, l), (long, first), (long, second)) {
    tri_generate(l->head, tri_shape(any_order, next));
    tri_ensures(tri_and(tri_eq(l->head->key, first), tri_eq(l->head->next->key, second)));
}

Test(generators, the_solver_backtracks_over_choice_points) {
    cr_assert_eq(tri_choose(5), 0);
    FOR_EACH_SOLVER() {
        tri_assert_executes(permute, NULL, three_cells(), 20, 30);
        cr_assert(heap.list.head == &heap.cells[1] && heap.cells[2].next == heap.cells);
        runs = 0;
        assert_refused(heap, TRI_TRY_EXECUTE(permute, NULL, &heap.list, 20, 20), TRI_BAD_GENERATOR,
                       "any_order");
        cr_assert_eq(runs, 6);
    }
}

Test(generators, one_whose_choice_points_vary_is_named) {
    bug = BUGS;
    struct list *list = three_cells();
    assert_refused(heap, TRI_TRY_EXECUTE(permute, NULL, list, 20, 20), TRI_BAD_GENERATOR,
                   "any_order");
    cr_assert_eq(runs, 2);
}

struct stack {
    int items[4];
    int length, pushes;
};

TRI_STRUCT(stack, struct stack, TRI_FIXED(items, int, length), TRI_INT(length), TRI_INT(pushes));

TRI_PREPARER(lengthen, stack, s) {
    s->length++;
    s->pushes += bug != NO_BUG;
}

TRI_CONTRACT(void, push, (stack, s), (int, x)) {
    tri_prepare(lengthen, s, s->length);
    tri_ensures(tri_eq(tri_last(s->items), x));
}

Test(generators, a_preparer_writes_only_the_cells_that_it_lists) {
    FOR_EACH_SOLVER() {
        struct stack s = {{1, 2, 3, -1}, 3, 0};
        bug = WRITES_A_KEY;
        assert_refused(s, TRI_TRY_EXECUTE(push, NULL, &s, 3), TRI_BAD_GENERATOR, "lengthen");
        bug = NO_BUG;
        tri_assert_executes(push, NULL, &s, 3);
        cr_assert(s.length == 4 && s.items[2] == 3 && s.items[3] == 3);
        assert_refused(s, TRI_TRY_EXECUTE(push, NULL, &s, 5), TRI_BAD_GENERATOR, "lengthen");
    }
}
