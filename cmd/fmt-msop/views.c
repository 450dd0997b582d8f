#include "views.h"

#include "base/alloc.h"

/* Each row keeps to one line, even where the rest is indented. */
static void emit_rows(const struct kept_table *table, struct emitter *json, bool compact)
{
    const struct json **cells = alloc_zeroed(table->columns.count + 1, sizeof(struct json *));
    struct walk rows = walk_rows(table);
    bool pretty = json->pretty;

    emit_open(json, "rows", '[');
    for (const struct json *row; (row = walk_next(&rows));) {
        table_cells(table, row, cells);
        emit_open(json, NULL, compact ? '[' : '{');
        json->pretty = false;
        for (uint32_t i = 0; i < table->columns.count; i++)
            if (compact || cells[i])
                emit_copy(json, compact ? NULL : intern_text(&table->columns, i).data, cells[i]);
        emit_close(json, compact ? ']' : '}');
        json->pretty = pretty;
    }
    emit_close(json, ']');
    free((void *)cells);
}

static void emit_table(const struct kept_table *table, struct emitter *json, bool compact)
{
    struct walk line = walk_of(&table->line);

    emit_open(json, NULL, '{');
    for (const struct json *record; (record = walk_next(&line));)
        emit_members(json, record, "rows");
    emit_rows(table, json, compact);
    emit_close(json, '}');
}

static void emit_view(struct launch *launch, const struct json *view, struct emitter *json,
                      bool compact)
{
    const struct json *ids = json_member(view, "tables");
    struct buffer scratch = {0};

    emit_open(json, NULL, '{');
    emit_members(json, view, "tables");
    emit_open(json, "tables", '[');
    JSON_EACH_ITEM (id, ids) {
        struct kept_table *table = launch_table(launch, json_text(id, &scratch));

        if (table) {
            table->is_in_view = true;
            emit_table(table, json, compact);
        }
    }
    emit_close(json, ']');
    emit_close(json, '}');
    buffer_free(&scratch);
}

static void emit_page(struct launch *launch, const char *page, struct emitter *json, bool compact)
{
    struct walk views = walk_of(&launch->views);

    emit_open(json, page, '[');
    for (const struct json *view; (view = walk_next(&views));)
        if (json_string_is(json_member(view, "page"), page))
            emit_view(launch, view, json, compact);
    emit_close(json, ']');
}

void views_emit(struct launch *launch, struct emitter *json, bool compact)
{
    struct walk views = walk_of(&launch->views);
    struct intern pages = {0};
    struct buffer scratch = {0};

    for (const struct json *view; (view = walk_next(&views));)
        intern_add(&pages, 0, json_text(json_member(view, "page"), &scratch));
    emit_open(json, "views", '{');
    for (uint32_t i = 0; i < pages.count; i++)
        emit_page(launch, intern_text(&pages, i).data, json, compact);
    emit_close(json, '}');

    emit_open(json, "other_tables", '[');
    for (size_t i = 0; i < launch->table_ids.count; i++)
        if (!launch->tables[i].is_in_view)
            emit_table(&launch->tables[i], json, compact);
    emit_close(json, ']');
    intern_free(&pages);
    buffer_free(&scratch);
}
