#include "views.h"

#include "layers.h"
#include "table/view.h"

/* The columns go by whether net time is shown, and then by whether steps are. */
static const struct {
    const char *key, *columns[2][2];
} measures[] = {
    {"a", {{"a_ns", "a_step_ns"}, {"a_net_ns", "a_step_net_ns"}}},
    {"b", {{"b_ns", "b_step_ns"}, {"b_net_ns", "b_step_net_ns"}}},
    {"gap", {{"gap_ns", "step_gap_ns"}, {"net_gap_ns", "step_net_gap_ns"}}},
    {"ratio", {{"ratio", "step_ratio"}, {"net_ratio", "step_net_ratio"}}},
};

/* Names the sides, and the columns to chart: those per step, where they differ from the totals, and
 * those of net time, where kernels overlap. */
static void add_measures(struct comparison *comparison)
{
    struct writer *writer = &comparison->writer;
    const struct side *a = &comparison->sides.of[SIDE_A], *b = &comparison->sides.of[SIDE_B];
    bool per_step = comparison_shows_steps(comparison);

    writer_strings(writer, "sides", (const char *[]){a->label, b->label}, SIDE_COUNT);
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        writer_string(writer, measures[i].key,
                      measures[i].columns[comparison_shows_net(comparison)][per_step]);
    if (per_step)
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
    if (analysis->groups.field_count)
        writer_string(writer, "groups", "groups");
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
    writer_start_view(&comparison->writer, "summary", "cards", NULL, "verdict");
    writer_finish(&comparison->writer);
    write_operations(analysis, comparison);
    if (analysis->groups.field_count)
        write_chart(comparison, "summary", "gaps", "groups");
    if (layers_found(&analysis->layers))
        write_chart(comparison, "layers", "layers",
                    "layers slowest_layers fastest_layers a_only_layers b_only_layers");
}
