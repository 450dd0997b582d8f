/*
 * table-merge: the tables of many sources as those of one.
 *
 * It knows no particular table. Its output holds all that a later merge needs, and does not depend
 * on the order of the input. So merging in stages gives the same bytes as merging at once.
 */
#include "fleet_verdict.h"
#include "merge.h"
#include "repeated_sources.h"
#include "spread.h"
#include "write_tables.h"

enum { BY_KEY, BY_SOURCE };

static struct {
    int by;
    struct list tables;
    bool partial;
    const char *output;
} settings;

static const struct option options[] = {
    OPTION_CHOICE(0, "by", &settings.by, "key|source",
                  "a row for each key, or for each source too"),
    OPTION_LIST(0, "table", &settings.tables, "merge only these tables"),
    OPTION_PARTIAL(&settings.partial),
    OPTION_OUTPUT(&settings.output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "table-merge",
    .operands = "[STREAM...]",
    .summary = "Merge the tables of many profiles into one report, exactly, at once or in stages. "
               "Say which ranks are missing, and which one holds up the others.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "table-merge rank*.ndjson | fmt-table\n"
                "table-merge --by source --table classes rank*.ndjson | fmt-table\n"
                "find runs -name '*.ndjson' -print0 | xargs -0 table-merge | table-merge",
};

static const struct merged_table *find_straggling(const struct merger *merge)
{
    for (size_t i = 0; i < merge->ids.count; i++)
        if (merged_schema_straggling(&merge->tables[i]->schema))
            return merge->tables[i];
    return NULL;
}

static void write_report(struct merger *merge, struct writer *writer)
{
    const struct merged_table *straggling = find_straggling(merge);

    fleet_verdict_write(&merge->sources, straggling, writer);
    if (straggling && straggling->kept_count > 1)
        spread_write_columns(straggling, &merge->sources, writer);
    source_list_write(&merge->sources, writer);
    notes_write(&merge->notes, &merge->sources, writer);
    for (size_t i = 0; i < merge->ids.count; i++) {
        if (merge->by_source && merge->tables[i] != straggling)
            spread_write_keys(merge->tables[i], &merge->sources, writer);
        write_tables(merge->tables[i], writer);
    }
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct merger merge = {.by_source = settings.by == BY_SOURCE, .wanted = settings.tables};
    struct inputs inputs;
    struct reader reader;
    struct writer writer;

    writer_open(&writer, settings.output);
    writer_begin_line(&writer, TEXT(MERGE_BEGIN));
    reader_open(&reader, paths);
    reader.partial = settings.partial;
    inputs_read(&inputs, &reader, &merge.sources, &merge.wanted);
    reader_close(&reader);
    repeats_resolve(&inputs, !merge.by_source);
    merge_read(&merge, &inputs);
    inputs_free(&inputs);
    write_report(&merge, &writer);
    writer_close(&writer);
    merge_free(&merge);
    return 0;
}
