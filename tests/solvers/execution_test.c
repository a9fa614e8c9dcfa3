/* What an executed contract leaves behind. */
#include "tests/support/solving.h"
#include "tests/support/tree.h"

#include <limits.h>

/* The keys in order, found without Tritium. */
static int list_keys(const struct node *node, long *keys) {
    if (!node) return 0;
    int count = list_keys(node->left, keys);
    keys[count++] = node->key;
    return count + list_keys(node->right, keys + count);
}

#define assert_keys(tree, ...)                                                        \
    do {                                                                              \
        long listed[32], expected[] = {__VA_ARGS__};                                  \
        cr_assert_eq(list_keys((tree).root, listed) * sizeof(long), sizeof expected); \
        cr_assert_arr_eq(listed, expected, sizeof expected);                          \
    } while (0)

Test(execution, a_contract_stands_in_for_a_function) {
    FOR_EACH_SOLVER() {
        OWNED_TREE t = {NULL};
        long keys[] = {0, LONG_MAX, LONG_MIN, 7, -7};
        for (int i = 0; i < 5; i++) cr_assert(TRI_EXECUTE(tree_add, &t, keys[i]));
        cr_assert_not(TRI_EXECUTE(tree_add, &t, 7));
        assert_keys(t, LONG_MIN, -7, 0, 7, LONG_MAX);
        TRI_EXECUTE(tree_remove, &t, 0);
        tri_assert_executes(tree_remove, NULL, &t, LONG_MAX);
        assert_keys(t, LONG_MIN, -7, 7);
    }
}

TRI_CONTRACT(void, forget_all, (tree, t)) {
    tri_modifies(t->root);
    tri_ensures(tri_none(t->root));
}

Test(execution, only_released_objects_go_back_to_the_users_allocator) {
    struct ledger ledger;
    FOR_EACH_SOLVER(.allocator = KEPT_IN(ledger)) {
        ledger = (struct ledger){0};
        struct tree t = {NULL};
        for (long key = 1; key <= 3; key++) TRI_EXECUTE(tree_add, &t, key);
        cr_assert_eq(ledger.allocated - ledger.released, 3);
        TRI_EXECUTE(tree_remove, &t, 2);
        cr_assert_eq(ledger.allocated - ledger.released, 2);
        OWNED_TREE kept = t;
        TRI_EXECUTE(forget_all, &t);
        cr_assert_null(t.root);
        cr_assert_eq(ledger.allocated - ledger.released, 2);
        assert_keys(kept, 1, 3);
    }
}

struct pool {
    struct node nodes[64];
    int next, stride;
};

static void *next_in_pool(size_t size, void *context) {
    struct pool *pool = context;
    cr_assert_eq(size, sizeof(struct node));
    return &pool->nodes[pool->next++ * pool->stride % 64];
}

static void leave_in_pool(void *memory, void *context) { (void)memory, (void)context; }

static bool same_tree(const struct node *a, const struct node *b) {
    if (!a || !b) return a == b;
    return a->key == b->key && same_tree(a->left, b->left) && same_tree(a->right, b->right);
}

Test(execution, the_result_does_not_depend_on_addresses) {
    static struct pool pool;
    FOR_EACH_SOLVER(.allocator = {next_in_pool, leave_in_pool, &pool}) {
        struct tree trees[2] = {{NULL}};
        pool.next = 0;
        for (int i = 0; i < 2; i++) {
            pool.stride = i ? 63 : 1;
            for (long key = 1; key <= 7; key++) TRI_EXECUTE(tree_add, &trees[i], key * 5 % 8);
            TRI_EXECUTE(tree_remove, &trees[i], trees[i].root->key);
        }
        cr_assert_lt(pool.next, 32);
        cr_assert(same_tree(trees[0].root, trees[1].root));
    }
}

TRI_CONTRACT(void, lengthen_spine, (tree, t), (int, length)) {
    tri_fresh(node, 0, 4);
    tri_modifies(t->root, t->nodes->left, t->nodes->right);
    tri_ensures(tri_subset(tri_old(t->nodes), t->nodes));
    tri_ensures(tri_ge(tri_count(tri_reach(t->root, right)), length));
}

Test(execution, the_least_number_of_fresh_objects_is_used) {
    struct ledger ledger;
    FOR_EACH_SOLVER(.allocator = KEPT_IN(ledger)) {
        ledger = (struct ledger){0};
        OWNED_TREE t = TREE_OF(20, 10, 30);
        long keys[8];
        tri_assert_executes(lengthen_spine, NULL, &t, 3);
        cr_assert_eq(ledger.allocated - ledger.released, 0);
        tri_assert_executes(lengthen_spine, NULL, &t, 5);
        cr_assert_eq(ledger.allocated - ledger.released, 2);
        cr_assert_eq(list_keys(t.root, keys), 5);
    }
}

TRI_CONTRACT(void, reshape, (tree, t), (int, height)) {
    tri_modifies(t->root, t->nodes->left, t->nodes->right);
    tri_ensures(tri_eq(t->nodes, tri_old(t->nodes)));
    tri_ensures(tri_eq(t->root->height, height));
}

Test(execution, a_recursive_field_follows_the_links_that_the_solver_chooses) {
    FOR_EACH_SOLVER() {
        OWNED_TREE t = TREE_OF(1, 2, 3);
        tri_assert_executes(reshape, NULL, &t, 2);
        cr_assert_eq(t.root->key, 2);
        tri_assert_status(TRI_TRY_EXECUTE(reshape, NULL, &t, 4), TRI_UNSATISFIABLE);
    }
}

TRI_STRUCT(vertex, struct node, TRI_LINK(left, vertex), TRI_LINK(right, vertex), TRI_INT(key));

TRI_CONTRACT(void, cut_right_links, (vertex, start)) {
    TRI_TERM(vertex) all = tri_old(tri_reach(start, left));
    tri_modifies(all->right);
    tri_ensures(tri_eq(tri_count(tri_filter(v, all, tri_none(v->right))), 8));
}

Test(execution, windows_are_found_quickly_among_many_cycles, .timeout = 20) {
    FOR_EACH_SOLVER() {
        struct node v[9];
        for (int i = 0; i < 9; i++) v[i] = (struct node){&v[(i + 1) % 9], &v[(i + 3) % 9], i};
        tri_assert_executes(cut_right_links, NULL, v);
        int cut = 0;
        for (int i = 0; i < 9; i++) cut += !v[i].right;
        cr_assert_eq(cut, 8);
    }
}

struct record {
    struct record *link;
    long long a, b;
    uint64_t huge;
    int8_t tiny;
    bool flag;
    char note[8];
};

TRI_STRUCT(record, struct record, TRI_LINK(link, record), TRI_INT(a), TRI_INT(b), TRI_INT(huge),
           TRI_INT(tiny), TRI_BOOL(flag));

/* Nothing that `keys` reads is open, but the object whose keys are asked for is. */
TRI_STRUCT(subtree, struct node, TRI_LINK(left, subtree), TRI_LINK(right, subtree), TRI_INT(key),
           TRI_DERIVED_SEQ(keys, int));
TRI_DEFINE(subtree, keys, n) { return tri_concat(n->left->keys, tri_seq(n->key), n->right->keys); }

TRI_CONTRACT(subtree, find_subtree, (subtree, top)) {
    tri_ensures(tri_eq(tri_result->keys, tri_seq(1, 2, 3, 4)));
}

Test(execution, a_recursive_field_of_an_unknown_object_is_worked_out_for_each) {
    OWNED_TREE t = TREE_OF(5, 2, 1, 3, 4, 6);
    FOR_EACH_SOLVER() {
        cr_assert_eq(TRI_EXECUTE(find_subtree, t.root), t.root->left);
    }
}

TRI_CONTRACT(void, set_a, (record, r), (int, x)) {
    tri_modifies(r->link, r->a, r->b, r->huge, r->tiny, r->flag);
    tri_ensures(tri_eq(r->a, x));
    tri_ensures(tri_gt(r->b, 0));
}

Test(execution, cells_that_need_not_change_keep_their_values) {
    FOR_EACH_SOLVER() {
        struct record r = {&r, 1, 22, 333, -4, true, "kept"};
        TRI_EXECUTE(set_a, &r, 9);
        cr_assert(r.a == 9 && r.link == &r && r.b == 22 && r.huge == 333 && r.tiny == -4 && r.flag);
        cr_assert_str_eq(r.note, "kept");
    }
}

TRI_CONTRACT(record, create, (int, x)) {
    tri_returns(tri_fresh(record, 1));
    tri_ensures(tri_eq(tri_result->a, x));
}

Test(execution, a_fresh_object_is_zeroed_and_may_be_returned) {
    struct ledger ledger = {0};
    FOR_EACH_SOLVER(.allocator = KEPT_IN(ledger)) {
        struct record *r = TRI_EXECUTE(create, 5);
        cr_assert(r->a == 5 && !r->link && !r->b && !r->huge && !r->tiny && !r->flag &&
                  !r->note[7]);
        free(r);
    }
}

TRI_CONTRACT(void, solve, (record, r)) {
    tri_modifies(r->a, r->b, r->huge, r->tiny);
    tri_ensures(tri_eq(tri_add(tri_mul(r->a, 3), 1), 3000000000000000001));
    tri_ensures(tri_eq(tri_sub(r->a, r->b), 1234567));
    tri_ensures(tri_eq(tri_shr(r->huge, 1), tri_sub(tri_shl(1, 63), 1)));
    tri_ensures(tri_eq(tri_rem(r->huge, 2), 1));
    tri_ensures(tri_eq(tri_mul(r->tiny, r->tiny), 16384));
}

TRI_CONTRACT(int8_t, negate, (int8_t, x)) { tri_returns(tri_neg(x)); }

Test(execution, values_come_from_the_whole_range_of_the_c_type_and_no_further) {
    FOR_EACH_SOLVER() {
        struct record r = {0};
        tri_assert_executes(solve, NULL, &r);
        cr_assert(r.a == 1000000000000000000 && r.b == r.a - 1234567);
        cr_assert(r.huge == UINT64_MAX && r.tiny == INT8_MIN);
        cr_assert_eq(TRI_EXECUTE(negate, 127), -127);
        tri_assert_status(TRI_TRY_EXECUTE(negate, NULL, -128), TRI_UNSATISFIABLE);
    }
}

static int calls;

TRI_CONTRACT(node, smallest, (const tree, t), (out long, key), (inout int, total)) {
    tri_requires(tri_some(t->root));
    tri_modifies(tri_global(calls));
    tri_ensures(tri_eq(tri_global(calls), tri_add(tri_old(tri_global(calls)), 1)));
    tri_ensures(tri_eq(key, tri_min(t->nodes->key)));
    tri_ensures(tri_eq(total, tri_add(tri_old(total), tri_count(t->nodes))));
    tri_returns(tri_filter(n, t->nodes, tri_le(n->key, t->nodes->key)));
}

Test(execution, results_out_parameters_and_globals_are_written) {
    struct tree t = {&(struct node){&(struct node){.key = 3}, &(struct node){.key = 8}, 5}};
    FOR_EACH_SOLVER() {
        long key = -1;
        int total = 10;
        cr_assert_eq(TRI_EXECUTE(smallest, &t, &key, &total), t.root->left);
        cr_assert(key == 3 && total == 13);
        cr_assert_eq(TRI_EXECUTE(smallest, &t, NULL, &total), t.root->left);
    }
    cr_assert_eq(calls, 6);
}

TRI_CONTRACT(void, insert, (inout node, root), (detached node, n)) {
    TRI_TERM(node) nodes = tri_reach(root, left, right);
    tri_modifies(nodes->left, nodes->right);
    tri_ensures(tri_tree(root, left, right));
    tri_ensures(tri_eq(nodes, tri_union(tri_old(nodes), n)));
}

Test(execution, a_detached_node_with_garbage_links_joins_a_root_passed_by_address) {
    FOR_EACH_SOLVER() {
        struct node nodes[3];
        struct tree t = {NULL};
        for (int i = 0; i < 3; i++) {
            nodes[i] = (struct node){(struct node *)-8, (struct node *)24, (i + 1) % 3};
            tri_assert_executes(insert, NULL, &t.root, &nodes[i]);
        }
        assert_keys(t, 0, 1, 2);
    }
}

/* Records have a note that no description mentions. */
#define SWAP(name, frame)                                               \
    TRI_CONTRACT(void, name, (record, r)) {                             \
        TRI_SEQ(record) all = tri_along(r, link);                       \
        frame(all->a);                                                  \
        tri_ensures(tri_eq(tri_bag(all->a), tri_old(tri_bag(all->a)))); \
        tri_ensures(tri_sorted(all->a));                                \
    }
SWAP(sort_by_modifying, tri_modifies)
SWAP(sort_by_moving, tri_moves)

Test(execution, keys_leave_undescribed_members_behind_only_with_tri_moves) {
    FOR_EACH_SOLVER() {
        struct record r[2] = {{&r[1], .a = 9, .note = "nine"}, {.a = 4, .note = "four"}};
        assert_refused(r, TRI_TRY_EXECUTE(sort_by_modifying, NULL, r), TRI_BAD_INPUT, "tri_moves");
        tri_assert_executes(sort_by_moving, NULL, r);
        cr_assert(r[0].a == 4 && r[1].a == 9);
        cr_assert_str_eq(r[0].note, "nine");
    }
}

static bool is_prime(const struct record *r) {
    int value = (int)TRI_READ(r->tiny);
    for (int divisor = 2; divisor < value; divisor++)
        if (value % divisor == 0) return false;
    return value > 1;
}
TRI_FUNCTION(bool, is_prime, (const record, r));

TRI_CONTRACT(void, find_prime, (record, r), (int, from), (int, below)) {
    tri_modifies(r->tiny);
    tri_ensures(tri_in(r->tiny, tri_range(from, below)));
    tri_clause("is prime", tri_call(is_prime, r));
}

Test(execution, a_c_function_is_a_clause) {
    FOR_EACH_SOLVER() {
        struct record r = {0};
        tri_assert_executes(find_prime, NULL, &r, 90, 100);
        cr_assert_eq(r.tiny, 97);
        assert_refused(r, TRI_TRY_EXECUTE(find_prime, NULL, &r, 114, 127), TRI_UNSATISFIABLE,
                       "is prime");
    }
}

static int by_note(const struct record *a, const struct record *b) {
    return strcmp(a->note, b->note);
}
TRI_FUNCTION(int, by_note, (const record, a), (const record, b));

TRI_CONTRACT(void, sort_by_note, (inout record, head)) {
    tri_modifies(tri_reach(head, link)->link);
    tri_ensures(tri_eq(tri_reach(head, link), tri_old(tri_reach(head, link))));
    tri_ensures(tri_none(tri_last(tri_along(head, link))->link));
    tri_ensures(tri_sorted_by(tri_along(head, link), by_note));
}

Test(execution, a_c_function_is_an_order) {
    FOR_EACH_SOLVER() {
        struct record r[4] = {{&r[1], .note = "pear"},
                              {&r[2], .note = "fig"},
                              {&r[3], .note = "plum"},
                              {.note = "date"}};
        struct record *head = r;
        tri_assert_executes(sort_by_note, NULL, &head);
        cr_assert(head == &r[3] && r[3].link == &r[1] && r[1].link == r && r->link == &r[2]);
        cr_assert_null(r[2].link);
    }
}

TRI_CONTRACT(void, join_rings, (record, first), (record, second)) {
    TRI_TERM(record) all = tri_reach(tri_union(first, second), link);
    tri_modifies(all->link);
    tri_ensures(tri_eq(tri_below(first, link), tri_old(all)));
}

Test(execution, two_rings_are_not_taken_for_one) {
    FOR_EACH_SOLVER() {
        struct record r[6] = {{&r[1], .a = 0}, {&r[2], .a = 1}, {&r[0], .a = 2},
                              {&r[4], .a = 3}, {&r[5], .a = 4}, {&r[3], .a = 5}};
        tri_assert_executes(join_rings, NULL, &r[0], &r[3]);
        int length = 1;
        for (struct record *at = r->link; at && at != r && length < 9; at = at->link) length++;
        cr_assert_eq(length, 6);
    }
}
