/* Wires grouped by a key, in order of the keys' first appearance. */
#ifndef SOLVERS_CIRCUIT_GROUPS_H
#define SOLVERS_CIRCUIT_GROUPS_H

#include "solvers/circuit/circuit.h"

#include <assert.h>

struct group {
    wire key;
    uint32_t first, last, size;
};

struct groups {
    VECTOR(struct group) groups;
    VECTOR(struct {
        wire member;
        uint32_t next;
    })
    members;
    id_vector table; /* unused while there are few groups */
};

static inline void groups_clear(struct groups *groups) {
    groups->groups.count = groups->members.count = groups->table.count = 0;
}

/* Makes room in empty groups for `count` members. */
void groups_reserve(struct arena *arena, struct groups *groups, uint32_t count);
void groups_add(struct arena *arena, struct groups *groups, wire key, wire member);
struct group *groups_find(const struct groups *groups, wire key);

#define FOR_MEMBERS(at, of, group)                                              \
    for (uint32_t at = (group) ? (group)->first : UINT32_MAX; at != UINT32_MAX; \
         at = (of)->members.at[at].next)

/* Pushes a group's members for a gate to take, and returns the mark. */
uint32_t groups_push(struct circuit *circuit, const struct groups *groups,
                     const struct group *group);

static inline wire groups_any(struct circuit *circuit, const struct groups *groups,
                              const struct group *group) {
    assert(!group || groups->members.at);
    if (group && group->size == 1)
        return wire_truth(circuit, groups->members.at[group->first].member);
    return circuit_any(circuit, groups_push(circuit, groups, group));
}

#endif
