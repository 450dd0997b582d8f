/* rank-skew: matches collectives across ranks, and names the rank that the others wait for. */
#include "align.h"
#include "base/error.h"
#include "gather.h"
#include "ranks/records.h"
#include "ranks/skew_report.h"
#include "stream/filter.h"
#include "table/view.h"

enum { HELD_BYTES = 16 << 20, FINDING_RANK = 21 };

static struct {
    struct filter_options filter;
    bool each, align;
} settings;

static const struct option options[] = {
    OPTION_FLAG(0, "each", &settings.each,
                "treat each source alone, and keep its calls for a later match"),
    OPTION_FLAG(0, "align", &settings.align, "pass the sources on, with their clocks made one"),
    OPTION_PARTIAL(&settings.filter.partial),
    OPTION_OUTPUT(&settings.filter.output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "rank-skew",
    .operands = "[STREAM...]",
    .summary = "Match each collective across the ranks of a job, part its time into transfer and "
               "waiting, and name the rank that the others wait for.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode rank*.json.gz | kern-steps | kern-class | rank-skew | fmt-table\n"
                "prof-decode rank*.json.gz | kern-class | rank-skew --align | fmt-trace",
};

static bool is_earlier_result(const struct record *record)
{
    struct text id = record_table(record);

    return !kind_is_event(record->kind) &&
           (record_is_of_rank(record) || skew_is_finding(record) || text_is(id, WAITS_TABLE) ||
            text_is(id, MATCHED_RATES_TABLE) || text_is(id, RATES_TABLE) ||
            record_is_view_of(record, WAITS_TABLE) ||
            record_is_view_of(record, MATCHED_RATES_TABLE));
}

static void write_tables(const struct skew *skew, const struct rates *unmatched,
                         struct writer *writer)
{
    skew_write_waits(skew, writer);
    rates_write(skew->calls ? &skew->rates : unmatched, skew->calls > 0, writer);
}

/* Whether a later event of this one's model could be a collective. */
static bool may_become_collective(const struct record *event)
{
    return kind_is_kernel(event->kind) &&
           !(event->model && event->model->written & FIELD_BIT(FIELD_CLASS));
}

static void treat_alone(struct filter *filter)
{
    struct job job = {0};
    struct gatherer gatherer;
    struct skew skew;

    gatherer_init(&gatherer, &job, &filter->reader);
    for (const struct record *record; (record = filter_next(filter));) {
        bool was_distributed = gatherer.is_distributed;

        gatherer_add(&gatherer, record);
        if (!gatherer.is_distributed && !may_become_collective(record))
            reader_skip_like(&filter->reader, PASS_THEM);
        else if (gatherer.is_distributed && !was_distributed)
            reader_skip_none(&filter->reader);
        if (!is_earlier_result(record))
            filter_pass(filter, record);
    }
    gatherer_finish(&gatherer);
    job_settle(&job);
    skew_measure(&skew, &job);
    if (skew.calls)
        skew_write_findings(&skew, FINDING_RANK, &filter->writer);
    write_tables(&skew, &gatherer.rates, &filter->writer);
    job_write_records(&job, &filter->writer);
    rates_free(&gatherer.rates);
    skew_free(&skew);
    job_free(&job);
}

/* A source without events is a saved report, whose records stand for them. */
static void add_source(struct job *job, struct reader *reader, struct held_sources *held,
                       struct writer *writer)
{
    struct gatherer gatherer;
    size_t before = job->count;

    gatherer_init(&gatherer, job, reader);
    if (held)
        align_hold_begin(held, reader);
    for (const struct record *record; (record = reader_next(reader));) {
        if (held)
            align_hold(held, record);
        else if (record->kind == KIND_NOTE && json_member(record_json(record), "incomplete"))
            writer_line(writer, record->line);
        if (!reader->lost_events)
            gatherer_add(&gatherer, record);
        else if (record_is_of_rank(record))
            job_read_record(job, record, reader);
    }
    gatherer_finish(&gatherer);
    rates_free(&gatherer.rates);
    if (held)
        align_hold_end(held, job->count > before ? job->members[before] : NULL);
    else if (job->count == before)
        writer_warning(writer, "no_collectives", "%s has no collectives, and is left out",
                       buffer_string(&reader->source));
}

static void write_report(const struct skew *skew, struct writer *writer)
{
    struct verdict verdict = {"fleet", "Verdict"};
    struct skew_finding finding = skew_say(skew, skew_topics(&verdict));

    skew_set_figures(&verdict, skew->job, finding);
    verdict_write(&verdict, writer);
    write_tables(skew, &(struct rates){0}, writer);
}

static void treat_together(struct list paths)
{
    struct held_sources held = {0};
    struct job job = {0};
    struct reader reader;
    struct writer writer;
    struct skew skew;

    writer_open(&writer, settings.filter.output);
    if (settings.align) {
        spool_init(&held.lines, HELD_BYTES);
        writer_promise_source(TEXT("Ranks"));
    } else {
        writer_begin_line(&writer, TEXT("{\"kind\":\"begin\",\"format\":1,\"source\":\"Ranks\","
                                        "\"events\":false}"));
    }
    reader_open(&reader, paths);
    reader.partial = settings.filter.partial;
    while (reader_next_source(&reader))
        add_source(&job, &reader, settings.align ? &held : NULL, &writer);
    reader_close(&reader);
    job_settle(&job);
    skew_measure(&skew, &job);
    if (settings.align)
        align_write(&held, &skew, &writer);
    else
        write_report(&skew, &writer);
    writer_close(&writer);
    skew_free(&skew);
    job_free(&job);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    if (settings.each && settings.align)
        options_die("--each and --align cannot be combined");
    if (settings.each)
        filter_run(&settings.filter, paths, NEEDS_EVENTS, treat_alone);
    else
        treat_together(paths);
    return 0;
}
