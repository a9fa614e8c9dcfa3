/* Each thread's flag and number. */
#include "monitors/thread.h"

#include <stdatomic.h>

_Thread_local bool thread_is_inside;

uint32_t thread_number(void) {
    static atomic_uint count;
    static _Thread_local uint32_t number;
    if (!number) number = atomic_fetch_add(&count, 1) + 1;
    return number;
}
