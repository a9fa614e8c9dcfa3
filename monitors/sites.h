/* Numbers the places where events happen, so that a monitor's history fits in one word. */
#ifndef MONITORS_SITES_H
#define MONITORS_SITES_H

#include <tritium/monitor.h>

/* Sites past the first 65,534 share the last number, and have no place in reports. */
enum { NO_SITE = 0, UNKNOWN_SITE = UINT16_MAX };

/* Gives the site its number, if it has none yet, and returns it. */
uint32_t site_enrol(tri_event_site *site);

tri_event_call site_call(uint32_t number);

/* Names the site by its event and its place, and so is the same in every run. */
uint64_t site_hash(uint32_t number);

#endif
