/* The Büchi automaton in the Hanoi Omega-Automata format, and the monitor for Graphviz. */
#include "monitors/logic/cover.h"
#include "monitors/logic/export.h"

struct written_edge {
    uint32_t source, target;
    uint64_t promises;
    cover label;
};

typedef VECTOR(struct written_edge) written_edges;

enum format { HOA, DOT };

/* Writes what stands between the quotes of a string. Graphviz also reads HTML entities there. */
static void write_text(const char *text, enum format format, FILE *file) {
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') fputc('\\', file);
        fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
        if (*text == '&' && format == DOT) fputs("amp;", file);
    }
}

static void write_label(const struct property *property, cover label, enum format format,
                        FILE *file) {
    for (uint32_t i = 0; i < label.count; i++) {
        struct product product = label.at[i];
        if (i) fputs(format == HOA ? " | " : "\\n| ", file);
        if (!product.bits) fputs(format == HOA ? "t" : "true", file);
        for (uint64_t bits = product.bits; bits; bits &= bits - 1) {
            int atom = __builtin_ctzll(bits);
            if (bits != product.bits) fputs(format == HOA ? "&" : " & ", file);
            if (!(product.values >> atom & 1)) fputc('!', file);
            if (format == HOA)
                fprintf(file, "%d", atom);
            else
                write_text(property->alphabet.formulas->atoms.at[atom], DOT, file);
        }
    }
}

static void write_hoa_header(const struct property *property, struct tgba tgba, FILE *file) {
    const struct formulas *formulas = property->alphabet.formulas;
    fputs("HOA: v1\nname: \"", file);
    write_text(property->text, HOA, file);
    fprintf(file, "\"\ntool: \"tritium\"\nStates: %u\nStart: 0\nAP: %u",
            tgba.automaton->states.count, formulas->atoms.count);
    for (uint32_t atom = 0; atom < formulas->atoms.count; atom++) {
        fputs(" \"", file);
        write_text(formulas->atoms.at[atom], HOA, file);
        fputc('"', file);
    }
    if (tgba.promise_count > 1)
        fprintf(file, "\nacc-name: generalized-Buchi %d", tgba.promise_count);
    else
        fprintf(file, "\nacc-name: %s", tgba.promise_count ? "Buchi" : "all");
    fprintf(file, "\nAcceptance: %d %s", tgba.promise_count, tgba.promise_count ? "" : "t");
    for (int set = 0; set < tgba.promise_count; set++)
        fprintf(file, "%sInf(%d)", set ? "&" : "", set);
    fputs("\nproperties: trans-labels explicit-labels trans-acc\n--BODY--\n", file);
}

void export_hoa(const struct property *property, struct tgba tgba, FILE *file) {
    const struct automaton *automaton = tgba.automaton;
    written_edges edges = {0};
    for (uint32_t state = 0; state < automaton->states.count; state++) {
        FOR_OUT_EDGES(edge, automaton, state) {
            APPEND(
                automaton->work, edges,
                {state, edge->target, edge->promises, cover_of(automaton->diagrams, edge->label)});
        }
    }
    write_hoa_header(property, tgba, file);
    for (uint32_t state = 0, i = 0; state < automaton->states.count; state++) {
        fprintf(file, "State: %u\n", state);
        for (; i < edges.count && edges.at[i].source == state; i++) {
            fputc('[', file);
            write_label(property, edges.at[i].label, HOA, file);
            fprintf(file, "] %u", edges.at[i].target);
            int kept = 0;
            for (int set = 0; set < tgba.promise_count; set++)
                if (!(edges.at[i].promises >> set & 1)) fprintf(file, kept++ ? " %d" : " {%d", set);
            fputs(kept ? "}\n" : "\n", file);
        }
    }
    fputs("--END--\n", file);
}

/* An edge to each state at a leaf of `root`. `by_node` remembers them, with a "state" a node. */
static const edge_list *edges_below(struct automaton *by_node, diagram root) {
    struct diagrams *diagrams = by_node->diagrams;
    const edge_list *edges = &by_node->states.at[root].edges;
    if (edges->count) return edges;
    struct diagram_node node = diagrams->nodes.at[root];
    if (node.bit == LEAF)
        automaton_add_edge(by_node, root, (struct edge){0, DIAGRAM_TRUE, node.low});
    for (int value = 0; value < 2 && node.bit != LEAF; value++) {
        const edge_list *below = edges_below(by_node, value ? node.high : node.low);
        for (uint32_t i = 0; i < below->count; i++) {
            struct edge edge = below->at[i];
            edge.label = value ? diagram_branch(diagrams, node.bit, DIAGRAM_FALSE, edge.label)
                               : diagram_branch(diagrams, node.bit, edge.label, DIAGRAM_FALSE);
            automaton_add_edge(by_node, root, edge);
        }
    }
    automaton_merge_edges(by_node, root);
    return edges;
}

void export_dot(const struct property *property, const struct dfa *monitor, FILE *file) {
    struct diagrams *diagrams = monitor->diagrams;
    struct automaton *by_node = automaton_new(diagrams);
    by_node->states.at = NEW(diagrams->work, struct automaton_state, diagrams->nodes.count);
    written_edges edges = {0};
    for (uint32_t state = 0; state < monitor->states.count; state++) {
        const edge_list *own = edges_below(by_node, monitor->states.at[state].successors);
        for (uint32_t i = 0; i < own->count; i++)
            APPEND(diagrams->work, edges,
                   {state, own->at[i].target, 0, cover_of(diagrams, own->at[i].label)});
    }

    static const char *const looks[] = {
        [FAILED] = "label=\"F\", style=filled, fillcolor=\"#f4b6b6\"",
        [OWING] = "label=\"?\"",
        [CONTENT] = "label=\"?\"",
        [SATISFIED] = "label=\"T\", style=filled, fillcolor=\"#b9e4b9\"",
    };
    fputs("digraph monitor {\n  rankdir=LR;\n  labelloc=t;\n  label=\"", file);
    write_text(property->text, DOT, file);
    fputs("\";\n  node [shape=circle];\n  start [shape=point];\n  start -> 0;\n", file);
    for (uint32_t state = 0; state < monitor->states.count; state++)
        fprintf(file, "  %u [%s];\n", state, looks[monitor->states.at[state].standing]);
    for (uint32_t i = 0; i < edges.count; i++) {
        fprintf(file, "  %u -> %u [label=\"", edges.at[i].source, edges.at[i].target);
        write_label(property, edges.at[i].label, DOT, file);
        fputs("\"];\n", file);
    }
    fputs("}\n", file);
}
