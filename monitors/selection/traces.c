/* A node is a record keyed by its parent and its last step. A whole trace has one more, for its
 * ending, in a table of its own that also counts it. */
#include "monitors/selection/traces.h"

#include "contracts/status.h"
#include "monitors/sites.h"

#include <inttypes.h>
#include <stdlib.h>

/* The most that a record and its slots take, also while a table grows. */
enum { BYTES_A_NODE = 80, BYTES_A_TRACE = 96 };
enum { PARENT, LABEL }; /* the keys; a root has no parent, and its label is the rule */

const struct saved_format traces_format = {"tritium-traces", 1};

static struct family nodes, endings;
static size_t limit_megabytes;
static uint64_t lost;
static bool has_changed;

void traces_start(size_t megabytes) {
    family_clear(&nodes);
    family_clear(&endings);
    family_start_table(&nodes, 2, 0);
    family_start_table(&endings, 2, sizeof(uint64_t));
    limit_megabytes = megabytes;
    lost = 0;
    has_changed = false;
}

static record_number follow(struct family *family, record_number parent, uintptr_t label) {
    struct binding key = {{[PARENT] = parent, [LABEL] = label}};
    uint64_t bytes = (uint64_t)nodes.end * BYTES_A_NODE + (uint64_t)endings.end * BYTES_A_TRACE;
    return bytes >> 20 < limit_megabytes ? family_find_or_add(family, &key)
                                         : family_find(family, family->domain, &key);
}

record_number traces_root(const tri_rule *rule) {
    return follow(&nodes, NO_RECORD, (uintptr_t)rule);
}

record_number traces_step(record_number node, uint32_t site, unsigned conditions) {
    return node == NO_RECORD ? node : follow(&nodes, node, conditions << 16 | site);
}

static uint64_t *hash_of(record_number ending) { return family_own(&endings, ending); }

void traces_end(record_number node, enum trace_ending ending, uint64_t hash) {
    has_changed = true;
    record_number trace = node == NO_RECORD ? node : follow(&endings, node, ending);
    if (trace != NO_RECORD) {
        family_record(&endings, trace)->value++;
        *hash_of(trace) = hash;
    } else if (!lost++) {
        fprintf(
            stderr,
            "tritium: the recording of traces has reached its limit of %zu MB, or memory ran out; "
            "new traces are now only counted (see TRITIUM_TRACE_MEGABYTES)\n",
            limit_megabytes);
    }
}

bool traces_count(tri_selection_counts *counts) {
    counts->unique_traces = endings.end ? endings.end - 1 : 0;
    counts->lost_traces = lost;
    bool changed = has_changed;
    has_changed = false;
    return changed;
}

static const uintptr_t *keys_of(const struct family *family, record_number number) {
    return family_record(family, number)->objects;
}

/* Takes over `value`. */
static bool write_json(json_t *value, FILE *file) {
    bool made = value;
    json_dumpf(value, file, JSON_ENCODE_ANY);
    json_decref(value);
    return made;
}

/* `path` has the nodes of the steps, last first. A step that repeats is written once. */
static bool write_steps(const record_number *path, size_t length, FILE *file) {
    for (const char *separator = ""; length; separator = ", ") {
        uintptr_t label = keys_of(&nodes, path[length - 1])[LABEL];
        json_int_t times = 0;
        for (; length && keys_of(&nodes, path[length - 1])[LABEL] == label; length--) times++;
        tri_event_call call = site_call((uint16_t)label);
        fputs(separator, file);
        if (!write_json(json_pack("{s:s, s:s?, s:i, s:i, s:I}", "event", call.event, "file",
                                  call.file, "line", call.line, "conditions", (int)(label >> 16),
                                  "times", times),
                        file))
            return false;
    }
    return true;
}

/* A trace may have millions of steps, so they are written one by one, not gathered as JSON first.
 */
static bool write_trace(record_number trace, record_number *path, FILE *file) {
    static const char *const ending_names[] = {"object ended", "run ended", "violated", "settled"};
    size_t length = 0;
    record_number node = (record_number)keys_of(&endings, trace)[PARENT];
    for (; keys_of(&nodes, node)[PARENT]; node = (record_number)keys_of(&nodes, node)[PARENT])
        path[length++] = node;
    fprintf(file, "{\"trace\": \"t%016" PRIx64 "\", \"rule\": ", *hash_of(trace));
    if (!write_json(json_string(((const tri_rule *)keys_of(&nodes, node)[LABEL])->name), file))
        return false;
    fprintf(file, ", \"count\": %" PRIu64 ", \"ending\": \"%s\", \"steps\": [",
            family_record(&endings, trace)->value, ending_names[keys_of(&endings, trace)[LABEL]]);
    bool written = write_steps(path, length, file);
    fputs("]}\n", file);
    return written;
}

static int compare_traces(const void *left, const void *right) {
    uint64_t a = *hash_of(*(const record_number *)left),
             b = *hash_of(*(const record_number *)right);
    return (a > b) - (a < b);
}

tri_status traces_write(FILE *file) {
    record_number count = endings.end - 1;
    record_number *order = malloc(((size_t)count + nodes.end) * sizeof *order);
    bool written =
        order && write_json(json_pack("{s:s, s:i, s:I, s:I}", "format", traces_format.name,
                                      "version", traces_format.version, "unique", (json_int_t)count,
                                      "lost", (json_int_t)lost),
                            file);
    if (written) {
        fputc('\n', file);
        for (record_number i = 0; i < count; i++) order[i] = i + 1;
        qsort(order, count, sizeof *order, compare_traces);
        for (record_number i = 0; i < count && written; i++)
            written = write_trace(order[i], order + count, file);
    }
    free(order);
    return written
               ? TRI_OK
               : status_fail(TRI_NO_MEMORY,
                             "cannot write the traces: no memory, or a file's name is not UTF-8");
}
