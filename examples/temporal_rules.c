/* Two rules for a stack, and a program that breaks each once. */
#include <stdio.h>
#include <tritium/monitor.h>

struct stack {
    int items[8], count;
};

TRI_EVENT(opened, struct stack *);
TRI_EVENT(popping, struct stack *);
TRI_EVENT(closed, struct stack *);

TRI_CONDITION(empty, (const struct stack *, stack)) { return stack->count == 0; }

TRI_RULE(stacks_are_closed, stack) {
    tri_starts_on(opened, stack);
    tri_on(closed, stack);
    tri_ltl("always (opened -> eventually closed)");
}

TRI_RULE(pops_have_an_item, stack) {
    tri_on(popping, stack);
    tri_sample(empty, stack);
    tri_ltl("always (popping -> !empty)");
}

static tri_reaction log_and_recover(const tri_violation *violation, void *count) {
    puts(violation->text);
    ++*(int *)count;
    return TRI_RECOVER;
}

static int pop(struct stack *stack) {
    if (TRI_EMIT(popping, stack) == TRI_VIOLATED) return 0;
    return stack->items[--stack->count];
}

int main(void) {
    int violations = 0;
    tri_on_violation(log_and_recover, &violations);

    struct stack stack = {{7}, 1};
    TRI_EMIT(opened, &stack);
    pop(&stack);
    pop(&stack);     /* it is empty */
    TRI_END(&stack); /* it was never closed */

    return tri_monitoring_finish() != TRI_OK || violations != 2;
}
