#include "table/view.h"

void writer_start_view(struct writer *writer, const char *page, const char *type, const char *title,
                       const char *tables)
{
    writer_start(writer, KIND_VIEW);
    writer_string(writer, "page", page);
    writer_string(writer, "type", type);
    if (title)
        writer_string(writer, "title", title);

    struct buffer *out = writer_key(writer, "tables");

    buffer_add_char(out, '[');
    for (size_t size; (size = strcspn(tables, " ")) > 0; tables += size + (tables[size] == ' ')) {
        json_add_string(out, (struct text){tables, size});
        if (tables[size])
            buffer_add_char(out, ',');
    }
    buffer_add_char(out, ']');
}

bool record_is_view_of(const struct record *record, const char *table)
{
    if (record->kind != KIND_VIEW)
        return false;

    const struct json *tables = json_member(record_json(record), "tables");

    JSON_EACH_ITEM (id, tables)
        return json_string_is(id, table);
    return false;
}
