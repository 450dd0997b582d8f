#include "launch.h"

#include "base/alloc.h"
#include "base/error.h"

static void keep(struct buffer *records, const struct record *record)
{
    buffer_add(records, record->line);
    buffer_add_char(records, '\n');
}

static void add_table(struct launch *launch, const struct reader *reader,
                      const struct record *record)
{
    struct text id = record_text(record, FIELD_ID);
    const struct json *columns = json_member(record_json(record), "columns");
    struct buffer scratch = {0};

    if (launch_table(launch, id))
        reader_die(reader, "a second table '%.*s'; give one run of msop-decode to a source",
                   TEXT_BRIEF(id));

    size_t number = intern_add(&launch->table_ids, 0, id);

    ALLOC_GROW(launch->tables, launch->table_capacity, number + 1);

    struct kept_table *table = &launch->tables[number];

    keep(&table->line, record);
    JSON_EACH_ITEM (column, columns) {
        size_t place = table->columns.count;
        const struct json *name = json_member(column, "name");

        if (!name || intern_add(&table->columns, 0, json_text(name, &scratch)) != place)
            reader_die(reader, "a column has no name of its own; see profpipe-stream(5)");
    }
    buffer_free(&scratch);
}

static void add_row(struct launch *launch, const struct reader *reader, const struct record *record)
{
    struct text id = record_text(record, FIELD_TABLE);
    struct kept_table *table = launch_table(launch, id);

    if (!table)
        reader_die(reader, "a row comes before its table '%.*s'; see profpipe-stream(5)",
                   TEXT_BRIEF(id));
    keep(&table->rows, record);
}

void launch_add(struct launch *launch, const struct reader *reader, const struct record *record)
{
    if (record->kind == KIND_ROW)
        add_row(launch, reader, record);
    else if (record->kind == KIND_TABLE)
        add_table(launch, reader, record);
    else if (record->kind == KIND_VIEW)
        keep(&launch->views, record);
    else if (record->kind == KIND_NOTE)
        keep(&launch->notes, record);
    else if (record->kind == KIND_PROFILE && launch->profile.size == 0)
        keep(&launch->profile, record);
}

struct kept_table *launch_table(const struct launch *launch, struct text id)
{
    uint32_t number = intern_find(&launch->table_ids, 0, id);

    return number == INTERN_NONE ? NULL : &launch->tables[number];
}

void launch_free(struct launch *launch)
{
    for (size_t i = 0; i < launch->table_ids.count; i++) {
        buffer_free(&launch->tables[i].line);
        buffer_free(&launch->tables[i].rows);
        intern_free(&launch->tables[i].columns);
    }
    free(launch->tables);
    intern_free(&launch->table_ids);
    buffer_free(&launch->source);
    buffer_free(&launch->profile);
    buffer_free(&launch->notes);
    buffer_free(&launch->views);
}

const struct json *walk_next(struct walk *walk)
{
    const char *newline = memchr(walk->rest.data, '\n', walk->rest.size);
    struct json_error error;

    if (!newline) {
        json_parser_free(&walk->parser);
        return NULL;
    }

    struct text line = text_between(walk->rest.data, newline);
    const struct json *record = json_parse(&walk->parser, line, &error);

    if (!record)
        BUG("a record that was read once cannot be read again");
    walk->rest = text_after(walk->rest, line.size + 1);
    return record;
}

void table_cells(const struct kept_table *table, const struct json *row, const struct json **cells)
{
    struct buffer scratch = {0};

    for (size_t i = 0; i < table->columns.count; i++)
        cells[i] = NULL;
    JSON_EACH_KEY (key, row) {
        uint32_t column = intern_find(&table->columns, 0, json_text(key, &scratch));

        if (column != INTERN_NONE && !json_is(json_value_of(key), JSON_NULL))
            cells[column] = json_value_of(key);
    }
    buffer_free(&scratch);
}
