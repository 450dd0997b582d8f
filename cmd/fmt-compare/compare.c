/* From the tables of trace-diff. */
#include "shapes.h"

/* The figures of an operation or a layer, by trace. */
struct figures {
    int64_t counts[2], ns[2];
    int64_t rival_ns; /* what trace2 takes for as many steps as trace1 has */
};

static int64_t steps_of(const struct report *report, enum trace trace)
{
    return row_amount(report, report_side(report, SIDES, trace), NO_TRACE, "steps");
}

static struct figures figures_of(const struct report *report, const struct row *row)
{
    struct figures figures;

    for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
        figures.counts[trace] = row_amount(report, row, trace, "count");
        figures.ns[trace] = row_amount(report, row, trace, "ns");
    }
    figures.rival_ns = figures.ns[TRACE2];
    if (steps_of(report, TRACE1) && steps_of(report, TRACE2))
        figures.rival_ns =
            amount_scaled(figures.ns[TRACE2], steps_of(report, TRACE1), steps_of(report, TRACE2));
    return figures;
}

/* The report's status describes b, and ours trace1. */
static void write_status(struct sink *sink, const struct row *row)
{
    static const struct {
        const char *status, *if_a_is_trace1, *if_b_is_trace1;
    } statuses[] = {
        {"slower", "faster", "slower"},
        {"faster", "slower", "faster"},
        {"a_only", "trace1_only", "trace2_only"},
        {"b_only", "trace2_only", "trace1_only"},
    };
    struct text status = row_text(sink->report, row, NO_TRACE, "status");

    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        if (text_is(status, statuses[i].status)) {
            status = text_of(sink->report->b_is_trace1 ? statuses[i].if_b_is_trace1
                                                       : statuses[i].if_a_is_trace1);
            break;
        }
    }
    sink_text(sink, status);
}

static void write_judgement(struct sink *sink, const struct row *row, const struct figures *figures,
                            struct fraction ratio)
{
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        sink_fraction(sink_key(sink, trace, "total_ms"), milliseconds(figures->ns[trace]), 2);
    sink_fraction(sink_key(sink, NO_TRACE, "ratio"), ratio, 3);
    sink_fraction(sink_key(sink, NO_TRACE, "gap_ms"),
                  milliseconds(figures->ns[TRACE1] - figures->rival_ns), 2);
    write_status(sink_key(sink, NO_TRACE, "status"), row);
    for (enum trace trace = TRACE1; trace <= TRACE2 && !sink->is_csv; trace++)
        if (row_value(sink->report, row, trace, "net_ns"))
            sink_fraction(sink_key(sink, trace, "net_ms"),
                          milliseconds(row_amount(sink->report, row, trace, "net_ns")), 2);
}

static void write_operation(struct sink *sink, const struct row *row)
{
    struct figures figures = figures_of(sink->report, row);

    sink_field(sink_key(sink, NO_TRACE, "operation"), row, NO_TRACE, "name");
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        sink_int(sink_key(sink, trace, "count"), figures.counts[trace]);
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        sink_fraction(sink_key(sink, trace, "avg_us"),
                      mean_microseconds(figures.ns[trace], figures.counts[trace]), 2);
    write_judgement(sink, row, &figures, ratio_of_means(figures.ns, figures.counts));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        sink_field(sink_key(sink, trace, "kernel"), row, trace, "kernel");
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        sink_field(sink_key(sink, trace, "cpu_op"), row, trace, "op");
}

/* The table also has rows such as "(no layer)". */
static const struct row *numbered_layer_from(const struct row *row)
{
    while (row && !json_is(json_member(row->fields, "layer"), JSON_NUMBER))
        row = row->next;
    return row;
}

static void write_layer(struct sink *sink, const struct row *row)
{
    struct figures figures = figures_of(sink->report, row);

    sink_amount(sink_key(sink, NO_TRACE, "layer"), row, NO_TRACE, "layer");
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        sink_int(sink_key(sink, trace, "kernels"), figures.counts[trace]);
    write_judgement(sink, row, &figures, fraction_of(figures.ns[TRACE1], figures.rival_ns));
    sink_bool(sink_key(sink, NO_TRACE, "in_both"),
              figures.counts[TRACE1] && figures.counts[TRACE2]);
}

void write_operations_csv(struct sink *sink)
{
    static const char *const header[] = {
        "operation", "1_count", "2_count", "1_avg_us", "2_avg_us", "1_total_ms", "2_total_ms",
        "ratio",     "gap_ms",  "status",  "1_kernel", "2_kernel", "1_cpu_op",   "2_cpu_op",
    };

    sink_header(sink, header, COUNT_OF(header));
    for (const struct row *row = report_rows(sink->report, OPERATIONS); row; row = row->next) {
        write_operation(sink, row);
        sink_end_row(sink);
    }
}

void write_layers_csv(struct sink *sink)
{
    static const char *const header[] = {
        "layer", "1_kernels", "2_kernels", "1_total_ms", "2_total_ms",
        "ratio", "gap_ms",    "status",    "in_both",
    };

    sink_header(sink, header, COUNT_OF(header));
    for (const struct row *row = report_rows(sink->report, LAYERS);
         (row = numbered_layer_from(row)); row = row->next) {
        write_layer(sink, row);
        sink_end_row(sink);
    }
}

static void write_device(struct sink *sink, const struct row *side)
{
    int64_t bytes = row_amount(sink->report, side, NO_TRACE, "memory_bytes");

    sink_open(sink, '{');
    sink_field(sink_key(sink, NO_TRACE, "compute_capability"), side, NO_TRACE,
               "compute_capability");
    sink_fraction(sink_key(sink, NO_TRACE, "total_memory_gb"),
                  fraction_of(bytes, bytes ? 1 << 30 : 0), 2);
    sink_amount(sink_key(sink, NO_TRACE, "sm_count"), side, NO_TRACE, "sms");
    sink_amount(sink_key(sink, NO_TRACE, "warp_size"), side, NO_TRACE, "warp_size");
    sink_close(sink, '}');
}

static void write_metadata(struct sink *sink)
{
    sink_open(sink, '{');
    sink_field(sink_key(sink, NO_TRACE, "phase"), report_side(sink->report, SIDES, TRACE1),
               NO_TRACE, "phase");
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
        const struct row *side = report_side(sink->report, SIDES, trace);

        sink_label(sink_key(sink, trace, "platform"), trace);
        sink_field(sink_key(sink, trace, "gpu"), side, NO_TRACE, "gpu");
        write_device(sink_key(sink, trace, "device"), side);
        sink_amount(sink_key(sink, trace, "kernels"), side, NO_TRACE, "kernels");
        sink_fraction(sink_key(sink, trace, "total_ms"),
                      milliseconds(row_amount(sink->report, side, NO_TRACE, "kernel_ns")), 2);
        sink_amount(sink_key(sink, trace, "layers"), side, NO_TRACE, "layers");
    }
    sink_close(sink, '}');
}

static void write_kernel(struct sink *sink, const struct row *row)
{
    int64_t count = row_amount(sink->report, row, NO_TRACE, "count");
    int64_t ns = row_amount(sink->report, row, NO_TRACE, "ns");

    sink_open(sink, '{');
    sink_field(sink_key(sink, NO_TRACE, "name"), row, NO_TRACE, "name");
    sink_fraction(sink_key(sink, NO_TRACE, "total_us"), fraction_of(ns, 1000), 2);
    sink_int(sink_key(sink, NO_TRACE, "count"), count);
    sink_fraction(sink_key(sink, NO_TRACE, "avg_us"), mean_microseconds(ns, count), 2);
    sink_close(sink, '}');
}

/* The frames of a path, as ranges/path.h joins them. */
static void write_stack(struct sink *sink, const struct row *row)
{
    struct text path = row_text(sink->report, row, NO_TRACE, "stack");
    struct buffer frame = {0};

    sink_open(sink, '[');
    for (size_t i = 0; path.size && i <= path.size; i++) {
        if (i == path.size || path.data[i] == ';') {
            sink_text(sink, buffer_text(&frame));
            frame.size = 0;
        } else {
            i += path.data[i] == '\\' && i + 1 < path.size;
            buffer_add_char(&frame, path.data[i]);
        }
    }
    sink_close(sink, ']');
    buffer_free(&frame);
}

/* An array of one trace's rows, from a table that is filed under the operation. */
static void write_details(struct sink *sink, const struct row *operation, enum trace trace,
                          enum table table, void (*write)(struct sink *, const struct row *))
{
    struct text name = row_text(sink->report, operation, NO_TRACE, "name");

    sink_open(sink, '[');
    for (const struct row *row = report_rows_under(sink->report, table, name); row; row = row->next)
        if (row_trace(sink->report, row, "side") == trace)
            write(sink, row);
    sink_close(sink, ']');
}

void write_comparison_json(struct sink *sink)
{
    sink_open(sink, '{');
    write_metadata(sink_key(sink, NO_TRACE, "metadata"));
    sink_open(sink_key(sink, NO_TRACE, "operations"), '[');
    for (const struct row *row = report_rows(sink->report, OPERATIONS); row; row = row->next) {
        sink_open(sink, '{');
        write_operation(sink, row);
        for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
            sink_field(sink_key(sink, trace, "pattern"), row, trace, "stem");
            write_details(sink_key(sink, trace, "kernels"), row, trace, KERNELS, write_kernel);
            write_details(sink_key(sink, trace, "python_stacks"), row, trace, STACKS, write_stack);
        }
        sink_close(sink, '}');
    }
    sink_close(sink, ']');
    sink_open(sink_key(sink, NO_TRACE, "layers"), '[');
    for (const struct row *row = report_rows(sink->report, LAYERS);
         (row = numbered_layer_from(row)); row = row->next) {
        sink_open(sink, '{');
        write_layer(sink, row);
        sink_close(sink, '}');
    }
    sink_close(sink, ']');
    sink_close(sink, '}');
}
