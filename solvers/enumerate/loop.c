/* TRI_FOR_EACH: the enumeration runs on a stack of its own, and its visitor switches to the loop.
 *
 * Only the first switch uses setcontext, which makes a system call. The others are _longjmp, whose
 * fortified form refuses to change stacks. */
#undef _FORTIFY_SOURCE

#include "contracts/status.h"

#include <setjmp.h>
#include <string.h>
#include <sys/mman.h>
#include <tritium/check.h>
#include <tritium/enumerate.h>
#include <ucontext.h>

/* Present only in a program that runs under AddressSanitizer. NOLINTBEGIN */
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **saved, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *saved, const void **bottom,
                                                           size_t *size);
/* NOLINTEND */

enum { STACK_BYTES = 8 << 20, GUARD_BYTES = 1 << 16 };

struct side {
    jmp_buf resume;
    const void *stack;
    size_t stack_size;
    void *sanitizer_state;
};

struct loop {
    tri_description *type;
    tri_enumeration request;
    tri_status status, *wanted_status;
    const void *structure;
    bool is_running, is_leaving;
    struct side body, enumerator;
};

static _Thread_local struct loop *starting;

static void depart(struct side *from, const struct side *to) {
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(from ? &from->sanitizer_state : NULL, to->stack,
                                       to->stack_size);
}

static void arrive(const struct side *at, struct side *from) {
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(at->sanitizer_state, &from->stack, &from->stack_size);
}

static void switch_sides(struct side *from, struct side *to) {
    if (!_setjmp(from->resume)) {
        depart(from, to);
        _longjmp(to->resume, 1);
    }
    arrive(from, to);
}

static bool yield(const void *structure, void *context) {
    struct loop *loop = context;
    loop->structure = structure;
    switch_sides(&loop->enumerator, &loop->body);
    return !loop->is_leaving;
}

static void run_enumerator(void) {
    struct loop *loop = starting;
    arrive(&loop->enumerator, &loop->body);
    loop->is_running = true;
    if (yield(NULL, loop))
        loop->status = tri_enumerate_(loop->type, &loop->request, yield, loop, NULL);
    loop->is_running = false;
    depart(NULL, &loop->body);
    _longjmp(loop->body.resume, 1);
}

static void start_enumerator(struct loop *loop, char *stack) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    context.uc_link = NULL;
    makecontext(&context, run_enumerator, 0);
    loop->enumerator.stack = stack;
    loop->enumerator.stack_size = STACK_BYTES;
    starting = loop;
    if (!_setjmp(loop->body.resume)) {
        depart(&loop->body, &loop->enumerator);
        setcontext(&context);
    }
    arrive(&loop->body, &loop->enumerator);
}

static void report(tri_status status, tri_status *wanted) {
    if (wanted)
        *wanted = status;
    else
        tri_insist_(status);
}

/* The state lies above the stack, in the same mapping. */
void *tri_begin_loop_(tri_description *type, tri_status *status,
                      const tri_enumeration *enumeration) {
    if (!enumeration) {
        report(status_fail(TRI_BAD_INPUT, "the enumeration is NULL"), status);
        return NULL;
    }
    char *stack = mmap(NULL, STACK_BYTES + sizeof(struct loop), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
        report(status_fail(TRI_NO_MEMORY, "no memory for the loop's stack"), status);
        return NULL;
    }
    mprotect(stack, GUARD_BYTES, PROT_NONE);
    struct loop *loop = (struct loop *)(stack + STACK_BYTES);
    *loop = (struct loop){.type = type, .request = *enumeration, .wanted_status = status};
    loop->request.visits_in_parallel = false;
    start_enumerator(loop, stack);
    return loop;
}

const void *tri_next_structure_(const void *state) {
    struct loop *loop = (struct loop *)state;
    if (!loop) return NULL;
    switch_sides(&loop->body, &loop->enumerator);
    return loop->is_running ? loop->structure : NULL;
}

void tri_end_loop_(const void *address_of_state) {
    struct loop *loop;
    memcpy(&loop, address_of_state, sizeof loop);
    if (!loop) return;
    loop->is_leaving = true;
    while (loop->is_running) switch_sides(&loop->body, &loop->enumerator);
    tri_status status = loop->status, *wanted = loop->wanted_status;
    munmap((char *)loop - STACK_BYTES, STACK_BYTES + sizeof(struct loop));
    report(status, wanted);
}
