#include "comparison.h"

#include "base/error.h"
#include "fraction.h"
#include "stream/shown_note.h"

struct comparison comparison = {.b_is_trace1 = true, .tables.store = &comparison.store};

void comparison_read(struct list paths, bool partial)
{
    struct reader reader;

    comparison.name = input_name_of(paths.count ? paths.items[0] : "-");
    store_init(&comparison.store);
    reader_open(&reader, paths);
    reader.hides_homes = true;
    reader.partial = partial;
    for (int sources = 0; reader_next_source(&reader); sources++) {
        if (sources)
            reader_die(&reader, "a second source; give one report at a time");
        for (const struct record *record; (record = reader_next(&reader));) {
            if (record_shows_as_note(record))
                json_list_add(&comparison.notes, record_json(record));
            else if (record_table(record).size)
                table_set_add(&comparison.tables, record, &reader);
        }
    }
    reader_close(&reader);
    store_seal(&comparison.store);
    if (!comparison_table("sides") ||
        (!comparison_table("operations") && !comparison_table("launches") &&
         !comparison_table("durations")))
        die("%s: not a comparison; put trace-diff or fuse-diff in front", comparison.name);
    if (row_is(side_row("sides", TRACE1), "vendor", "NVIDIA") &&
        row_is(side_row("sides", TRACE2), "vendor", "AMD"))
        comparison.b_is_trace1 = false;
}

static char side_of(enum trace trace)
{
    return (trace == TRACE1) == comparison.b_is_trace1 ? 'b' : 'a';
}

struct row side_row(const char *table, enum trace trace)
{
    EACH_ROW (row, comparison_table(table))
        if (trace_in(row, "side") == trace)
            return row;
    die("%s: table '%s' has no row for side %c; give the whole report", comparison.name, table,
        side_of(trace));
}

enum trace trace_in(struct row row, const char *column)
{
    if (!row_is(row, column, "a") && !row_is(row, column, "b"))
        die("%s: table '%s', row %zu: %s is neither \"a\" nor \"b\"", comparison.name,
            row.table->schema.id.data, row.index + 1, column);
    return row_is(row, column, "b") == comparison.b_is_trace1 ? TRACE1 : TRACE2;
}

struct cell cell_in(struct row row, enum trace trace, const char *column)
{
    char prefixed[32];

    if (trace == NO_TRACE)
        return row_cell(row, column);
    snprintf(prefixed, sizeof prefixed, "%c_%s", side_of(trace), column);
    return row_cell(row, prefixed);
}

int64_t amount_in(struct row row, enum trace trace, const char *column)
{
    struct cell cell = cell_in(row, trace, column);
    int64_t amount = cell.type == CELL_INT ? cell.integer : 0;
    bool is_whole = cell.type == CELL_ABSENT || cell.type == CELL_INT ||
                    number_parse_int(cell_text(cell), &amount);
    struct buffer spelled = {0};

    if (is_whole && amount >= 0 && amount <= LARGEST_AMOUNT)
        return amount;
    cell_write_json(&spelled, cell);
    die("%s: table '%s', row %zu: %.80s is no count or time, as %s must be", comparison.name,
        row.table->schema.id.data, row.index + 1, buffer_string(&spelled), column);
}
