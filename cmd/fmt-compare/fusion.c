/* From the tables of fuse-diff. */
#include "base/error.h"
#include "shapes.h"

enum { DECIMALS = 3 };

static int64_t compared(const struct report *report, enum trace trace, const char *field)
{
    return row_amount(report, report_side(report, COMPARED, trace), NO_TRACE, field);
}

/* Of an amount for each step or for each group, so that a longer recording does not look unfused.
 */
static struct fraction ratio_per(const struct report *report, const struct row *row,
                                 const char *field, const char *unit)
{
    int64_t totals[2], counts[2];

    for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
        totals[trace] = row_amount(report, row, trace, field);
        counts[trace] = compared(report, trace, unit);
    }
    return ratio_of_means(totals, counts);
}

static void write_opportunity(struct sink *sink, const struct row *row)
{
    const struct report *report = sink->report;

    sink_field(sink_key(sink, NO_TRACE, "kernel_type"), row, NO_TRACE, "class");
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        sink_int(sink_key(sink, trace, "total"), row_amount(report, row, trace, "count"));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        sink_fraction(sink_key(sink, trace, "time_ms"),
                      milliseconds(row_amount(report, row, trace, "ns")), DECIMALS);
    sink_fraction(sink_key(sink, NO_TRACE, "time_ratio"), ratio_per(report, row, "ns", "groups"),
                  DECIMALS);
    sink_fraction(sink_key(sink, NO_TRACE, "ratio"), ratio_per(report, row, "count", "groups"),
                  DECIMALS);
    sink_label(sink_key(sink, NO_TRACE, "fused_by"), row_trace(report, row, "fused_by"));
    sink_amount(sink_key(sink, NO_TRACE, "groups_affected"), row, NO_TRACE, "groups");
    sink_amount(sink_key(sink, NO_TRACE, "total_groups"), row, NO_TRACE, "total_groups");
}

void write_fusion_csv(struct sink *sink)
{
    static const char *const header[] = {
        "kernel_type", "1_count",      "2_count",  "1_time_ms",       "2_time_ms",
        "time_ratio",  "launch_ratio", "fused_by", "groups_affected", "total_groups",
    };

    sink_header(sink, header, COUNT_OF(header));
    for (const struct row *row = report_rows(sink->report, OPPORTUNITIES); row; row = row->next) {
        write_opportunity(sink, row);
        sink_end_row(sink);
    }
}

static void write_metadata(struct sink *sink)
{
    const struct report *report = sink->report;

    sink_open(sink, '{');
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
        sink_field(sink_key(sink, trace, "gpu"), report_side(report, SIDES, trace), NO_TRACE,
                   "gpu");
        sink_int(sink_key(sink, trace, "total_kernels"), compared(report, trace, "kernels"));
        sink_int(sink_key(sink, trace, "correlation_groups"), compared(report, trace, "groups"));
    }
    sink_int(sink_key(sink, NO_TRACE, "matched_groups"),
             number_min(compared(report, TRACE1, "matched"), compared(report, TRACE2, "matched")));
    sink_close(sink, '}');
}

static void write_global_counts(struct sink *sink)
{
    sink_open(sink, '{');
    for (const struct row *row = report_rows(sink->report, LAUNCHES); row; row = row->next) {
        sink_open(sink_text_key(sink, row_text(sink->report, row, NO_TRACE, "class")), '{');
        for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
            sink_int(sink_key(sink, trace, "count"), row_amount(sink->report, row, trace, "count"));
        sink_fraction(sink_key(sink, NO_TRACE, "ratio"),
                      ratio_per(sink->report, row, "count", "steps"), DECIMALS);
        sink_close(sink, '}');
    }
    sink_close(sink, '}');
}

static void write_opportunities(struct sink *sink)
{
    const struct report *report = sink->report;

    sink_open(sink, '[');
    for (const struct row *row = report_rows(report, OPPORTUNITIES); row; row = row->next) {
        sink_open(sink, '{');
        write_opportunity(sink, row);
        for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
            sink_fraction(sink_key(sink, trace, "avg_per_group"),
                          fraction_of(row_amount(report, row, trace, "count"),
                                      compared(report, trace, "groups")),
                          DECIMALS);
        sink_close(sink, '}');
    }
    sink_close(sink, ']');
}

/* The alignment lists the fusion's kernels at each of its places; the first will do. */
static void write_classes(struct sink *sink, const struct row *fusion, enum trace fuser,
                          enum trace apart)
{
    struct report *report = sink->report;
    const struct row *row =
        report_rows_under(report, ALIGNMENT, row_text(report, fusion, NO_TRACE, "finding"));
    int64_t count = row_amount(report, fusion, apart, "kernels");

    if (!row)
        die("%s: line %lld: table 'alignment' lacks this fusion; give the whole report",
            report->name, (long long)fusion->line_number);
    sink_field(sink_key(sink, NO_TRACE, "fused_kernel_type"), row, fuser, "class");
    sink_open(sink_key(sink, NO_TRACE, "unfused_sequence"), '[');
    for (; row && count > 0; row = row->next, count--)
        sink_field(sink, row, apart, "class");
    sink_close(sink, ']');
}

/* The shape has no key for the side that fuses, so the evidence says it. */
static void write_evidence(struct sink *sink, const struct row *fusion, enum trace fuser)
{
    struct report *report = sink->report;
    struct buffer text = {0};

    buffer_add(&text, row_text(report, fusion, NO_TRACE, "type"));
    buffer_add_string(&text, " by ");
    buffer_add(&text, row_text(report, report_side(report, SIDES, fuser), NO_TRACE, "label"));
    buffer_add_string(&text, "; ");
    buffer_add(&text, row_text(report, fusion, NO_TRACE, "evidence"));
    sink_text(sink, buffer_text(&text));
    buffer_free(&text);
}

static void write_mapping(struct sink *sink, const struct row *row)
{
    const struct report *report = sink->report;
    enum trace fuser = row_trace(report, row, "fused_by"),
               apart = fuser == TRACE1 ? TRACE2 : TRACE1;

    sink_open(sink, '{');
    write_classes(sink, row, fuser, apart);
    write_evidence(sink_key(sink, NO_TRACE, "evidence"), row, fuser);
    sink_amount(sink_key(sink, NO_TRACE, "pattern_count"), row, apart, "occurrences");
    sink_fraction(
        sink_key(sink, NO_TRACE, "pattern_confidence"),
        fraction_of(row_amount(report, row, apart, "groups"), compared(report, apart, "groups")),
        DECIMALS);
    sink_amount(sink_key(sink, NO_TRACE, "fused_count"), row, fuser, "occurrences");
    sink_close(sink, '}');
}

void write_fusion_json(struct sink *sink)
{
    sink_open(sink, '{');
    write_metadata(sink_key(sink, NO_TRACE, "metadata"));
    write_global_counts(sink_key(sink, NO_TRACE, "global_counts"));
    write_opportunities(sink_key(sink, NO_TRACE, "fusion_opportunities"));
    sink_open(sink_key(sink, NO_TRACE, "fusion_mappings"), '[');
    for (const struct row *row = report_rows(sink->report, FUSIONS); row; row = row->next)
        write_mapping(sink, row);
    sink_close(sink, ']');
    sink_close(sink, '}');
}
