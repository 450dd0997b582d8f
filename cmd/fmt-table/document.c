/* The report as one JSON document, with exact values and a line for each row. */
#include "formats.h"
#include "json/escape.h"

static void add_optional(struct buffer *out, const char *key, struct text value)
{
    if (value.size) {
        buffer_printf(out, ",\"%s\":", key);
        json_add_string(out, value);
    }
}

static void add_flag(struct buffer *out, const char *key, bool value)
{
    if (value)
        buffer_printf(out, ",\"%s\":true", key);
}

static void add_name(struct buffer *out, const struct view_column *column, struct buffer *scratch)
{
    scratch->size = 0;
    view_write_name(scratch, column);
    json_add_string(out, buffer_text(scratch));
}

static void add_meaning(struct buffer *out, const struct schema_column *spec)
{
    add_optional(out, "unit", spec->unit);
    add_optional(out, "merge", text_of(merge_names[spec->merge]));
    if (spec->of[1].size) {
        buffer_add_string(out, ",\"of\":[");
        json_add_string(out, spec->of[0]);
        buffer_add_char(out, ',');
        json_add_string(out, spec->of[1]);
        buffer_add_char(out, ']');
    }
    add_flag(out, "share", spec->share);
    add_flag(out, "overlaps", spec->overlaps);
    add_flag(out, "detail", spec->detail);
    add_optional(out, "help", spec->help);
}

static void add_columns(struct buffer *out, const struct view *view, struct buffer *scratch)
{
    buffer_add_string(out, ",\n   \"columns\":[");
    for (size_t i = 0; i < view->column_count; i++) {
        const struct view_column *column = &view->columns[i];

        buffer_add_string(out, i ? ",\n    {\"name\":" : "\n    {\"name\":");
        add_name(out, column, scratch);
        add_optional(out, "title", column->title);
        if (column->is_share)
            add_optional(out, "unit", TEXT("share"));
        else
            add_meaning(out, column->spec);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void add_row(struct buffer *out, const struct view *view, const struct line *line,
                    struct buffer *scratch)
{
    const char *separator = "";

    buffer_add_string(out, "\n    {");
    for (size_t i = 0; i < view->column_count; i++) {
        struct cell cell = view_cell(view, line, i);

        if (cell.type == CELL_ABSENT)
            continue;
        buffer_add_string(out, separator);
        add_name(out, &view->columns[i], scratch);
        buffer_add_char(out, ':');
        cell_write_json(out, cell);
        separator = ",";
    }
    buffer_add_char(out, '}');
}

static void add_identity(struct buffer *out, const struct stored_table *sheet)
{
    const char *separator = "";

    buffer_add_string(out, "\n  {\"id\":");
    json_add_string(out, sheet->schema.id);
    add_optional(out, "title", sheet->schema.title);
    buffer_add_string(out, ",\"key\":[");
    for (size_t i = 0; i < sheet->schema.column_count; i++) {
        if (sheet->schema.columns[i].key) {
            buffer_add_string(out, separator);
            json_add_string(out, sheet->schema.columns[i].name);
            separator = ",";
        }
    }
    buffer_add_char(out, ']');
    if (sheet->schema.is_card)
        add_optional(out, "layout", TEXT("card"));
    if (sheet->schema.tree != NO_COLUMN)
        add_optional(out, "tree", sheet->schema.columns[sheet->schema.tree].name);
}

static void write_table(struct output *output, const struct view *view)
{
    struct buffer *out = &output->buffer, scratch = {0};

    add_identity(out, view->sheet);
    if (view->omitted_rows)
        buffer_printf(out, ",\"omitted_rows\":%zu", view->omitted_rows);
    add_columns(out, view, &scratch);
    buffer_add_string(out, ",\n   \"rows\":[");
    for (size_t i = 0; i < view->line_count; i++) {
        buffer_add_string(out, i ? "," : "");
        add_row(out, view, &view->lines[i], &scratch);
        output_drain(output);
    }
    buffer_add_string(out, "]}");
    buffer_free(&scratch);
}

static void add_objects(struct buffer *out, const char *key, const struct objects *objects)
{
    buffer_printf(out, ",\n  \"%s\":[", key);
    for (size_t i = 0; i < objects->count; i++) {
        buffer_add_string(out, i ? ",\n   " : "\n   ");
        buffer_add(out, objects->items[i]);
    }
    buffer_add_char(out, ']');
}

static void write_source(struct output *output, const struct source *source)
{
    const struct objects *profiles = &source->profiles;
    struct buffer *out = &output->buffer;

    buffer_add_string(out, "\n {\"source\":");
    json_add_string(out, source->name);
    buffer_add_string(out, ",\n  \"profile\":");
    buffer_add(out, profiles->count ? profiles->items[profiles->count - 1] : TEXT("{}"));
    add_objects(out, "devices", &source->devices);
    add_objects(out, "notes", &source->raw_notes);
    buffer_add_string(out, ",\n  \"tables\":[");
    for (size_t i = 0; i < source->view_count; i++) {
        buffer_add_string(out, i ? "," : "");
        write_table(output, &source->views[i]);
    }
    buffer_add_string(out, "]}");
}

void document_write_report(struct output *output, const struct report *report)
{
    buffer_add_string(&output->buffer, "{\"sources\":[");
    for (size_t i = 0; i < report->source_count; i++) {
        buffer_add_string(&output->buffer, i ? "," : "");
        write_source(output, &report->sources[i]);
    }
    buffer_add_string(&output->buffer, "]}\n");
}
