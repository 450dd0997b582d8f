/* One table of the report, from every source, as RFC 4180 CSV. All else goes to standard error. */
#include <math.h>

#include "base/alloc.h"
#include "base/error.h"
#include "formats.h"
#include "request.h"
#include "text/csv.h"
#include "text/display.h"

struct csv {
    struct output *output;
    struct text id;
    struct intern header; /* sources can differ in their columns, and it has those of all */
    bool names_source;
    struct buffer scratch;
};

static void add_cell(struct csv *csv, struct cell cell)
{
    if (cell_is_text(cell))
        csv_add_text(&csv->output->buffer, cell_text(cell), &csv->scratch);
    else if (cell.type == CELL_REAL && cell.real == -INFINITY)
        csv_add_text(&csv->output->buffer, TEXT("-inf"), &csv->scratch);
    else
        cell_write_exact(&csv->output->buffer, cell);
}

static void write_record(struct csv *csv, const struct cell *cells)
{
    struct buffer *out = &csv->output->buffer;
    size_t start = out->size;

    for (size_t i = 0; i < csv->header.count; i++) {
        buffer_add_string(out, i ? "," : "");
        add_cell(csv, cells[i]);
    }
    buffer_add_string(out, out->size == start ? "\"\"\r\n" : "\r\n");
    output_drain(csv->output);
}

/* The column's place in the header, to which it is added if it is new. */
static size_t place_of(struct csv *csv, const struct view_column *column)
{
    csv->scratch.size = 0;
    view_write_name(&csv->scratch, column);
    return intern_add(&csv->header, 0, buffer_text(&csv->scratch));
}

static void gather_header(struct csv *csv, const struct source *source, const struct view *view)
{
    (void)source;
    for (size_t i = 0; i < view->column_count; i++)
        place_of(csv, &view->columns[i]);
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

static void write_rows(struct csv *csv, const struct source *source, const struct view *view)
{
    struct cell *cells = alloc_zeroed(csv->header.count, sizeof *cells);
    size_t *places = alloc_zeroed(view->column_count, sizeof *places);

    for (size_t i = 0; i < view->column_count; i++)
        places[i] = place_of(csv, &view->columns[i]);
    if (csv->names_source)
        cells[0] = cell_of_text(source->name);
    for (size_t row = 0; row < view->line_count; row++) {
        for (size_t i = 0; i < view->column_count; i++)
            cells[places[i]] = view_cell(view, &view->lines[row], i);
        write_record(csv, cells);
    }
    if (view->omitted_rows)
        warn("%s: note: --top leaves out %zu row%s", source->name.data, view->omitted_rows,
             number_plural((int64_t)view->omitted_rows));
    free(places);
    free(cells);
}

static void for_each_view(struct csv *csv, const struct report *report,
                          void (*visit)(struct csv *, const struct source *, const struct view *))
{
    for (size_t i = 0; i < report->source_count; i++) {
        const struct source *source = &report->sources[i];

        for (size_t j = 0; j < source->view_count; j++)
            if (text_equal(source->views[j].sheet->schema.id, csv->id))
                visit(csv, source, &source->views[j]);
    }
}

static void print_notes(const struct source *source)
{
    struct buffer text = {0};

    for (size_t i = 0; i < source->note_count; i++) {
        text.size = 0;
        display_escape(&text, source->notes[i].text);
        warn("%s: %s: %s", source->name.data, source->notes[i].is_warning ? "warning" : "note",
             buffer_string(&text));
    }
    if (source->only_events)
        warn("%s: note: only events; put a stage such as cp-sweep in front, or use --events",
             source->name.data);
    if (source->tables.count == 0)
        warn("%s: note: no tables and no events", source->name.data);
    buffer_free(&text);
}

void csv_write_report(struct output *output, const struct report *report,
                      const struct settings *settings)
{
    struct csv csv = {.output = output,
                      .id = request_one_table(settings, report),
                      .names_source = report->source_count > 1};

    for (size_t i = 0; i < report->source_count; i++)
        print_notes(&report->sources[i]);
    if (!csv.id.data)
        return;
    if (csv.names_source) /* In a scope of its own, since a table may have such a column too. */
        intern_add(&csv.header, 1, TEXT("source"));
    for_each_view(&csv, report, gather_header);
    write_header(&csv);
    for_each_view(&csv, report, write_rows);
    intern_free(&csv.header);
    buffer_free(&csv.scratch);
}
