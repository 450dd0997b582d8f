#include "comparison.h"

#include "base/error.h"
#include "fraction.h"
#include "stream/shown_note.h"

void comparison_read(struct comparison *comparison, struct list paths, bool partial)
{
    struct reader reader;

    *comparison = (struct comparison){input_name_of(paths.count ? paths.items[0] : "-"),
                                      .b_is_trace1 = true, .tables.store = &comparison->store};
    store_init(&comparison->store);
    reader_open(&reader, paths);
    reader.hides_homes = true;
    reader.partial = partial;
    for (int sources = 0; reader_next_source(&reader); sources++) {
        if (sources)
            reader_die(&reader, "a second source; give one report at a time");
        for (const struct record *record; (record = reader_next(&reader));) {
            if (record_shows_as_note(record))
                json_list_add(&comparison->notes, record_json(record));
            else if (record_table(record).size)
                table_set_add(&comparison->tables, record, &reader);
        }
    }
    reader_close(&reader);
    store_seal(&comparison->store);
    if (!comparison_table(comparison, "sides") ||
        (!comparison_table(comparison, "operations") && !comparison_table(comparison, "launches") &&
         !comparison_table(comparison, "durations")))
        die("%s: not a comparison; put trace-diff or fuse-diff in front", comparison->name);
    if (row_is(side_row(comparison, "sides", TRACE1), "vendor", "NVIDIA") &&
        row_is(side_row(comparison, "sides", TRACE2), "vendor", "AMD"))
        comparison->b_is_trace1 = false;
}

void comparison_free(struct comparison *comparison)
{
    json_list_free(&comparison->notes);
    table_set_free(&comparison->tables);
    store_free(&comparison->store);
}

static char side_of(const struct comparison *comparison, enum trace trace)
{
    return (trace == TRACE1) == comparison->b_is_trace1 ? 'b' : 'a';
}

struct row side_row(const struct comparison *comparison, const char *table, enum trace trace)
{
    EACH_ROW (row, comparison_table(comparison, table))
        if (trace_in(comparison, row, "side") == trace)
            return row;
    die("%s: table '%s' has no row for side %c; give the whole report", comparison->name, table,
        side_of(comparison, trace));
}

enum trace trace_in(const struct comparison *comparison, struct row row, const char *column)
{
    if (!row_is(row, column, "a") && !row_is(row, column, "b"))
        die("%s: table '%s', row %zu: %s is neither \"a\" nor \"b\"", comparison->name,
            row.table->schema.id.data, row.index + 1, column);
    return row_is(row, column, "b") == comparison->b_is_trace1 ? TRACE1 : TRACE2;
}

struct cell cell_in(const struct comparison *comparison, struct row row, enum trace trace,
                    const char *column)
{
    char prefixed[32];

    if (trace == NO_TRACE)
        return row_cell(row, column);
    snprintf(prefixed, sizeof prefixed, "%c_%s", side_of(comparison, trace), column);
    return row_cell(row, prefixed);
}

int64_t amount_in(const struct comparison *comparison, struct row row, enum trace trace,
                  const char *column)
{
    struct cell cell = cell_in(comparison, row, trace, column);
    int64_t amount = cell.type == CELL_INT ? cell.integer : 0;
    bool is_whole = cell.type == CELL_ABSENT || cell.type == CELL_INT ||
                    number_parse_int(cell_text(cell), &amount);
    struct buffer spelled = {0};

    if (is_whole && amount >= 0 && amount <= LARGEST_AMOUNT)
        return amount;
    cell_write_json(&spelled, cell);
    die("%s: table '%s', row %zu: %.80s is no count or time, as %s must be", comparison->name,
        row.table->schema.id.data, row.index + 1, buffer_string(&spelled), column);
}
