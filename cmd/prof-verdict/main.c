/* prof-verdict: reads the tables of a profile, and puts in front of them what limits the run. */
#include "base/error.h"
#include "sentences.h"
#include "stream/filter.h"
#include "table/view.h"
#include "table_order.h"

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
    .summary = "Say what limits a run and what to try, from the tables of cp-walk, cp-replay and "
               "other filters. Put the "
               "tables that support it next.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode trace.json.gz | kern-steps | kern-class | cp-replay | cp-walk |\n"
                "    gpu-idle | prof-verdict | fmt-table",
};

/* For each topic, the tables that bear it out, the best first. */
static const char evidence[] =
    "{\"finding\":[\"critical\",\"gpu\"],\"advice\":[\"what_if\",\"blocking_calls\"],"
    "\"tune\":[\"costs\"],\"mfu\":[\"costs\"],\"host\":[\"critical_ranges\",\"idle_ranges\"],"
    "\"classes\":[\"critical_classes\",\"classes\"],\"kernel\":[\"critical_kernels\",\"kernels\"],"
    "\"collectives\":[\"collectives\",\"gpu\"],\"straggler\":[\"rank_waits\"],\"gpu\":[\"gpu\"],"
    "\"memory\":[\"memory_series\"],\"steps\":[\"critical_steps\",\"steps\"]}";

static bool is_result(enum kind kind)
{
    return kind == KIND_TABLE || kind == KIND_ROW || kind == KIND_VIEW;
}

static void judge_source(struct filter *filter)
{
    struct sorter *results = sorter_new((size_t)settings.memory / 16);
    struct verdict verdict = {0};
    struct facts facts = {0};
    bool has_work = false, has_verdict = false, has_findings = false;

    for (const struct record *record; (record = filter_next(filter));) {
        has_work |= kind_is_gpu_work(record->kind);
        has_verdict |= record_is_table(record, VERDICT_TABLE);
        has_findings |= record->kind == KIND_FINDING;
        if (record_is_table(record, "fleet"))
            die("%s: is a merge, which has no span to judge; put prof-verdict before table-merge",
                filter_source(filter));
        facts_add(&facts, record);
        verdict_gather(&verdict, record, &filter->reader);
        if (is_result(record->kind))
            table_order_add(results, record, has_verdict);
        else if (record->kind != KIND_FINDING)
            filter_pass(filter, record);
    }
    if (!has_verdict && !facts.has_gpu_table && (has_work || facts_show_work(&facts)))
        die("%s: the table 'gpu' is missing, so there is nothing to judge by; put gpu-idle earlier "
            "in the pipeline",
            filter_source(filter));

    /* Without a GPU's tables, another program's verdict says more than that there was no work. */
    bool judges = facts.has_gpu_table || !has_verdict;

    facts_settle(&facts);
    if (judges)
        sentences_add(&verdict, &facts);
    if (judges || has_findings)
        verdict_write(&verdict, &filter->writer);
    if (!has_verdict) {
        writer_start_view(&filter->writer, "summary", "verdict", NULL, VERDICT_TABLE);
        writer_strings(&filter->writer, "leads", (const char *[]){"finding", "advice"}, 2);
        writer_strings(&filter->writer, "cautions", (const char *[]){"caution"}, 1);
        writer_json(&filter->writer, "evidence", text_of(evidence));
        writer_finish(&filter->writer);
    }
    table_order_write(results,
                      (struct table_choices){settings.brief, .hides_evidence = !judges,
                                             .skips_verdict = judges || has_findings,
                                             .has_path = facts.path.is_found,
                                             .host_matters = facts_host_matters(&facts)},
                      &filter->writer);
    verdict_free(&verdict);
    sorter_free(results);
    facts_free(&facts);
}

int main(int argc, char **argv)
{
    filter_run(&settings.filter, options_parse(&command, argc, argv), TAKES_RESULTS_TOO,
               judge_source);
    return 0;
}
