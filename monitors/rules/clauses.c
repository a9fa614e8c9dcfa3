/* Heap invariants as atoms. A false one is only a truth value, so nothing is spent explaining it.
 */
#include "contracts/evaluator/evaluator.h"

#include <tritium/monitor.h>

struct question {
    tri_description *type;
    const char *clause;
    const void *object;
};

static bool is_asked(const struct question *question, const struct statement *statement) {
    return statement->kind == STATEMENT_INVARIANT &&
           (!question->clause || !strcmp(statement->name, question->clause));
}

static tri_status find(struct work *work, void *context) {
    const struct question *question = context;
    const struct tri_model *model = model_of_type(work, question->type);
    FOR_EACH(statement, &model->statements)
        if (is_asked(question, statement)) return TRI_OK;
    if (!question->clause) return TRI_OK;
    return status_fail(TRI_BAD_INPUT, "%s has no clause \"%s\"", question->type->name,
                       question->clause);
}

static tri_status sample(struct work *work, void *context) {
    struct question *question = context;
    struct heap heap;
    struct evaluator evaluator;
    heap_start(&heap, work, model_of_type(work, question->type), &question->object);
    evaluator_start(&evaluator, &heap);
    if (!heap_read(&heap, BEFORE)) return TRI_VIOLATED;
    FOR_EACH(statement, &heap.model->statements)
        if (is_asked(question, statement) && !evaluate_holds(&evaluator, BEFORE, statement->term))
            return TRI_VIOLATED;
    return TRI_OK;
}

tri_status tri_find_clause(tri_description *type, const char *clause) {
    return work_run(find, &(struct question){type, clause, NULL});
}

tri_status tri_sample_clause(tri_description *type, const char *clause, uintptr_t object) {
    return work_run(sample, &(struct question){type, clause, (const void *)object});
}
