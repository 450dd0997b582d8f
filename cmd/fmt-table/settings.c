#include "settings.h"

struct settings settings;

static bool take_suffix(struct text *text, struct text suffix)
{
    if (!text_ends(*text, suffix))
        return false;
    text->size -= suffix.size;
    return true;
}

struct request request_of_columns(const char *item)
{
    const char *equals = strchr(item, '=');
    struct request request = {.name = text_trim((struct text){item, strcspn(item, "=")})};

    if (equals)
        request.title = text_trim(text_of(equals + 1));
    request.share = take_suffix(&request.name, TEXT("%"));
    return request;
}

struct request request_of_sort(const char *item)
{
    struct request request = {.name = text_of(item)};

    if (take_suffix(&request.name, TEXT(":asc")))
        request.direction = DIRECTION_UP;
    else if (take_suffix(&request.name, TEXT(":desc")))
        request.direction = DIRECTION_DOWN;
    request.share = take_suffix(&request.name, TEXT("%"));
    return request;
}

size_t request_find_prefixed(const struct request *request, const struct stored_table *table)
{
    struct text name = request->name;

    return text_take(&name, table->schema.id) && text_take(&name, TEXT("."))
               ? schema_find(&table->schema, name)
               : NO_COLUMN;
}

size_t request_find(const struct request *request, const struct stored_table *table)
{
    size_t column = schema_find(&table->schema, request->name);

    return column != NO_COLUMN ? column : request_find_prefixed(request, table);
}

bool settings_show(const struct stored_table *table)
{
    if (settings.tables.count)
        return list_has(&settings.tables, table->schema.id);
    return !table->schema.detail || !settings_for_people();
}
