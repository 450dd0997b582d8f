/* Tables and rows change between releases, so nothing here knows one by name. */
#include "native.h"

#include "base/alloc.h"
#include "blocks.h"
#include "identifiers.h"
#include "readings.h"

enum { BLOCK, NAME, FIRST_VALUE };
enum { ROWS_SHOWN = 12 };

/* The tables, one from each block, that have the same name and header. Values are folded. */
struct family {
    struct json name, header;
    struct member {
        int64_t block;
        struct json rows;
    } * members;
    size_t count, capacity;
    size_t width; /* the most values in a row */
};

struct families {
    struct intern keys;
    struct family *items;
    size_t capacity;
    bool is_early; /* fractions stand where percentages do now, and headings lack units */
    struct readings readings;
    struct json_parser parser; /* of one block, header or list of rows */
};

/* The columns of one family's table. */
struct layout {
    struct column *columns;
    double *scales; /* 0 for a value that is kept as written */
    size_t count, headed;
    struct identifiers names;
    struct arena titles;
};

static void measure(struct families *families, struct family *family, const struct json *header,
                    const struct json *rows)
{
    JSON_EACH_ITEM (row, rows) {
        size_t width = (size_t)readings_count(json_member(row, "value"));

        if (width > family->width && width <= CSV_COLUMN_LIMIT)
            family->width = width;
    }
    JSON_EACH_ITEM (heading, header)
        families->is_early |=
            json_string_is(heading, "hit rate") || json_string_is(heading, "throughput");
}

static void add_table(struct families *families, int64_t block, const struct json *table)
{
    const struct json *name = json_member(table, "table_name"), *rows = json_member(table, "row");
    const struct json *header = json_member(table, "header_name");

    if (!json_is(name, JSON_STRING) || !readings_count(header) ||
        header->count > CSV_COLUMN_LIMIT) {
        families->readings.misfits++;
        return;
    }
    if (!readings_expect(&families->readings, rows, JSON_ARRAY))
        return;

    uint32_t id = intern_add(&families->keys, 0, name->raw);

    id = intern_add(&families->keys, id + 1, header->raw);
    ALLOC_GROW(families->items, families->capacity, id + 1);

    struct family *family = &families->items[id];

    family->name = *name;
    family->header = *header;
    ALLOC_GROW(family->members, family->capacity, family->count + 1);
    family->members[family->count++] = (struct member){block, *rows};
    measure(families, family, header, rows);
}

static bool drop_ending(struct text *text, struct text ending)
{
    bool has_it = text_ends(*text, ending);

    text->size -= has_it ? ending.size : 0;
    return has_it;
}

static void add_column(struct layout *layout, struct text heading, bool is_early)
{
    struct column *column = &layout->columns[layout->count];
    double *scale = &layout->scales[layout->count++];
    bool is_time = drop_ending(&heading, TEXT("(us)"));
    struct buffer name = {0};

    if (is_time) {
        column->unit = "ns";
        *scale = 1000;
    } else if (drop_ending(&heading, TEXT("(%)")) || text_is(heading, "hit rate")) {
        column->unit = "share";
        *scale = is_early ? 1 : 0.01;
    } else if (drop_ending(&heading, TEXT("(GB/s)"))) {
        column->unit = "GiB/s";
    }
    column->title = arena_copy(&layout->titles, heading).data;
    buffer_printf(&name, "%s%s", column->title, is_time ? " ns" : "");
    column->name = identifiers_make(&layout->names, "", buffer_text(&name));
    buffer_free(&name);
}

static void lay_out(struct layout *layout, const struct json *header, size_t width, bool is_early)
{
    size_t headed = header->count - 1;
    size_t total = FIRST_VALUE + (width > headed ? width : headed);
    struct buffer scratch = {0};

    *layout = (struct layout){alloc_zeroed(total, sizeof *layout->columns),
                              alloc_zeroed(total, sizeof *layout->scales), .headed = headed};
    add_column(layout, TEXT("Block"), is_early);
    add_column(layout, TEXT("Name"), is_early);
    layout->columns[BLOCK].key = layout->columns[NAME].key = true;
    JSON_EACH_ITEM (heading, header)
        if (heading != header + 1) /* The first stands over the rows' names. */
            add_column(layout, json_text(heading, &scratch), is_early);
    while (layout->count < total)
        add_column(layout, TEXT("unnamed"), is_early);
    buffer_free(&scratch);
}

/*
 * Values align from the left, since a 310P's Pipe rows lack their last. But early Pipe rows have
 * one too many, and there the last heading belongs to the last value.
 */
static size_t column_of(const struct layout *layout, size_t place, size_t count, bool is_early)
{
    if (is_early && layout->headed && count > layout->headed && place + 1 >= layout->headed)
        place = place + 1 == count ? layout->headed - 1 : place + 1;
    return FIRST_VALUE + place;
}

static void put_values(struct families *families, struct table *table, const struct layout *layout,
                       const struct json *values)
{
    struct buffer scratch = {0};
    size_t place = 0;

    JSON_EACH_ITEM (value, values) {
        size_t column = column_of(layout, place++, values->count, families->is_early);
        double scale = layout->scales[column];

        if (scale > 1)
            reading_put(table, column, round(scale * reading_of(&families->readings, value)));
        else if (scale > 0)
            reading_put(table, column, scale * reading_of(&families->readings, value));
        else if (value->type != JSON_NULL)
            table_set_value(table, column, json_text(value, &scratch));
    }
    buffer_free(&scratch);
}

static void write_rows(struct families *families, struct table *table, const struct layout *layout,
                       const struct member *member)
{
    const struct json *rows = json_unfold(&families->parser, &member->rows);

    JSON_EACH_ITEM (row, rows) {
        const struct json *values = json_member(row, "value");

        if (!json_is(values, JSON_ARRAY) || values->count > CSV_COLUMN_LIMIT) {
            families->readings.misfits++;
            continue;
        }
        table_int(table, BLOCK, member->block);
        reading_put_label(table, NAME, json_member(row, "name"));
        put_values(families, table, layout, values);
        table_row(table);
    }
}

/* Returns the table's id. */
static const char *write_family(struct section *section, struct families *families,
                                const struct family *family, struct identifiers *ids)
{
    struct buffer scratch = {0};
    struct layout layout;
    struct table table;

    lay_out(&layout, json_unfold(&families->parser, &family->header), family->width,
            families->is_early);

    struct text title = arena_copy(&layout.titles, json_text(&family->name, &scratch));
    const struct table_spec spec = {identifiers_make(ids, "memory_table", title),
                                    title.data,
                                    layout.columns,
                                    layout.count,
                                    .top = ROWS_SHOWN,
                                    .detail = !section->is_named};

    table_init(&table, &spec);
    table_start(&table, section->writer);
    for (size_t i = 0; i < family->count; i++)
        write_rows(families, &table, &layout, &family->members[i]);
    table_finish(&table);
    free(layout.columns);
    free(layout.scales);
    identifiers_free(&layout.names);
    arena_free(&layout.titles);
    buffer_free(&scratch);
    return spec.id;
}

static void gather(struct families *families, const struct json *blocks)
{
    struct block_ids ids = {0};

    readings_expect(&families->readings, blocks, JSON_ARRAY);
    JSON_EACH_UNFOLDED (entry, blocks, &families->parser) {
        const struct json *tables = json_member(entry, "table_detail");
        int64_t block = block_of_entry(&ids, json_member(entry, "block_id"));

        readings_expect(&families->readings, entry, JSON_OBJECT);
        readings_expect(&families->readings, tables, JSON_ARRAY);
        JSON_EACH_ITEM (table, tables)
            add_table(families, block, table);
    }
}

void write_native_tables(struct section *section, const struct json *blocks)
{
    struct families families = {0};
    struct identifiers ids = {0};
    struct buffer list = {0};

    gather(&families, blocks);
    for (size_t i = 0; i < families.keys.count; i++) {
        const struct family *family = &families.items[i];
        const char *gap = list.size ? " " : "";

        if (family->count)
            buffer_printf(&list, "%s%s", gap, write_family(section, &families, family, &ids));
        free(family->members);
    }
    if (list.size) {
        section_start_view(section, "table", "Memory tables", buffer_string(&list));
        writer_string(section->writer, "selector", "block");
        writer_finish(section->writer);
        section_count(section, "memory_tables", (int64_t)ids.taken.count);
    }
    readings_warn(&families.readings, section, "frame type 9");
    json_parser_free(&families.parser);
    intern_free(&families.keys);
    free(families.items);
    identifiers_free(&ids);
    buffer_free(&list);
}
