#include "spread.h"

#include "base/alloc.h"
#include "base/median.h"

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
static struct sample *sorted_samples(const struct merged_table *table,
                                     const struct merged_column *column,
                                     int (*compare)(const void *, const void *), size_t *count)
{
    struct sample *samples = alloc_zeroed(table->kept_count + 1, sizeof *samples);

    *count = 0;
    for (size_t i = 0; i < table->kept_count; i++)
        if (decimal_parse(kept_cell(&table->kept[i], column), &samples[*count].value))
            samples[(*count)++].row = &table->kept[i];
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
    return (struct spread){count, sorted[0], *max,
                           decimal_mean(sorted[median_lower_place(count)].value,
                                        sorted[median_upper_place(count)].value)};
}

struct spread spread_of_column(const struct merged_table *table, const struct merged_column *column)
{
    size_t count;
    struct sample *samples = sorted_samples(table, column, compare_values, &count);
    struct spread spread = spread_of(samples, count);

    free(samples);
    return spread;
}

static bool has_sibling(const struct kept_row *row)
{
    const struct merged_table *table = row->key->table;

    for (const struct kept_row *other = table->kept; other < table->kept + table->kept_count;
         other++)
        if (other->key != row->key && source_compare(other->source, row->source) == 0)
            return true;
    return false;
}

void spread_label(struct buffer *out, const struct kept_row *row)
{
    const struct merged_schema *schema = &row->key->table->schema;

    source_label(out, row->source);
    for (size_t i = 0; i < schema->key_count && has_sibling(row); i++) {
        struct text value = kept_cell(row, schema->columns[i]);

        if (value.size)
            buffer_printf(out, ", %s ", schema->columns[i]->name.data);
        if (text_take(&value, TEXT("\"")))
            json_unescape(out, (struct text){value.data, value.size - 1});
        else
            buffer_add(out, value);
    }
}

/* The header is left open after its columns, for more members. */
static void finish_columns(struct writer *writer, const struct merged_column *measure)
{
    static const char *const figures[][2] = {
        {"min", "Least"}, {"median", "Median"}, {"max", "Most"}};
    struct buffer *line = &writer->output.buffer;

    buffer_add_string(line, "{\"name\":\"samples\",\"title\":\"Samples\",\"detail\":true}");
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        buffer_printf(line, ",{\"name\":\"%s\",\"title\":\"%s\"", figures[i][0], figures[i][1]);
        if (measure->unit.size)
            writer_text(writer, "unit", measure->unit);
        buffer_add_char(line, '}');
    }
    buffer_add_string(line, ",{\"name\":\"min_in\",\"title\":\"Least in\"}"
                            ",{\"name\":\"max_in\",\"title\":\"Most in\"}]");
}

static void finish_row(struct writer *writer, const struct spread *spread, bool names_key)
{
    const struct kept_row *ends[] = {spread->min.row, spread->max.row};
    struct buffer label = {0};

    writer_int(writer, "samples", (int64_t)spread->count);
    decimal_write(writer_key(writer, "min"), spread->min.value);
    decimal_write(writer_key(writer, "median"), spread->median);
    decimal_write(writer_key(writer, "max"), spread->max.value);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        label.size = 0;
        if (names_key)
            spread_label(&label, ends[i]);
        else
            source_label(&label, ends[i]->source);
        writer_text(writer, i ? "max_in" : "min_in", buffer_text(&label));
    }
    writer_finish(writer);
    buffer_free(&label);
}

static void write_column(const struct merged_table *table, const struct merged_column *column,
                         struct writer *writer)
{
    struct spread spread = spread_of_column(table, column);

    if (spread.count == 0)
        return;
    writer_start(writer, KIND_ROW);
    writer_string(writer, "table", "spread");
    writer_text(writer, "column", column->name);
    writer_text(writer, "title", column->agreed->title);
    finish_row(writer, &spread, true);
}

void spread_write_columns(const struct merged_table *table, struct writer *writer)
{
    const struct merged_schema *schema = &table->schema;
    const struct merged_column *straggling = merged_schema_straggling(schema);

    writer_start(writer, KIND_TABLE);
    writer_members(writer, TEXT(",\"id\":\"spread\",\"title\":\"Spread across sources\","
                                "\"key\":[\"column\"],\"columns\":["
                                "{\"name\":\"column\",\"detail\":true},"
                                "{\"name\":\"title\",\"title\":\"Figure\"},"));
    finish_columns(writer, straggling);
    writer_finish(writer);
    write_column(table, straggling, writer);
    for (size_t i = schema->key_count; i < schema->count; i++) {
        const struct merged_column *column = schema->columns[i];

        if (column != straggling && column_is_kept(column) &&
            text_equal(column->unit, straggling->unit) && !column->agreed->detail)
            write_column(table, column, writer);
    }
}

static void write_header_of_keys(const struct merged_table *table,
                                 const struct merged_column *measure, struct text id,
                                 struct writer *writer)
{
    const struct merged_schema *schema = &table->schema;
    struct buffer title = {0}, *line = &writer->output.buffer;

    buffer_printf(&title, "%s: spread of %s", schema->parsed.title.data,
                  measure->agreed->title.data);
    writer_start(writer, KIND_TABLE);
    writer_text(writer, "id", id);
    writer_text(writer, "title", buffer_text(&title));
    writer_text(writer, "measure", measure->name);
    merged_schema_write_key(writer_key(writer, "key"), schema);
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
    if (merged_table_is_detail(table))
        writer_true(writer, "detail");
    writer_finish(writer);
    buffer_free(&title);
}

static void start_row_of_key(const struct kept_row *row, struct text id, struct writer *writer)
{
    const struct merged_schema *schema = &row->key->table->schema;

    writer_start(writer, KIND_ROW);
    writer_text(writer, "table", id);
    for (size_t i = 0; i < schema->key_count; i++) {
        if (kept_cell(row, schema->columns[i]).size) {
            writer_members(writer, TEXT(","));
            json_add_string(&writer->output.buffer, schema->columns[i]->name);
            writer_members(writer, TEXT(":"));
            writer_members(writer, kept_cell(row, schema->columns[i]));
        }
    }
}

void spread_write_keys(const struct merged_table *table, struct writer *writer)
{
    const struct merged_column *measure = merged_schema_measure(&table->schema);
    struct buffer id = {0};
    size_t count;

    if (!measure)
        return;

    struct sample *samples = sorted_samples(table, measure, compare_keys, &count);

    buffer_add(&id, table->schema.id);
    buffer_add_string(&id, "_spread");
    if (count)
        write_header_of_keys(table, measure, buffer_text(&id), writer);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && samples[end].row->key == samples[start].row->key)
            end++;

        struct spread spread = spread_of(samples + start, end - start);

        start_row_of_key(samples[start].row, buffer_text(&id), writer);
        finish_row(writer, &spread, false);
    }
    buffer_free(&id);
    free(samples);
}
