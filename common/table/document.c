#include "table/document.h"

#include "json/escape.h"

static void break_line(struct document *json, int indent)
{
    buffer_add_char(json->out, '\n');
    while (indent--)
        buffer_add_char(json->out, ' ');
}

static void start_item(struct document *json)
{
    if (json->has_items)
        buffer_add_char(json->out, ',');
    if (json->indents ? json->depth : json->next_indent)
        break_line(json, json->indents ? 2 * json->depth : json->next_indent);
    json->next_indent = 0;
    json->has_items = true;
}

void document_key(struct document *json, struct text key)
{
    start_item(json);
    json_add_string(json->out, key);
    buffer_add_char(json->out, ':');
    if (json->indents)
        buffer_add_char(json->out, ' ');
    json->has_key = true;
}

struct buffer *document_value(struct document *json, const char *key)
{
    if (key)
        document_key(json, text_of(key));
    else if (!json->has_key)
        start_item(json);
    json->has_key = false;
    return json->out;
}

void document_open(struct document *json, const char *key, char bracket)
{
    buffer_add_char(document_value(json, key), bracket);
    json->depth++;
    json->has_items = false;
}

void document_close(struct document *json, char bracket)
{
    json->depth--;
    if (json->indents && json->has_items)
        break_line(json, 2 * json->depth);
    buffer_add_char(json->out, bracket);
    if (json->depth == 0)
        buffer_add_char(json->out, '\n');
    json->has_items = true;
}

void document_cell(struct document *json, const char *key, struct cell cell)
{
    if (cell.type == CELL_ABSENT)
        document_copy(json, key, NULL);
    else
        cell_write_json(document_value(json, key), cell);
}

void document_string(struct document *json, const char *key, const char *value)
{
    document_cell(json, key, value ? cell_of_text(text_of(value)) : (struct cell){0});
}

void document_copy(struct document *json, const char *key, const struct json *value)
{
    buffer_add(document_value(json, key), value ? value->raw : TEXT("null"));
}

void document_members(struct document *json, const struct json *record, const char *except)
{
    struct buffer scratch = {0};

    JSON_EACH_KEY (key, record) {
        if (json_string_is(key, "kind") || (except && json_string_is(key, except)))
            continue;
        document_key(json, json_text(key, &scratch));
        document_copy(json, NULL, json_value_of(key));
    }
    buffer_free(&scratch);
}

void document_record(struct document *json, const char *key, const struct json *record)
{
    document_open(json, key, '{');
    document_members(json, record, NULL);
    document_close(json, '}');
}

void document_cells(struct document *json, struct row row)
{
    for (size_t i = 0; i < row.table->schema.column_count; i++) {
        struct cell cell = stored_cell(row.table, row.index, i);

        if (cell.type != CELL_ABSENT) {
            document_key(json, row.table->schema.columns[i].name);
            document_cell(json, NULL, cell);
        }
    }
}
