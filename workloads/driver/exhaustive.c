/* Every combination of structures of one size, with keys up to their order.
 *
 * The enumerator gives keys as many values as the size. Of the inputs whose keys are in the same
 * order, one uses the values from 0 up without a gap. That one is kept, and its keys are spread out
 * so that arguments can fall between them. */
#include "workloads/driver/driver.h"

enum { FIRST_PAYLOAD = 100, SMALLEST_RULED_CAPACITY = 16 };

struct sweep {
    struct work *work;
    const struct shift *shift;
    struct worker *worker;
    struct draft structures; /* as enumerated */
    uint64_t *used;          /* by field: the values that its family has */
    uint64_t ordinal;
    uint32_t hash_modulus;
    tri_status status;
};

static long long dial_limit(const struct subject *subject, const struct dial *dial, size_t measure,
                            size_t size) {
    number capacity = subject->has_ruled_capacity
                          ? number_max((number)2 * measure, SMALLEST_RULED_CAPACITY)
                          : (number)measure + 1;
    capacity = number_min(capacity, TRI_LARGEST_SIZE);
    switch (dial->kind) {
    case DIAL_KEY: return size ? (long long)size - 1 : 0;
    case DIAL_NUMBER: return (long long)size;
    case DIAL_PAYLOAD: break;
    case DIAL_CAPACITY: return (long long)capacity;
    case DIAL_OFFSET:
        return (long long)number_clamp(subject->widest_array, capacity, TRI_MOST_VALUES - 1);
    }
    return 0;
}

tri_status subject_enumerate(const struct subject *subject, size_t measure, size_t size,
                             tri_visitor *visit, void *context) {
    const struct type *root = subject->parameter->target;
    if (subject->may_be_null && !measure) {
        visit(NULL, context);
        return TRI_OK;
    }
    tri_bound bounds[subject->dials.count + subject->linked.count + subject->bounds.count + 1],
        *next = bounds;
    FOR_EACH(dial, &subject->dials)
        *next++ = (tri_bound){
            dial->name, 0,
            (long long)number_min(dial_limit(subject, dial, measure, size), dial->field->most)};
    /* An array may be what reaches the measure, with fewer objects. */
    FOR_EACH(type, &subject->linked)
        if (subject->has_arrays && *type != root)
            *next++ = (tri_bound){(*type)->name, 0, (long long)measure};
    FOR_EACH(bound, &subject->bounds) *next++ = *bound;
    *next = (tri_bound){0};
    tri_status status = tri_enumerate_(
        (tri_description *)root->description,
        &(tri_enumeration){.size = measure, .bounds = bounds, .quiet = true}, visit, context, NULL);
    return status == TRI_UNSATISFIABLE ? TRI_OK : status;
}

static bool is_rank(const struct plan *plan, const struct field *field, int64_t value) {
    return field->kind == TRI_FIELD_INTEGER && plan->flow.usages[field->id] == USED_AS_KEY &&
           value >= 0 && value < TRI_LARGEST_SIZE;
}

/* The size that the values alone give the input, or SIZE_MAX if some keys leave a gap. */
static size_t measure_values(const struct sweep *sweep) {
    const struct plan *plan = sweep->shift->plan;
    struct draft draft = sweep->structures;
    size_t size = 0, families = plan->model->field_count + FIRST_FAMILY;
    memset(sweep->used, 0, families * sizeof *sweep->used);
    for (uint32_t id = CALL_OBJECT + 1; id < draft.input->object_count; id++) {
        FOR_EACH(field, &draft_type(draft, id)->stored) {
            int64_t value = *draft_cell(draft, id, *field);
            const struct dial *dial = plan->dials[(*field)->id];
            if (is_rank(plan, *field, value))
                sweep->used[plan->flow.families[(*field)->id]] |= (uint64_t)1 << value;
            else if (dial && dial->kind == DIAL_NUMBER && (size_t)value > size)
                size = (size_t)value;
        }
    }
    for (size_t family = 0; family < families; family++) {
        uint64_t used = sweep->used[family];
        if (used & (used + 1)) return SIZE_MAX;
        if (used && (size_t)__builtin_popcountll(used) > size)
            size = (size_t)__builtin_popcountll(used);
    }
    return size;
}

static void spread_values(const struct plan *plan, struct draft draft, size_t size) {
    number payload = FIRST_PAYLOAD;
    for (uint32_t id = CALL_OBJECT + 1; id < draft.input->object_count; id++) {
        FOR_EACH(stored, &draft_type(draft, id)->stored) {
            const struct field *field = *stored;
            int64_t *cell = draft_cell(draft, id, field), stride = plan->strides[field->id];
            if (is_rank(plan, field, *cell) && (number)stride * size <= field->most)
                *cell = stride * (*cell + 1) - 1;
            else if (plan->dials[field->id] && plan->dials[field->id]->kind == DIAL_PAYLOAD)
                *cell = (int64_t)(payload++ % (field->most + 1));
        }
    }
}

static void test_structures(struct sweep *sweep, size_t measure) {
    const struct shift *shift = sweep->shift;
    size_t of_values = measure_values(sweep);
    if ((of_values > measure ? of_values : measure) != shift->size ||
        !worker_claims(shift->plan, sweep->worker, sweep->ordinal++))
        return;
    input_copy(&sweep->worker->input, sweep->structures.input);
    sweep->worker->input.hash_modulus = sweep->hash_modulus;
    spread_values(shift->plan, worker_draft(sweep->work, shift->plan, sweep->worker), shift->size);
    sweep->status = test_all_arguments(shift->plan, sweep->worker);
}

/* The choice of a structure for one subject, after those before it. */
struct level {
    struct sweep *sweep;
    uint32_t index;
    size_t spent, measure;
    const void *structure;
};

static void choose_structures(struct sweep *sweep, uint32_t index, size_t spent);

static tri_status take_structure(struct work *work, void *context) {
    const struct level *level = context;
    struct sweep *sweep = level->sweep;
    const struct field *parameter = sweep->shift->plan->subjects.at[level->index].parameter;
    struct draft draft = {work, sweep->structures.model, sweep->structures.input};
    struct input_mark mark = input_mark(draft.input);
    *draft_cell(draft, CALL_OBJECT, parameter) =
        draft_capture(draft, parameter->target, level->structure);
    if (plan_measure(draft, mark.objects) == level->measure)
        choose_structures(sweep, level->index + 1, level->spent + level->measure);
    input_rewind(draft.input, mark);
    return sweep->status;
}

/* A failure must not jump past the enumerator, so each visit is a work of its own. */
static bool visit_structure(const void *structure, void *context) {
    struct level *level = context;
    const struct shift *shift = level->sweep->shift;
    level->structure = structure;
    level->sweep->status = work_run(take_structure, level);
    bool is_late =
        shift->plan->test.in_process && shift->deadline > 0 && driver_now() > shift->deadline;
    return level->sweep->status == TRI_OK && !is_late;
}

static void choose_structures(struct sweep *sweep, uint32_t index, size_t spent) {
    const struct plan *plan = sweep->shift->plan;
    size_t size = sweep->shift->size;
    if (index == plan->subjects.count) {
        /* With no structure, the size is only how far the integers range. */
        test_structures(sweep, index ? spent : size);
        return;
    }
    const struct subject *subject = &plan->subjects.at[index];
    for (uint32_t earlier = 0; plan->test.aliases && earlier < index; earlier++) {
        const struct field *other = plan->subjects.at[earlier].parameter;
        int64_t same = *draft_cell(sweep->structures, CALL_OBJECT, other);
        if (other->target != subject->parameter->target || !same || sweep->status != TRI_OK)
            continue;
        *draft_cell(sweep->structures, CALL_OBJECT, subject->parameter) = same;
        choose_structures(sweep, index + 1, spent);
    }
    bool takes_rest = index + 1 == plan->subjects.count && plan->values_follow_objects;
    struct level level = {sweep, index, spent, takes_rest ? size - spent : 0, NULL};
    for (; spent + level.measure <= size && sweep->status == TRI_OK; level.measure++) {
        tri_status status =
            subject_enumerate(subject, level.measure, size, visit_structure, &level);
        if (sweep->status == TRI_OK) sweep->status = status;
    }
}

tri_status test_size(struct work *work, const struct shift *shift, struct worker *worker) {
    const struct plan *plan = shift->plan;
    struct sweep sweep = {
        .work = work,
        .shift = shift,
        .worker = worker,
        .structures = {work, plan->model, ALLOCATE(&work->lasting, struct input, 1)},
        .used = ALLOCATE(&work->lasting, uint64_t, plan->model->field_count + FIRST_FAMILY),
        .hash_modulus = plan->hash ? (uint32_t)plan->hash->least : 0};
    worker->size = shift->size;
    do {
        use_hash_modulus(sweep.hash_modulus);
        draft_start(sweep.structures);
        choose_structures(&sweep, 0, 0);
    } while (plan->hash && sweep.status == TRI_OK && ++sweep.hash_modulus <= plan->hash->most);
    return sweep.status;
}
