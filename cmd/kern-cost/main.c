/* kern-cost: the arithmetic and memory traffic of each operator, against the device's peak. */
#include "cost_tables.h"
#include "costing.h"
#include "coverage.h"
#include "stream/filter.h"
#include "stream/lacks.h"
#include "table/view.h"

static struct {
    struct filter_options filter;
    struct list rules, peaks;
    const char *peak;
    bool verdict, brief;
} settings;

static struct costing fresh_costing;

static const struct option options[] = {
    OPTION_STRINGS(0, "cost-rules", &settings.rules, "FILE",
                   "try these formula rules before the installed ones"),
    OPTION_STRINGS(0, "peaks", &settings.peaks, "FILE",
                   "try these devices' peaks before the installed ones"),
    OPTION_STRING(0, "peak", &settings.peak, "NAME", "hold every device against these peaks"),
    OPTION_FLAG(0, "verdict", &settings.verdict,
                "state the peaks and the coverage, and drop earlier tables"),
    OPTION_FLAG(0, "brief", &settings.brief, "write only the costs, to be shown on request"),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "kern-cost",
    .operands = "[STREAM...]",
    .summary = "Hold the arithmetic and the memory traffic of each operator and shape against the "
               "device's peak, and rank them by the time that could be gained.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "profpipe annotate --shapes trace.json.gz | kern-cost | fmt-table\n"
                "profpipe annotate --shapes trace.json.gz | kern-cost --peak b200 | fmt-table",
};

#define NOTE_MANY_SHAPES "many_shapes"

static bool is_superseded(const struct record *record)
{
    struct text id = record_table(record);

    if (record_is_note(record, NOTE_MANY_SHAPES))
        return true;

    /* Later stages need the steps, and the selection says what was measured. */
    if (settings.verdict)
        return record->kind == KIND_VIEW ||
               (id.size && !text_is(id, "steps") && !text_is(id, "selection"));
    return text_is(id, COSTS_TABLE) || text_is(id, FAMILIES_TABLE) || text_is(id, COVERAGE_TABLE) ||
           text_is(id, ROOFLINE_TABLE) || record_is_view_of(record, ROOFLINE_TABLE) ||
           record_is_view_of(record, COSTS_TABLE);
}

/* Returns whether events like this one bear on the costs. Sets `row` for a kernel. */
static bool add_record(struct costing *costing, const struct record *record, uint32_t *row)
{
    if (kind_is_kernel(record->kind))
        *row = costing_add_kernel(costing, record);
    else if (record->kind == KIND_DEVICE)
        costing_add_device(costing, record);
    else if (kind_is_copy(record->kind))
        costing_add_copy(costing, record);
    else if (record->kind == KIND_RANGE)
        return step_marks_add(&costing->marks, record);
    return kind_is_gpu_work(record->kind);
}

static void tag_kernel(const struct record *kernel, uint32_t row, struct filter *filter)
{
    static struct buffer tags;

    if (filter->no_events)
        return;
    tags.size = 0;
    buffer_add(&tags, TEXT(",\"cost_row\":"));
    buffer_add_int(&tags, row);
    writer_tag(&filter->writer, kernel, FIELD_BIT(FIELD_COST_ROW), buffer_text(&tags));
    writer_finish(&filter->writer);
}

static void write_results(const struct costing *costing, bool is_xla, struct writer *writer)
{
    if (!settings.verdict && !costing->has_shapes)
        return;
    if (costing->rows.has_overflowed)
        writer_warning(writer, NOTE_MANY_SHAPES,
                       "there are too many shapes to list, so the later ones are summed as "
                       "\"" FURTHER_SHAPES "\"; select a part of the profile to see them");
    if (settings.verdict)
        coverage_write_verdict(&costing->rows, &costing->models, is_xla, writer);
    cost_tables_write(&costing->rows, &costing->models, settings.brief, writer);
    if (!settings.brief)
        coverage_write(&costing->rows, writer);
}

static void cost_source(struct filter *filter)
{
    struct costing costing = fresh_costing;
    bool is_xla = false, lacks_shapes = false;

    costing_init(&costing);
    for (const struct record *record; (record = filter_next(filter));) {
        if (record->kind == KIND_PROFILE) {
            is_xla = json_string_is(json_member(record_json(record), "type"), "xla");
            lacks_shapes = !settings.verdict && record_says_lacks(record, "shapes");
        }

        uint32_t row = 0;
        bool is_used = add_record(&costing, record, &row);
        bool has_table = !lacks_shapes || costing.has_shapes;

        if (!is_used || !has_table)
            reader_skip_like(&filter->reader, PASS_THEM);
        if (kind_is_kernel(record->kind) && has_table)
            tag_kernel(record, row, filter);
        else if (kind_is_event(record->kind) || !is_superseded(record))
            filter_pass(filter, record);
    }
    costing_finish(&costing);
    write_results(&costing, is_xla, &filter->writer);
    costing_free(&costing);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct models *models = &fresh_costing.models;

    fresh_costing.rules = cost_rules_new(settings.rules);
    models->known = peak_list_new(settings.peaks);
    models->chosen = settings.peak ? peaks_named(models->known, settings.peak, "--peak") : NULL;
    filter_run(&settings.filter, paths, NEEDS_ORDERED_EVENTS, cost_source);
    return 0;
}
