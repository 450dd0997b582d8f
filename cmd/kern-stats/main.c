/* kern-stats: count, total and percentiles of GPU work, grouped by any fields. */
#include "layer_table.h"
#include "stats_table.h"
#include "stream/filter.h"

static struct {
    struct filter_options filter;
    struct list by;
    const char *id;
    bool layers;
    int64_t memory;
} settings = {.memory = DEFAULT_MEMORY};

static struct grouping grouping;

static const struct option options[] = {
    OPTION_LIST(0, "by", &settings.by, "group by these fields or tags (name)"),
    OPTION_STRING(0, "id", &settings.id, "NAME",
                  "write one table of all GPU work with this id, in place of kernels and copies"),
    OPTION_FLAG(0, "layers", &settings.layers, "also write the kernel time of each layer"),
    OPTION_MEMORY(&settings.memory),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "kern-stats",
    .operands = "[STREAM...]",
    .summary = "Measure the count, total, mean, deviation and exact percentiles of GPU work, and "
               "the bandwidth of copies.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode run.sqlite | kern-stats | fmt-table\n"
                "prof-decode run.sqlite | kern-stats --by device,stream | fmt-table\n"
                "prof-decode trace.json.gz | kern-class |\n"
                "    kern-stats --by class --id classes | kern-stats | fmt-table",
};

static void measure_source(struct filter *filter)
{
    size_t memory = (size_t)settings.memory;
    struct stats kernels, copies, *of_copies = settings.id ? &kernels : &copies;
    struct layer_table layers = {0};

    stats_init(&kernels, settings.id ? SUBJECT_ALL : SUBJECT_KERNELS, settings.id, &grouping,
               memory - memory / 8);
    stats_init(&copies, SUBJECT_COPIES, NULL, &grouping, memory / 8);
    for (const struct record *record; (record = filter_next(filter));) {
        if (settings.layers && kind_is_kernel(record->kind))
            layer_table_add(&layers, record);
        if (kind_is_gpu_work(record->kind))
            stats_add(kind_is_copy(record->kind) ? of_copies : &kernels, record);
        else if (stats_absorb(&kernels, &filter->reader, record) ||
                 stats_absorb(of_copies, &filter->reader, record) ||
                 (settings.layers && layer_table_replaces(record)))
            continue;
        else
            reader_skip_like(&filter->reader, PASS_THEM);
        filter_pass(filter, record);
    }
    grouping_end_source(&grouping, &filter->writer);
    stats_finish(&kernels, &filter->writer);
    stats_finish(&copies, &filter->writer);
    layer_table_finish(&layers, &filter->writer);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    if (settings.id && !*settings.id)
        options_die("--id needs a name");
    if (settings.by.count == 0)
        list_add(&settings.by, "name");
    grouping_init(&grouping, &settings.by);
    filter_run(&settings.filter, paths, NEEDS_EVENTS, measure_source);
    return 0;
}
