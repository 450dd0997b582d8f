/* A binary heap of values by a time, earliest first. All zero is empty. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/alloc.h"

struct heap_item {
    int64_t time;
    uint64_t value;
};

struct heap {
    struct heap_item *items; /* the first is the earliest */
    size_t count, capacity;
};

/* Whether the first item's time has come. */
static inline bool heap_is_due(const struct heap *heap, int64_t now)
{
    return heap->count > 0 && heap->items[0].time <= now;
}

static inline void heap_push(struct heap *heap, struct heap_item item)
{
    size_t at = heap->count++;

    ALLOC_GROW(heap->items, heap->capacity, heap->count);
    for (; at > 0 && item.time < heap->items[(at - 1) / 2].time; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

/* Drops the first item, which must exist, and adds another. */
static inline void heap_replace_first(struct heap *heap, struct heap_item item)
{
    struct heap_item *items = heap->items;
    size_t at = 0;

    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && items[child + 1].time < items[child].time;
        if (item.time <= items[child].time)
            break;
        items[at] = items[child];
    }
    items[at] = item;
}

/* Removes the first item, which must exist, and returns its value. */
static inline uint64_t heap_pop(struct heap *heap)
{
    uint64_t value = heap->items[0].value;

    heap_replace_first(heap, heap->items[--heap->count]);
    return value;
}

static inline void heap_free(struct heap *heap)
{
    free(heap->items);
    *heap = (struct heap){0};
}

#endif
