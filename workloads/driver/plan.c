#include "workloads/driver/plan.h"

#include "solvers/enumerate/scope.h"
#include "solvers/options.h"

static bool links_to_itself(const struct type *type) {
    FOR_EACH(field, &type->stored)
        if ((*field)->kind == TRI_FIELD_LINK && (*field)->target == type) return true;
    return false;
}

static bool leads_to(const struct type *from, const struct type *to, bool *is_seen) {
    FOR_EACH(field, &from->stored) {
        const struct type *target = (*field)->target;
        if (!target || is_seen[target->id]) continue;
        is_seen[target->id] = true;
        if (target == to || leads_to(target, to, is_seen)) return true;
    }
    return false;
}

static bool reaches(const struct type *from, const struct type *to) {
    return leads_to(from, to, (bool[UINT8_MAX]){0});
}

static bool is_input(const struct field *parameter) {
    return !parameter->global && !(parameter->passing & (TRI_PASS_OUT | TRI_PASS_RESULT));
}

static bool seeks(const struct term *formula, const struct field *parameter) {
    if (!formula) return false;
    if (formula->op == OP_AND) return seeks(formula->a, parameter) || seeks(formula->b, parameter);
    return formula->op == OP_IN && formula->a->op == OP_FIELD && formula->a->field == parameter;
}

/* Whether the parameter is one of the objects of another, rather than a structure of its own. */
static bool is_part(const struct tri_model *model, const struct field *parameter) {
    bool is_sought = false, is_later = false;
    FOR_EACH(statement, &model->statements)
        is_sought |= statement->kind == STATEMENT_REQUIRES && seeks(statement->term, parameter);
    FOR_EACH(branch, &model->cases) is_sought |= seeks(branch->guard, parameter);
    FOR_EACH(stored, &model->call->stored) {
        const struct field *other = *stored;
        is_later |= other == parameter;
        if (other == parameter || !other->target || !is_input(other) ||
            other->passing & TRI_PASS_DETACHED || !reaches(other->target, parameter->target))
            continue;
        if (is_sought || !reaches(parameter->target, other->target)) return true;
        if (other->target != parameter->target && !is_later) return true;
    }
    return false;
}

/* An array of integers is bounded under its own name. */
static const struct field *bounded_by(const struct field *field) {
    return field->kind == TRI_FIELD_ARRAY && !field->target->description
               ? field->target->stored.at[0]
               : field;
}

static const char *bound_name(struct work *work, const struct field *field) {
    size_t size = strlen(field->owner->name) + strlen(field->name) + 2;
    char *name = arena_allocate(&work->lasting, size);
    snprintf(name, size, "%s.%s", field->owner->name, field->name);
    return name;
}

struct planner {
    struct work *work;
    struct plan plan;
    bool *is_used; /* by bound */
};

static const tri_bound *find_bound(struct planner *planner, const char *name) {
    const tri_bound *bounds = planner->plan.test.bounds, *found = NULL;
    for (const tri_bound *bound = bounds; bound && bound->name; bound++)
        if (!strcmp(bound->name, name)) found = bound, planner->is_used[bound - bounds] = true;
    return found;
}

static bool is_declared(const struct field *field) {
    return field->is_bool || field->description->first <= field->description->last;
}

static bool *find_exact_fields(struct planner *planner) {
    const struct tri_model *model = planner->plan.model;
    bool *is_exact = ZEROED(&planner->work->lasting, bool, model->field_count);
    FOR_EACH(type, &model->types) {
        for (uint32_t i = 0; (*type)->description && i < (*type)->stored.count; i++) {
            const struct field *field = (*type)->stored.at[i], *cell = bounded_by(field);
            if (field->length) is_exact[field->length->id] = true;
            if (field->capacity) is_exact[field->capacity->id] = true;
            if (cell->kind != TRI_FIELD_INTEGER) continue;
            is_exact[cell->id] |=
                is_declared(cell) || cell->global ||
                (*type == model->call
                     ? is_input(field) && find_bound(planner, field->name)
                     : find_bound(planner, bound_name(planner->work, field)) != NULL);
        }
    }
    return is_exact;
}

static const struct type *same_type(const struct tri_model *model, const struct type *type) {
    FOR_EACH(known, &model->types)
        if (type->description && (*known)->description == type->description) return *known;
    return NULL;
}

static void add_dial(struct planner *planner, struct subject *subject, const struct field *field) {
    const struct field *cell = bounded_by(field);
    bool is_header = cell->owner == subject->parameter->target && !subject->may_be_null;
    enum usage usage = planner->plan.flow.usages[cell->id];
    enum dial_kind kind = usage == USED_AS_KEY       ? DIAL_KEY
                          : usage == USED_AS_PAYLOAD ? DIAL_PAYLOAD
                          : is_header                ? DIAL_OFFSET
                                                     : DIAL_NUMBER;
    FOR_EACH(array, &field->owner->stored) {
        if ((*array)->length == field) return;
        if ((*array)->capacity == field) kind = DIAL_CAPACITY;
    }
    uint32_t rules = 0; /* one of them only says that the length fits */
    FOR_EACH(clause, &planner->plan.model->statements)
        rules += clause->kind == STATEMENT_INVARIANT && term_mentions(clause->term, field);
    subject->has_ruled_capacity |= kind == DIAL_CAPACITY && rules > 1;
    PUSH(&planner->work->lasting, &subject->dials,
         (struct dial){bound_name(planner->work, field), cell, kind});
}

static void add_linked(struct planner *planner, struct subject *subject, const struct type *type) {
    FOR_EACH(known, &subject->linked)
        if (*known == type) return;
    PUSH(&planner->work->lasting, &subject->linked, type);
}

/* `own` is the same type in the model that the enumerator uses. */
static void survey_type(struct planner *planner, struct subject *subject, const struct scope *scope,
                        const struct type *type, const struct type *own) {
    struct arena *arena = &planner->work->lasting;
    const tri_bound *bound = find_bound(planner, type->name);
    if (bound) PUSH(arena, &subject->bounds, *bound);
    FOR_EACH(stored, &type->stored) {
        const struct field *field = *stored, *cell = bounded_by(field);
        struct bounds values = scope->values[bounded_by(own->stored.at[field->cell])->id];
        subject->has_arrays |= field->kind == TRI_FIELD_ARRAY;
        if (field->fixed_extent > subject->widest_array)
            subject->widest_array = field->fixed_extent;
        if (cell->kind == TRI_FIELD_LINK) add_linked(planner, subject, cell->target);
        if (field->kind > TRI_FIELD_LINK) planner->plan.values_follow_objects = false;
        if ((bound = find_bound(planner, bound_name(planner->work, field))))
            PUSH(arena, &subject->bounds, *bound);
        else if (cell->kind == TRI_FIELD_INTEGER && !is_declared(cell) && values.high != cell->most)
            add_dial(planner, subject, field);
    }
}

static void add_subject(struct planner *planner, const struct field *parameter) {
    struct work *work = planner->work;
    struct plan *plan = &planner->plan;
    struct subject subject = {.parameter = parameter,
                              .may_be_null = links_to_itself(parameter->target)};
    const struct tri_model *own =
        model_of_type(work, (tri_description *)parameter->target->description);
    struct scope scope = scope_resolve(work, own, &(tri_enumeration){.size = 1}, true);
    FOR_EACH(own_type, &own->types) {
        const struct type *type = same_type(plan->model, *own_type);
        if (type && (type == parameter->target || reaches(parameter->target, type)))
            survey_type(planner, &subject, &scope, type, *own_type);
    }
    uint32_t keys = 0;
    FOR_EACH(dial, &subject.dials) {
        plan->dials[dial->field->id] = dial;
        bool is_header = dial->field->owner == parameter->target && !subject.may_be_null;
        if (dial->kind == DIAL_NUMBER || (dial->kind == DIAL_KEY && (keys++ || is_header)))
            plan->values_follow_objects = false;
    }
    PUSH(&work->lasting, &plan->subjects, subject);
}

static void add_arguments(struct planner *planner, const struct field *parameter) {
    struct arena *arena = &planner->work->lasting;
    struct plan *plan = &planner->plan;
    const tri_bound *bound = parameter->target ? NULL : find_bound(planner, parameter->name);
    if (bound &&
        (bound->least > bound->most || bound->least < parameter->least ||
         bound->most > parameter->most || (number)bound->most - bound->least >= TRI_MOST_VALUES))
        work_fail(planner->work, TRI_BAD_INPUT,
                  "the bound \"%s\" must hold from 1 to %d values that the parameter can take",
                  bound->name, TRI_MOST_VALUES);
    PUSH(arena, &plan->arguments, (struct argument){parameter, NULL, bound});
    if (!parameter->target || !(parameter->passing & TRI_PASS_DETACHED)) return;
    FOR_EACH(field, &parameter->target->stored)
        if ((*field)->kind == TRI_FIELD_INTEGER)
            PUSH(arena, &plan->arguments,
                 (struct argument){*field, parameter,
                                   find_bound(planner, bound_name(planner->work, *field))});
}

/* Between two keys there is room for all the arguments of their family, in any order. */
static void set_strides(struct work *work, struct plan *plan) {
    plan->strides = ZEROED(&work->lasting, uint32_t, plan->model->field_count);
    for (uint32_t id = 0; id < plan->model->field_count; id++) {
        plan->strides[id] = 1;
        FOR_EACH(argument, &plan->arguments)
            plan->strides[id] +=
                plan->flow.families[argument->field->id] == plan->flow.families[id];
    }
}

static void check_bounds(struct planner *planner) {
    struct plan *plan = &planner->plan;
    plan->hash = find_bound(planner, "hash");
    if (plan->hash && (plan->hash->least < 1 || plan->hash->least > plan->hash->most ||
                       plan->hash->most > TRI_MOST_VALUES))
        work_fail(planner->work, TRI_BAD_INPUT, "the bound \"hash\" must lie within 1 to %d",
                  TRI_MOST_VALUES);
    for (const tri_bound *bound = plan->test.bounds; bound && bound->name; bound++)
        if (!planner->is_used[bound - plan->test.bounds])
            work_fail(planner->work, TRI_BAD_INPUT,
                      "%s: the bound \"%s\" names no type, type.field or integer parameter",
                      plan->model->name, bound->name);
}

struct plan plan_make(struct work *work, tri_routine *contract, tri_any_function *function,
                      const tri_test *test) {
    const struct tri_model *model = model_of_contract(work, contract);
    size_t bounds = 0;
    while (test->bounds && test->bounds[bounds].name) bounds++;
    struct planner planner = {
        work,
        {.test = *test,
         .contract = contract,
         .function = function,
         .model = model,
         .maker = {options_in_force().allocator, test->prepare},
         .dials = ZEROED(&work->lasting, const struct dial *, model->field_count),
         .values_follow_objects = true},
        ZEROED(&work->lasting, bool, bounds)};
    planner.plan.flow = flow_analyse(&work->lasting, model, find_exact_fields(&planner));
    FOR_EACH(stored, &model->call->stored) {
        const struct field *parameter = *stored;
        if (!is_input(parameter)) continue;
        if (parameter->target && !(parameter->passing & TRI_PASS_DETACHED) &&
            !is_part(model, parameter))
            add_subject(&planner, parameter);
        else
            add_arguments(&planner, parameter);
    }
    set_strides(work, &planner.plan);
    check_bounds(&planner);
    return planner.plan;
}

size_t plan_measure(struct draft draft, uint32_t first) {
    uint32_t counts[UINT8_MAX];
    memset(counts, 0, draft.model->types.count * sizeof *counts);
    size_t size = 0;
    for (uint32_t id = first; id < draft.input->object_count; id++) {
        const struct input_object *object = &draft.input->objects[id];
        size_t count = 0;
        if (object->owner)
            count = draft_type(draft, object->owner)->stored.at[object->cell]->length
                        ? object->index + 1
                        : 0;
        else if (id != first || links_to_itself(draft_type(draft, id)))
            count = ++counts[object->type];
        if (count > size) size = count;
    }
    return size;
}
