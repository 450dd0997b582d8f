/* The `view` records, by which fmt-html draws the tables. */
#include "analysis.h"
#include "gap_table.h"
#include "table/view.h"

/* Names the sides, and the columns to chart. */
static void add_measures(struct comparison *comparison)
{
    struct writer *writer = &comparison->writer;
    const struct side *a = &comparison->sides.of[SIDE_A], *b = &comparison->sides.of[SIDE_B];
    const struct column *shown = &gap_columns[gap_table_shown_measure(comparison)];

    writer_strings(writer, "sides", (const char *[]){a->label, b->label}, SIDE_COUNT);
    writer_string(writer, "a", shown[SIDE_A].name);
    writer_string(writer, "b", shown[SIDE_B].name);
    writer_string(writer, "gap", shown[MEASURE_GAP].name);
    writer_string(writer, "ratio", shown[MEASURE_RATIO].name);
    if (comparison_shows_steps(comparison))
        buffer_printf(writer_key(writer, "steps"), "[%lld,%lld]", (long long)a->steps,
                      (long long)b->steps);
}

static void write_operations(const struct analysis *analysis, struct comparison *comparison)
{
    struct writer *writer = &comparison->writer;

    writer_start_view(writer, "summary", "gaps", NULL,
                      "operations all_steps kernels gap_kernels cpu_ops stacks gap_stacks");
    add_measures(comparison);
    writer_string(writer, "kernels", "kernels");
    writer_string(writer, "time", comparison_shows_net(comparison) ? "net_ns" : "ns");
    if (analysis->groups.field_count && comparison->by.count == 0)
        writer_string(writer, "parts", "operation_groups");
    if (comparison->stack_traces)
        writer_string(writer, "stacks", "stacks");
    writer_finish(writer);
}

static void write_chart(struct comparison *comparison, const char *page, const char *type,
                        const char *tables)
{
    writer_start_view(&comparison->writer, page, type, NULL, tables);
    add_measures(comparison);
    writer_finish(&comparison->writer);
}

void views_write(const struct analysis *analysis, struct comparison *comparison)
{
    writer_start_view(&comparison->writer, "summary", "verdict", NULL, "verdict");
    writer_strings(&comparison->writer, "leads", (const char *[]){"gate", "step", "cause", "lead"},
                   4);
    writer_strings(&comparison->writer, "cautions", (const char *[]){"set_aside", "backlog"}, 2);
    writer_json(&comparison->writer, "evidence",
                TEXT("{\"cause\":[\"paths\"],\"gpu\":[\"totals\"],\"gaps\":[\"groups\"],"
                     "\"operations\":[\"operations\"],\"layers\":[\"layers\"]}"));
    writer_finish(&comparison->writer);
    write_operations(analysis, comparison);
    if (analysis->groups.field_count)
        write_chart(comparison, "summary", "gaps", "groups");
    if (layers_found(&analysis->layers))
        write_chart(comparison, "layers", "layers",
                    "layers slowest_layers fastest_layers a_only_layers b_only_layers");
}
