#include "tests/support/random/world.h"

#include <inttypes.h>
#include <string.h>

struct world live;

__int128 random_integer(struct dice *dice) {
    static const int widths[] = {7, 8, 15, 16, 31, 32, 63, 64};
    if (!one_in(dice, 5)) return roll(dice, 6) - 1;
    int width = widths[roll(dice, 8)];
    __int128 edge = (__int128)1 << width;
    return width % 2 && one_in(dice, 2) ? roll(dice, 2) - edge : edge - 1 - roll(dice, 2);
}

/* Links mostly lead forwards, or nearly every heap would be cyclic. */
static struct node *random_link(struct dice *dice, int from, int node_count) {
    int target = one_in(dice, 7) ? roll(dice, node_count + 1) : from + 1 + roll(dice, 3);
    return target < node_count && !one_in(dice, 6) ? &live.nodes[target] : NULL;
}

/* Each cell gets a new value with a chance of one in `odds`. */
static void scramble(struct dice *dice, struct world *world, int node_count, int odds) {
#define MAYBE(cell, value) ((cell) = one_in(dice, odds) ? (__typeof__(cell))(value) : (cell))
    for (int i = 0; i < node_count; i++) {
        struct node *node = &world->nodes[i];
        node->id = i + 1;
        MAYBE(node->key, random_integer(dice));
        MAYBE(node->level, roll(dice, HIGH + 1));
        MAYBE(node->tiny, random_integer(dice));
        MAYBE(node->byte, random_integer(dice));
        MAYBE(node->half, random_integer(dice));
        MAYBE(node->word, random_integer(dice));
        MAYBE(node->wide, random_integer(dice));
        MAYBE(node->huge, random_integer(dice));
        MAYBE(node->flag, roll(dice, 2));
        MAYBE(node->left, random_link(dice, i, node_count));
        MAYBE(node->right, random_link(dice, i, node_count));
        MAYBE(node->kid_count, roll(dice, KIDS + 1));
        for (int j = 0; j < MARKS; j++) MAYBE(node->marks[j], random_integer(dice));
        for (int j = 0; j < KIDS; j++) MAYBE(node->kids[j], random_link(dice, i, node_count));
    }
    MAYBE(world->holder.root, random_link(dice, -1, node_count));
    for (int i = 0; i < POOL; i++) MAYBE(world->holder.pool[i], random_link(dice, -1, node_count));
    MAYBE(world->holder.length, roll(dice, ITEMS + 1));
    for (int i = 0; i < ITEMS; i++) MAYBE(world->items[i], random_integer(dice));
    MAYBE(world->global, random_integer(dice));
#undef MAYBE
}

static void mark(const struct world *world, const struct node *pointer, unsigned *marked) {
    if (!pointer || *marked >> (pointer - live.nodes) & 1) return;
    *marked |= 1u << (pointer - live.nodes);
    const struct node *node = &world->nodes[pointer - live.nodes];
    mark(world, node->left, marked);
    mark(world, node->right, marked);
    for (int i = 0; i < node->kid_count; i++) mark(world, node->kids[i], marked);
}

unsigned world_members(const struct world *world) {
    unsigned marked = 0;
    mark(world, world->argument, &marked);
    mark(world, world->holder.root, &marked);
    for (int i = 0; i < POOL; i++) mark(world, world->holder.pool[i], &marked);
    return marked;
}

static void keep_link(struct node **link, unsigned kept) {
    if (*link && !(kept >> (*link - live.nodes) & 1)) *link = NULL;
}

static void keep_only(struct world *world, unsigned kept) {
    for (int i = 0; i < NODES; i++) {
        struct node *node = &world->nodes[i];
        if (!(kept >> i & 1)) memset(node, 0, sizeof *node);
        keep_link(&node->left, kept);
        keep_link(&node->right, kept);
        for (int j = 0; j < KIDS; j++) keep_link(&node->kids[j], kept);
    }
}

struct world world_random(struct dice *dice, int node_count) {
    struct world world = {.holder = {.items = live.items, .capacity = ITEMS}};
    scramble(dice, &world, node_count, 1);
    world.argument = random_link(dice, -1, node_count);
    world.x = (int)random_integer(dice);
    keep_only(&world, world_members(&world));
    return world;
}

struct world world_changed(struct dice *dice, const struct world *before) {
    struct world world = *before;
    scramble(dice, &world, NODES, 4);
    keep_only(&world, world_members(before) | world_members(&world));
    return world;
}

static int id_of(const struct node *pointer) {
    return pointer ? (int)(pointer - live.nodes) + 1 : 0;
}

void world_print(FILE *out, const struct world *world) {
    const struct holder *holder = &world->holder;
    fprintf(out, "  root #%d, argument #%d, x %d, global %ld, pool", id_of(holder->root),
            id_of(world->argument), world->x, world->global);
    for (int i = 0; i < POOL; i++) fprintf(out, " #%d", id_of(holder->pool[i]));
    fputs(", items", out);
    for (size_t i = 0; i < holder->length; i++) fprintf(out, " %d", world->items[i]);
    for (const struct node *n = world->nodes; n < world->nodes + NODES; n++) {
        if (!n->id) continue;
        fprintf(
            out,
            "\n  #%d: left #%d, right #%d, key %d, level %d, flag %d, tiny %d, byte %d, half %d, "
            "word %" PRIu32 ", wide %" PRId64 ", huge %" PRIu64 ", marks %d %d, kids",
            n->id, id_of(n->left), id_of(n->right), n->key, n->level, n->flag, n->tiny, n->byte,
            n->half, n->word, n->wide, n->huge, n->marks[0], n->marks[1]);
        for (int i = 0; i < n->kid_count; i++) fprintf(out, " #%d", id_of(n->kids[i]));
    }
    fputc('\n', out);
}
