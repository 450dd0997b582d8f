/* The CSV files as they are. Files with one title, as the simulator's cores have, make one table.
 */
#include "base/alloc.h"
#include "base/error.h"
#include "identifiers.h"
#include "section.h"

enum { CORE, ROW, FIRST_VALUE };
enum { ROWS_SHOWN = 20 };

struct file {
    struct artifact *artifact;
    size_t *columns; /* the table's, for each of its own */
    size_t kept;     /* rows */
};

struct sheet {
    const char *id, *title;
    struct file *files;
    size_t count, capacity;
    int64_t rows, kept;
    struct intern headings; /* one that repeats in a file is in the scope of its last use, plus 1 */
};

static int64_t has_csvs(struct launch *launch, struct replay *replay)
{
    (void)launch;
    return replay->csvs.count > 0;
}

/* Matches a file's columns to the table's by name, since their order may differ. */
static size_t *match_columns(struct sheet *sheet, struct artifact *artifact)
{
    const struct csv *csv = artifact_csv(artifact);
    size_t *columns = alloc_zeroed(csv->column_count + 1, sizeof *columns);
    bool is_taken[CSV_COLUMN_LIMIT] = {false};

    for (size_t i = 0; i < csv->column_count; i++) {
        uint32_t id = intern_add(&sheet->headings, 0, csv_header(csv, i));

        while (id < CSV_COLUMN_LIMIT && is_taken[id])
            id = intern_add(&sheet->headings, id + 1, csv_header(csv, i));
        if (id >= CSV_COLUMN_LIMIT)
            die("%s: line 1: with the other %s files it has over %d columns; move it away",
                artifact->path, sheet->title, CSV_COLUMN_LIMIT);
        is_taken[id] = true;
        columns[i] = FIRST_VALUE + id;
    }
    return columns;
}

static void add_file(struct sheet *sheet, struct artifact *artifact)
{
    sheet->title = artifact->title;
    ALLOC_GROW(sheet->files, sheet->capacity, sheet->count + 1);
    sheet->files[sheet->count++] = (struct file){artifact, match_columns(sheet, artifact)};
    sheet->rows += (int64_t)artifact->csv.row_count;
}

/* Files take turns, so that a limit costs no core all of its rows. */
static void share_out(struct sheet *sheet, int64_t limit)
{
    int64_t wanted = limit ? number_min(limit, sheet->rows) : sheet->rows;

    for (size_t i = 0; sheet->kept < wanted; i = (i + 1) % sheet->count) {
        if (sheet->files[i].kept < sheet->files[i].artifact->csv.row_count) {
            sheet->files[i].kept++;
            sheet->kept++;
        }
    }
}

static void write_index(struct section *section, const struct sheet *sheets, size_t count)
{
    enum { TITLE, ID, FILES, COLUMNS, ROWS, KEPT };
    static const struct column columns[] = {
        [TITLE] = {"name", "File", .key = true},
        [ID] = {"id", "Table", .help = "for fmt-table --table"},
        [FILES] = {"files", "Files", .detail = true},
        [COLUMNS] = {"columns", "Columns"},
        [ROWS] = {"rows", "Rows"},
        [KEPT] = {"kept", "Kept", .detail = true},
    };
    static const struct table_spec spec = {"csv_files", "CSV files", columns, COUNT_OF(columns)};
    struct table table;

    table_init(&table, &spec);
    table_start(&table, section->writer);
    for (const struct sheet *sheet = sheets; sheet < sheets + count; sheet++) {
        table_text(&table, TITLE, text_of(sheet->title));
        table_text(&table, ID, text_of(sheet->id));
        table_int(&table, FILES, (int64_t)sheet->count);
        table_int(&table, COLUMNS, (int64_t)sheet->headings.count);
        table_int(&table, ROWS, sheet->rows);
        table_int(&table, KEPT, sheet->kept);
        table_row(&table);
    }
    table_finish(&table);
}

static struct column *make_columns(const struct sheet *sheet, struct identifiers *names)
{
    struct column *columns = alloc_zeroed(FIRST_VALUE + sheet->headings.count, sizeof *columns);

    for (size_t i = 0; i < sheet->count && !columns[CORE].name; i++)
        if (sheet->files[i].artifact->core)
            columns[CORE] =
                (struct column){identifiers_make(names, "", TEXT("core")), "Core", .key = true};
    columns[ROW] = (struct column){identifiers_make(names, "", TEXT("row")), "Row", .key = true};
    for (uint32_t id = 0; id < sheet->headings.count; id++) {
        struct text heading = intern_text(&sheet->headings, id);

        columns[FIRST_VALUE + id] =
            (struct column){identifiers_make(names, "", heading), heading.data};
    }
    return columns;
}

static void write_rows(struct table *table, const struct file *file, int64_t *number)
{
    const struct csv *csv = &file->artifact->csv;

    for (size_t row = 0; row < file->kept; row++) {
        if (file->artifact->core)
            table_text(table, CORE, text_of(file->artifact->core));
        table_int(table, ROW, ++*number);
        for (size_t i = 0; i < csv->column_count; i++)
            table_set_value(table, file->columns[i], csv_cell(csv, row, i));
        table_row(table);
    }
}

static void write_sheet(struct section *section, const struct sheet *sheet)
{
    struct identifiers names = {0};
    struct column *columns = make_columns(sheet, &names);
    const struct table_spec spec = {sheet->id,         sheet->title,
                                    columns,           FIRST_VALUE + sheet->headings.count,
                                    .top = ROWS_SHOWN, .detail = !section->is_named};
    struct table table;
    int64_t number = 0;

    table_init(&table, &spec);
    table_start(&table, section->writer);
    for (size_t i = 0; i < sheet->count; i++)
        write_rows(&table, &sheet->files[i], &number);
    table_finish(&table);
    if (sheet->kept < sheet->rows)
        writer_warning(section->writer, "rows_capped",
                       "%s: kept %lld of %lld rows; raise --max-raw-rows for more", sheet->title,
                       (long long)sheet->kept, (long long)sheet->rows);
    identifiers_free(&names);
    free(columns);
}

static void write_sheets(struct section *section, struct sheet *sheets, size_t count)
{
    struct identifiers ids = {0};
    struct buffer list = {0};
    int64_t rows = 0;

    for (size_t i = 0; i < count; i++) {
        sheets[i].id = identifiers_make(&ids, "raw", text_of(sheets[i].title));
        share_out(&sheets[i], section->settings->max_raw_rows);
        buffer_printf(&list, "%s%s", i ? " " : "", sheets[i].id);
        rows += sheets[i].rows;
    }
    write_index(section, sheets, count);
    section_view(section, "table", "CSV files", "csv_files");
    for (size_t i = 0; i < count; i++)
        write_sheet(section, &sheets[i]);
    section_view(section, "table", "Raw data", buffer_string(&list));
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
    struct sheet *sheets = alloc_zeroed(csvs->count, sizeof *sheets);
    struct intern titles = {0};

    for (size_t i = 0; i < csvs->count; i++)
        add_file(&sheets[intern_add(&titles, 0, text_of(csvs->items[i]->title))], csvs->items[i]);
    write_sheets(section, sheets, titles.count);
    for (struct sheet *sheet = sheets; sheet < sheets + titles.count; sheet++) {
        for (size_t i = 0; i < sheet->count; i++)
            free(sheet->files[i].columns);
        free(sheet->files);
        intern_free(&sheet->headings);
    }
    free(sheets);
    intern_free(&titles);
}
