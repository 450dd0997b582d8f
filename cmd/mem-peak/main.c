/* mem-peak: the peak of device memory, what holds it, and its growth from step to step. */
#include "findings.h"
#include "stream/filter.h"
#include "stream/lacks.h"
#include "tables.h"

static struct {
    struct filter_options filter;
    struct scope scope;
    int64_t memory;
    bool if_recorded;
} settings = {.scope = WHOLE_RUN, .memory = DEFAULT_MEMORY};

static const struct option options[] = {
    OPTION_DURATION(0, "from", &settings.scope.from_ns, "only from this host time on"),
    OPTION_DURATION(0, "to", &settings.scope.to_ns, "only before this host time"),
    OPTION_STRINGS('w', "window", &settings.scope.windows.sources, "REGEX",
                   "only during the ranges that match"),
    OPTION_STRING(0, "phase", &settings.scope.phase, "PHASE",
                  "only during the steps of this phase"),
    OPTION_LIST(0, "device", &settings.scope.devices, "only these devices"),
    OPTION_FLAG(0, "if-recorded", &settings.if_recorded, "say nothing if memory was not recorded"),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "mem-peak",
    .operands = "[STREAM...]",
    .summary = "Find the peak of device memory, the operators that hold it, and its growth from "
               "step to step.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "trace-decode rank0.json.gz | kern-steps | mem-peak | fmt-table\n"
                "nvtx-extract run.sqlite | mem-peak --from 1ms | fmt-table",
};

static void explain_absence(const struct recording *recording, struct writer *writer)
{
    if (recording->pools || settings.scope.devices.count)
        writer_info(writer, "no_memory_selected", "the selection has no records of device memory");
    else
        writer_info(writer, "no_memory",
                    "device memory was not recorded; give PyTorch's profiler "
                    "profile_memory=True, or nsys --cuda-memory-usage=true");
}

static void measure_source(struct filter *filter)
{
    struct recording recording = {&settings.scope, sorter_new((size_t)settings.memory / 4)};
    bool lacks_memory = false;

    for (const struct record *record; (record = filter_next(filter));) {
        if (lacks_memory)
            reader_skip_like(&filter->reader, PASS_THEM);
        else if (record->kind == KIND_PROFILE)
            lacks_memory = record_says_lacks(record, "memory");
        recording_add(&recording, &filter->reader);
        filter_pass(filter, record);
    }

    struct usages usages = usages_measure(&recording);

    if (usages.count > 0)
        tables_write(&recording, usages, &filter->writer);
    else if (!settings.if_recorded)
        explain_absence(&recording, &filter->writer);
    findings_write(&recording, usages, &filter->writer);
    usages_free(usages);
    recording_free(&recording);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    scope_prepare(&settings.scope);
    filter_run(&settings.filter, paths, NEEDS_ORDERED_EVENTS, measure_source);
    return 0;
}
