/* The CSV and JSON of fuse-diff's tables. */
#include "base/error.h"
#include "layouts.h"
#include "table/index.h"

enum { DECIMALS = 3 };

static int64_t compared(enum trace trace, const char *column)
{
    return amount_in(side_row("compared", trace), NO_TRACE, column);
}

/* Compares amounts per step or per group, so that a longer recording does not look unfused. */
static struct fraction ratio_per(struct row row, const char *column, const char *unit)
{
    int64_t totals[2], counts[2];

    for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
        totals[trace] = amount_in(row, trace, column);
        counts[trace] = compared(trace, unit);
    }
    return ratio_of_means(totals, counts);
}

static void write_opportunity(struct fields *out, struct row row)
{
    field_cell(out, NO_TRACE, "kernel_type", row_cell(row, "class"));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        field_cell(out, trace, "total", cell_of_int(amount_in(row, trace, "count")));
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        field_fraction(out, trace, "time_ms", milliseconds(amount_in(row, trace, "ns")), DECIMALS);
    field_fraction(out, NO_TRACE, "time_ratio", ratio_per(row, "ns", "groups"), DECIMALS);
    field_fraction(out, NO_TRACE, "ratio", ratio_per(row, "count", "groups"), DECIMALS);
    field_cell(out, NO_TRACE, "fused_by", label_of(trace_in(row, "fused_by")));
    field_amount(out, NO_TRACE, "groups_affected", row, "groups");
    field_amount(out, NO_TRACE, "total_groups", row, "total_groups");
}

void write_fusion_csv(struct fields *out)
{
    static const char *const header[] = {
        "kernel_type", "1_count",      "2_count",  "1_time_ms",       "2_time_ms",
        "time_ratio",  "launch_ratio", "fused_by", "groups_affected", "total_groups",
    };

    fields_header(out, header, COUNT_OF(header));
    EACH_ROW (row, comparison_table("opportunities")) {
        write_opportunity(out, row);
        csv_end_row(&out->csv);
    }
}

static void write_metadata(struct fields *out)
{
    document_open(&out->json, "metadata", '{');
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++) {
        field_cell(out, trace, "gpu", row_cell(side_row("sides", trace), "gpu"));
        field_cell(out, trace, "total_kernels", cell_of_int(compared(trace, "kernels")));
        field_cell(out, trace, "correlation_groups", cell_of_int(compared(trace, "groups")));
    }
    field_cell(out, NO_TRACE, "matched_groups",
               cell_of_int(number_min(compared(TRACE1, "matched"), compared(TRACE2, "matched"))));
    document_close(&out->json, '}');
}

static void write_global_counts(struct fields *out)
{
    document_open(&out->json, "global_counts", '{');
    EACH_ROW (row, comparison_table("launches")) {
        document_key(&out->json, row_text(row, "class"));
        document_open(&out->json, NULL, '{');
        for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
            field_cell(out, trace, "count", cell_of_int(amount_in(row, trace, "count")));
        field_fraction(out, NO_TRACE, "ratio", ratio_per(row, "count", "steps"), DECIMALS);
        document_close(&out->json, '}');
    }
    document_close(&out->json, '}');
}

static void write_opportunities(struct fields *out)
{
    document_open(&out->json, "fusion_opportunities", '[');
    EACH_ROW (row, comparison_table("opportunities")) {
        document_open(&out->json, NULL, '{');
        write_opportunity(out, row);
        for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
            field_fraction(out, trace, "avg_per_group",
                           fraction_of(amount_in(row, trace, "count"), compared(trace, "groups")),
                           DECIMALS);
        document_close(&out->json, '}');
    }
    document_close(&out->json, ']');
}

/* The alignment lists the fusion's kernels at each of its places; the first will do. */
static void write_classes(struct fields *out, struct row fusion, const struct row_index *alignment,
                          enum trace fused, enum trace unfused)
{
    struct row row = row_index_first(alignment, row_cell(fusion, "finding"));
    int64_t count = amount_in(fusion, unfused, "kernels");

    if (!row_exists(row))
        die("%s: table 'fusions', row %zu: table 'alignment' lacks this fusion; give the whole "
            "report",
            comparison.name, fusion.index + 1);
    field_cell(out, NO_TRACE, "fused_kernel_type", cell_in(row, fused, "class"));
    document_open(&out->json, "unfused_sequence", '[');
    for (; row_exists(row) && count > 0; row = row_index_next(alignment, row), count--)
        document_cell(&out->json, NULL, cell_in(row, unfused, "class"));
    document_close(&out->json, ']');
}

/* The layout has no key for the side that fuses, so the evidence names it. */
static void write_evidence(struct fields *out, struct row fusion, enum trace fused)
{
    struct buffer text = {0};

    buffer_printf(&text, "%.*s by %.*s; %.*s", TEXT_ARGS(row_text(fusion, "type")),
                  TEXT_ARGS(cell_text(label_of(fused))), TEXT_ARGS(row_text(fusion, "evidence")));
    document_text(&out->json, "evidence", buffer_text(&text));
    buffer_free(&text);
}

static void write_mapping(struct fields *out, struct row row, const struct row_index *alignment)
{
    enum trace fused = trace_in(row, "fused_by");
    enum trace unfused = fused == TRACE1 ? TRACE2 : TRACE1;

    document_open(&out->json, NULL, '{');
    write_classes(out, row, alignment, fused, unfused);
    write_evidence(out, row, fused);
    field_amount(out, NO_TRACE, "pattern_count", row,
                 row_is(row, "fused_by", "a") ? "b_occurrences" : "a_occurrences");
    field_fraction(out, NO_TRACE, "pattern_confidence",
                   fraction_of(amount_in(row, unfused, "groups"), compared(unfused, "groups")),
                   DECIMALS);
    field_amount(out, NO_TRACE, "fused_count", row,
                 row_is(row, "fused_by", "a") ? "a_occurrences" : "b_occurrences");
    document_close(&out->json, '}');
}

void write_fusion_json(struct fields *out)
{
    struct row_index alignment;

    row_index_init(&alignment, comparison_table("alignment"), "finding");
    document_open(&out->json, NULL, '{');
    write_metadata(out);
    write_global_counts(out);
    write_opportunities(out);
    document_open(&out->json, "fusion_mappings", '[');
    EACH_ROW (row, comparison_table("fusions"))
        write_mapping(out, row, &alignment);
    document_close(&out->json, ']');
    document_close(&out->json, '}');
    row_index_free(&alignment);
}
