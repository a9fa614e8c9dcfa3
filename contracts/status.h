/* Sets the message that tri_message() returns. */
#ifndef CONTRACTS_STATUS_H
#define CONTRACTS_STATUS_H

#include <tritium/status.h>

/* Replaces the message and returns `status`. Never allocates, so it can report a failed
 * allocation; text past 8 KiB is cut. */
__attribute__((format(printf, 2, 3))) tri_status status_fail(tri_status status, const char *format,
                                                             ...);

/* Adds to the message. */
__attribute__((format(printf, 1, 2))) void status_append(const char *format, ...);

#endif
