#include "csv_files.h"

#include <dirent.h>
#include <errno.h>

#include "atomic_folder.h"
#include "base/alloc.h"
#include "base/error.h"
#include "base/pattern.h"
#include "table/csv.h"
#include "table/index.h"

/* With no columns named, a file has them all. */
struct csv_file {
    const char *name, *table, *columns[7];
};

static const struct csv_file block_files[] = {
    {"edges", "memory_paths"},
    {"bandwidth", "memory_paths", {"block", "path", "from", "to", "bandwidth", "peak"}},
    {"requests", "memory_paths", {"block", "path", "from", "to", "requests"}},
};

static const struct csv_file source_files[] = {
    {"source_files", "source_files"},
    {"source_lines", "source_text"},
    {"instructions", "source_instructions"},
    {"source_instruction_relations", "source_links"},
    {"source_line_figures", "source_line_figures"},
    {"instruction_figures", "source_instruction_figures"},
};

static const char own_folders[] = "^_debug(/launch_[0-9]+)?(/memory_edges|/source)?$";
static const char own_files[] =
    "^_debug(/launch_[0-9]+)?/(memory_edges/block_[0-9]+_(edges|bandwidth|requests)|source/"
    "(source_(files|lines|instruction_relations|line_figures)|instructions|instruction_figures))"
    "\\.csv$";

static bool has_column(const struct csv_file *file, struct text column)
{
    for (const char *const *name = file->columns; *name; name++)
        if (text_is(column, *name))
            return true;
    return !file->columns[0];
}

/* A row that does not exist gives the headings. */
static void add_line(struct csv_writer *csv, const struct csv_file *file, struct row row)
{
    const struct schema *schema = &row.table->schema;

    for (size_t i = 0; i < schema->declared_count; i++)
        if (has_column(file, schema->columns[i].name))
            csv_add_cell(csv, row_exists(row) ? stored_cell(row.table, row.index, i)
                                              : cell_of_text(schema->columns[i].name));
    csv_end_row(csv);
}

/* Writes the rows from `row` on, or with an index those of its block. Frees `name`. */
static void draft_file(char *name, const struct csv_file *file, struct row row,
                       const struct row_index *blocks)
{
    struct output output;
    struct csv_writer csv = {&output.buffer, "\n"};

    folder_draft(name, &output);
    add_line(&csv, file, row_at(row.table, SIZE_MAX));
    while (row_exists(row)) {
        add_line(&csv, file, row);
        output_drain(&output);
        row = blocks ? row_index_next(blocks, row) : row_at(row.table, row.index + 1);
    }
    output_close(&output);
    free(name);
}

static void draft_blocks(const struct launch *launch, const char *folder)
{
    struct row_index blocks;

    row_index_init(&blocks, table_set_find(&launch->tables, block_files[0].table), "block");
    for (size_t id = 0; id < blocks.values.count; id++) {
        struct row first = row_at(blocks.table, blocks.first[id]);
        long long block = row_int(first, "block", -1);

        if (block < 0)
            die("%.*s: a row of memory_paths has no block number; make the stream with msop-decode",
                TEXT_ARGS(buffer_text(&launch->source)));
        for (size_t i = 0; i < COUNT_OF(block_files); i++)
            draft_file(alloc_printf("%s/memory_edges/block_%lld_%s.csv", folder, block,
                                    block_files[i].name),
                       &block_files[i], first, &blocks);
    }
    row_index_free(&blocks);
}

void csv_files_draft(const struct launch *launch, const char *folder)
{
    draft_blocks(launch, folder);
    for (size_t i = 0; i < COUNT_OF(source_files); i++) {
        const struct csv_file *file = &source_files[i];
        const struct stored_table *table = table_set_find(&launch->tables, file->table);

        if (table)
            draft_file(alloc_printf("%s/source/%s.csv", folder, file->name), file, row_at(table, 0),
                       NULL);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): `folders` matches three levels at most. */
static void remove_within(const char *folder, const regex_t *folders, const regex_t *files)
{
    const char *path = folder_path_of(folder);
    DIR *listing = opendir(path);

    if (!listing && errno != ENOENT && errno != ENOTDIR)
        die_errno("%s: cannot open", path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char *name = alloc_printf("%s/%s", folder, entry->d_name);

        if (pattern_regexec(files, name, 0, NULL))
            folder_remove(name);
        else if (pattern_regexec(folders, name, 0, NULL))
            remove_within(name, folders, files);
        free(name);
    }
    if (listing)
        closedir(listing);
}

void csv_files_remove_earlier(void)
{
    regex_t folders, files;

    if (pattern_regcomp(&folders, own_folders, REG_EXTENDED | REG_NOSUB) ||
        pattern_regcomp(&files, own_files, REG_EXTENDED | REG_NOSUB))
        BUG("the patterns of the CSV files do not compile");
    remove_within("_debug", &folders, &files);
    regfree(&folders);
    regfree(&files);
}
