/* Names of statuses, and each thread's latest message. */
#include "contracts/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[8192];

const char *tri_status_name(tri_status status) {
    switch (status) {
    case TRI_OK: return "ok";
    case TRI_VIOLATED: return "violated";
    case TRI_PRECONDITION: return "precondition broken";
    case TRI_UNSATISFIABLE: return "unsatisfiable";
    case TRI_GAVE_UP: return "gave up";
    case TRI_BAD_GENERATOR: return "bad generator";
    case TRI_NO_MEMORY: return "out of memory";
    case TRI_BAD_INPUT: return "bad input";
    }
    return "unknown status";
}

const char *tri_message(void) { return message; }

tri_status status_fail(tri_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

void status_append(const char *format, ...) {
    size_t length = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - length, format, arguments);
    va_end(arguments);
}
