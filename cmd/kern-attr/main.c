/* kern-attr: tags GPU work with the range that launched it, and sums GPU time for each range. */
#include "attribution.h"
#include "module_table.h"
#include "ranges/context.h"
#include "ranges/domains.h"
#include "stream/notes.h"

static struct {
    struct filter_options filter;
    struct list domains;
    struct row_options rows;
    bool any_thread, ops, no_frames, modules;
} settings;

static const struct option options[] = {
    OPTION_DOMAIN(&settings.domains),
    ROW_OPTIONS(settings.rows),
    OPTION_FLAG(0, "any-thread", &settings.any_thread,
                "if the launching thread has no range open, use those of the rest of its process"),
    OPTION_FLAG(0, "ops", &settings.ops,
                "also tag work with its operator, shapes and Python stack"),
    OPTION_FLAG(0, "no-frames", &settings.no_frames, "with --ops, make no stacks of Python frames"),
    OPTION_FLAG(0, "modules", &settings.modules, "also write the time of each class of nn.Module"),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "kern-attr",
    .operands = "[STREAM...]",
    .summary = "Give GPU work to the innermost range that was open when it was launched, and "
               "measure GPU time for each range.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "nvtx-extract run.sqlite | cp-sweep | kern-attr | fmt-table\n"
                "nvtx-extract run.sqlite | span-filter --name forward,backward |\n"
                "    kern-attr --any-thread | fmt-table",
};

/*
 * Tags from an earlier kern-attr go, even where this one has none to give. A capture's stay, and so
 * does the operator of work that has its own scope.
 */
static void write_tagged(struct writer *writer, const struct record *work, struct range_rows *rows,
                         uint32_t row, struct context *context)
{
    static struct buffer tags;
    bool tags_ops =
        settings.ops && !record_has(work, FIELD_CAPTURED) && !record_has(work, FIELD_SCOPE);

    struct text call = TEXT("");

    tags.size = 0;
    if (row != NO_ROW) {
        buffer_add(&tags, TEXT(",\"range\":"));
        json_add_string(&tags, range_rows_name(rows, row));
    }
    if (row != NO_ROW && rows->by_path) {
        buffer_add(&tags, TEXT(",\"path\":"));
        json_add_string(&tags, range_rows_path(rows, row));
    }
    if (tags_ops && record_has(work, FIELD_LAUNCH))
        call = context_add_tags(context, work, record_time(work, FIELD_LAUNCH), &tags);
    writer_tag(writer, work,
               FIELD_BIT(FIELD_RANGE) | FIELD_BIT(FIELD_PATH) | (tags_ops ? CONTEXT_TAGS : 0),
               buffer_text(&tags));
    writer_members(writer, call);
    writer_finish(writer);
}

static void attribute_source(struct filter *filter)
{
    struct domain_choice domains = {.wanted = &settings.domains};
    struct attribution attribution;
    struct context context = {.skips_frames = settings.no_frames};
    struct module_table modules = {0};

    attribution_init(&attribution, settings.rows, settings.any_thread);
    for (const struct record *record; (record = filter_next(filter));) {
        if (record->kind == KIND_COUNTER) {
            filter_pass(filter, record);
            reader_skip_like(&filter->reader, PASS_THEM);
            continue;
        }

        struct origin origin = backward_follow(&attribution.backward, record);

        if (settings.modules && (text_is(record_table(record), MODULES_TABLE) ||
                                 record_is_note(record, NOTE_NO_CAPTURE)))
            continue;
        if (record_is_note(record, "no_gpu_work") || record_is_note(record, "other_thread_ranges"))
            continue; /* This run writes them again, if they still hold. */
        if (settings.modules)
            module_table_add(&modules, record, origin.thread);
        if (kind_is_gpu_work(record->kind)) {
            bool by_scope = record_has(record, FIELD_SCOPE) &&
                            domain_choice_lookup(&domains, TEXT(SCOPE_DOMAIN));
            uint32_t row = attribution_add_work(&attribution, record, origin, by_scope);

            if (!filter->no_events)
                write_tagged(&filter->writer, record, &attribution.rows, row, &context);
            continue;
        }
        attribution.has_unknown_lanes |= record_is_note(record, NOTE_UNKNOWN_LANES);
        if (settings.ops && record->kind == KIND_RANGE)
            context_add_range(&context, record);
        if (domain_choice_takes(&domains, record))
            attribution_add_range(&attribution, &filter->reader, origin);
        if (!table_absorb(&attribution.rows.table, &filter->reader, record))
            filter_pass(filter, record);
    }
    domain_choice_finish(&domains, filter, true);
    module_table_finish(&modules, &filter->writer);
    attribution_finish(&attribution, &filter->writer);
    context_free(&context);
}

int main(int argc, char **argv)
{
    filter_run(&settings.filter, options_parse(&command, argc, argv), NEEDS_ORDERED_EVENTS,
               attribute_source);
    return 0;
}
