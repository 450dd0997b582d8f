/* The CSV files as they are. Files with one title, one for each simulated core, make one table. */
#include "../read/column_names.h"
#include "base/alloc.h"
#include "base/error.h"
#include "section_writers.h"

enum { CORE, ROW, FIRST_VALUE };
enum { ROWS_SHOWN = 20 };

struct file {
    struct artifact *artifact;
    size_t *columns; /* the table's, for each of its own */
    size_t kept;     /* rows */
};

struct raw_table {
    const char *id, *title;
    struct file *files;
    size_t count, capacity;
    int64_t rows, kept;
    struct intern headings; /* one that repeats in a file is in the scope of its last use, plus 1 */
};

static int64_t has_csvs(struct replay *replay)
{
    return replay->csvs.count > 0;
}

/* Matches a file's columns to the table's by name, since their order may differ. */
static size_t *match_columns(struct raw_table *raw, struct artifact *artifact)
{
    const struct csv *csv = artifact_csv(artifact);
    size_t *columns = alloc_zeroed(csv->column_count + 1, sizeof *columns);
    bool is_taken[CSV_COLUMN_LIMIT] = {false};

    for (size_t i = 0; i < csv->column_count; i++) {
        uint32_t id = intern_add(&raw->headings, 0, csv_header(csv, i));

        while (id < CSV_COLUMN_LIMIT && is_taken[id])
            id = intern_add(&raw->headings, id + 1, csv_header(csv, i));
        if (id >= CSV_COLUMN_LIMIT)
            die("%s: line 1: with the other %s files it has over %d columns; move it away",
                artifact->path, raw->title, CSV_COLUMN_LIMIT);
        is_taken[id] = true;
        columns[i] = FIRST_VALUE + id;
    }
    return columns;
}

static void add_file(struct raw_table *raw, struct artifact *artifact)
{
    raw->title = artifact->title;
    ALLOC_GROW(raw->files, raw->capacity, raw->count + 1);
    raw->files[raw->count++] = (struct file){artifact, match_columns(raw, artifact)};
    raw->rows += (int64_t)artifact->csv.row_count;
}

/* Files take turns, so that a limit costs no core all of its rows. */
static void share_row_limit(struct raw_table *raw, int64_t limit)
{
    int64_t wanted = limit ? number_min(limit, raw->rows) : raw->rows;

    for (size_t i = 0; raw->kept < wanted; i = (i + 1) % raw->count) {
        if (raw->files[i].kept < raw->files[i].artifact->csv.row_count) {
            raw->files[i].kept++;
            raw->kept++;
        }
    }
}

static void write_index(struct section *section, const struct raw_table *raws, size_t count)
{
    struct rows rows = {section->writer, {"csv_files", "CSV files"}};

    for (const struct raw_table *raw = raws; raw < raws + count; raw++) {
        PUT(&rows, cell_of_text(text_of(raw->title)), "name", "File", .key = true);
        PUT(&rows, cell_of_string(raw->id), "id", "Table", .help = "for fmt-table --table");
        PUT(&rows, cell_of_int((int64_t)raw->count), "files", "Files", .detail = true);
        PUT(&rows, cell_of_int((int64_t)raw->headings.count), "columns", "Columns");
        PUT(&rows, cell_of_int(raw->rows), "rows", "Rows");
        PUT(&rows, cell_of_int(raw->kept), "kept", "Kept", .detail = true);
        rows_next(&rows);
    }
    rows_finish(&rows);
}

static struct column *make_columns(const struct raw_table *raw, struct identifiers *names)
{
    struct column *columns = alloc_zeroed(FIRST_VALUE + raw->headings.count, sizeof *columns);

    for (size_t i = 0; i < raw->count && !columns[CORE].name; i++)
        if (raw->files[i].artifact->core)
            columns[CORE] =
                (struct column){identifiers_make(names, "", TEXT("core")), "Core", .key = true};
    columns[ROW] = (struct column){identifiers_make(names, "", TEXT("row")), "Row", .key = true};
    for (uint32_t id = 0; id < raw->headings.count; id++) {
        struct text heading = intern_text(&raw->headings, id);

        columns[FIRST_VALUE + id] =
            (struct column){identifiers_make(names, "", heading), heading.data};
    }
    return columns;
}

static void write_rows(struct table *table, const struct file *file, int64_t *number)
{
    const struct csv *csv = &file->artifact->csv;

    for (size_t row = 0; row < file->kept; row++) {
        table_cell(table, CORE, cell_of_string(file->artifact->core));
        table_int(table, ROW, ++*number);
        for (size_t i = 0; i < csv->column_count; i++)
            table_cell(table, file->columns[i], value_cell(csv_cell(csv, row, i)));
        table_row(table);
    }
}

static void write_table(struct section *section, const struct raw_table *raw)
{
    struct identifiers names = {0};
    struct column *columns = make_columns(raw, &names);
    const struct table_spec spec = {raw->id,           raw->title,
                                    columns,           FIRST_VALUE + raw->headings.count,
                                    .top = ROWS_SHOWN, .detail = !section->is_named};
    struct table table;
    int64_t number = 0;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < raw->count; i++)
        write_rows(&table, &raw->files[i], &number);
    table_finish(&table);
    if (raw->kept < raw->rows)
        writer_warning(section->writer, "rows_capped",
                       "%s: kept %lld of %lld rows; raise --max-raw-rows for more", raw->title,
                       (long long)raw->kept, (long long)raw->rows);
    identifiers_free(&names);
    free(columns);
}

static void write_tables(struct section *section, struct raw_table *raws, size_t count)
{
    struct identifiers ids = {0};
    struct buffer list = {0};
    int64_t rows = 0;

    for (size_t i = 0; i < count; i++) {
        raws[i].id = identifiers_make(&ids, "raw", text_of(raws[i].title));
        share_row_limit(&raws[i], section->settings->max_raw_rows);
        buffer_printf(&list, "%s%s", i ? " " : "", raws[i].id);
        rows += raws[i].rows;
    }
    write_index(section, raws, count);
    section_view(section, "table", "CSV files", "csv_files", "");
    for (size_t i = 0; i < count; i++)
        write_table(section, &raws[i]);
    section_view(section, "table", "Raw data", buffer_string(&list), "");
    section_count(section, "tables", (int64_t)count);
    section_count(section, "rows", rows);
    identifiers_free(&ids);
    buffer_free(&list);
}

void write_raw_data(struct section *section)
{
    section->replay = launch_best(section->launch, "raw_data roofline *", has_csvs);
    if (!section->replay)
        return;

    const struct artifacts *csvs = &section->replay->csvs;
    struct raw_table *raws = alloc_zeroed(csvs->count, sizeof *raws);
    struct intern titles = {0};

    for (size_t i = 0; i < csvs->count; i++)
        add_file(&raws[intern_add(&titles, 0, text_of(csvs->items[i]->title))], csvs->items[i]);
    write_tables(section, raws, titles.count);
    for (struct raw_table *raw = raws; raw < raws + titles.count; raw++) {
        for (size_t i = 0; i < raw->count; i++)
            free(raw->files[i].columns);
        free(raw->files);
        intern_free(&raw->headings);
    }
    free(raws);
    intern_free(&titles);
}
