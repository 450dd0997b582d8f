/* One table of the report, from every source, as RFC 4180 CSV. All else goes to standard error. */
#include "table/csv.h"
#include "base/alloc.h"
#include "base/error.h"
#include "formats.h"
#include "stream/shown_note.h"
#include "table_choice.h"

struct csv {
    struct output *output;
    struct csv_writer writer;
    struct text id;
    struct intern header; /* the columns of all sources */
    bool names_source;
};

static void write_record(struct csv *csv, const struct cell *cells)
{
    for (size_t i = 0; i < csv->header.count; i++)
        csv_add_cell(&csv->writer, cells[i]);
    csv_end_row(&csv->writer);
    output_drain(csv->output);
}

/* The column's place in the header, to which it is added if it is new. */
static size_t place_of(struct csv *csv, const struct listing_column *column)
{
    return intern_add(&csv->header, 0, listing_name(column));
}

static void gather_header(struct csv *csv, const struct source *source,
                          const struct listing *listing)
{
    (void)source;
    for (size_t i = 0; i < listing->column_count; i++)
        place_of(csv, &listing->columns[i]);
}

static void write_header(struct csv *csv)
{
    struct cell *cells = alloc_zeroed(csv->header.count, sizeof *cells);

    for (uint32_t i = 0; i < csv->header.count; i++)
        cells[i] = cell_of_text(intern_text(&csv->header, i));
    if (csv->names_source && intern_find(&csv->header, 0, TEXT("source")) != INTERN_NONE)
        cells[0] = cell_of_text(TEXT("stream_source"));
    write_record(csv, cells);
    free(cells);
}

static void write_rows(struct csv *csv, const struct source *source, const struct listing *listing)
{
    struct cell *cells = alloc_zeroed(csv->header.count, sizeof *cells);
    size_t *places = alloc_zeroed(listing->column_count, sizeof *places);

    for (size_t i = 0; i < listing->column_count; i++)
        places[i] = place_of(csv, &listing->columns[i]);
    if (csv->names_source)
        cells[0] = cell_of_text(source->name);
    for (size_t row = 0; row < listing->line_count; row++) {
        for (size_t i = 0; i < listing->column_count; i++)
            cells[places[i]] = listing_cell(listing, &listing->lines[row], i);
        write_record(csv, cells);
    }
    if (listing->omitted_rows)
        warn("%s: note: --top leaves out %zu row%s", source->name.data, listing->omitted_rows,
             number_plural((int64_t)listing->omitted_rows));
    free(places);
    free(cells);
}

static void for_each_listing(struct csv *csv, const struct sources *sources,
                             void (*visit)(struct csv *, const struct source *,
                                           const struct listing *))
{
    for (size_t i = 0; i < sources->count; i++) {
        const struct source *source = &sources->items[i];

        for (size_t j = 0; j < source->listing_count; j++)
            if (text_equal(source->listings[j].table->schema.id, csv->id))
                visit(csv, source, &source->listings[j]);
    }
}

static void print_notes(const struct source *source)
{
    size_t place = 0;

    for (const struct json *note; (note = source_next_note(source, &place));)
        note_print(source->name.data, note);
    if (source->only_events)
        note_print_text(source->name.data, false,
                        "only events; put a stage such as cp-sweep in front, or use --events");
    if (source->tables.count == 0)
        note_print_text(source->name.data, false, "no tables and no events");
}

void csv_write_sources(struct output *output, const struct sources *sources)
{
    struct csv csv = {.output = output,
                      .writer = {&output->buffer, "\r\n"},
                      .id = choose_one_table(sources),
                      .names_source = sources->count > 1};

    for (size_t i = 0; i < sources->count; i++)
        print_notes(&sources->items[i]);
    if (!csv.id.data)
        return;
    if (csv.names_source) /* In a scope of its own, since a table may have such a column too. */
        intern_add(&csv.header, 1, TEXT("source"));
    for_each_listing(&csv, sources, gather_header);
    write_header(&csv);
    for_each_listing(&csv, sources, write_rows);
    intern_free(&csv.header);
}
