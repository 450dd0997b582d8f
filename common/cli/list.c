#include "cli/list.h"

#include "base/alloc.h"
#include "base/arena.h"

void list_add(struct list *list, const char *item)
{
    ALLOC_GROW(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = item;
}

/* Reads one item into `item`, and returns the comma or NUL that ends it. */
static const char *take_item(const char *at, struct buffer *item)
{
    for (int depth = 0; *at && (*at != ',' || depth > 0); at++) {
        at += at[0] == '\\' && at[1] == ',';
        if (strchr("([<", *at))
            depth++;
        else if (strchr(")]>", *at) && depth > 0)
            depth--;
        buffer_add_char(item, *at);
    }
    return at;
}

void list_add_split(struct list *list, const char *items)
{
    static struct arena copies;
    struct buffer item = {0};

    for (const char *at = items; *at; at += *at == ',') {
        item.size = 0;
        at = take_item(at, &item);

        struct text trimmed = text_trim(buffer_text(&item));

        if (trimmed.size)
            list_add(list, arena_copy(&copies, trimmed).data);
    }
    buffer_free(&item);
}

size_t list_index(const struct list *list, struct text item)
{
    size_t i = 0;

    while (i < list->count && !text_is(item, list->items[i]))
        i++;
    return i;
}

void list_join(const struct list *list, struct buffer *out)
{
    for (size_t i = 0; i < list->count; i++)
        buffer_printf(out, "%s%s", i ? ", " : "", list->items[i]);
}

void list_free(struct list *list)
{
    free(list->items);
    *list = (struct list){0};
}
