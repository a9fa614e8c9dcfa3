/* Turns a region of the heap into a window of cells.
 *
 * The region's links are open, and so are the links into it. They may point to its objects, and to
 * whatever one of them pointed to before. Old keys stay closed while there are links to change. */
#include "solvers/schedule.h"

enum { MOST_PARTS = 16 };

static void add_target(struct schedule *schedule, uint32_t object) {
    if (!object || schedule->marks[object] == schedule->mark) return;
    schedule->marks[object] = schedule->mark;
    PUSH(&schedule->execution->work->lasting, &schedule->window->targets, object);
}

/* Heights and colours change along the whole path, and colours also beside it. */
static void open_paths(struct schedule *schedule, const struct region *region) {
    struct execution *execution = schedule->execution;
    const uint32_t *parent = schedule_layout(schedule)->parent;
    schedule->mark++;
    FOR_EACH(start, &region->objects) {
        for (uint32_t object = *start;
             object > CALL_OBJECT && schedule->marks[object] != schedule->mark;
             object = parent[object]) {
            schedule->marks[object] = schedule->mark;
            window_open_object(execution, schedule->window, object, OPEN_SCALARS);
            FOR_EACH(field, &heap_type(&execution->call.heap, object)->stored) {
                uint32_t child = schedule_link(schedule, object, *field);
                if (child) window_open_object(execution, schedule->window, child, OPEN_SCALARS);
            }
        }
    }
}

/* What is inside a node, such as an array of children, opens with it. A header's arrays are too
 * long. */
static void open_with_parts(struct schedule *schedule, uint32_t object, bool is_thin) {
    const struct heap *heap = &schedule->execution->call.heap;
    add_target(schedule, object);
    window_open_object(schedule->execution, schedule->window, object,
                       OPEN_SCALARS | (schedule->frame->links ? 0 : OPEN_KEYS));
    FOR_EACH(field, &heap_type(heap, object)->stored) {
        if ((*field)->kind == TRI_FIELD_LINK &&
            !(is_thin && schedule_link(schedule, object, *field)) &&
            cell_is_free(schedule->execution, object, *field))
            window_open(&schedule->execution->call.heap, schedule->window, object, *field);
        struct targets parts = {0};
        if ((*field)->kind > TRI_FIELD_LINK)
            heap_targets(heap, schedule->moment, object, *field, &parts);
        for (uint32_t i = 0; i < parts.count && parts.count <= MOST_PARTS; i++)
            open_with_parts(schedule, parts.at[i], is_thin);
    }
}

/* A header's NULL link counts as one into the region, since that is where an empty structure
 * starts. */
static void open_links_into(struct schedule *schedule, uint32_t object, bool is_header) {
    FOR_EACH(field, &heap_type(&schedule->execution->call.heap, object)->stored) {
        if ((*field)->kind != TRI_FIELD_LINK) continue;
        uint32_t target = schedule_link(schedule, object, *field);
        if ((target ? schedule->marks[target] == schedule->mark : is_header) &&
            cell_is_free(schedule->execution, object, *field))
            window_open(&schedule->execution->call.heap, schedule->window, object, *field);
    }
}

/* Any slot of a header's array of links, such as a bucket, may be where the region belongs. */
static void open_doorways(struct schedule *schedule, const struct block *block) {
    const struct heap *heap = &schedule->execution->call.heap;
    if (!block->field ||
        schedule->frame->population[heap->objects.at[block->owner].type] > MOST_HEADERS)
        return;
    FOR_EACH(slot, &block->slots) {
        FOR_EACH(field, &block->field->target->stored) {
            uint32_t cell = heap_cell(heap, *slot, *field);
            if (!(*field)->target || schedule->window->is_open[cell] ||
                !cell_is_free(schedule->execution, *slot, *field))
                continue;
            window_open(heap, schedule->window, *slot, *field);
            schedule->window->is_open[cell] = DOORWAY;
        }
    }
}

void schedule_open(struct schedule *schedule, const struct region *region, bool opens_headers) {
    struct execution *execution = schedule->execution;
    const struct heap *heap = &execution->call.heap;
    struct window *window = schedule->window;
    bool is_repair = schedule->moment == AFTER;
    window_clear(window);
    if (schedule->frame->scalar_fields) open_paths(schedule, region);
    schedule->mark++;
    PUSH(&execution->work->lasting, &window->targets, 0);
    FOR_EACH(object, &region->objects) open_with_parts(schedule, *object, region->is_thin);
    for (uint32_t object = CALL_OBJECT; object < heap->objects.count; object++) {
        bool is_header = schedule->frame->population[heap->objects.at[object].type] <= MOST_HEADERS;
        bool is_new = object >= execution->call.old_objects && !is_repair;
        if (is_header || is_new)
            window_open_object(
                execution, window, object,
                OPEN_SCALARS | (opens_headers || is_new || object == CALL_OBJECT ? OPEN_LINKS : 0));
        if (schedule->frame->links) open_links_into(schedule, object, is_header);
    }
    window->inner_targets = window->targets.count;
    for (uint32_t i = 0; opens_headers && i < heap->blocks.count; i++)
        open_doorways(schedule, &heap->blocks.at[i]);
    FOR_EACH(object, &region->objects)
        FOR_EACH(field, &heap_type(heap, *object)->stored)
            if (heap->objects.at[*object].flags & OBJECT_RELEASED)
                add_target(schedule, schedule_link(schedule, *object, *field));
    FOR_EACH(open, &window->cells)
        add_target(schedule, schedule_link(schedule, open->object, open->field));
}
