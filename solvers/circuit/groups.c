#include "solvers/circuit/groups.h"

enum { FEW = 8 };

static uint32_t *place_of(const struct groups *groups, wire key) {
    for (uint32_t at = hash_word((uint64_t)key);; at++) {
        uint32_t *place = &groups->table.at[at & (groups->table.count - 1)];
        if (!*place || groups->groups.at[*place - 1].key == key) return place;
    }
}

struct group *groups_find(const struct groups *groups, wire key) {
    if (groups->table.count) {
        uint32_t found = *place_of(groups, key);
        return found ? &groups->groups.at[found - 1] : NULL;
    }
    FOR_EACH(group, &groups->groups)
        if (group->key == key) return group;
    return NULL;
}

static void build_table(struct arena *arena, struct groups *groups, size_t keys) {
    size_t size = 64;
    while (size < 2 * keys) size *= 2;
    RESERVE(arena, &groups->table, size);
    memset(groups->table.at, 0, size * sizeof(uint32_t));
    groups->table.count = (uint32_t)size;
    for (uint32_t i = 0; i < groups->groups.count; i++)
        *place_of(groups, groups->groups.at[i].key) = i + 1;
}

void groups_reserve(struct arena *arena, struct groups *groups, uint32_t count) {
    if (count <= FEW) return;
    RESERVE(arena, &groups->groups, count);
    RESERVE(arena, &groups->members, count);
    build_table(arena, groups, count);
}

void groups_add(struct arena *arena, struct groups *groups, wire key, wire member) {
    uint32_t at = groups->members.count;
    struct group *group = groups_find(groups, key);
    PUSH(arena, &groups->members, {member, UINT32_MAX});
    if (group) {
        groups->members.at[group->last].next = at;
        group->last = at;
        group->size++;
        return;
    }
    assert(groups->groups.at || !groups->groups.capacity);
    PUSH(arena, &groups->groups, (struct group){key, at, at, 1});
    uint32_t count = groups->groups.count;
    if (count > FEW && count * 2 > groups->table.count)
        build_table(arena, groups, (size_t)4 * count);
    else if (groups->table.count)
        *place_of(groups, key) = count;
}

uint32_t groups_push(struct circuit *circuit, const struct groups *groups,
                     const struct group *group) {
    uint32_t mark = circuit_mark(circuit);
    FOR_MEMBERS(at, groups, group) circuit_push(circuit, groups->members.at[at].member);
    return mark;
}
