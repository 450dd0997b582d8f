#include "json/list.h"

#include "base/alloc.h"

void json_list_add(struct json_list *list, const struct json *value)
{
    struct json *copy = arena_alloc(&list->memory, value->span * sizeof *copy);
    const char *text = arena_copy(&list->memory, value->raw).data;

    for (size_t i = 0; i < value->span; i++) {
        copy[i] = value[i];
        copy[i].raw.data = text + (value[i].raw.data - value->raw.data);
    }
    ALLOC_GROW(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = copy;
}

void json_list_free(struct json_list *list)
{
    free(list->items);
    arena_free(&list->memory);
}
