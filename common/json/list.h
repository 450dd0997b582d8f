/* Parsed JSON values that outlast their parser and their text. All zero is empty. */
#ifndef JSON_LIST_H
#define JSON_LIST_H

#include "base/arena.h"
#include "json/json.h"

struct json_list {
    const struct json **items;
    size_t count, capacity;
    struct arena memory;
};

/* The value is copied. */
void json_list_add(struct json_list *list, const struct json *value);
void json_list_free(struct json_list *list);

#endif
