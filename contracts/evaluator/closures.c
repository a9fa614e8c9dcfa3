/* Evaluates what follows links: closures, chains, trees, and the tables that answer for every
 * object at once. None of it recurses, so neither depth nor cycles matter. */
#include "contracts/evaluator/evaluator.h"

struct walk {
    struct evaluator *evaluator;
    struct memo *memo;
    uint32_t met_again;
};

static struct walk start_walk(struct evaluator *evaluator, struct memo *memo) {
    uint32_t objects = evaluator->heap->objects.count;
    if (memo->table.count < objects || ++memo->mark == 0) {
        RESERVE(evaluator->arena, &memo->table, objects);
        memset(memo->table.at, 0, objects * sizeof(uint32_t));
        memo->table.count = objects;
        memo->mark = 1;
    }
    collection_clear(&memo->own);
    return (struct walk){evaluator, memo, 0};
}

static inline void visit(struct walk *walk, uint32_t object) {
    struct memo *memo = walk->memo;
    if (memo->table.at[object] != memo->mark) {
        memo->table.at[object] = memo->mark;
        collection_add_object(walk->evaluator->arena, &memo->own, object);
    } else if (!walk->met_again) {
        walk->met_again = object;
    }
}

static void visit_all(struct walk *walk, const struct term *objects) {
    if (objects->op == OP_CONCAT) {
        visit_all(walk, objects->a);
        visit_all(walk, objects->b);
        return;
    }
    const struct collection *elements = evaluate_collection(walk->evaluator, objects);
    for (uint32_t i = 0; i < elements->count; i++)
        visit(walk, (uint32_t)collection_at(elements, i));
}

/* Whether a link is NULL cannot be predicted, so this loop does not branch on it. */
static void follow_links(struct walk *walk, const struct field *const *links) {
    const struct heap *heap = walk->evaluator->heap;
    const int64_t *cells = heap->cells[walk->evaluator->moment].at;
    struct collection *found = &walk->memo->own;
    RESERVE(walk->evaluator->arena, &found->own_objects, heap->objects.count);
    uint32_t *marks = walk->memo->table.at, *queue = found->own_objects.at;
    uint32_t mark = marks[0] = walk->memo->mark, count = found->count, met_again = walk->met_again;
    for (uint32_t i = 0; i < count; i++) {
        const int64_t *row = cells + heap->objects.at[queue[i]].row;
        for (const struct field *const *link = links; *link; link++) {
            uint32_t target = (uint32_t)row[(*link)->cell], is_new = marks[target] != mark;
            marks[target] = mark;
            queue[count] = target;
            count += is_new;
            met_again |= target & -(uint32_t)(!is_new & !met_again);
        }
    }
    found->objects = queue;
    found->count = found->own_objects.count = count;
    walk->met_again = met_again;
}

/* Walks from the objects `term->a` by the step `term->b`. */
void compute_closure(struct evaluator *evaluator, const struct term *term, struct memo *memo) {
    const struct term *step = term->b;
    struct walk walk = start_walk(evaluator, memo);
    visit_all(&walk, term->a);
    if (step->links) follow_links(&walk, step->links);
    for (uint32_t i = 0; !step->links && i < memo->own.count && !evaluator->undefined; i++) {
        evaluator_bind(evaluator, step->variable, memo->own.objects[i]);
        visit_all(&walk, step->a);
    }
    work_spend(evaluator->heap->work, memo->own.count);
    memo->met_again = walk.met_again;
}

uint32_t find_shared(struct evaluator *evaluator, const struct term *tree, struct memo *memo) {
    if (tree->c->a == tree->a) return evaluator_memo(evaluator, tree->c)->met_again;
    compute_closure(evaluator, tree, memo);
    return memo->met_again;
}

void compute_chain(struct evaluator *evaluator, const struct term *term, struct memo *memo) {
    number start = evaluate(evaluator, term->a), stop = evaluate(evaluator, term->b);
    if (start < 0 || evaluator->undefined) return;
    for (uint32_t object = (uint32_t)start; object && object != stop;) {
        if (memo->own.count == evaluator->heap->objects.count) {
            evaluator_undefined(evaluator, term);
            break;
        }
        collection_add_object(evaluator->arena, &memo->own, object);
        object = (uint32_t)heap_bits(evaluator->heap, evaluator->moment, object, term->field);
        if (object == start) break;
    }
    work_spend(evaluator->heap->work, memo->own.count);
}

static void build_graph(struct evaluator *evaluator, const struct term *step, struct graph *graph) {
    const struct heap *heap = evaluator->heap;
    graph_clear(evaluator->arena, graph, heap->objects.count);
    RESERVE(evaluator->arena, &graph->edges, heap->objects.count);
    for (uint32_t object = 0; object < heap->objects.count; object++) {
        for (const struct field *const *link = step->links;
             heap->objects.at[object].type == step->type->id && *link; link++) {
            uint32_t target = (uint32_t)heap_bits(heap, evaluator->moment, object, *link);
            if (target) PUSH(evaluator->arena, &graph->edges, target);
        }
        graph_end_vertex(graph);
    }
    graph_find_components(evaluator->arena, graph);
}

/* For each object, the one with the extreme value among all that it leads to. */
static void build_summary(struct evaluator *evaluator, const struct term *term, struct memo *memo) {
    const struct heap *heap = evaluator->heap;
    const struct graph *graph = evaluator_memo(evaluator, term->a)->graph;
    RESERVE(evaluator->arena, &memo->table, heap->objects.count);
    /* Flipping bits turns each order into that of signed words, with the best last. */
    uint64_t flip = (term->value == ARITHMETIC_MIN ? UINT64_MAX : 0) ^
                    (uint64_t)term->field->is_wide_unsigned << 63;
    for (uint32_t start = 0, end; start < graph->order.count; start = end) {
        end = graph_component_end(graph, start);
        uint32_t best = graph->order.at[start];
        int64_t best_rank = INT64_MIN;
        for (uint32_t i = start; i < end; i++)
            memo->table.at[graph->order.at[i]] = graph->order.at[i];
        if (heap->objects.at[best].type != term->a->type->id) continue;
        for (uint32_t i = start; i < end; i++) {
            uint32_t object = graph->order.at[i], edge = graph->starts.at[object];
            for (uint32_t rival = object;; rival = memo->table.at[graph->edges.at[edge++]]) {
                int64_t rank =
                    (int64_t)((uint64_t)heap_bits(heap, evaluator->moment, rival, term->field) ^
                              flip);
                if (rank > best_rank) best = rival, best_rank = rank;
                if (edge == graph->starts.at[object + 1]) break;
            }
        }
        for (uint32_t i = start; i < end; i++) memo->table.at[graph->order.at[i]] = best;
    }
}

/* Edges from each object to the members whose link points to it. */
static void build_inverse(struct evaluator *evaluator, const struct term *term,
                          struct graph *graph) {
    const struct heap *heap = evaluator->heap;
    const struct collection *owners = evaluate_collection(evaluator, term->a);
    RESERVE(evaluator->arena, &graph->starts, (size_t)heap->objects.count + 1);
    RESERVE(evaluator->arena, &graph->edges, owners->count);
    uint32_t *starts =
        memset(graph->starts.at, 0, ((size_t)heap->objects.count + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < owners->count; i++)
        starts[heap_bits(heap, evaluator->moment, owners->objects[i], term->field)]++;
    for (uint32_t object = 1; object <= heap->objects.count; object++)
        starts[object] += starts[object - 1];
    for (uint32_t i = owners->count; i-- > 0;)
        graph->edges
            .at[--starts[heap_bits(heap, evaluator->moment, owners->objects[i], term->field)]] =
            owners->objects[i];
}

void compute_table(struct evaluator *evaluator, const struct term *term, struct memo *memo) {
    work_spend(evaluator->heap->work, evaluator->heap->objects.count);
    if (term->op == OP_SUMMARY_TABLE) {
        build_summary(evaluator, term, memo);
        return;
    }
    if (!memo->graph) memo->graph = ZEROED(evaluator->arena, struct graph, 1);
    (term->op == OP_STEP ? build_graph : build_inverse)(evaluator, term, memo->graph);
}
