/* Frame type 12: how much work each sub-core did, and which stand out from their kind. */
#include "base/alloc.h"
#include "blocks.h"
#include "outliers.h"
#include "text/quantity.h"

static const char *const metric_names[METRICS] = {"cycles", "bytes", "hit_rate",
                                                  "simt_instructions"};
static const char *const unit_names[UNITS] = {"cube", "vector"};

static int64_t score(struct launch *launch, struct replay *replay)
{
    const struct json *frame = replay_json(launch, replay, FRAME_OCCUPANCY);

    return (frame != NULL) + readings_count(json_member(frame, "op_detail"));
}

static void read_subcore(struct occupancy *occupancy, int64_t block, const struct json *detail)
{
    const struct json *type = json_member(detail, "subcore_type");
    const struct json *simt = json_member(detail, "simt_vf_instructions");
    struct subcore subcore = {block, .core = block,
                              .unit = json_string_is(type, "cube") ? CUBE : VECTOR};
    struct readings *readings = &occupancy->readings;

    if (!json_string_is(type, unit_names[subcore.unit]) ||
        !json_int(json_member(detail, "subcore_id"), &subcore.number)) {
        readings->misfits++;
        return;
    }
    subcore.place = subcore.number;
    subcore.values[CYCLES] = reading_member(readings, detail, "cycles");
    subcore.values[BYTES] = reading_member(readings, detail, "throughput");
    subcore.values[HIT_RATE] = reading_member(readings, detail, "L2cache_hit_rate") / 100;
    subcore.values[SIMT_INSTRUCTIONS] = reading_member(readings, simt, "instructions");
    subcore.simt_ipc = fmax(reading_member(readings, simt, "instruction_per_cycle"),
                            reading_member(readings, simt, "instructions_per_cycle"));
    ALLOC_GROW(occupancy->subcores, occupancy->capacity, occupancy->count + 1);
    occupancy->subcores[occupancy->count++] = subcore;
    occupancy->end = occupancy->subcores + occupancy->count;
}

static void read_entries(struct occupancy *occupancy, const struct json *entries)
{
    struct block_ids ids = {0};

    readings_expect(&occupancy->readings, entries, JSON_ARRAY);
    JSON_EACH_ITEM (entry, entries) {
        const struct json *details = json_member(entry, "core_detail");
        int64_t block = block_of_entry(&ids, json_member(entry, "core_id"));

        readings_expect(&occupancy->readings, entry, JSON_OBJECT);
        readings_expect(&occupancy->readings, details, JSON_ARRAY);
        JSON_EACH_ITEM (detail, details)
            read_subcore(occupancy, block, detail);
    }
}

static int compare_subcores(const void *left, const void *right)
{
    const struct subcore *a = left, *b = right;

    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    if (a->unit != b->unit)
        return a->unit < b->unit ? -1 : 1;
    return COMPARE(a->number, b->number);
}

/* A vector kernel has an entry for each sub-core, all numbered 0. Two in turn make a core. */
static void arrange(struct occupancy *occupancy)
{
    qsort(occupancy->subcores, occupancy->count, sizeof *occupancy->subcores, compare_subcores);
    for (struct subcore *subcore = occupancy->subcores; subcore < occupancy->end; subcore++)
        if (subcore->unit != VECTOR || subcore->number != 0)
            return;
    for (struct subcore *subcore = occupancy->subcores; subcore < occupancy->end; subcore++) {
        subcore->core = (subcore - occupancy->subcores) / 2;
        subcore->place = (subcore - occupancy->subcores) % 2;
    }
}

/* A column has one unit, and these rows have several: so a person is given text. */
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

static void write_statistics(struct occupancy *occupancy)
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

    table_open(&table, &spec, occupancy->section->writer);
    for (int i = 0; i < UNITS * METRICS; i++) {
        enum metric metric = (enum metric)(i % METRICS);
        const struct statistics *of = &occupancy->of[i / METRICS][metric];

        if (of->count == 0)
            continue;
        table_text(&table, UNIT, text_of(unit_names[i / METRICS]));
        table_text(&table, METRIC, text_of(metric_names[metric]));
        table_int(&table, COUNT, of->count);
        reading_put(&table, LEAST, of->least);
        reading_put(&table, P10, of->p10);
        reading_put(&table, MEDIAN, of->median);
        reading_put(&table, MEAN, of->mean);
        reading_put(&table, P90, of->p90);
        reading_put(&table, MOST, of->most);
        put_with_unit(&table, LEAST_TEXT, metric, of->least);
        put_with_unit(&table, MEDIAN_TEXT, metric, of->median);
        put_with_unit(&table, MOST_TEXT, metric, of->most);
        reading_put(&table, SPREAD, (of->most - of->least) / of->median);
        table_int(&table, OUTLIERS, of->outliers);
        table_row(&table);
    }
    table_finish(&table);
}

static void put_name(struct table *table, size_t column, enum unit unit, int64_t number)
{
    char name[2 * NUMBER_SIZE];

    snprintf(name, sizeof name, "%s%lld", unit_names[unit], (long long)number);
    table_text(table, column, text_of(name));
}

static void write_outliers(struct occupancy *occupancy)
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
    const struct table_spec spec = {"occupancy_outliers",
                                    "Sub-cores that stand out",
                                    columns,
                                    COUNT_OF(columns),
                                    .sort = {"excess"},
                                    .top = occupancy->section->is_named ? 0 : 5};
    struct table table;

    table_open(&table, &spec, occupancy->section->writer);
    for (struct subcore *subcore = occupancy->subcores; subcore < occupancy->end; subcore++) {
        for (enum metric metric = 0; metric < METRICS; metric++) {
            double mean = occupancy->of[subcore->unit][metric].mean;

            if (!(subcore->outlying >> metric & 1))
                continue;
            table_int(&table, BLOCK, subcore->block);
            put_name(&table, SUBCORE, subcore->unit, subcore->number);
            table_text(&table, METRIC, text_of(metric_names[metric]));
            reading_put(&table, VALUE, subcore->values[metric]);
            reading_put(&table, MEAN, mean);
            put_with_unit(&table, VALUE_TEXT, metric, subcore->values[metric]);
            put_with_unit(&table, MEAN_TEXT, metric, mean);
            reading_put(&table, EXCESS, outlier_excess(metric, subcore->values[metric], mean));
            table_row(&table);
        }
    }
    table_finish(&table);
}

static void put_metrics(struct table *table, size_t column, unsigned bits)
{
    struct buffer list = {0};

    for (enum metric metric = 0; metric < METRICS; metric++)
        if (bits >> metric & 1)
            buffer_printf(&list, "%s%s", list.size ? " " : "", metric_names[metric]);
    if (bits)
        table_text(table, column, buffer_text(&list));
    buffer_free(&list);
}

static void write_subcores(struct occupancy *occupancy)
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
                                    .detail = !occupancy->section->is_named};
    struct table table;

    table_open(&table, &spec, occupancy->section->writer);
    for (struct subcore *subcore = occupancy->subcores; subcore < occupancy->end; subcore++) {
        table_int(&table, BLOCK, subcore->block);
        put_name(&table, SUBCORE, subcore->unit, subcore->number);
        for (enum metric metric = 0; metric < METRICS; metric++)
            reading_put(&table, metric, subcore->values[metric]);
        reading_put(&table, SIMT_IPC, subcore->simt_ipc);
        put_metrics(&table, OUTLIER, subcore->outlying);
        put_metrics(&table, FLAGGED, subcore->flagged);
        table_text(&table, UNIT, text_of(unit_names[subcore->unit]));
        table_int(&table, CORE, subcore->core);
        put_name(&table, PLACE, subcore->unit, subcore->place);
        table_row(&table);
    }
    table_finish(&table);
}

static void write_tables(struct occupancy *occupancy)
{
    struct section *section = occupancy->section;

    write_statistics(occupancy);
    if (occupancy->outliers)
        write_outliers(occupancy);
    write_subcores(occupancy);
    section_start_view(section, "heatmap", "Occupancy",
                       occupancy->outliers ? "occupancy occupancy_summary occupancy_outliers"
                                           : "occupancy occupancy_summary");
    writer_members(
        section->writer,
        TEXT(",\"x\":\"core\",\"y\":\"place\",\"group\":[\"unit\"],\"marks\":\"outlier\","
             "\"values\":[\"cycles\",\"bytes\",\"hit_rate\",\"simt_instructions\"]"));
    writer_finish(section->writer);
    section_count(section, "subcores", (int64_t)occupancy->count);
    section_count(section, "outliers", occupancy->outliers);
}

void write_occupancy(struct section *section)
{
    struct occupancy occupancy = {section};

    section->replay = launch_best(section->launch, "details *", score);

    const struct json *frame = replay_json(section->launch, section->replay, FRAME_OCCUPANCY);

    read_entries(&occupancy, json_member(frame, "op_detail"));
    if (occupancy.count) {
        arrange(&occupancy);
        outliers_find(&occupancy);
        write_tables(&occupancy);
    }
    readings_warn(&occupancy.readings, section, "frame type 12");
    free(occupancy.subcores);
}
