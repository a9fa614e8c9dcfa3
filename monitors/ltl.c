/* The public functions that translate a formula for another tool. */
#include "contracts/status.h"
#include "monitors/logic/export.h"

#include <errno.h>
#include <string.h>

struct request {
    enum { COUNT_STATES, WRITE_HOA, WRITE_DOT, WRITE_C } task;
    const char *text, *prefix;
    FILE *file;
    size_t *count;
};

static void serve(struct work *work, void *context) {
    const struct request *request = context;
    struct property property = property_parse(work, request->text, (struct names){0});
    if (request->task == COUNT_STATES) {
        *request->count = property_tgba(&property).automaton->states.count;
    } else if (request->task == WRITE_HOA) {
        export_hoa(&property, property_tgba(&property), request->file);
    } else {
        struct dfa monitor = property_monitor(&property, INFINITE_TRACES);
        if (request->task == WRITE_DOT)
            export_dot(&property, &monitor, request->file);
        else
            export_c(&property, &monitor, request->prefix, request->file);
    }
}

static tri_status submit(struct request request) {
    if (!request.text || (!request.file && !request.count))
        return status_fail(TRI_BAD_INPUT,
                           "a translation needs a formula and a place for its result");
    tri_status status = run_translation(serve, &request);
    if (status == TRI_OK && request.file && (fflush(request.file) || ferror(request.file)))
        return status_fail(TRI_BAD_INPUT, "cannot write the automaton: %s", strerror(errno));
    return status;
}

tri_status tri_ltl_count_tgba_states(const char *text, size_t *count) {
    return submit((struct request){COUNT_STATES, text, .count = count});
}

tri_status tri_ltl_write_hoa(const char *text, FILE *file) {
    return submit((struct request){WRITE_HOA, text, .file = file});
}

tri_status tri_ltl_write_dot(const char *text, FILE *file) {
    return submit((struct request){WRITE_DOT, text, .file = file});
}

tri_status tri_ltl_write_c(const char *text, const char *prefix, FILE *file) {
    if (!prefix || !is_c_identifier(prefix))
        return status_fail(TRI_BAD_INPUT, "the prefix \"%s\" is not a C identifier",
                           prefix ? prefix : "");
    return submit((struct request){WRITE_C, text, prefix, .file = file});
}
