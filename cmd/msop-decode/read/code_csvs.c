#include "code_readers.h"

#include "base/alloc.h"
#include "values.h"

enum { IDENTITY_LIMIT = 3 };

struct layout {
    const char *title;
    const char *identity[IDENTITY_LIMIT]; /* the columns that say what a row is */
    struct site *(*site_of)(struct code *code, const struct text *identity); /* or NULL */
};

static struct site *line_of(struct code *code, const struct text *identity)
{
    struct text path;
    int64_t line;

    if (!location_parse(text_trim(identity[0]), &path, &line))
        return NULL;
    return code_add_line(code, code_add_file(code, path), line);
}

/* Cube and vector cores may run different instructions at one address. */
static struct site *instruction_of(struct code *code, const struct text *identity)
{
    struct buffer *key = &code->scratch;
    uint64_t address;

    if (!value_address(text_trim(identity[0]), &address))
        return NULL;
    key->size = 0;
    buffer_add_bytes(key, &address, sizeof address);
    buffer_add(key, identity[1]);

    struct site *site = code_add_keyed_site(code, &code->instructions, 0, buffer_text(key));

    site->address = address;
    site->text = identity[1];
    site->pipe = identity[2];
    return site;
}

static void set_value(struct code *code, const struct listing *listing, struct site *site,
                      uint32_t measure, uint32_t core, struct text value)
{
    struct series *series = site->figures;

    while (series && series->measure != measure)
        series = series->next;
    if (!series)
        series = series_add(&site->figures, &code->arena, measure, listing->cores.count);
    series->values[core] = value;
}

static void read_file(struct code *code, struct listing *listing, const struct layout *layout,
                      const struct csv *csv, uint32_t core)
{
    uint32_t *measures = alloc_zeroed(csv->column_count + 1, sizeof *measures);
    size_t columns[IDENTITY_LIMIT];

    for (size_t i = 0; i < IDENTITY_LIMIT; i++) {
        columns[i] = layout->identity[i] ? csv_column(csv, layout->identity[i]) : NO_SUCH_COLUMN;
        if (columns[i] != NO_SUCH_COLUMN)
            measures[columns[i]] = INTERN_NONE;
    }
    for (size_t i = 0; i < csv->column_count; i++) {
        if (measures[i] != INTERN_NONE) {
            measures[i] = measures_add(&listing->measures, csv_header(csv, i), false, false);
            code->skipped += measures[i] == INTERN_NONE;
        }
    }
    for (size_t row = 0; row < csv->row_count; row++) {
        struct text identity[IDENTITY_LIMIT];

        for (size_t i = 0; i < IDENTITY_LIMIT; i++)
            identity[i] = csv_cell(csv, row, columns[i]);

        struct site *site = layout->site_of(code, identity);

        if (!site || series_cover(site->figures, core)) {
            code->skipped++;
            continue;
        }
        for (size_t i = 0; i < csv->column_count; i++)
            if (measures[i] != INTERN_NONE)
                set_value(code, listing, site, measures[i], core, csv_cell(csv, row, i));
    }
    free(measures);
}

static uint32_t core_of(struct listing *listing, const struct artifact *file)
{
    return intern_add(&listing->cores, 0, text_of(file->core ? file->core : "ALL"));
}

static void read_files(struct code *code, struct listing *listing, const struct layout *layout)
{
    const struct artifacts *csvs = &code->replay->csvs;

    if (listing->count)
        return;

    /* An empty frame may have left its heading. */
    intern_free(&listing->cores);
    measures_free(&listing->measures);
    *listing = (struct listing){0};
    for (size_t i = 0; i < csvs->count; i++)
        if (strcmp(csvs->items[i]->title, layout->title) == 0)
            core_of(listing, csvs->items[i]);
    for (size_t i = 0; i < csvs->count; i++)
        if (strcmp(csvs->items[i]->title, layout->title) == 0)
            read_file(code, listing, layout, artifact_csv(csvs->items[i]),
                      core_of(listing, csvs->items[i]));
}

void code_read_csvs(struct code *code)
{
    static const struct layout lines = {"code_exe", {"code"}, line_of};
    static const struct layout instructions = {
        "instr_exe", {"addr", "instr", "pipe"}, instruction_of};

    read_files(code, &code->lines, &lines);
    read_files(code, &code->instructions, &instructions);
}
