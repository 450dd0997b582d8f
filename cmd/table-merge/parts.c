#include "parts.h"

enum { STRAGGLERS_SHOWN = 5, CARDS_SHOWN = 3 };

struct output_part {
    const struct ledger *ledger;
    const struct schema *schema;
    enum part part;
    struct writer *writer;
    struct buffer id, scratch;
};

static bool holds(const struct output_part *out, const struct schema_column *column)
{
    if (out->part == PART_WHOLE || column->rule == RULE_KEY)
        return true;
    return out->part == PART_TOTALS ? column_merges(column) : column_is_kept(column);
}

static void add_name(struct output_part *out, const struct schema_column *column)
{
    out->scratch.size = 0;
    if (out->part != PART_TOTALS && name_is_taken(column->name))
        buffer_add_string(&out->scratch, OWN_PREFIX);
    buffer_add(&out->scratch, column->name);
    json_add_string(&out->writer->output.buffer, buffer_text(&out->scratch));
}

static void write_sort(struct output_part *out, const struct schema_column *column)
{
    writer_json(out->writer, "sort", TEXT("["));
    add_name(out, column);
    writer_members(out->writer, TEXT("]"));
}

static bool shows_a_total(const struct schema *schema)
{
    for (size_t i = 0; i < schema->count; i++)
        if (column_merges(schema->columns[i]) && !hints_is_detail(&schema->columns[i]->hints))
            return true;
    return false;
}

/* Rows lose the order that their sources gave them, so a table that shows its top needs a sort. */
static void write_hints_of_totals(struct output_part *out)
{
    const struct hints *hints = &out->schema->hints;
    const struct schema_column *measure = schema_measure(out->schema);

    hints_write(&out->writer->output.buffer, hints, "\"detail\"");
    if (ledger_is_detail(out->ledger) || !shows_a_total(out->schema))
        writer_true(out->writer, "detail");
    if (measure && hints_get(hints, "top").size && !hints_get(hints, "sort").size)
        write_sort(out, measure);
}

static bool has_figures(const struct schema *schema)
{
    for (size_t i = 0; i < schema->count; i++)
        if (column_merges(schema->columns[i]) || hints_get(&schema->columns[i]->hints, "unit").size)
            return true;
    return false;
}

/* Figures are compared in a grid, even where one source shows them as a card. */
static void write_hints_by_source(struct output_part *out)
{
    const struct hints *hints = &out->schema->hints;
    const struct schema_column *straggling = schema_straggling(out->schema);

    out->scratch.size = 0;
    hints_text(&out->scratch, hints, "title", out->schema->id);
    buffer_add_string(&out->scratch, ", by source");
    writer_text(out->writer, "title", buffer_text(&out->scratch));
    if (!has_figures(out->schema) && text_is(hints_get(hints, "layout"), "\"card\"")) {
        writer_string(out->writer, "layout", "card");
        if (!straggling && !hints_get(hints, "top").size)
            writer_int(out->writer, "top", CARDS_SHOWN);
    }
    if (straggling) {
        write_sort(out, straggling);
        if (out->part == PART_KEPT)
            writer_int(out->writer, "top", STRAGGLERS_SHOWN);
        return;
    }
    hints_write(&out->writer->output.buffer, hints, "\"title\" \"layout\" \"tree\" \"detail\"");
    if (out->part == PART_KEPT ? !out->ledger->is_asked : ledger_is_detail(out->ledger))
        writer_true(out->writer, "detail");
}

/* `own` is the merge's items, which go first. */
static void write_list(struct output_part *out, const char *name, const char *own, bool is_key)
{
    struct buffer *line = writer_key(out->writer, name);

    buffer_printf(line, "[%s", out->part == PART_TOTALS ? "" : own);
    for (size_t i = 0; i < (is_key ? out->schema->key_count : out->schema->count); i++) {
        const struct schema_column *column = out->schema->columns[i];

        if (!holds(out, column))
            continue;
        if (line->data[line->size - 1] != '[')
            buffer_add_char(line, ',');
        buffer_add_string(line, is_key ? "" : "{\"name\":");
        add_name(out, column);
        if (!is_key) {
            /* A lone key is shown, since the label that stood for it is kept per source. */
            bool names_rows = out->part == PART_TOTALS && i == 0 && out->schema->key_count == 1;

            hints_write(line, &column->hints, names_rows ? "\"detail\"" : "");
            buffer_add_char(line, '}');
        }
    }
    buffer_add_char(line, ']');
}

static void write_header(struct output_part *out)
{
    struct writer *writer = out->writer;

    writer_start(writer, KIND_TABLE);
    writer_text(writer, "id", buffer_text(&out->id));
    if (out->part == PART_TOTALS)
        write_hints_of_totals(out);
    else
        write_hints_by_source(out);
    write_list(out, "key", "\"source\",\"rank\"", true);
    write_list(out, "columns",
               "{\"name\":\"source\",\"title\":\"Source\"},{\"name\":\"rank\",\"title\":\"Rank\"}",
               false);
    buffer_printf(writer_key(writer, "merged"), "{\"part\":\"%s\"", part_names[out->part]);
    schema_write(writer_key(writer, "table"), out->schema);
    writer_members(writer, TEXT("}"));
    writer_finish(writer);
}

/* A row of totals has no source, and is left out if it has no cells. */
static void write_row(struct output_part *out, const struct kept_row *row)
{
    struct writer *writer = out->writer;
    struct buffer *line = &writer->output.buffer;
    size_t start = line->size;
    bool is_empty = !row->source;

    writer_start(writer, KIND_ROW);
    writer_text(writer, "table", buffer_text(&out->id));
    if (row->source)
        writer_text(writer, "source", row->source->name);
    if (row->source && row->source->rank != UNKNOWN)
        writer_int(writer, "rank", row->source->rank);
    for (size_t i = 0; i < out->schema->count; i++) {
        const struct schema_column *column = out->schema->columns[i];
        size_t before_name = line->size;

        if (!holds(out, column))
            continue;
        buffer_add_char(line, ',');
        add_name(out, column);
        buffer_add_char(line, ':');

        size_t before_value = line->size;

        if (row->source || column->rule == RULE_KEY)
            buffer_add(line, ledger_cell(row, column));
        else
            ledger_write_total(line, out->ledger, row->key, column);
        if (line->size == before_value)
            line->size = before_name;
        else if (column->rule != RULE_KEY)
            is_empty = false;
    }
    if (is_empty)
        line->size = start;
    else
        writer_finish(writer);
}

static void write_part(const struct ledger *ledger, enum part part, struct writer *writer)
{
    struct output_part out = {ledger, &ledger->schema, part, writer};

    buffer_add(&out.id, ledger->schema.id);
    buffer_add_string(&out.id, part == PART_KEPT ? "_by_source" : "");
    write_header(&out);
    for (size_t i = 0; part == PART_TOTALS && i < ledger->key_texts.count; i++)
        write_row(&out, &(struct kept_row){.key = ledger->keys[i]});
    for (size_t i = 0; part != PART_TOTALS && i < ledger->kept_count; i++)
        write_row(&out, &ledger->kept[i]);
    buffer_free(&out.id);
    buffer_free(&out.scratch);
}

void parts_write(const struct ledger *ledger, struct writer *writer)
{
    bool has_totals = false;

    if (ledger->keeps_all) {
        write_part(ledger, PART_WHOLE, writer);
        return;
    }
    for (size_t i = 0; i < ledger->schema.count; i++)
        has_totals |= column_merges(ledger->schema.columns[i]);
    if (has_totals)
        write_part(ledger, PART_TOTALS, writer);
    if (ledger->kept_count || !has_totals)
        write_part(ledger, PART_KEPT, writer);
}
