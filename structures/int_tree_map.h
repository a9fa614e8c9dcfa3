/* A map from integers to integers in a red-black tree with parent links. A zeroed one is empty. */
#ifndef STRUCTURES_INT_TREE_MAP_H
#define STRUCTURES_INT_TREE_MAP_H

#include <stdbool.h>
#include <stddef.h>

struct int_tree_node {
    int key, value;
    bool red;
    struct int_tree_node *left, *right, *parent;
};

struct int_tree_map {
    struct int_tree_node *root;
    size_t size;
};

/* These two return whether the map changed. A key that is present keeps its value. */
bool int_tree_map_add(struct int_tree_map *map, int key, int value);
bool int_tree_map_remove(struct int_tree_map *map, int key);

bool int_tree_map_find(const struct int_tree_map *map, int key);
/* As find, and stores the value if the key is present and `value` is not NULL. */
bool int_tree_map_get(const struct int_tree_map *map, int key, int *value);
void int_tree_map_each(const struct int_tree_map *map, void (*visit)(int key, void *context),
                       void *context);
void int_tree_map_clear(struct int_tree_map *map);

#endif
