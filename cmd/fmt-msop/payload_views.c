#include "payload_views.h"

#include "base/alloc.h"

/* Each row keeps to one line, even where the rest is indented. An array has the declared columns.
 */
static void write_row(struct payload *payload, struct row row, size_t declared)
{
    struct document *json = &payload->json;
    bool indents = json->indents;

    document_open(json, NULL, payload->compact ? '[' : '{');
    json->indents = false;
    for (size_t i = 0; payload->compact && i < declared; i++)
        document_cell(json, NULL, stored_cell(row.table, row.index, i));
    if (!payload->compact)
        document_cells(json, row);
    document_close(json, payload->compact ? ']' : '}');
    json->indents = indents;
    output_drain(&payload->output);
}

static void write_table(struct payload *payload, const struct launch *launch, size_t number)
{
    const struct stored_table *table = launch->tables.tables[number];
    struct document *json = &payload->json;

    document_open(json, NULL, '{');
    document_members(json, launch->headers.items[number], "rows");
    document_open(json, "rows", '[');
    EACH_ROW (row, table)
        write_row(payload, row, table->schema.declared_count);
    document_close(json, ']');
    document_close(json, '}');
}

/* Marks the tables that it writes as `viewed`. */
static void write_view(struct payload *payload, const struct launch *launch,
                       const struct json *view, bool *viewed)
{
    const struct json *ids = json_member(view, "tables");
    struct document *json = &payload->json;
    struct buffer scratch = {0};

    document_open(json, NULL, '{');
    document_members(json, view, "tables");
    document_open(json, "tables", '[');
    JSON_EACH_ITEM (id, ids) {
        uint32_t number = intern_find(&launch->tables.ids, 0, json_text(id, &scratch));

        if (number != INTERN_NONE) {
            viewed[number] = true;
            write_table(payload, launch, number);
        }
    }
    document_close(json, ']');
    document_close(json, '}');
    buffer_free(&scratch);
}

void payload_write_views(struct payload *payload, const struct launch *launch)
{
    const struct json_list *views = &launch->views;
    bool *viewed = alloc_zeroed(launch->tables.count, sizeof *viewed);
    struct document *json = &payload->json;
    struct intern pages = {0};
    struct buffer scratch = {0};

    for (size_t i = 0; i < views->count; i++)
        intern_add(&pages, 0, json_text(json_member(views->items[i], "page"), &scratch));
    document_open(json, "views", '{');
    for (uint32_t page = 0; page < pages.count; page++) {
        const char *name = intern_text(&pages, page).data;

        document_open(json, name, '[');
        for (size_t i = 0; i < views->count; i++)
            if (json_string_is(json_member(views->items[i], "page"), name))
                write_view(payload, launch, views->items[i], viewed);
        document_close(json, ']');
    }
    document_close(json, '}');

    document_open(json, "other_tables", '[');
    for (size_t i = 0; i < launch->tables.count; i++)
        if (!viewed[i])
            write_table(payload, launch, i);
    document_close(json, ']');
    intern_free(&pages);
    buffer_free(&scratch);
    free(viewed);
}
