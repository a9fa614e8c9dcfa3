/* A sequence of integers in a doubly linked list. A zeroed one is empty. */
#ifndef STRUCTURES_LINKED_LIST_H
#define STRUCTURES_LINKED_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct list_node {
    int key;
    struct list_node *next, *previous;
};

struct linked_list {
    struct list_node *head, *tail;
    size_t size;
};

/* Appends, and returns true. */
bool linked_list_add(struct linked_list *list, int key);
/* Removes the first occurrence, and returns whether there was one. */
bool linked_list_remove(struct linked_list *list, int key);

bool linked_list_find(const struct linked_list *list, int key);
void linked_list_each(const struct linked_list *list, void (*visit)(int key, void *context),
                      void *context);
void linked_list_clear(struct linked_list *list);

#endif
