#include "debug.h"

#include <dirent.h>
#include <errno.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/pattern.h"
#include "folder.h"
#include "text/csv.h"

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

/* Without cells, the headings. */
static void add_line(struct buffer *out, const struct csv_file *file,
                     const struct kept_table *table, const struct json *const *cells)
{
    struct buffer unescaped = {0}, scratch = {0};
    const char *separator = "";

    for (uint32_t i = 0; i < table->columns.count; i++) {
        struct text column = intern_text(&table->columns, i);

        if (!has_column(file, column))
            continue;
        buffer_add_string(out, separator);
        separator = ",";
        if (!cells)
            csv_add_text(out, column, &scratch);
        else if (json_is(cells[i], JSON_NUMBER))
            buffer_add(out, cells[i]->raw);
        else if (cells[i])
            csv_add_text(out, json_text(cells[i], &unescaped), &scratch);
    }
    buffer_add_char(out, '\n');
    buffer_free(&unescaped);
    buffer_free(&scratch);
}

/* Frees `name`. */
static void draft_file(char *name, const struct csv_file *file, const struct kept_table *table,
                       const struct buffer *records)
{
    const struct json **cells = alloc_zeroed(table->columns.count + 1, sizeof(struct json *));
    struct walk rows = walk_of(records);
    struct output output;

    folder_draft(name, &output);
    add_line(&output.buffer, file, table, NULL);
    for (const struct json *row; (row = walk_next(&rows));) {
        table_cells(table, row, cells);
        add_line(&output.buffer, file, table, cells);
        output_drain(&output);
    }
    output_close(&output);
    free((void *)cells);
    free(name);
}

/* Returns the rows of each of the `blocks`, which it fills with their ids. */
static struct buffer *split_by_block(const struct launch *launch, const struct kept_table *paths,
                                     struct intern *blocks)
{
    struct walk rows = walk_rows(paths);
    struct buffer *groups = NULL;
    size_t capacity = 0;

    for (const struct json *row; (row = walk_next(&rows));) {
        char digits[NUMBER_SIZE];
        int64_t block;

        if (!json_int(json_member(row, "block"), &block) || block < 0)
            die("%.*s: a row of memory_paths has no block number; make the stream with msop-decode",
                TEXT_ARGS(buffer_text(&launch->source)));

        size_t id = intern_add(blocks, 0, (struct text){digits, number_format_int(digits, block)});

        ALLOC_GROW(groups, capacity, id + 1);
        buffer_add(&groups[id], row->raw);
        buffer_add_char(&groups[id], '\n');
    }
    return groups;
}

static void draft_blocks(const struct launch *launch, const char *folder)
{
    const struct kept_table *paths = launch_table(launch, text_of(block_files[0].table));
    struct intern blocks = {0};
    struct buffer *groups = split_by_block(launch, paths, &blocks);

    for (uint32_t id = 0; groups && id < blocks.count; id++) {
        for (size_t i = 0; i < COUNT_OF(block_files); i++)
            draft_file(alloc_printf("%s/memory_edges/block_%s_%s.csv", folder,
                                    intern_text(&blocks, id).data, block_files[i].name),
                       &block_files[i], paths, &groups[id]);
        buffer_free(&groups[id]);
    }
    free(groups);
    intern_free(&blocks);
}

char *debug_folder(size_t place)
{
    return place ? alloc_printf("_debug/launch_%zu", place) : alloc_string("_debug");
}

void debug_draft(const struct launch *launch, const char *folder)
{
    draft_blocks(launch, folder);
    for (size_t i = 0; i < COUNT_OF(source_files); i++) {
        const struct csv_file *file = &source_files[i];
        const struct kept_table *table = launch_table(launch, text_of(file->table));

        if (table)
            draft_file(alloc_printf("%s/source/%s.csv", folder, file->name), file, table,
                       &table->rows);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): `folders` matches three levels at most. */
static void remove_within(const char *folder, const regex_t *folders, const regex_t *files)
{
    char *path = folder_path_of(folder);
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
    free(path);
}

void debug_remove_earlier(void)
{
    regex_t folders, files;

    if (pattern_regcomp(&folders, own_folders, REG_EXTENDED | REG_NOSUB) ||
        pattern_regcomp(&files, own_files, REG_EXTENDED | REG_NOSUB))
        BUG("the patterns of the CSV files do not compile");
    remove_within("_debug", &folders, &files);
    regfree(&folders);
    regfree(&files);
}
