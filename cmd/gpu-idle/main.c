/* gpu-idle: how long each GPU was busy and idle, why it was idle, and what the host did then. */
#include "cause_tables.h"
#include "ranges/domains.h"
#include "usage_tables.h"

static struct {
    struct filter_options filter;
    struct list domains;
    int64_t gaps, memory;
} settings = {.gaps = 5, .memory = DEFAULT_MEMORY};

static const struct option options[] = {
    OPTION_DOMAIN(&settings.domains),
    OPTION_COUNT(0, "gaps", &settings.gaps, "list the N longest gaps (5)"),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "gpu-idle",
    .operands = "[STREAM...]",
    .summary = "Measure the busy and idle time of each GPU and step, communication that compute "
               "does not hide, and launch latency. Give idle time its cause, and the range that "
               "the host was in.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode trace.json.gz | gpu-idle | fmt-table\n"
                "prof-decode run.sqlite | kern-steps | kern-class | gpu-idle | fmt-table",
};

/* Results of an earlier run give way to ours. */
static bool is_superseded(const struct record *record)
{
    if (record->kind == KIND_NOTE)
        return record_is_note(record, "no_classes") || record_is_note(record, "untimed_work") ||
               record_is_note(record, "clocks_disagree");

    struct text id = record_table(record);

    return text_is(id, "gpu") || text_is(id, "idle_causes") || text_is(id, "idle_ranges") ||
           text_is(id, "idle_gaps");
}

static void write_notes(const struct activity *activity, struct writer *writer)
{
    if (activity->untimed)
        writer_warning(writer, "untimed_work",
                       "GPU work without ts_ns is left out of busy time: %lld record%s",
                       (long long)activity->untimed, number_plural(activity->untimed));
    if (activity->early)
        writer_warning(writer, "clocks_disagree",
                       "the host's clock and the GPU's disagree, so latencies and the causes of "
                       "short gaps are uncertain: work starts before its launch %lld time%s",
                       (long long)activity->early, number_plural(activity->early));
    if (activity->sweep.devices.count && !activity->has_classes)
        writer_info(writer, "no_classes",
                    "GPU work has no classes, so collectives count as compute; kern-class tells "
                    "them apart");
}

static void write_explanation(const struct activity *activity, const struct host *host,
                              struct writer *writer)
{
    causes_write(activity, writer);
    if (host->rows.count)
        causes_write_ranges(activity, host, writer);
    if (host->longest.count)
        causes_write_gaps(activity, host, writer);
}

static void measure_source(struct filter *filter)
{
    /* Up to four stores are held at once. Small, since a temporary file is as quick as fresh
     * memory. */
    size_t memory = (size_t)settings.memory / 16;
    struct domain_choice domains = {.wanted = &settings.domains};
    struct activity activity;
    struct host host;
    struct step_table steps;

    activity_init(&activity, memory);
    host_init(&host, (size_t)settings.gaps, memory);
    step_table_init(&steps);
    for (const struct record *record; (record = filter_next(filter));) {
        if (kind_is_gpu_work(record->kind))
            activity_add(&activity, record,
                         record_has_launch_time(record) ? threads_find(&host.threads, record)
                                                        : NO_THREAD);
        else if (domain_choice_takes(&domains, record))
            host_add_range(&host, record);
        if (kind_is_event(record->kind) ||
            (!is_superseded(record) && !step_table_absorb(&steps, &filter->reader, record)))
            filter_pass(filter, record);
    }
    domain_choice_finish(&domains, filter, true);

    activity_sweep(&activity, &host);

    write_notes(&activity, &filter->writer);
    usage_write_devices(&activity, &filter->writer);
    step_table_finish(&steps, &activity, &filter->writer);
    if (activity.sweep.devices.count)
        write_explanation(&activity, &host, &filter->writer);
    host_free(&host);
    activity_free(&activity);
}

int main(int argc, char **argv)
{
    filter_run(&settings.filter, options_parse(&command, argc, argv), NEEDS_ORDERED_EVENTS,
               measure_source);
    return 0;
}
