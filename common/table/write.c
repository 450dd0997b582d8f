#include "table/write.h"

#include "base/alloc.h"
#include "stream/device_word.h"
#include "table/cell.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument. */
#define EACH_COLUMN(column, spec)                                                                  \
    for (const struct column *column = (spec)->columns;                                            \
         (column) < (spec)->columns + (spec)->column_count; (column)++)                            \
        if ((column)->name)
/* NOLINTEND(bugprone-macro-parentheses) */

void table_init(struct table *table, const struct table_spec *spec)
{
    *table = (struct table){.spec = spec,
                            .cells = alloc_zeroed(spec->column_count, sizeof *table->cells),
                            .labels = alloc_zeroed(spec->column_count, sizeof *table->labels)};
}

static const struct column *our_column(struct table *table, const struct json *name)
{
    struct text wanted = json_text(name, &table->scratch);

    EACH_COLUMN (column, table->spec)
        if (text_is(wanted, column->name))
            return column;
    return NULL;
}

static bool is_our_key(struct table *table, const struct json *names)
{
    size_t ours = 0, shared = 0;

    EACH_COLUMN (column, table->spec)
        ours += column->key;
    JSON_EACH_ITEM (name, names) {
        const struct column *column = our_column(table, name);

        if (!column || !column->key)
            return false;
        shared++;
    }
    return shared == ours;
}

static void take_header(struct table *table, const struct reader *reader, const struct json *header)
{
    const struct json *columns = json_member(header, "columns");

    if (!is_our_key(table, json_member(header, "key")))
        reader_die(reader, "the table '%s' from upstream has another key; %s", table->spec->id,
                   table->spec->remedy ? table->spec->remedy : "give it another id");
    table->upstream_columns.size = 0;
    JSON_EACH_ITEM (column, columns) {
        if (!our_column(table, json_member(column, "name"))) {
            buffer_add_char(&table->upstream_columns, ',');
            buffer_add(&table->upstream_columns, column->raw);
        }
    }
}

/* Moves the current row's key cells, or its others, into `out` as members. */
static struct text take_cells(struct table *table, bool key, struct buffer *out)
{
    out->size = 0;
    EACH_COLUMN (column, table->spec) {
        struct buffer *cell = &table->cells[column - table->spec->columns];
        struct buffer *label = &table->labels[column - table->spec->columns];

        if (column->key != key || cell->size == 0)
            continue;
        if (label->size == 0) {
            buffer_add_char(label, ',');
            json_add_string(label, text_of(column->name));
            buffer_add_char(label, ':');
        }
        buffer_add(out, buffer_text(label));
        buffer_add(out, buffer_text(cell));
        cell->size = 0;
    }
    return buffer_text(out);
}

static void take_row(struct table *table, const struct reader *reader, const struct json *row)
{
    struct buffer *others = &table->members;

    others->size = 0;
    JSON_EACH_KEY (key, row) {
        const struct column *column = our_column(table, key);
        const struct json *json = json_value_of(key);

        if (column && column->key && json->type != JSON_NULL) {
            /* Written afresh, so that two spellings of one string are one key. */
            struct value value = {.text = json_text(json, &table->scratch), .type = json->type};

            table_value(table, (size_t)(column - table->spec->columns), &value);
        } else if (!column && row_member_is_cell(json_text(key, &table->scratch))) {
            buffer_add_char(others, ',');
            buffer_add(others, json_member_raw(key));
        }
    }

    struct upstream_row kept = {take_cells(table, true, &table->key), buffer_text(others)};

    if (!upstream_add(&table->upstream, kept))
        reader_die(reader,
                   "the table '%s' has two rows with one key; keep each source in its own frame",
                   table->spec->id);
}

void table_take(struct table *table, const struct reader *reader, const struct record *record)
{
    if (record->kind == KIND_TABLE)
        take_header(table, reader, record_json(record));
    else
        take_row(table, reader, record_json(record));
}

static void write_optional(struct writer *writer, const char *key, const char *value)
{
    if (value)
        writer_string(writer, key, value);
}

static void write_flag(struct writer *writer, const char *key, bool value)
{
    if (value)
        writer_true(writer, key);
}

/* Opens the next item of the array that is being written. */
static struct buffer *next_item(struct writer *writer)
{
    struct buffer *out = &writer->output.buffer;

    if (out->data[out->size - 1] != '[')
        buffer_add_char(out, ',');
    return out;
}

static void write_names(struct writer *writer, const char *key, const char *const *names,
                        size_t limit)
{
    if (!names[0])
        return;
    writer_json(writer, key, TEXT("["));
    for (size_t i = 0; i < limit && names[i]; i++)
        json_add_string(next_item(writer), text_of(names[i]));
    writer_members(writer, TEXT("]"));
}

static void write_columns(struct table *table, bool key)
{
    struct writer *writer = table->writer;

    EACH_COLUMN (column, table->spec) {
        if (column->key != key)
            continue;
        buffer_add(next_item(writer), TEXT("{\"name\":"));
        json_add_string(&writer->output.buffer, text_of(column->name));
        write_optional(writer, "title",
                       column->verbatim ? column->title : device_reword(column->title));
        write_optional(writer, "unit", column->unit);
        write_optional(writer, "merge", column->merge);
        write_names(writer, "of", column->of, COUNT_OF(column->of));
        write_flag(writer, "share", column->share);
        write_flag(writer, "overlaps", column->overlaps);
        write_flag(writer, "detail", column->detail);
        write_optional(writer, "event", column->event);
        write_optional(writer, "code", column->code);
        if (column->links)
            writer_json(writer, "links", text_of(column->links));
        write_flag(writer, "straggles", column->straggles);
        write_flag(writer, "spread", column->spread);
        write_flag(writer, "by_rank", column->by_rank);
        write_optional(writer, "help", device_reword(column->help));
        writer_members(writer, TEXT("}"));
    }
}

void table_start(struct table *table, struct writer *writer)
{
    const struct table_spec *spec = table->spec;

    table->writer = writer;
    table->is_deferred = false;
    writer_start(writer, KIND_TABLE);
    writer_string(writer, "id", spec->id);
    writer_string(writer, "title", device_reword(spec->title));
    writer_json(writer, "key", TEXT("["));
    EACH_COLUMN (column, spec)
        if (column->key)
            json_add_string(next_item(writer), text_of(column->name));
    writer_members(writer, TEXT("]"));
    write_names(writer, "sort", spec->sort, COUNT_OF(spec->sort));
    write_optional(writer, "layout", spec->layout);
    write_optional(writer, "tree", spec->tree);
    if (spec->top > 0)
        writer_int(writer, "top", spec->top);
    write_flag(writer, "detail", spec->detail);

    writer_json(writer, "columns", TEXT("["));
    write_columns(table, true);
    if (spec->leads)
        write_columns(table, false);
    if (table->upstream_columns.size)
        buffer_add(next_item(writer), text_after(buffer_text(&table->upstream_columns), 1));
    if (!spec->leads)
        write_columns(table, false);
    writer_members(writer, TEXT("]"));
    writer_finish(writer);
}

void table_open(struct table *table, const struct table_spec *spec, struct writer *writer)
{
    table_init(table, spec);
    table_start(table, writer);
}

struct column *table_open_copy(struct table *table, const struct table_spec *spec,
                               struct writer *writer)
{
    size_t size = spec->column_count * sizeof *spec->columns;

    table_init(table, spec);

    struct table_spec *copy = memcpy(arena_alloc(&table->memory, sizeof *spec), spec, sizeof *spec);
    struct column *columns = memcpy(arena_alloc(&table->memory, size), spec->columns, size);

    copy->columns = columns;
    table->spec = copy;
    table->writer = writer;
    table->is_deferred = true;
    return columns;
}

static struct buffer *empty_cell(struct table *table, size_t column)
{
    table->cells[column].size = 0;
    return &table->cells[column];
}

void table_int(struct table *table, size_t column, int64_t value)
{
    json_add_int(empty_cell(table, column), value);
}

void table_real(struct table *table, size_t column, double value)
{
    json_add_real(empty_cell(table, column), value);
}

void table_text(struct table *table, size_t column, struct text value)
{
    json_add_string(empty_cell(table, column), value);
}

void table_value(struct table *table, size_t column, const struct value *value)
{
    if (value->type == JSON_STRING)
        table_text(table, column, value->text);
    else
        buffer_add(empty_cell(table, column), value->text);
}

void table_cell(struct table *table, size_t column, struct cell cell)
{
    cell_write_json(empty_cell(table, column), cell);
}

void table_text_if_any(struct table *table, size_t column, struct text value)
{
    if (value.size)
        table_text(table, column, value);
}

void table_quotient(struct table *table, size_t column, double dividend, double divisor)
{
    if (divisor != 0)
        table_real(table, column, dividend / divisor);
}

void table_say(struct table *table, size_t column, struct buffer *sentence)
{
    table_text_if_any(table, column, buffer_text(sentence));
    sentence->size = 0;
}

static void write_row(struct table *table, struct text key, struct text ours, struct text others)
{
    writer_start(table->writer, KIND_ROW);
    writer_string(table->writer, "table", table->spec->id);
    writer_members(table->writer, key);
    writer_members(table->writer, table->spec->leads ? ours : others);
    writer_members(table->writer, table->spec->leads ? others : ours);
    writer_finish(table->writer);
}

void table_row(struct table *table)
{
    struct text key = take_cells(table, true, &table->key);
    struct text others = upstream_claim(&table->upstream, key);

    if (table->is_deferred)
        table_start(table, table->writer);
    write_row(table, key, take_cells(table, false, &table->members), others);
}

void table_finish(struct table *table)
{
    if (table->is_deferred && !table->spec->optional)
        table_start(table, table->writer);
    for (struct upstream_row row; table->writer && upstream_next_leftover(&table->upstream, &row);)
        if (row.others.size)
            write_row(table, row.key, TEXT(""), row.others);
    for (size_t i = 0; i < table->spec->column_count; i++) {
        buffer_free(&table->cells[i]);
        buffer_free(&table->labels[i]);
    }
    free(table->labels);
    free(table->cells);
    upstream_free(&table->upstream);
    buffer_free(&table->upstream_columns);
    buffer_free(&table->key);
    buffer_free(&table->members);
    buffer_free(&table->scratch);
    arena_free(&table->memory);
}
