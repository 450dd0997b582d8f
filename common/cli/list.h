/* A list of C strings, as command lines yield them. All zero is empty. */
#ifndef CLI_LIST_H
#define CLI_LIST_H

#include "base/buffer.h"

struct list {
    const char **items;
    size_t count, capacity;
};

/* The item is borrowed. */
void list_add(struct list *list, const char *item);

/*
 * Adds each item of "a, b, c", trimmed, in copies that last until the process ends. A comma does
 * not separate inside brackets, as in "f(int, int)", or after a backslash.
 */
void list_add_split(struct list *list, const char *items);

/* The index of `item`, or `count` if it is not there. */
size_t list_index(const struct list *list, struct text item);

static inline bool list_has(const struct list *list, struct text item)
{
    return list_index(list, item) < list->count;
}

/* Appends the items, with ", " between them. */
void list_join(const struct list *list, struct buffer *out);

void list_free(struct list *list);

#endif
