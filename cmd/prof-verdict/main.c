/* prof-verdict: reads the tables of a profile, and puts in front of them what limits the run. */
#include "base/error.h"
#include "results.h"
#include "stream/filter.h"
#include "verdict.h"

static struct {
    struct filter_options filter;
    bool brief;
    int64_t memory;
} settings = {.memory = DEFAULT_MEMORY};

static const struct option options[] = {
    OPTION_FLAG(0, "brief", &settings.brief,
                "have formatters show ten rows of a table, and no empty one"),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "prof-verdict",
    .operands = "[STREAM...]",
    .summary = "Say what limits a run, from the tables of gpu-idle and other filters, and put the "
               "tables that support it next.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode trace.json.gz | kern-class | gpu-idle | kern-stats |\n"
                "    prof-verdict | fmt-table",
};

static bool is_result(enum kind kind)
{
    return kind == KIND_TABLE || kind == KIND_ROW || kind == KIND_VIEW;
}

static void judge_source(struct filter *filter)
{
    struct sorter *results = sorter_new((size_t)settings.memory / 16);
    struct facts facts = {0};
    bool has_work = false;

    for (const struct record *record; (record = filter_next(filter));) {
        has_work |= kind_is_gpu_work(record->kind);
        facts_add(&facts, record);
        if (is_result(record->kind))
            results_hold(results, record, !facts.has_verdict);
        else
            filter_pass(filter, record);
    }
    if (!facts.has_verdict && !facts.has_gpu_table && (has_work || facts_show_work(&facts)))
        die("%s: the table 'gpu' is missing, so there is nothing to judge by; put gpu-idle earlier "
            "in the pipeline",
            filter_source(filter));
    facts_settle(&facts);
    if (!facts.has_verdict)
        verdict_write(&facts, &filter->writer);
    results_release(results, settings.brief, &filter->writer);
    sorter_free(results);
    facts_free(&facts);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct filter filter;

    filter_open(&filter, &settings.filter, paths);
    filter.takes_reports = true;
    while (filter_next_source(&filter))
        judge_source(&filter);
    filter_close(&filter);
    return 0;
}
