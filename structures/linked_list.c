/* The doubly linked list's implementation. */
#include "structures/linked_list.h"

#include "structures/memory.h"

bool linked_list_add(struct linked_list *list, int key) {
    struct list_node *node = must_allocate(sizeof *node);
    *node = (struct list_node){.key = key, .previous = list->tail};
    *(list->tail ? &list->tail->next : &list->head) = node;
    list->tail = node;
    list->size++;
    return true;
}

static struct list_node *first_with(const struct linked_list *list, int key) {
    struct list_node *node = list->head;
    while (node && node->key != key) node = node->next;
    return node;
}

bool linked_list_remove(struct linked_list *list, int key) {
    struct list_node *node = first_with(list, key);
    if (!node) return false;
    *(node->previous ? &node->previous->next : &list->head) = node->next;
    *(node->next ? &node->next->previous : &list->tail) = node->previous;
    free(node);
    list->size--;
    return true;
}

bool linked_list_find(const struct linked_list *list, int key) { return first_with(list, key); }

void linked_list_each(const struct linked_list *list, void (*visit)(int key, void *context),
                      void *context) {
    for (const struct list_node *node = list->head; node; node = node->next)
        visit(node->key, context);
}

void linked_list_clear(struct linked_list *list) {
    for (struct list_node *node = list->head, *next; node; node = next) {
        next = node->next;
        free(node);
    }
    *list = (struct linked_list){0};
}
