#include "contracts/memory.h"

/* Present only in a program that runs under AddressSanitizer. */
__attribute__((weak)) void *__asan_region_is_poisoned(void *start, size_t size); /* NOLINT */

enum { FIRST_PAGE_END = 4096 };

void memory_store(const struct field *field, char *place, int64_t bits) {
    switch (field->size) {
    case 1: *place = (char)bits; break;
    case 2: memcpy(place, &(uint16_t){(uint16_t)bits}, 2); break;
    case 4: memcpy(place, &(uint32_t){(uint32_t)bits}, 4); break;
    default: memcpy(place, &bits, 8);
    }
}

const char *memory_fault(const void *address, size_t size, size_t alignment) {
    if (!address) return "is NULL";
    if ((uintptr_t)address < FIRST_PAGE_END) return "points into the first page of memory";
    if ((uintptr_t)address & (alignment - 1)) return "is misaligned";
    if (__asan_region_is_poisoned && __asan_region_is_poisoned((void *)address, size))
        return "points to memory that was freed, or is too short";
    return NULL;
}
