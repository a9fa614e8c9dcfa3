/* A user's program that offers the commands for a structure of its own. The real add has a bug, and
 * nobody has written find or remove. */
#include <tritium/cli.h>
#include <tritium/structure.h>

struct stack {
    long keys[3];
    int size, limit;
};

TRI_STRUCT(stack, struct stack, TRI_FIXED(keys, int, size), TRI_INT(size), TRI_INT(limit));

TRI_CONTRACT(void, push, (stack, s), (long, x)) {
    tri_requires(tri_lt(s->size, s->limit));
    tri_modifies(s->keys, s->size);
    tri_clause("pushed on top", tri_eq(s->keys, tri_append(tri_old(s->keys), x)));
}

TRI_CONTRACT(int, count, (const stack, s), (int, x)) { tri_returns(tri_occurrences(x, s->keys)); }

static void stack_push(struct stack *stack, long key) { stack->keys[stack->size++] = key % 100; }
static void stack_initialise(struct stack *stack) { stack->limit = 3; }

static void stack_each(const struct stack *stack, tri_key_visitor *visit, void *context) {
    for (int i = 0; i < stack->size; i++) visit((int)stack->keys[i], context);
}

TRI_REGISTER(stack, "stack", TRI_LIKE_LIST, "A stack of three", TRI_ADD(push, stack_push),
             TRI_FIND(count, NULL), TRI_EACH_KEY(stack_each), TRI_INITIALISE(stack_initialise));
TRI_REGISTER(stack, "clash", TRI_LIKE_LIST, "One name", TRI_EACH_KEY(stack_each));
TRI_REGISTER(stack, "clash", TRI_LIKE_LIST, "The same name", TRI_EACH_KEY(stack_each));

int main(int argc, char **argv) { return tri_main(argc, argv); }
