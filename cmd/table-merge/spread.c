#include "spread.h"

#include "base/alloc.h"

enum { KEYS_SHOWN = 10 };

static int compare_values(const void *first, const void *second)
{
    const struct sample *a = first, *b = second;
    int sign = decimal_compare(a->value, b->value);

    return sign ? sign : COMPARE(a->row, b->row);
}

static int compare_keys(const void *first, const void *second)
{
    const struct sample *a = first, *b = second;

    if (a->row->key == b->row->key)
        return compare_values(a, b);
    return a->row->key->place < b->row->key->place ? -1 : 1;
}

/* The caller frees them. */
static struct sample *sorted_samples(const struct ledger *ledger,
                                     const struct schema_column *column,
                                     int (*compare)(const void *, const void *), size_t *count)
{
    struct sample *samples = alloc_zeroed(ledger->kept_count + 1, sizeof *samples);

    *count = 0;
    for (size_t i = 0; i < ledger->kept_count; i++)
        if (decimal_parse(ledger_cell(&ledger->kept[i], column), &samples[*count].value))
            samples[(*count)++].row = &ledger->kept[i];
    qsort(samples, *count, sizeof *samples, compare);
    return samples;
}

/* Of equals, the first source is named. */
static struct spread spread_of(const struct sample *sorted, size_t count)
{
    if (count == 0)
        return (struct spread){0};

    const struct sample *max = &sorted[count - 1];

    while (max > sorted && decimal_compare(max[-1].value, max->value) == 0)
        max--;
    return (struct spread){count, sorted[0], sorted[(count - 1) / 2], *max};
}

struct spread spread_of_column(const struct ledger *ledger, const struct schema_column *column)
{
    size_t count;
    struct sample *samples = sorted_samples(ledger, column, compare_values, &count);
    struct spread spread = spread_of(samples, count);

    free(samples);
    return spread;
}

static bool has_sibling(const struct kept_row *row)
{
    const struct ledger *ledger = row->key->ledger;

    for (const struct kept_row *other = ledger->kept; other < ledger->kept + ledger->kept_count;
         other++)
        if (other->key != row->key && source_compare(other->source, row->source) == 0)
            return true;
    return false;
}

void spread_label(struct buffer *out, const struct roster *roster, const struct kept_row *row)
{
    const struct schema *schema = &row->key->ledger->schema;

    roster_label(out, roster, row->source);
    for (size_t i = 0; i < schema->key_count && has_sibling(row); i++) {
        struct text value = ledger_cell(row, schema->columns[i]);

        if (value.size) {
            buffer_printf(out, ", %s ", schema->columns[i]->name.data);
            add_json_content(out, value);
        }
    }
}

/* The header is left open after its columns, for more members. */
static void finish_columns(struct writer *writer, const struct schema_column *measure)
{
    static const char *const figures[][2] = {
        {"min", "Least"}, {"median", "Median"}, {"max", "Most"}};
    struct text unit = hints_get(&measure->hints, "unit");
    struct buffer *line = &writer->output.buffer;

    buffer_add_string(line, "{\"name\":\"samples\",\"title\":\"Samples\",\"detail\":true}");
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        buffer_printf(line, ",{\"name\":\"%s\",\"title\":\"%s\"", figures[i][0], figures[i][1]);
        if (unit.size)
            writer_json(writer, "unit", unit);
        buffer_add_char(line, '}');
    }
    buffer_add_string(line, ",{\"name\":\"min_in\",\"title\":\"Least in\"}"
                            ",{\"name\":\"max_in\",\"title\":\"Most in\"}]");
}

static void finish_row(struct writer *writer, const struct spread *spread,
                       const struct roster *roster, bool names_key)
{
    const struct kept_row *ends[] = {spread->min.row, spread->max.row};
    struct buffer label = {0};

    writer_int(writer, "samples", (int64_t)spread->count);
    decimal_write(writer_key(writer, "min"), spread->min.value);
    decimal_write(writer_key(writer, "median"), spread->median.value);
    decimal_write(writer_key(writer, "max"), spread->max.value);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        label.size = 0;
        if (names_key)
            spread_label(&label, roster, ends[i]);
        else
            roster_label(&label, roster, ends[i]->source);
        writer_text(writer, i ? "max_in" : "min_in", buffer_text(&label));
    }
    writer_finish(writer);
    buffer_free(&label);
}

static void write_column(const struct ledger *ledger, const struct schema_column *column,
                         const struct roster *roster, struct writer *writer)
{
    struct spread spread = spread_of_column(ledger, column);
    struct buffer title = {0};

    if (spread.count == 0)
        return;
    hints_text(&title, &column->hints, "title", column->name);
    writer_start(writer, KIND_ROW);
    writer_string(writer, "table", "spread");
    writer_text(writer, "column", column->name);
    writer_text(writer, "title", buffer_text(&title));
    finish_row(writer, &spread, roster, true);
    buffer_free(&title);
}

void spread_write_columns(const struct ledger *ledger, const struct roster *roster,
                          struct writer *writer)
{
    const struct schema *schema = &ledger->schema;
    const struct schema_column *straggling = schema_straggling(schema);
    struct text unit = hints_get(&straggling->hints, "unit");

    writer_start(writer, KIND_TABLE);
    writer_members(writer, TEXT(",\"id\":\"spread\",\"title\":\"Spread across sources\","
                                "\"key\":[\"column\"],\"columns\":["
                                "{\"name\":\"column\",\"detail\":true},"
                                "{\"name\":\"title\",\"title\":\"Figure\"},"));
    finish_columns(writer, straggling);
    writer_finish(writer);
    write_column(ledger, straggling, roster, writer);
    for (size_t i = schema->key_count; i < schema->count; i++) {
        const struct schema_column *column = schema->columns[i];

        if (column != straggling && column_is_kept(column) &&
            text_equal(hints_get(&column->hints, "unit"), unit) && !hints_is_detail(&column->hints))
            write_column(ledger, column, roster, writer);
    }
}

static void write_header_of_keys(const struct ledger *ledger, const struct schema_column *measure,
                                 struct text id, struct writer *writer)
{
    const struct schema *schema = &ledger->schema;
    struct buffer title = {0}, *line = &writer->output.buffer;

    hints_text(&title, &schema->hints, "title", schema->id);
    buffer_add_string(&title, ": spread of ");
    hints_text(&title, &measure->hints, "title", measure->name);
    writer_start(writer, KIND_TABLE);
    writer_text(writer, "id", id);
    writer_text(writer, "title", buffer_text(&title));
    writer_text(writer, "measure", measure->name);
    schema_write_key(writer_key(writer, "key"), schema);
    writer_json(writer, "columns", TEXT("["));
    for (size_t i = 0; i < schema->key_count; i++) {
        buffer_add_string(line, "{\"name\":");
        json_add_string(line, schema->columns[i]->name);
        hints_write(line, &schema->columns[i]->hints, "");
        buffer_add_string(line, "},");
    }
    finish_columns(writer, measure);
    writer_json(writer, "sort", TEXT("[\"max\"]"));
    writer_int(writer, "top", KEYS_SHOWN);
    if (ledger_is_detail(ledger))
        writer_true(writer, "detail");
    writer_finish(writer);
    buffer_free(&title);
}

static void start_row_of_key(const struct kept_row *row, struct text id, struct writer *writer)
{
    const struct schema *schema = &row->key->ledger->schema;

    writer_start(writer, KIND_ROW);
    writer_text(writer, "table", id);
    for (size_t i = 0; i < schema->key_count; i++) {
        if (ledger_cell(row, schema->columns[i]).size) {
            writer_members(writer, TEXT(","));
            json_add_string(&writer->output.buffer, schema->columns[i]->name);
            writer_members(writer, TEXT(":"));
            writer_members(writer, ledger_cell(row, schema->columns[i]));
        }
    }
}

void spread_write_keys(const struct ledger *ledger, const struct roster *roster,
                       struct writer *writer)
{
    const struct schema_column *measure = schema_measure(&ledger->schema);
    struct buffer id = {0};
    size_t count;

    if (!measure)
        return;

    struct sample *samples = sorted_samples(ledger, measure, compare_keys, &count);

    buffer_add(&id, ledger->schema.id);
    buffer_add_string(&id, "_spread");
    if (count)
        write_header_of_keys(ledger, measure, buffer_text(&id), writer);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && samples[end].row->key == samples[start].row->key)
            end++;

        struct spread spread = spread_of(samples + start, end - start);

        start_row_of_key(samples[start].row, buffer_text(&id), writer);
        finish_row(writer, &spread, roster, false);
    }
    buffer_free(&id);
    free(samples);
}
