#include "solvers/enumerate/scope.h"

static bool equates(const struct term *formula, const struct term *self,
                    const struct field *field) {
    if (formula->op == OP_AND)
        return equates(formula->a, self, field) || equates(formula->b, self, field);
    for (int side = 0; formula->op == OP_EQUAL && side < 2; side++) {
        const struct term *cell = side ? formula->b : formula->a,
                          *other = side ? formula->a : formula->b;
        if (cell->op == OP_FIELD && cell->a == self && cell->field == field &&
            other->op != OP_FIELD)
            return true;
    }
    return false;
}

static bool is_defined(const struct tri_model *model, const struct field *field) {
    FOR_EACH(clause, &model->statements)
        if (clause->kind == STATEMENT_INVARIANT &&
            equates(clause->term->b, clause->term->variable, field))
            return true;
    return false;
}

static bool measures_array(const struct field *field) {
    FOR_EACH(array, &field->owner->stored)
        if ((*array)->length == field || (*array)->capacity == field) return true;
    return false;
}

static struct bounds default_values(const struct scope *scope, const struct field *field,
                                    bool trusts_equations) {
    number size = scope->request->size;
    bool is_declared = field->is_bool || field->description->first <= field->description->last;
    if (is_declared ||
        (trusts_equations && !measures_array(field) && is_defined(scope->model, field)))
        return (struct bounds){field->least, field->most};
    bool counts =
        measures_array(field) || field->owner == scope->root || is_defined(scope->model, field);
    return (struct bounds){0, number_min(counts ? size : number_max(size - 1, 0), field->most)};
}

static void set_defaults(const struct scope *scope, bool trusts_equations) {
    uint32_t size = (uint32_t)scope->request->size, kinds = 0;
    FOR_EACH(type, &scope->model->types) {
        FOR_EACH(field, &(*type)->stored) {
            if (!(*field)->target)
                scope->values[(*field)->id] = default_values(scope, *field, trusts_equations);
            if ((*field)->target && (*field)->kind == TRI_FIELD_LINK && !(*field)->passing &&
                (*type)->description != scope->model->call->description &&
                (!(*type)->description || (*type)->description->invariant))
                scope->objects[(*field)->target->id].most = size;
        }
    }
    FOR_EACH(type, &scope->model->types)
        kinds += scope->objects[(*type)->id].most && !type_is_featureless(*type);
    FOR_EACH(type, &scope->model->types) {
        struct fresh_range *objects = &scope->objects[(*type)->id];
        if (*type == scope->root && objects->most) objects->most--;
        if (kinds == 1 && !scope->request->up_to && !type_is_featureless(*type))
            objects->least = objects->most;
    }
}

static _Noreturn void refuse(struct work *work, const tri_bound *bound, const char *reason) {
    work_fail(work, TRI_BAD_INPUT, "the bound \"%s\", from %lld to %lld, %s", bound->name,
              bound->least, bound->most, reason);
}

static void bound_field(struct work *work, const struct scope *scope, const struct field *field,
                        const tri_bound *bound) {
    if (field->kind == TRI_FIELD_ARRAY && !field->target->description)
        field = field->target->stored.at[0];
    if (field->kind != TRI_FIELD_INTEGER)
        refuse(work, bound, "names a field that holds no integers");
    if (bound->least < field->least || bound->most > field->most)
        refuse(work, bound, "is outside what the field can hold");
    if ((number)bound->most - bound->least >= TRI_MOST_VALUES)
        refuse(work, bound, "is past the limit of 65536 values");
    if (measures_array(field) && (bound->least < 0 || bound->most > TRI_LARGEST_SIZE))
        refuse(work, bound, "is outside the limits of an array, 0 to 64");
    scope->values[field->id] = (struct bounds){bound->least, bound->most};
}

static void apply_bound(struct work *work, const struct scope *scope, const tri_bound *bound) {
    size_t length = strcspn(bound->name, ".");
    if (bound->least > bound->most) refuse(work, bound, "is empty");
    FOR_EACH(type, &scope->model->types) {
        if (*type == scope->model->call || !(*type)->description ||
            strlen((*type)->name) != length || strncmp((*type)->name, bound->name, length) != 0)
            continue;
        if (!bound->name[length]) {
            uint32_t itself = *type == scope->root;
            if (bound->least < itself || bound->most > TRI_LARGEST_SIZE)
                refuse(work, bound, "is outside the limits of a number of objects, up to 64");
            scope->objects[(*type)->id] = (struct fresh_range){(uint32_t)bound->least - itself,
                                                               (uint32_t)bound->most - itself};
            return;
        }
        FOR_EACH(field, &(*type)->stored) {
            if (strcmp((*field)->name, bound->name + length + 1) != 0) continue;
            bound_field(work, scope, *field, bound);
            return;
        }
    }
    refuse(work, bound, "names no described type, or type.field, that the structure leads to");
}

struct scope scope_resolve(struct work *work, const struct tri_model *model,
                           const tri_enumeration *request, bool trusts_equations) {
    if (request->size > TRI_LARGEST_SIZE)
        work_fail(work, TRI_BAD_INPUT, "the size %zu is past the limit of %d", request->size,
                  TRI_LARGEST_SIZE);
    struct scope scope = {request, model, model->call->stored.at[0]->target,
                          ZEROED(&work->lasting, struct fresh_range, model->types.count),
                          ZEROED(&work->lasting, struct bounds, model->field_count)};
    set_defaults(&scope, trusts_equations);
    for (const tri_bound *bound = request->bounds; bound && bound->name; bound++)
        apply_bound(work, &scope, bound);
    return scope;
}
