/* The macros only check types and pass handles on, so each operator is written for one type of
 * operand, and is handed the others under a cast. */
#include "tests/support/random/spelling.h"

#include "contracts/model.h"

#include <assert.h>

TRI_STRUCT(node, struct node, TRI_INT(id), TRI_INT(key), TRI_ENUM(level, LOW, HIGH), TRI_INT(tiny),
           TRI_INT(byte), TRI_INT(half), TRI_INT(word), TRI_INT(wide), TRI_INT(huge),
           TRI_BOOL(flag), TRI_INT(kid_count), TRI_FIXED(marks, int), TRI_LINK(left, node),
           TRI_LINK(right, node), TRI_FIXED(kids, link node, kid_count),
           TRI_RECURSIVE(height, int, 0), TRI_RECURSIVE(flagged, bool, false),
           TRI_DERIVED(subtree, node), TRI_DERIVED_SEQ(in_order, int), TRI_DERIVED(gap, int),
           TRI_DERIVED(heir, node), TRI_DERIVED_BAG(levels, int),
           TRI_DERIVED_MAP(table, int, node));
TRI_STRUCT(holder, struct holder, TRI_LINK(root, node), TRI_FIXED(pool, link node),
           TRI_ARRAY(items, int, length, capacity), TRI_INT(length), TRI_INT(capacity));

TRI_DEFINE(node, height, n) { return tri_add(1, tri_max(n->left->height, n->right->height)); }
TRI_DEFINE(node, flagged, n) { return tri_or(n->flag, n->left->flagged, n->right->flagged); }
TRI_DEFINE(node, subtree, n) { return tri_union(n->left->subtree, n, n->right->subtree); }
TRI_DEFINE(node, in_order, n) {
    return tri_concat(n->left->in_order, tri_seq(n->key), n->right->in_order);
}
TRI_DEFINE(node, gap, n) { return tri_sub(n->key, n->left->key); }
TRI_DEFINE(node, heir, n) { return tri_if(tri_some(n->left), n->left, n->right); }
TRI_DEFINE(node, levels, n) { return tri_bag(tri_reach(n, left, right)->level); }
TRI_DEFINE(node, table, n) { return tri_pairs(m, tri_reach(n, left, right), m->key, m); }

static long key_or_zero(const struct node *n) { return n ? TRI_READ(n->key) : 0; }

static long weigh(const struct node *n, short extra) {
    return n ? extra + (long)TRI_READ(n->level) + key_or_zero(TRI_READ(n->left)) : extra;
}
TRI_FUNCTION(long, weigh, (const node, n), (short, extra));

static bool is_odd(uint64_t x) { return x % 2; }
TRI_FUNCTION(bool, is_odd, (uint64_t, x));

static int compare_keys(const struct node *a, const struct node *b) {
    return (key_or_zero(a) > key_or_zero(b)) - (key_or_zero(a) < key_or_zero(b));
}
TRI_FUNCTION(int, compare_keys, (const node, a), (const node, b));

typedef const void *term;

static struct {
    TRI_TERM(holder) h;
    TRI_TERM(node) argument;
    TRI_TERM(node) fresh;
    tri_int x;
    term variables[MOST_VARIABLES];
    int bound;
    TRI_TERM(node) named[NODES];
} scope;

static term spell(const struct expression *e);

static term spell_with(const struct expression *e, term variable) {
    scope.variables[scope.bound++] = variable;
    term result = spell(e);
    scope.bound--;
    return result;
}

static term spell_with_two(const struct expression *e, term first, term second) {
    scope.variables[scope.bound++] = first;
    term result = spell_with(e, second);
    scope.bound--;
    return result;
}

static tri_formula formula(term handle) { return (tri_formula){handle}; }

static tri_int literal(__int128 value) {
    if (value == (int64_t)value) return tri_literal((int64_t)value);
    if (value == (uint64_t)value) return tri_literal((uint64_t)value);
    return tri_add(tri_shl(literal(value >> 32), 32), tri_literal((uint32_t)value));
}

static TRI_TERM(node) with_id(TRI_TERM(node) nodes, int index) {
    return tri_filter(n, nodes, tri_eq(n->id, tri_literal(index + 1)));
}

static TRI_TERM(node) named(int index) {
    if (!scope.named[index])
        scope.named[index] =
            tri_union(tri_old(with_id(tri_members(node), index)), with_id(scope.fresh, index));
    return scope.named[index];
}

static term spell_leaf(const struct expression *e) {
    bool of_nodes = e->sort.of_nodes;
    switch (e->op) {
    case E_TRUTH: return tri_of_formula_(e->variant ? tri_true() : tri_false());
    case E_LITERAL: return literal(e->variant);
    case E_NOTHING: return of_nodes ? (term)tri_empty(node) : (term)tri_empty(int);
    case E_EMPTY_SEQ: return of_nodes ? (term)tri_empty_seq(node) : (term)tri_empty_seq(int);
    case E_VARIABLE: return scope.variables[(int)e->variant];
    case E_ROOT: return scope.h->root;
    case E_ARGUMENT: return scope.argument;
    case E_PARAMETER: return scope.x;
    case E_GLOBAL: return tri_global(live.global);
    case E_MEMBERS: return tri_members(node);
    case E_FRESH: return scope.fresh;
    case E_NAMED: return named((int)e->variant);
    case E_POOL: return scope.h->pool;
    case E_ITEMS: return scope.h->items;
    default: return scope.h->length;
    }
}

static term spell_field(enum operator op, int variant, TRI_TERM(node) n) {
    switch (op) {
    case E_KEY: return n->key;
    case E_LEVEL: return n->level;
    case E_NUMBER: return (term[]){n->tiny, n->byte, n->half, n->word, n->wide, n->huge}[variant];
    case E_FLAG: return tri_of_formula_(n->flag);
    case E_LINK: return variant == BY_LEFT ? n->left : n->right;
    case E_KIDS: return n->kids;
    case E_MARKS: return n->marks;
    case E_ALL_MARKS: return tri_bag(n->marks);
    case E_HEIGHT: return n->height;
    case E_FLAGGED: return tri_of_formula_(n->flagged);
    case E_SUBTREE: return n->subtree;
    case E_IN_ORDER: return n->in_order;
    case E_GAP: return n->gap;
    case E_HEIR: return n->heir;
    case E_LEVELS: return n->levels;
    default: return n->table;
    }
}

#define BY_LINKS(walk, ...)                                         \
    (variant == BY_LEFT            ? walk(__VA_ARGS__, left)        \
     : variant == BY_RIGHT         ? walk(__VA_ARGS__, right)       \
     : variant == BY_BOTH          ? walk(__VA_ARGS__, left, right) \
     : variant == BY_KIDS          ? walk(__VA_ARGS__, kids)        \
     : variant == BY_LEFT_AND_KIDS ? walk(__VA_ARGS__, left, kids)  \
                                   : walk(__VA_ARGS__, heir))

/* The first conjunct always holds, and notices an undefined limit where there are no nodes. */
static tri_formula bounds(int variant, TRI_TERM(node) start, tri_int limit) {
    return tri_and(tri_ge(tri_count(limit), 0), tri_all(n, tri_reach(start, left, right),
                                                        variant == 0   ? tri_lt(n->key, limit)
                                                        : variant == 1 ? tri_le(n->key, limit)
                                                        : variant == 2 ? tri_gt(n->key, limit)
                                                                       : tri_ge(n->key, limit)));
}

/* Operands as formulas, integers, nodes, sequences and maps. */
#define F(i) formula(operands[i])
#define I(i) ((tri_int)operands[i])
#define N(i) ((TRI_TERM(node))operands[i])
#define Q(i) ((TRI_SEQ(int))operands[i])
#define M(i) ((TRI_MAP(int, int))operands[i])

static tri_formula spell_formula(const struct expression *e, const term *operands) {
    int variant = (int)e->variant;
    switch (e->op) {
    case E_IS_ODD: return tri_call(is_odd, I(0));
    case E_NOT: return tri_not(F(0));
    case E_AND: return e->count == 2 ? tri_and(F(0), F(1)) : tri_and(F(0), F(1), F(2));
    case E_OR: return e->count == 2 ? tri_or(F(0), F(1)) : tri_or(F(0), F(1), F(2));
    case E_IMPLIES: return tri_implies(F(0), F(1));
    case E_IFF: return tri_iff(F(0), F(1));
    case E_EQ: return tri_eq(I(0), I(1));
    case E_NE: return tri_ne(I(0), I(1));
    case E_LT: return tri_lt(I(0), I(1));
    case E_LE: return tri_le(I(0), I(1));
    case E_GT: return tri_gt(I(0), I(1));
    case E_GE: return tri_ge(I(0), I(1));
    case E_IN: return tri_in(I(0), I(1));
    case E_SUBSET: return tri_subset(I(0), I(1));
    case E_IN_RANGE: return tri_in(I(0), tri_range(I(1), I(2)));
    case E_ON_CYCLE: return tri_in(N(0), BY_LINKS(tri_below, N(0)));
    case E_BOUNDS: return bounds(variant, N(0), I(1));
    case E_HOW_MANY:
        return variant == 0 ? tri_none(I(0)) : variant == 1 ? tri_one(I(0)) : tri_some(I(0));
    case E_HAS: return tri_has(M(0), I(1));
    case E_TREE: return BY_LINKS(tri_tree, N(0));
    case E_MIRRORS:
        return variant == 0   ? tri_mirrors(N(0), right, left)
               : variant == 1 ? tri_mirrors(N(0), right, kids)
                              : tri_mirrors(N(0), right, left, kids);
    case E_SORTED: return tri_sorted(Q(0));
    case E_INCREASING: return tri_increasing(Q(0));
    case E_SORTED_BY: return tri_sorted_by((TRI_SEQ(node))operands[0], compare_keys);
    default: return tri_distinct(I(0));
    }
}

static tri_int spell_arithmetic(const struct expression *e, const term *operands) {
    switch (e->op) {
    case E_ADD: return e->count == 2 ? tri_add(I(0), I(1)) : tri_add(I(0), I(1), I(2));
    case E_SUB: return tri_sub(I(0), I(1));
    case E_MUL: return tri_mul(I(0), I(1));
    case E_DIV: return tri_div(I(0), I(1));
    case E_REM: return tri_rem(I(0), I(1));
    case E_MOD: return tri_mod(I(0), I(1));
    case E_BIT_AND: return tri_bit_and(I(0), I(1));
    case E_BIT_OR: return tri_bit_or(I(0), I(1));
    case E_BIT_XOR: return tri_bit_xor(I(0), I(1));
    case E_BIT_NOT: return tri_bit_not(I(0));
    case E_SHL: return tri_shl(I(0), I(1));
    case E_SHR: return tri_shr(I(0), I(1));
    case E_NEG: return tri_neg(I(0));
    case E_ABS: return tri_abs(I(0));
    case E_WRAP:
        return e->variant == 0   ? tri_wrap(uint8_t, I(0))
               : e->variant == 1 ? tri_wrap(uint16_t, I(0))
               : e->variant == 2 ? tri_wrap(uint32_t, I(0))
                                 : tri_wrap(uint64_t, I(0));
    default: return tri_wrap(uint64_t, tri_mul(I(0), I(1)));
    }
}

static term spell_collection(const struct expression *e, const term *operands) {
    int variant = (int)e->variant;
    switch (e->op) {
    case E_WEIGH: return tri_call(weigh, N(0), I(1));
    case E_UNION: return e->count == 2 ? tri_union(I(0), I(1)) : tri_union(I(0), I(1), I(2));
    case E_INTERSECT: return tri_intersect(I(0), I(1));
    case E_MINUS: return tri_minus(I(0), I(1));
    case E_RANGE: return tri_range(I(0), I(1));
    case E_SET: return tri_set(I(0));
    case E_BAG: return tri_bag(I(0));
    case E_COUNT: return tri_count(I(0));
    case E_OCCURRENCES: return tri_occurrences(I(0), I(1));
    case E_SUM: return tri_sum(I(0));
    case E_MIN: return e->count == 1 ? tri_min(I(0)) : tri_min(I(0), I(1));
    case E_MAX: return e->count == 1 ? tri_max(I(0)) : tri_max(I(0), I(1));
    case E_REACH: return BY_LINKS(tri_reach, N(0));
    case E_BELOW: return BY_LINKS(tri_below, N(0));
    case E_REACH_UNTIL: return BY_LINKS(tri_reach_until, N(0), N(1));
    case E_INVERSE:
        return variant == 0   ? tri_inverse(N(0), node, left)
               : variant == 1 ? tri_inverse(N(0), node, right)
               : variant == 2 ? tri_inverse(N(0), node, kids)
                              : tri_inverse(N(0), node, heir);
    case E_INVERSE_KEY: return tri_inverse(I(0), node, key);
    case E_ALONG: return variant ? tri_along(N(0), right) : tri_along(N(0), left);
    case E_ALONG_UNTIL:
        return variant ? tri_along_until(N(0), N(1), right) : tri_along_until(N(0), N(1), left);
    case E_SEQ:
        return e->count == 1   ? tri_seq(I(0))
               : e->count == 2 ? tri_seq(I(0), I(1))
                               : tri_seq(I(0), I(1), I(2));
    case E_RANGE_SEQ: return tri_range_seq(I(0), I(1));
    case E_LENGTH: return tri_length(Q(0));
    case E_INDEXES: return tri_indexes(Q(0));
    case E_AT: return tri_at(Q(0), I(1));
    case E_FIRST: return tri_first(Q(0));
    case E_LAST: return tri_last(Q(0));
    case E_INDEX_OF: return tri_index_of(Q(0), I(1));
    case E_REVERSE: return tri_reverse(Q(0));
    case E_CONCAT: return e->count == 2 ? tri_concat(Q(0), Q(1)) : tri_concat(Q(0), Q(1), Q(2));
    case E_APPEND: return tri_append(Q(0), I(1));
    case E_REMOVE_AT: return tri_remove_at(Q(0), I(1));
    case E_SLICE: return tri_slice(Q(0), I(1), I(2));
    case E_INSERT_AT: return tri_insert_at(Q(0), I(1), I(2));
    case E_GET: return tri_get(M(0), I(1));
    case E_PUT: return tri_put(M(0), I(1), I(2));
    case E_WITHOUT: return tri_without(M(0), I(1));
    default: return tri_keys(M(0));
    }
}

#define BODY(i, x) spell_with(e->operands[i], x)

static term spell(const struct expression *e) {
    if (!e->count) return spell_leaf(e);
    term operands[MOST_OPERANDS] = {spell(e->operands[0])};
    switch (e->op) {
    case E_ALL: return tri_of_formula_(tri_all(x, I(0), formula(BODY(1, x))));
    case E_SOME: return tri_of_formula_(tri_some(x, I(0), formula(BODY(1, x))));
    case E_NONE: return tri_of_formula_(tri_none(x, I(0), formula(BODY(1, x))));
    case E_ONE: return tri_of_formula_(tri_one(x, I(0), formula(BODY(1, x))));
    case E_FILTER: return tri_filter(x, I(0), formula(BODY(1, x)));
    case E_MAP: return tri_map(x, I(0), (tri_int)BODY(1, x));
    case E_CLOSURE: return tri_closure(x, N(0), (TRI_TERM(node))BODY(1, x));
    case E_PAIRS: return tri_pairs(x, I(0), (tri_int)BODY(1, x), (tri_int)BODY(2, x));
    case E_ADJACENT:
        return tri_of_formula_(
            tri_adjacent(x, y, Q(0), formula(spell_with_two(e->operands[1], x, y))));
    default: break;
    }
    for (int i = 1; i < e->count; i++) operands[i] = spell(e->operands[i]);
    switch (e->op) {
    /* A union of one operand is that operand, and starts a path afresh. */
    case E_KEY ... E_TABLE: return spell_field(e->op, (int)e->variant, tri_union(N(0)));
    case E_ADD ... E_WRAP_MUL: return spell_arithmetic(e, operands);
    case E_AS_INTEGER: return operands[0];
    case E_OLD: return tri_old(I(0));
    case E_IF: return tri_if(F(0), I(1), I(2));
    default:
        return e->sort.kind == KIND_FORMULA ? tri_of_formula_(spell_formula(e, operands))
                                            : spell_collection(e, operands);
    }
}

static const struct expression *postcondition;
static const struct world *outcome;

TRI_CONTRACT(void, anything, (holder, h), (node, argument), (int, x)) {
    scope = (__typeof__(scope)){h, argument, tri_fresh(node, 0, NODES), .x = x};
    TRI_TERM(node) n = tri_members(node);
    tri_modifies(n->key, n->level, n->tiny, n->byte, n->half, n->word, n->wide, n->huge, n->flag,
                 n->kid_count, n->marks, n->left, n->right, n->kids);
    tri_modifies(h->root, h->pool, h->items, h->length, tri_global(live.global));
    tri_ensures(formula(spell(postcondition)));
}

static void become_outcome(struct holder *h, struct node *argument, int x) {
    (void)h, (void)argument, (void)x;
    live = *outcome;
}

static void forget(tri_routine *contract) {
    model_free(contract->call.model);
    contract->call.model = NULL;
}

tri_status spelling_check(const struct expression *formula, const struct world *before,
                          const struct world *after) {
    postcondition = formula;
    outcome = after;
    live = *before;
    tri_status status =
        TRI_CHECK_CALL(anything, become_outcome, NULL, &live.holder, live.argument, live.x);
    forget(&tri_routine_anything);
    return status;
}

static const struct problem *framed;

/* All but the left link of the fresh node is settled, so that brute force need not try it. */
static void pin_fresh_node(TRI_TERM(node) n, int index) {
    tri_ensures(tri_eq(n->id, tri_literal(index + 1)));
    tri_int numbers[] = {n->key,  n->level, n->tiny, n->byte,     n->half,
                         n->word, n->wide,  n->huge, n->kid_count};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        tri_ensures(tri_eq(numbers[i], 0));
    tri_ensures(tri_and(tri_not(n->flag), tri_none(n->right), tri_eq(n->marks, tri_seq(0, 0))));
    tri_ensures(tri_subset(n, tri_members(node)));
}

TRI_CONTRACT(void, within_a_frame, (holder, h), (node, argument), (int, x)) {
    TRI_TERM(node) fresh = tri_fresh(node, tri_literal(framed->fresh >= 0));
    scope = (__typeof__(scope)){h, argument, fresh, .x = x};
    if (framed->fresh >= 0) pin_fresh_node(fresh, framed->fresh);
    for (int i = 0; i < framed->cell_count; i++) tri_moves((tri_int)spell(framed->cells[i].path));
    tri_ensures(formula(spell(postcondition)));
}

static void *lend_node(size_t size, void *node) {
    assert(size == sizeof(struct node));
    return node;
}

static void take_back_node(void *memory, void *node) {
    assert(memory == node);
    memset(node, 0, sizeof(struct node));
}

tri_status spelling_execute(const struct expression *formula, const struct problem *problem,
                            tri_options options) {
    postcondition = formula;
    framed = problem;
    memcpy(&live, &problem->before, sizeof live);
    options.allocator = (tri_allocator){lend_node, take_back_node, &live.nodes[NODES - 1]};
    tri_status status = tri_set_options(&options);
    if (status == TRI_OK)
        status = TRI_TRY_EXECUTE(within_a_frame, NULL, &live.holder, live.argument, live.x);
    forget(&tri_routine_within_a_frame);
    return status;
}
