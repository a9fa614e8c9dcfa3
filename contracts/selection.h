/* Lets a selection policy skip heap checks. contracts/ knows only this hook. */
#ifndef CONTRACTS_SELECTION_H
#define CONTRACTS_SELECTION_H

#include <tritium/check.h>

struct call;
struct tri_model;

struct check_selector {
    /* Whether to check. It may set `ticket`, which starts as 0 and is handed back below. */
    bool (*wants)(const struct tri_model *model, void *arguments, tri_site site, uint32_t *ticket);
    /* For a check of invariants alone, only the heap of `call` means anything. */
    void (*passed)(uint32_t ticket, tri_site site, const struct call *call);
    /* May add to the message. */
    void (*failed)(uint32_t ticket, tri_site site, tri_status status);
};

/* NULL while everything is checked. It changes only while no other thread is checking. */
extern const struct check_selector *check_selector;

/* As tri_check_call_, but never skipped: for drivers that promise to have checked every call. */
tri_runner check_call_always;

#endif
