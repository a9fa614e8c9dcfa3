/* One monitor, stepped by hand.
 *
 * A step is one look-up in a table by state and letter. Where that table would be large, the step
 * walks the state's decision diagram, which tests each atom at most once. */
#include "monitors/monitor.h"

#include "contracts/status.h"
#include "monitors/logic/translate.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TABLE_BITS = 18 };

/* One allocation: the arrays and the names follow the struct. */
struct tri_monitor {
    /* A cursor is a state shifted past the atoms' bits, so that it indexes the table as it is. */
    uint32_t cursor, shift, letter_mask;
    uint32_t *table; /* or NULL, and then the shift is 0 */
    uint8_t *verdicts;
    struct dfa_state *states;
    struct diagram_node *nodes;
    size_t state_count, atom_count;
    tri_traces traces;
    const char *atoms[];
};

struct creation {
    const char *text;
    tri_traces traces;
    struct names known;
    tri_monitor *monitor;
};

/* Fills every `stride`-th cell of a row: those whose bits below `stride` led to `root`. */
static void fill_row(const tri_monitor *monitor, uint32_t *row, uint32_t stride, diagram root) {
    struct diagram_node node = monitor->nodes[root];
    if (node.bit == LEAF) {
        for (uint32_t i = 0; i <= monitor->letter_mask; i += stride)
            row[i] = node.low << monitor->shift;
        return;
    }
    bool tests_this_bit = 1U << node.bit == stride;
    fill_row(monitor, row, 2 * stride, tests_this_bit ? node.low : root);
    fill_row(monitor, row + stride, 2 * stride, tests_this_bit ? node.high : root);
}

static void *place(char **end, const void *source, size_t size) {
    char *start = *end;
    *end += size;
    return source ? memcpy(start, source, size) : start;
}

static void create(struct work *work, void *context) {
    struct creation *creation = context;
    struct property property = property_parse(work, creation->text, creation->known);
    struct dfa dfa =
        property_monitor(&property, creation->traces == TRI_MAY_END ? ALL_TRACES : INFINITE_TRACES);

    const char *const *atoms = property.alphabet.formulas->atoms.at;
    size_t atom_count = property.alphabet.formulas->atoms.count, state_count = dfa.states.count;
    bool tabulate =
        atom_count <= MAX_TABLE_BITS && state_count << atom_count <= 1 << MAX_TABLE_BITS;
    size_t table_size = tabulate ? (state_count << atom_count) * sizeof(uint32_t) : 0;
    size_t states_size = state_count * sizeof(struct dfa_state);
    size_t nodes_size = dfa.diagrams->nodes.count * sizeof(struct diagram_node);
    size_t size = sizeof(tri_monitor) + table_size + states_size + nodes_size + state_count;
    for (size_t i = 0; i < atom_count; i++) size += sizeof *atoms + strlen(atoms[i]) + 1;
    tri_monitor *monitor = malloc(size);
    if (!monitor) work_escape(work, status_fail(TRI_NO_MEMORY, "no memory for a monitor"));

    *monitor = (tri_monitor){
        .state_count = state_count, .atom_count = atom_count, .traces = creation->traces};
    char *end = (char *)&monitor->atoms[atom_count];
    monitor->states = place(&end, dfa.states.at, states_size);
    monitor->nodes = place(&end, dfa.diagrams->nodes.at, nodes_size);
    if (tabulate) {
        monitor->table = place(&end, NULL, table_size);
        monitor->shift = (uint32_t)atom_count;
        monitor->letter_mask = (1U << atom_count) - 1;
    }
    monitor->verdicts = place(&end, NULL, state_count);
    for (size_t i = 0; i < state_count; i++) {
        monitor->verdicts[i] = (uint8_t)standing_verdict(dfa.states.at[i].standing);
        if (tabulate)
            fill_row(monitor, monitor->table + (i << atom_count), 1, dfa.states.at[i].successors);
    }
    for (size_t i = 0; i < atom_count; i++)
        monitor->atoms[i] = place(&end, atoms[i], strlen(atoms[i]) + 1);
    creation->monitor = monitor;
}

tri_status monitor_create(const char *text, tri_traces traces, struct names known,
                          tri_monitor **monitor) {
    struct creation creation = {text, traces, known, NULL};
    tri_status status = run_translation(create, &creation);
    *monitor = creation.monitor;
    return status;
}

tri_status tri_monitor_create(const char *text, tri_traces traces, tri_monitor **monitor) {
    if (monitor) *monitor = NULL;
    if (!text || !monitor)
        return status_fail(TRI_BAD_INPUT, "tri_monitor_create needs a formula and a result");
    return monitor_create(text, traces, (struct names){0}, monitor);
}

void tri_monitor_destroy(tri_monitor *monitor) { free(monitor); }

const char *tri_monitor_atom(const tri_monitor *monitor, size_t number) {
    return number < monitor->atom_count ? monitor->atoms[number] : NULL;
}

size_t tri_monitor_state_count(const tri_monitor *monitor) { return monitor->state_count; }

tri_verdict tri_monitor_verdict(const tri_monitor *monitor) {
    return monitor->verdicts[monitor->cursor >> monitor->shift];
}

tri_verdict tri_monitor_step(tri_monitor *monitor, uint64_t atoms) {
    if (__builtin_expect(monitor->table != NULL, 1))
        monitor->cursor = monitor->table[monitor->cursor + (atoms & monitor->letter_mask)];
    else
        monitor->cursor =
            diagram_evaluate(monitor->nodes, monitor->states[monitor->cursor].successors, atoms);
    return monitor->verdicts[monitor->cursor >> monitor->shift];
}

tri_status tri_monitor_may_end(const tri_monitor *monitor) {
    if (monitor->traces != TRI_MAY_END)
        return status_fail(TRI_BAD_INPUT, "this monitor was not created with TRI_MAY_END");
    enum standing standing = monitor->states[monitor->cursor >> monitor->shift].standing;
    if (standing == CONTENT || standing == SATISFIED) return TRI_OK;
    return status_fail(TRI_VIOLATED, standing == FAILED
                                         ? "the formula is violated"
                                         : "the trace ends with something still owed");
}

void tri_monitor_reset(tri_monitor *monitor) { monitor->cursor = 0; }

void monitor_note_if_constant(const tri_monitor *monitor) {
    if (tri_monitor_state_count(monitor) > 1) return;
    tri_verdict verdict = tri_monitor_verdict(monitor);
    fprintf(stderr, "tritium: note: %s\n",
            verdict == TRI_TRUE    ? "this formula can never fail"
            : verdict == TRI_FALSE ? "this formula can never hold"
                                   : "no step can decide this formula, only the end of a trace "
                                     "(see monitor --finite)");
}
