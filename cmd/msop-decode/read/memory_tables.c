#include "memory_tables.h"

#include "base/alloc.h"
#include "block_ids.h"
#include "values.h"

/* The first heading stands over the rows' names. A 310P's short rows lack their last values. */
const struct json *value_under(const struct json *header, const struct json *values,
                               const char *heading)
{
    const struct json *over = header + 1;

    JSON_EACH_ITEM (value, values) {
        if ((over += over->span) == header + header->span)
            break;
        if (text_is(value_of(over), heading))
            return value;
    }
    return NULL;
}

static void add_table(struct memory_tables *tables, int64_t block, const struct json *stored)
{
    const struct json *name = json_member(stored, "table_name"), *rows = json_member(stored, "row");
    const struct json *header = json_member(stored, "header_name");

    if (!json_is(name, JSON_STRING) || !item_count(header) || header->count > CSV_COLUMN_LIMIT) {
        tables->skipped++;
        return;
    }
    if (!value_expect(rows, JSON_ARRAY, &tables->skipped))
        return;

    struct text title = value_text(name, tables->arena);
    uint32_t id = intern_add(&tables->keys, intern_add(&tables->headers, 0, header->raw), title);

    tables->count = tables->keys.count;
    ALLOC_GROW(tables->items, tables->capacity, tables->count);

    struct memory_table *table = &tables->items[id];

    table->name = intern_text(&tables->keys, id);
    table->header = *header;
    table->headed = header->count - 1;
    table->width = size_max(table->width, table->headed);
    ALLOC_GROW(table->blocks, table->capacity, table->count + 1);
    table->blocks[table->count++] = (struct block_rows){block, *rows};
    JSON_EACH_ITEM (row, rows) {
        size_t width = (size_t)item_count(json_member(row, "value"));

        if (width > table->width && width <= CSV_COLUMN_LIMIT)
            table->width = width;
    }
    JSON_EACH_ITEM (heading, header)
        tables->is_early |=
            json_string_is(heading, "hit rate") || json_string_is(heading, "throughput");
}

static struct heading read_heading(struct text title, bool is_early)
{
    if (text_take_ending(&title, "(us)"))
        return (struct heading){title, "ns", 1000};
    if (text_take_ending(&title, "(%)") || text_is(title, "hit rate"))
        return (struct heading){title, "share", is_early ? 1 : 0.01};
    if (text_take_ending(&title, "(GB/s)"))
        return (struct heading){title, "GiB/s"};
    return (struct heading){title};
}

static void read_headings(struct memory_tables *tables, struct memory_table *table)
{
    const struct json *header = json_unfold(&tables->parser, &table->header);
    size_t count = 0;

    table->headings = alloc_zeroed(table->width + 1, sizeof *table->headings);
    JSON_EACH_ITEM (heading, header)
        if (heading != header + 1)
            table->headings[count++] =
                read_heading(value_text(heading, tables->arena), tables->is_early);
    while (count < table->width)
        table->headings[count++].title = TEXT("unnamed");
}

void memory_tables_read(struct memory_tables *tables, const struct replay *replay)
{
    *tables = (struct memory_tables){.arena = replay ? replay->arena : NULL};
    for (struct blocks each = blocks_of(replay, FRAME_TABLES, &tables->skipped);
         blocks_next(&each);) {
        const struct json *list = member_array(each.entry, "table_detail", &tables->skipped);

        JSON_EACH_ITEM (table, list)
            add_table(tables, each.id, table);
    }
    for (size_t i = 0; i < tables->count; i++)
        read_headings(tables, &tables->items[i]);
}

/*
 * Values align from the left, since a 310P's Pipe rows lack their last. But early Pipe rows have
 * one too many, and there the last heading belongs to the last value.
 */
static size_t column_of(size_t headed, size_t place, size_t count, bool is_early)
{
    if (is_early && headed && count > headed && place + 1 >= headed)
        return place + 1 == count ? headed - 1 : place + 1;
    return place;
}

static void read_values(struct memory_tables *tables, const struct memory_table *table,
                        const struct json *values, struct cell *cells)
{
    size_t place = 0;

    memset(cells, 0, table->width * sizeof *cells);
    JSON_EACH_ITEM (value, values) {
        size_t column = column_of(table->headed, place++, values->count, tables->is_early);
        double scale = table->headings[column].scale;
        double scaled = scale > 0 ? scale * value_number(value, &tables->skipped) : 0;

        if (scale > 0)
            cells[column] = cell_of_real(scale > 1 ? round(scaled) : scaled);
        else
            cells[column] = value_cell(value_text(value, tables->arena));
    }
}

void memory_table_visit(struct memory_tables *tables, const struct memory_table *table,
                        void (*visit)(void *context, const struct memory_row *row), void *context)
{
    struct memory_row read;

    for (size_t i = 0; i < table->count; i++) {
        const struct json *rows = json_unfold(&tables->parser, &table->blocks[i].rows);

        JSON_EACH_ITEM (row, rows) {
            const struct json *values = json_member(row, "value");

            if (!json_is(values, JSON_ARRAY) || values->count > CSV_COLUMN_LIMIT) {
                tables->skipped++;
                continue;
            }
            read.block = table->blocks[i].block;
            read.name = value_text(json_member(row, "name"), tables->arena);
            read_values(tables, table, values, read.values);
            visit(context, &read);
        }
    }
}

void memory_tables_free(struct memory_tables *tables)
{
    for (size_t i = 0; i < tables->count; i++) {
        free(tables->items[i].headings);
        free(tables->items[i].blocks);
    }
    free(tables->items);
    intern_free(&tables->headers);
    intern_free(&tables->keys);
    json_parser_free(&tables->parser);
}
