/* The tables of how much work each sub-core did, and which sub-cores are outliers of their kind. */
#include "../read/occupancy.h"
#include "../read/distribution.h"
#include "section_writers.h"
#include "table/view.h"
#include "text/quantity.h"

/* The vendor flags whatever is this many standard deviations worse than the mean: ln 1.5. */
#define VENDOR_DEVIATIONS 0.4055

/* That rule flags even tiny differences, so an outlier must also be this much worse. */
#define LEAST_EXCESS 0.10 /* as a share of the mean */
#define LEAST_HIT_RATE_GAP 0.05

enum { UNITS = CORE_VECTOR + 1 };

static const char *const metric_names[METRICS] = {"cycles", "bytes", "hit_rate",
                                                  "simt_instructions"};

struct occupancy_page {
    struct section *section;
    struct subcore *subcores, *end;
    struct statistics {
        struct distribution all;
        double deviation;
        int64_t outliers;
    } of[UNITS][METRICS];
    int64_t outliers;
};

static bool is_flagged(const struct occupancy_page *page, const struct subcore *subcore,
                       enum metric metric)
{
    const struct statistics *of = &page->of[subcore->unit][metric];
    double above = subcore->values[metric] - of->all.mean;

    return of->deviation > 0 &&
           (metric == HIT_RATE ? -above : above) >= VENDOR_DEVIATIONS * of->deviation;
}

/* How much worse than the mean a value is: a difference for a hit rate, and otherwise a share. */
static double excess_of(const struct occupancy_page *page, const struct subcore *subcore,
                        enum metric metric)
{
    double value = subcore->values[metric], mean = page->of[subcore->unit][metric].all.mean;

    return metric == HIT_RATE ? mean - value : (value - mean) / mean;
}

static bool is_outlier(const struct occupancy_page *page, const struct subcore *subcore,
                       enum metric metric)
{
    double least = metric == HIT_RATE ? LEAST_HIT_RATE_GAP : LEAST_EXCESS;

    return is_flagged(page, subcore, metric) && excess_of(page, subcore, metric) >= least;
}

static void find_statistics(struct occupancy_page *page, enum core_kind unit, enum metric metric)
{
    struct statistics *of = &page->of[unit][metric];
    double squares = 0;

    for (const struct subcore *subcore = page->subcores; subcore < page->end; subcore++)
        if (subcore->unit == unit && !isnan(subcore->values[metric]))
            distribution_add(&of->all, subcore->values[metric]);
    distribution_sort(&of->all);
    for (size_t i = 0; i < of->all.count; i++)
        squares += (of->all.values[i] - of->all.mean) * (of->all.values[i] - of->all.mean);
    of->deviation = sqrt(squares / (double)of->all.count);
    for (const struct subcore *subcore = page->subcores; subcore < page->end; subcore++)
        of->outliers += subcore->unit == unit && is_outlier(page, subcore, metric);
    page->outliers += of->outliers;
}

/* A column has one unit, and these rows have several, so a person is given text. */
static void put_with_unit(struct table *table, size_t column, enum metric metric, double value)
{
    struct buffer text = {0};

    if (metric == BYTES)
        quantity_write_size(&text, value);
    else if (metric == HIT_RATE)
        quantity_write_share(&text, value);
    else if (fabs(value) < 1e18)
        quantity_write_count(&text, llround(value));
    else
        quantity_write_real(&text, value);
    table_text(table, column, buffer_text(&text));
    buffer_free(&text);
}

static void write_statistics(const struct occupancy_page *page)
{
    enum {
        UNIT,
        METRIC,
        COUNT,
        LEAST,
        P10,
        MEDIAN,
        MEAN,
        P90,
        MOST,
        LEAST_TEXT,
        MEDIAN_TEXT,
        MOST_TEXT,
        SPREAD,
        OUTLIERS
    };
    static const struct column columns[] = {
        [UNIT] = {"unit", "Unit", .key = true},
        [METRIC] = {"metric", "Metric", .key = true},
        [COUNT] = {"subcores", "Sub-cores"},
        [LEAST] = {"min", "Least", .detail = true},
        [P10] = {"p10", "P10", .detail = true},
        [MEDIAN] = {"median", "Median", .detail = true},
        [MEAN] = {"mean", "Mean", .detail = true},
        [P90] = {"p90", "P90", .detail = true},
        [MOST] = {"max", "Most", .detail = true},
        [LEAST_TEXT] = {"min_text", "Least"},
        [MEDIAN_TEXT] = {"median_text", "Median"},
        [MOST_TEXT] = {"max_text", "Most"},
        [SPREAD] = {"spread", "Spread", "share", .help = "most less least, over the median"},
        [OUTLIERS] = {"outliers", "Outliers"},
    };
    static const struct table_spec spec = {"occupancy_summary", "Balance between sub-cores",
                                           columns, COUNT_OF(columns)};
    struct table table;

    table_open(&table, &spec, page->section->writer);
    for (int i = 0; i < UNITS * METRICS; i++) {
        enum metric metric = (enum metric)(i % METRICS);
        const struct distribution *of = &page->of[i / METRICS][metric].all;

        if (of->count == 0)
            continue;
        table_text(&table, UNIT, text_of(core_kind_names[i / METRICS]));
        table_text(&table, METRIC, text_of(metric_names[metric]));
        table_int(&table, COUNT, (int64_t)of->count);
        put_number(&table, LEAST, of->min);
        put_number(&table, P10, distribution_quantile(of, 0.1));
        put_number(&table, MEDIAN, of->median);
        put_number(&table, MEAN, of->mean);
        put_number(&table, P90, distribution_quantile(of, 0.9));
        put_number(&table, MOST, of->max);
        put_with_unit(&table, LEAST_TEXT, metric, of->min);
        put_with_unit(&table, MEDIAN_TEXT, metric, of->median);
        put_with_unit(&table, MOST_TEXT, metric, of->max);
        put_number(&table, SPREAD, (of->max - of->min) / of->median);
        table_int(&table, OUTLIERS, page->of[i / METRICS][metric].outliers);
        table_row(&table);
    }
    table_finish(&table);
}

static void put_name(struct table *table, size_t column, enum core_kind unit, int64_t number)
{
    char name[2 * NUMBER_SIZE];

    snprintf(name, sizeof name, "%s%lld", core_kind_names[unit], (long long)number);
    table_text(table, column, text_of(name));
}

static void write_outliers(const struct occupancy_page *page)
{
    enum { BLOCK, SUBCORE, METRIC, VALUE, MEAN, VALUE_TEXT, MEAN_TEXT, EXCESS };
    static const struct column columns[] = {
        [BLOCK] = {"block", "Block", .key = true},
        [SUBCORE] = {"subcore", "Sub-core", .key = true},
        [METRIC] = {"metric", "Metric", .key = true},
        [VALUE] = {"value", "Value", .detail = true},
        [MEAN] = {"mean", "Mean", .detail = true},
        [VALUE_TEXT] = {"value_text", "Value"},
        [MEAN_TEXT] = {"mean_text", "Mean", .help = "of the sub-cores of the same kind"},
        [EXCESS] = {"excess", "Worse by", "share",
                    .help = "at least 10% of the mean, or for a hit rate 5 points"},
    };
    const struct table_spec spec = {
        "occupancy_outliers", "Sub-cores that stand out", columns,
        COUNT_OF(columns),    .sort = {"excess"},         .top = page->section->is_named ? 0 : 5};
    struct table table;

    table_open(&table, &spec, page->section->writer);
    for (struct subcore *subcore = page->subcores; subcore < page->end; subcore++) {
        for (enum metric metric = 0; metric < METRICS; metric++) {
            double mean = page->of[subcore->unit][metric].all.mean;

            if (!is_outlier(page, subcore, metric))
                continue;
            table_int(&table, BLOCK, subcore->block);
            put_name(&table, SUBCORE, subcore->unit, subcore->number);
            table_text(&table, METRIC, text_of(metric_names[metric]));
            put_number(&table, VALUE, subcore->values[metric]);
            put_number(&table, MEAN, mean);
            put_with_unit(&table, VALUE_TEXT, metric, subcore->values[metric]);
            put_with_unit(&table, MEAN_TEXT, metric, mean);
            put_number(&table, EXCESS, excess_of(page, subcore, metric));
            table_row(&table);
        }
    }
    table_finish(&table);
}

static void put_metrics(struct table *table, size_t column, const struct occupancy_page *page,
                        const struct subcore *subcore,
                        bool (*applies)(const struct occupancy_page *, const struct subcore *,
                                        enum metric))
{
    struct buffer list = {0};

    for (enum metric metric = 0; metric < METRICS; metric++)
        if (applies(page, subcore, metric))
            buffer_printf(&list, "%s%s", list.size ? " " : "", metric_names[metric]);
    table_text_if_any(table, column, buffer_text(&list));
    buffer_free(&list);
}

static void write_subcores(const struct occupancy_page *page)
{
    enum { SIMT_IPC = METRICS, OUTLIER, FLAGGED, BLOCK, SUBCORE, UNIT, CORE, PLACE };
    static const struct column columns[] = {
        [CYCLES] = {"cycles", "Cycles"},
        [BYTES] = {"bytes", "Moved", "bytes", .help = "read and written"},
        [HIT_RATE] = {"hit_rate", "L2 hit rate", "share"},
        [SIMT_INSTRUCTIONS] = {"simt_instructions", "SIMT instructions"},
        [SIMT_IPC] = {"simt_ipc", "SIMT per cycle"},
        [OUTLIER] = {"outlier", "Outlier in"},
        [FLAGGED] = {"vendor_outlier", "Vendor flags", .detail = true,
                     .help = "by the vendor's rule alone, however small the difference"},
        [BLOCK] = {"block", "Block", .key = true},
        [SUBCORE] = {"subcore", "Sub-core", .key = true},
        [UNIT] = {"unit", "Unit", .detail = true},
        [CORE] = {"core", "Core", .detail = true},
        [PLACE] = {"place", "Place in core", .detail = true},
    };
    const struct table_spec spec = {"occupancy", "Work by sub-core", columns, COUNT_OF(columns),
                                    .detail = !page->section->is_named};
    struct table table;

    table_open(&table, &spec, page->section->writer);
    for (struct subcore *subcore = page->subcores; subcore < page->end; subcore++) {
        table_int(&table, BLOCK, subcore->block);
        put_name(&table, SUBCORE, subcore->unit, subcore->number);
        for (enum metric metric = 0; metric < METRICS; metric++)
            put_number(&table, metric, subcore->values[metric]);
        put_number(&table, SIMT_IPC, subcore->simt_ipc);
        put_metrics(&table, OUTLIER, page, subcore, is_outlier);
        put_metrics(&table, FLAGGED, page, subcore, is_flagged);
        table_text(&table, UNIT, text_of(core_kind_names[subcore->unit]));
        table_int(&table, CORE, subcore->core);
        put_name(&table, PLACE, subcore->unit, subcore->place);
        table_row(&table);
    }
    table_finish(&table);
}

void write_occupancy(struct section *section)
{
    struct occupancy occupancy = occupancy_read(section->launch);
    struct occupancy_page page = {section, occupancy.subcores, occupancy.end};

    section->replay = occupancy.replay;
    if (occupancy.count) {
        for (int i = 0; i < UNITS * METRICS; i++)
            find_statistics(&page, (enum core_kind)(i / METRICS), (enum metric)(i % METRICS));
        write_statistics(&page);
        if (page.outliers)
            write_outliers(&page);
        write_subcores(&page);
        section_start_view(section, "heatmap", "Occupancy",
                           page.outliers ? "occupancy occupancy_summary occupancy_outliers"
                                         : "occupancy occupancy_summary",
                           "x=core y=place");
        writer_members(section->writer, TEXT(",\"group\":[\"unit\"],\"marks\":\"outlier\""));
        writer_strings(section->writer, "values", metric_names, METRICS);
        writer_finish(section->writer);
        section_count(section, "subcores", (int64_t)occupancy.count);
        section_count(section, "outliers", page.outliers);
    }
    section_warn_of_skipped(section, "frame type 12", occupancy.skipped);
    for (int i = 0; i < UNITS * METRICS; i++)
        free(page.of[i / METRICS][i % METRICS].all.values);
    free(occupancy.subcores);
}
