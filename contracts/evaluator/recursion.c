/* Evaluates recursive derived fields, once for each object, on a stack of bounded depth.
 *
 * Past that depth the evaluation is suspended: the objects under way stay on a list, and each is
 * started again from the top once the one after it is known. */
#include "contracts/evaluator/evaluator.h"

enum { DEEPEST = 64 };

enum progress { UNKNOWN, UNDER_WAY, KNOWN, UNDEFINED };

struct values {
    uint64_t time;
    uint32_t running; /* evaluations of the body that are on the C stack */
    VECTOR(uint8_t) progress;
    VECTOR(union {
        number scalar;
        struct collection *collection; /* keeps its storage from state to state */
    })
    value;
};

struct task {
    const struct term *use;
    uint32_t object;
    enum moment moment;
};

struct recursion {
    struct values *values[2]; /* by field */
    VECTOR(struct task) under_way;
    uint32_t depth;
};

const struct term suspended;

static struct values *values_of(struct evaluator *evaluator, const struct field *field) {
    if (!evaluator->recursion) {
        evaluator->recursion = ZEROED(evaluator->arena, struct recursion, 1);
        for (int moment = BEFORE; moment <= AFTER; moment++)
            evaluator->recursion->values[moment] =
                ZEROED(evaluator->arena, struct values, evaluator->heap->model->field_count);
    }
    struct values *values = &evaluator->recursion->values[evaluator->moment][field->id];
    if (values->time < evaluator->changed[evaluator->moment]) {
        uint32_t objects = evaluator->heap->objects.count;
        RESERVE(evaluator->arena, &values->progress, objects);
        RESERVE(evaluator->arena, &values->value, objects);
        while (values->value.count < objects)
            values->value.at[values->value.count++].collection = NULL;
        memset(values->progress.at, UNKNOWN, objects);
        values->time = evaluator->clock;
    }
    return values;
}

static void keep(struct evaluator *evaluator, struct collection **place,
                 const struct collection *source, bool is_map) {
    struct collection *copy =
        *place ? *place : (*place = ZEROED(evaluator->arena, struct collection, 1));
    collection_clear(copy);
    RESERVE(evaluator->arena, &copy->elements, source->count);
    for (uint32_t i = 0; i < source->count; i++) {
        collection_add(evaluator->arena, copy, collection_at(source, i));
        if (is_map) PUSH(evaluator->arena, &copy->values, source->values.at[i]);
    }
}

/* Works on the last task, which leaves the list unless it is suspended. */
static void work_on_last(struct evaluator *evaluator) {
    struct recursion *recursion = evaluator->recursion;
    struct task task = recursion->under_way.at[recursion->under_way.count - 1];
    const struct field *field = task.use->field;
    enum moment moment = evaluator->moment;
    evaluator->moment = task.moment;
    struct values *values = values_of(evaluator, field);
    number outer = evaluator->bindings[field->self->value].value;
    evaluator_bind(evaluator, field->self, task.object);
    recursion->depth++, values->running++;
    if (task.use->shape == SHAPE_SCALAR)
        values->value.at[task.object].scalar = evaluate(evaluator, field->body);
    else
        keep(evaluator, &values->value.at[task.object].collection,
             evaluate_collection(evaluator, field->body), task.use->shape == SHAPE_MAP);
    recursion->depth--, values->running--;
    evaluator_bind(evaluator, field->self, outer);
    evaluator->moment = moment;
    work_spend(evaluator->heap->work, 1);
    if (evaluator->undefined == &suspended) return;
    values->progress.at[task.object] = evaluator->undefined ? UNDEFINED : KNOWN;
    recursion->under_way.count--;
}

static const struct values *work_out(struct evaluator *evaluator, const struct term *use,
                                     uint32_t object) {
    if (evaluator->undefined) return NULL;
    struct values *values = values_of(evaluator, use->field);
    struct recursion *recursion = evaluator->recursion;
    if (values->progress.at[object] == UNKNOWN) {
        values->progress.at[object] = UNDER_WAY;
        PUSH(evaluator->arena, &recursion->under_way,
             (struct task){use, object, evaluator->moment});
        if (recursion->depth == DEEPEST || (values->running && !use->field->is_reentrant))
            evaluator->undefined = &suspended;
        else
            work_on_last(evaluator);
        while (recursion->depth == 0 && recursion->under_way.count) {
            evaluator->undefined = NULL;
            work_on_last(evaluator);
        }
    }
    if (values->progress.at[object] != KNOWN) evaluator_undefined(evaluator, use);
    return evaluator->undefined ? NULL : values;
}

number recursive_scalar(struct evaluator *evaluator, const struct term *term, number object) {
    if (object < 0) return term->field->at_null;
    const struct values *values = work_out(evaluator, term, (uint32_t)object);
    return values ? values->value.at[object].scalar : 0;
}

const struct collection *recursive_collection(struct evaluator *evaluator, const struct term *term,
                                              number object) {
    static const struct collection empty;
    const struct values *values = object < 0 ? NULL : work_out(evaluator, term, (uint32_t)object);
    return values ? values->value.at[object].collection : &empty;
}
