#include "views.h"

#include "layers.h"
#include "stream/view.h"

/* Names the sides, and the columns to chart: those per step, where they differ from the totals. */
static void add_measures(struct comparison *comparison)
{
    struct writer *writer = &comparison->writer;
    const struct side *a = &comparison->sides.of[SIDE_A], *b = &comparison->sides.of[SIDE_B];
    bool per_step = comparison_shows_steps(comparison);

    writer_strings(writer, "sides", (const char *[]){a->label, b->label}, SIDE_COUNT);
    writer_string(writer, "a", per_step ? "a_step_ns" : "a_ns");
    writer_string(writer, "b", per_step ? "b_step_ns" : "b_ns");
    writer_string(writer, "gap", per_step ? "step_gap_ns" : "gap_ns");
    writer_string(writer, "ratio", per_step ? "step_ratio" : "ratio");
    if (per_step)
        buffer_printf(writer_key(writer, "steps"), "[%lld,%lld]", (long long)a->steps,
                      (long long)b->steps);
}

static void write_operations(const struct findings *findings, struct comparison *comparison)
{
    struct writer *writer = &comparison->writer;

    writer_start_view(writer, "summary", "gaps", NULL,
                      "operations all_steps kernels gap_kernels cpu_ops stacks gap_stacks");
    add_measures(comparison);
    writer_string(writer, "kernels", "kernels");
    if (findings->groups.field_count)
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

void views_write(const struct findings *findings, struct comparison *comparison)
{
    writer_start_view(&comparison->writer, "summary", "cards", NULL, "verdict");
    writer_finish(&comparison->writer);
    write_operations(findings, comparison);
    if (findings->groups.field_count)
        write_chart(comparison, "summary", "gaps", "groups");
    if (layers_found(&findings->layers))
        write_chart(comparison, "layers", "layers",
                    "layers slowest_layers fastest_layers a_only_layers b_only_layers");
}
