/* The CSV and JSON of trace-diff's operations and layers. */
#include "layouts.h"
#include "ranges/path.h"
#include "table/index.h"

/* The figures of an operation or a layer, by trace. */
struct figures {
    int64_t counts[2], ns[2];
    int64_t scaled_ns; /* what trace2 takes for as many steps as trace1 has */
};

static struct figures figures_of(struct row row)
{
    struct figures figures;
    int64_t steps[2];

    for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
        figures.counts[trace] = amount_in(row, trace, "count");
        figures.ns[trace] = amount_in(row, trace, "ns");
        steps[trace] = amount_in(side_row("sides", trace), NO_TRACE, "steps");
    }
    figures.scaled_ns = figures.ns[TRACE2];
    if (steps[TRACE1] && steps[TRACE2])
        figures.scaled_ns = amount_scaled(figures.ns[TRACE2], steps[TRACE1], steps[TRACE2]);
    return figures;
}

/* The row's status describes side b. The one that is written describes trace1. */
static struct cell status_of(struct row row, bool b_is_trace1)
{
    static const struct {
        const char *status, *if_a_is_trace1, *if_b_is_trace1;
    } statuses[] = {
        {"slower", "faster", "slower"},
        {"faster", "slower", "faster"},
        {"a_only", "trace1_only", "trace2_only"},
        {"b_only", "trace2_only", "trace1_only"},
    };

    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (row_is(row, "status", statuses[i].status))
            return cell_of_text(
                text_of(b_is_trace1 ? statuses[i].if_b_is_trace1 : statuses[i].if_a_is_trace1));
    return cell_of_text(row_text(row, "status"));
}

static void write_judgement(struct fields *out, struct row row, const struct figures *figures,
                            struct fraction ratio)
{
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        field_fraction(out, trace, "total_ms", milliseconds(figures->ns[trace]), 2);
    field_fraction(out, NO_TRACE, "ratio", ratio, 3);
    field_fraction(out, NO_TRACE, "gap_ms", milliseconds(figures->ns[TRACE1] - figures->scaled_ns),
                   2);
    field_cell(out, NO_TRACE, "status", status_of(row, comparison.b_is_trace1));
    for (enum trace trace = TRACE1; trace <= TRACE2 && !out->is_csv; trace++)
        if (cell_in(row, trace, "net_ns").type != CELL_ABSENT)
            field_fraction(out, trace, "net_ms", milliseconds(amount_in(row, trace, "net_ns")), 2);
}

static void write_operation(struct fields *out, struct row row)
{
    struct figures figures = figures_of(row);

    field_cell(out, NO_TRACE, "operation", row_cell(row, "name"));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        field_cell(out, trace, "count", cell_of_int(figures.counts[trace]));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        field_fraction(out, trace, "avg_us",
                       mean_microseconds(figures.ns[trace], figures.counts[trace]), 2);
    write_judgement(out, row, &figures, ratio_of_means(figures.ns, figures.counts));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        field_cell(out, trace, "kernel", cell_in(row, trace, "kernel"));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        field_cell(out, trace, "cpu_op", cell_in(row, trace, "op"));
}

static void write_layer(struct fields *out, struct row row)
{
    struct figures figures = figures_of(row);

    field_cell(out, NO_TRACE, "layer", row_cell(row, "layer"));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        field_cell(out, trace, "kernels", cell_of_int(figures.counts[trace]));
    write_judgement(out, row, &figures, fraction_of(figures.ns[TRACE1], figures.scaled_ns));
    field_cell(out, NO_TRACE, "in_both",
               cell_of_bool(figures.counts[TRACE1] && figures.counts[TRACE2]));
}

/* The table also has rows such as "(no layer)". */
static bool is_numbered_layer(struct row row)
{
    return cell_is_number(row_cell(row, "layer"));
}

void write_operations_csv(struct fields *out)
{
    static const char *const header[] = {
        "operation", "1_count", "2_count", "1_avg_us", "2_avg_us", "1_total_ms", "2_total_ms",
        "ratio",     "gap_ms",  "status",  "1_kernel", "2_kernel", "1_cpu_op",   "2_cpu_op",
    };

    fields_header(out, header, COUNT_OF(header));
    EACH_ROW (row, comparison_table("operations")) {
        write_operation(out, row);
        csv_end_row(&out->csv);
    }
}

void write_layers_csv(struct fields *out)
{
    static const char *const header[] = {
        "layer", "1_kernels", "2_kernels", "1_total_ms", "2_total_ms",
        "ratio", "gap_ms",    "status",    "in_both",
    };

    fields_header(out, header, COUNT_OF(header));
    EACH_ROW (row, comparison_table("layers")) {
        if (is_numbered_layer(row)) {
            write_layer(out, row);
            csv_end_row(&out->csv);
        }
    }
}

static void write_device(struct fields *out, enum trace trace, struct row side)
{
    int64_t bytes = amount_in(side, NO_TRACE, "memory_bytes");

    field_open(out, trace, "device", '{');
    field_cell(out, NO_TRACE, "compute_capability", row_cell(side, "compute_capability"));
    field_fraction(out, NO_TRACE, "total_memory_gb", fraction_of(bytes, bytes ? 1 << 30 : 0), 2);
    field_amount(out, NO_TRACE, "sm_count", side, "sms");
    field_amount(out, NO_TRACE, "warp_size", side, "warp_size");
    document_close(&out->json, '}');
}

static void write_metadata(struct fields *out)
{
    document_open(&out->json, "metadata", '{');
    field_cell(out, NO_TRACE, "phase", row_cell(side_row("sides", TRACE1), "phase"));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
        struct row side = side_row("sides", trace);

        field_cell(out, trace, "platform", label_of(trace));
        field_cell(out, trace, "gpu", row_cell(side, "gpu"));
        write_device(out, trace, side);
        field_amount(out, trace, "kernels", side, "kernels");
        field_fraction(out, trace, "total_ms", milliseconds(amount_in(side, NO_TRACE, "kernel_ns")),
                       2);
        field_amount(out, trace, "layers", side, "layers");
    }
    document_close(&out->json, '}');
}

static void write_kernel(struct fields *out, struct row row)
{
    int64_t count = amount_in(row, NO_TRACE, "count");
    int64_t ns = amount_in(row, NO_TRACE, "ns");

    document_open(&out->json, NULL, '{');
    field_cell(out, NO_TRACE, "name", row_cell(row, "name"));
    field_fraction(out, NO_TRACE, "total_us", fraction_of(ns, 1000), 2);
    field_cell(out, NO_TRACE, "count", cell_of_int(count));
    field_fraction(out, NO_TRACE, "avg_us", mean_microseconds(ns, count), 2);
    document_close(&out->json, '}');
}

static void write_stack(struct fields *out, struct row row)
{
    struct text path = row_text(row, "stack");
    struct buffer frame = {0};

    document_open(&out->json, NULL, '[');
    for (bool more = path.size; more;) {
        more = path_take_name(&path, &frame);
        document_text(&out->json, NULL, buffer_text(&frame));
    }
    document_close(&out->json, ']');
    buffer_free(&frame);
}

/* An array of the indexed rows that belong to one operation of one trace. */
static void write_details(struct fields *out, enum trace trace, const char *name,
                          struct row operation, const struct row_index *details,
                          void (*write)(struct fields *, struct row))
{
    field_open(out, trace, name, '[');
    EACH_ROW_WITH (row, details, row_cell(operation, "name"))
        if (trace_in(row, "side") == trace)
            write(out, row);
    document_close(&out->json, ']');
}

static void write_operations(struct fields *out)
{
    struct row_index kernels, stacks;

    row_index_init(&kernels, comparison_table("kernels"), "operation");
    row_index_init(&stacks, comparison_table("stacks"), "operation");
    document_open(&out->json, "operations", '[');
    EACH_ROW (row, comparison_table("operations")) {
        document_open(&out->json, NULL, '{');
        write_operation(out, row);
        for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
            field_cell(out, trace, "pattern", cell_in(row, trace, "stem"));
            write_details(out, trace, "kernels", row, &kernels, write_kernel);
            write_details(out, trace, "python_stacks", row, &stacks, write_stack);
        }
        document_close(&out->json, '}');
    }
    document_close(&out->json, ']');
    row_index_free(&kernels);
    row_index_free(&stacks);
}

void write_comparison_json(struct fields *out)
{
    document_open(&out->json, NULL, '{');
    write_metadata(out);
    write_operations(out);
    document_open(&out->json, "layers", '[');
    EACH_ROW (row, comparison_table("layers")) {
        if (is_numbered_layer(row)) {
            document_open(&out->json, NULL, '{');
            write_layer(out, row);
            document_close(&out->json, '}');
        }
    }
    document_close(&out->json, ']');
    document_close(&out->json, '}');
}
