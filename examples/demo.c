/* One contract, used twice: first in place of a function, then to catch a bug in the real one. */
#include <stdlib.h>
#include <tritium.h>

/* The program's own types: timers in a doubly linked list, the earliest first. */
struct timer {
    int due;
    struct timer *next, *previous;
};

struct agenda {
    struct timer *first;
};

TRI_STRUCT(timer, struct timer, TRI_INT(due), TRI_LINK(next, timer), TRI_LINK(previous, timer));
TRI_STRUCT(agenda, struct agenda, TRI_LINK(first, timer), TRI_DERIVED_SEQ(timers, timer));

TRI_DEFINE(agenda, timers, a) { return tri_along(a->first, next); }

TRI_INVARIANT(agenda, a) {
    tri_clause("nothing comes before the first timer", tri_none(a->first->previous));
    tri_clause("the earliest comes first", tri_sorted(a->timers->due));
}

TRI_INVARIANT(timer, t) {
    tri_clause("the next timer points back",
               tri_implies(tri_some(t->next), tri_eq(t->next->previous, t)));
}

TRI_CONTRACT(void, schedule, (agenda, a), (int, due)) {
    tri_fresh(timer, 1);
    tri_modifies(a->first, a->timers->next, a->timers->previous);
    tri_ensures(tri_eq(tri_bag(a->timers->due), tri_union(tri_old(tri_bag(a->timers->due)), due)));
}

/* The planted bug: the timer after the new one keeps its old `previous`. */
static void schedule(struct agenda *agenda, int due) {
    struct timer *timer = malloc(sizeof *timer), *previous = NULL, **link = &agenda->first;
    if (!timer) abort();
    for (; *link && (*link)->due < due; link = &previous->next) previous = *link;
    *timer = (struct timer){due, *link, previous};
    *link = timer;
}

/* Prints the agenda. Returns how many timers it has, or -1 if they are out of order or ill linked.
 */
static int show(const struct agenda *agenda) {
    int count = 0;
    bool is_sound = true;
    for (const struct timer *timer = agenda->first, *last = NULL; timer;
         last = timer, timer = timer->next, count++) {
        printf("%s%d", last ? " <-> " : "", timer->due);
        is_sound &= timer->previous == last && (!last || last->due <= timer->due);
    }
    putchar('\n');
    return is_sound ? count : -1;
}

static void clear(struct agenda *agenda) {
    for (struct timer *timer; (timer = agenda->first); free(timer)) agenda->first = timer->next;
}

static const int times[] = {10, 20, 40, 30, 5};
enum { TIMES = sizeof times / sizeof *times };

static bool mock_works(void) {
    struct agenda agenda = {0};
    bool works = true;
    puts("1. The contract of schedule() runs in place of the function.\n");
    for (int i = 0; i < TIMES; i++) {
        TRI_EXECUTE(schedule, &agenda, times[i]);
        printf("   schedule(%2d)   ", times[i]);
        works &= show(&agenda) == i + 1;
    }
    clear(&agenda);
    return works;
}

static bool bug_is_caught(void) {
    struct agenda agenda = {0};
    tri_status status = TRI_OK;
    puts("\n2. The same contract checks the real schedule(), which has a planted bug.\n");
    for (int i = 0; i < TIMES && status == TRI_OK; i++) {
        status = TRI_CHECK_CALL(schedule, schedule, NULL, &agenda, times[i]);
        printf("   schedule(%2d)   %s\n", times[i], tri_status_name(status));
    }
    if (status != TRI_OK) printf("\n%s\n", tri_message());
    clear(&agenda);
    return status == TRI_VIOLATED;
}

int main(void) { return !(mock_works() && bug_is_caught()); }
