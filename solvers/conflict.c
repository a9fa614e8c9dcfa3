/* Names a small set of clauses that conflict, by leaving each out in turn and solving again. */
#include "solvers/execution.h"

enum { LEAST_STEPS = 2000000 };

static tri_status refute(struct work *work, void *execution) {
    (void)work;
    return execution_solve(execution) == REFUTED ? TRI_UNSATISFIABLE : TRI_GAVE_UP;
}

static bool is_still_refuted(struct execution *execution, uint64_t steps) {
    struct work *work = execution->work;
    execution->statistics.steps += work->steps;
    work->steps = work->next_look = 0;
    work->budget = steps;
    return work_try(work, refute, execution) == TRI_UNSATISFIABLE && !execution->generator;
}

tri_status explain_unsatisfiable(struct execution *execution) {
    const struct tri_model *model = execution->model;
    struct work *work = execution->work;
    uint64_t steps = 2 * work->steps + LEAST_STEPS, left = work->budget - work->steps;
    /* Each solve resets the arenas, so these live on the stack. */
    bool is_dropped[model->statements.count + 1];
    for (uint32_t i = 0; i < model->statements.count; i++)
        is_dropped[i] = !call_demands(&execution->call, &model->statements.at[i]);
    execution->is_dropped = is_dropped;
    execution->options.dimacs = NULL;
    for (uint32_t i = model->statements.count; i-- > 0 && left > 0;) {
        if (is_dropped[i]) continue;
        is_dropped[i] = true;
        is_dropped[i] = is_still_refuted(execution, steps < left ? steps : left);
        left -= work->steps < left ? work->steps : left;
    }
    execution->is_dropped = NULL;
    status_fail(TRI_UNSATISFIABLE,
                "%s: the contract is unsatisfiable for this call, within what it may modify, "
                "allocate and release",
                model->name);
    bool is_first = true;
    for (uint32_t i = 0; i < model->statements.count; i++) {
        const struct statement *clause = &model->statements.at[i];
        if (is_dropped[i]) continue;
        status_append("%s\n    the %s \"%s\" at %s:%d",
                      is_first ? "\n  these cannot all hold:" : "",
                      clause->kind == STATEMENT_INVARIANT ? "invariant" : "postcondition",
                      clause->name, clause->site.file, clause->site.line);
        is_first = false;
    }
    if (is_first)
        status_append("\n  whatever the clauses say, a released object stays linked, or a fresh "
                      "one cannot be");
    return TRI_UNSATISFIABLE;
}
