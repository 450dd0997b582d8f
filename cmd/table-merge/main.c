/*
 * table-merge: the tables of many sources as those of one.
 *
 * It merges any table by its columns, and matches the collectives of ranks as rank-skew does. Its
 * output holds all that a later merge needs, and does not depend on the order of the input. So
 * merging in stages gives the same bytes as merging at once.
 */
#include "fleet_verdict.h"
#include "graph/path.h"
#include "merge.h"
#include "overview.h"
#include "ranks/records.h"
#include "ranks/skew_report.h"
#include "repeated_sources.h"
#include "spread.h"
#include "table/view.h"
#include "write_tables.h"

enum { BY_KEY, BY_SOURCE };

static struct merger merge;
static int by;
static bool partial;
static const char *output;

static const struct option options[] = {
    OPTION_CHOICE(0, "by", &by, "key|source", "a row for each key, or for each source too"),
    OPTION_LIST(0, "table", &merge.wanted, "merge only these tables"),
    OPTION_PARTIAL(&partial),
    OPTION_OUTPUT(&output),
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

static const struct merged_table *find_straggling(void)
{
    for (size_t i = 0; i < merge.ids.count; i++)
        if (merged_schema_straggling(&merge.tables[i]->schema))
            return merge.tables[i];
    return NULL;
}

static bool is_wanted(const char *id)
{
    return merge.wanted.count == 0 || list_has(&merge.wanted, text_of(id));
}

static bool shows_typical_rank(const struct merged_table *table, struct conclusion conclusion)
{
    return conclusion.is_one_job && sources.count > 1 && !merge.by_source && table->kept_count &&
           merged_schema_spread(&table->schema);
}

/* Returns whether it wrote a table that a person sees. */
static bool write_typical_rank(struct conclusion conclusion, struct writer *writer)
{
    bool is_seen = false;

    for (size_t i = 0; i < merge.ids.count; i++) {
        if (shows_typical_rank(merge.tables[i], conclusion)) {
            spread_write_keys(merge.tables[i], writer);
            spread_write_ranks(merge.tables[i], conclusion.straggler, writer);
            is_seen |= !merged_table_is_detail(merge.tables[i]);
        }
    }
    return is_seen;
}

static void write_paths_view(struct writer *writer)
{
    writer_start_view(writer, "summary", "stacked-bars",
                      "The typical step's critical path, by rank", "critical_by_source");
    writer_members(writer, TEXT(",\"beside\":5,\"top\":8,\"bar\":\"source\",\"label\":[\"rank\"],"
                                "\"series\":\"cause\",\"value\":\"step_ns\","
                                "\"place\":{\"critical\":true}," CAUSE_COLOURS));
    writer_finish(writer);
}

static void write_report(struct writer *writer)
{
    const struct merged_table *straggling = find_straggling();
    struct skew skew;

    skew_measure(&skew, &merge.job);

    struct conclusion conclusion = fleet_verdict_write(&merge, &skew, straggling, writer);
    bool has_verdicts = merge_find(&merge, VERDICT_TABLE) && sources.count > 1;

    if (has_verdicts)
        overview_write(&merge, conclusion.is_one_job, writer);
    if (is_wanted(WAITS_TABLE))
        skew_write_waits(&skew, writer);
    if (is_wanted(MATCHED_RATES_TABLE))
        rates_write(&skew.rates, true, writer);
    skew_free(&skew);

    /* Whole reports have too many sums to read. A pipeline that makes a few is run for those. */
    bool is_brief = (write_typical_rank(conclusion, writer) || !conclusion.is_one_job) &&
                    has_verdicts && !merge.by_source;

    if (straggling && straggling->kept_count > 1)
        spread_write_columns(straggling, is_brief && !straggling->is_asked, writer);
    sources_write(writer);
    notes_write(writer);
    for (size_t i = 0; i < merge.ids.count; i++) {
        struct presentation presentation = {conclusion.is_one_job ? "ranks" : "sources",
                                            is_brief ||
                                                shows_typical_rank(merge.tables[i], conclusion)};

        if (merge.by_source && merge.tables[i] != straggling)
            spread_write_keys(merge.tables[i], writer);
        write_tables(merge.tables[i], &presentation, writer);
    }
    if (conclusion.is_one_job && sources.count > 1 && merge_find(&merge, "critical"))
        write_paths_view(writer);
    job_write_records(&merge.job, writer);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    static struct inputs inputs;
    struct reader reader;
    struct writer writer;

    merge.by_source = by == BY_SOURCE;
    writer_open(&writer, output);
    writer_begin_line(&writer, TEXT(MERGE_BEGIN));
    reader_open(&reader, paths);
    reader.partial = partial;
    inputs_read(&inputs, &reader, &merge.wanted);
    reader_close(&reader);
    repeats_resolve(&inputs, !merge.by_source);
    merge_read(&merge, &inputs);
    write_report(&writer);
    writer_close(&writer);
    return 0;
}
