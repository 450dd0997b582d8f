/* kern-class: tags GPU work with a class that means the same for every vendor. */
#include "class_tables.h"
#include "stream/filter.h"

static struct {
    struct filter_options filter;
    struct list rules;
} settings;

static struct classifier classifier;
static struct buffer tags;

static const struct option options[] = {
    OPTION_STRINGS(0, "rules", &settings.rules, "FILE",
                   "try these rules before the installed ones"),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "kern-class",
    .operands = "[STREAM...]",
    .summary = "Give each kernel a class, such as gemm, attention or norm, by rules on its name. "
               "Measure GPU time for each class, and list the kernels that no rule fits.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "prof-decode trace.json.gz | kern-class | fmt-table\n"
                "prof-decode run.sqlite | kern-class --rules mine.yaml | fmt-table",
};

static void write_tagged(struct writer *writer, const struct record *work, struct text class_name)
{
    tags.size = 0;
    buffer_add(&tags, TEXT(",\"class\":"));
    json_add_string(&tags, class_name);
    writer_tag(writer, work, FIELD_BIT(FIELD_CLASS), buffer_text(&tags));
    writer_finish(writer);
}

static void classify_source(struct filter *filter)
{
    struct totals totals;

    totals_init(&totals, &classifier);
    for (const struct record *record; (record = filter_next(filter));) {
        if (kind_is_gpu_work(record->kind)) {
            uint32_t class_id = classifier_find(&classifier, record);

            totals_add(&totals, record, class_id);
            if (!filter->no_events)
                write_tagged(&filter->writer, record, classifier_name(&classifier, class_id));
        } else if (!totals_absorb(&totals, &filter->reader, record)) {
            filter_pass(filter, record);
            reader_skip_like(&filter->reader, PASS_THEM);
        }
    }
    totals_finish(&totals, &filter->writer);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    classifier_init(&classifier, settings.rules);
    filter_run(&settings.filter, paths, NEEDS_EVENTS, classify_source);
    return 0;
}
