#include "capture.h"

#include "json/escape.h"

struct export_facts {
    struct capture *capture;
    bool normalised, has_total_shift;
    int64_t asked_shift_ns;
};

static void visit_metadata(void *context, const struct sql_row *row)
{
    struct export_facts *facts = context;
    struct capture *capture = facts->capture;
    struct text name = sql_text(row, 0), value = sql_text(row, 1);

    if (text_is(name, "EXPORT_PRODUCT_VERSION"))
        snprintf(capture->exporter, sizeof capture->exporter, "nsys %.*s", TEXT_BRIEF(value));
    else if (text_is(name, "EXPORT_PARAM_TIME_NORMALIZE"))
        facts->normalised = text_is(value, "true");
    else if (text_is(name, "EXPORT_PARAM_TIME_SHIFT"))
        number_parse_int(value, &facts->asked_shift_ns);
    else if (text_is(name, "EXPORT_CONFIG_TIME_SHIFT"))
        facts->has_total_shift = number_parse_int(value, &capture->shift_ns);
}

static void visit_start_time(void *context, const struct sql_row *row)
{
    struct capture *capture = context;

    if (row->number == 1)
        capture->origin_ns = sql_int_or(row, 0, 0);
}

static void visit_details(void *context, const struct sql_row *row)
{
    struct capture *capture = context;

    if (sql_int_or(row, 0, 0) <= capture->dur_ns)
        return;
    capture->dur_ns = sql_int(row, 0);
    if (sql_has(row, 1) && sql_has(row, 2)) {
        capture->raw_start_ns = capture_time(capture, row, 1);
        capture->raw_stop_ns = capture_time(capture, row, 2);
    }
}

/* For exports that do not state their whole shift, or have lost their metadata. */
static void infer_shift(const struct export_facts *facts, struct database *database)
{
    static const char *const tables[] = {"CUPTI_ACTIVITY_KIND_KERNEL",
                                         "CUPTI_ACTIVITY_KIND_RUNTIME", "NVTX_EVENTS"};
    struct capture *capture = facts->capture;
    int64_t sample = 0; /* the start of some event */

    for (size_t i = 0; i < COUNT_OF(tables) && sample == 0; i++)
        sample = database_first_int(database, tables[i], "start");
    capture->shift_ns = facts->asked_shift_ns;
    if (!facts->normalised && (sample < JSON_EXACT_LIMIT || capture->shift_ns != 0))
        return;
    if (capture->origin_ns == 0)
        capture->origin_ns = sample;
    number_add(&capture->shift_ns, capture->origin_ns);
}

void capture_read(struct capture *capture, struct database *database)
{
    struct export_facts facts = {capture};

    *capture = (struct capture){0};
    DATABASE_SCAN(database, "EXPORT_META_DATA", visit_metadata, &facts, "name", "value");
    DATABASE_SCAN(database, "META_DATA_EXPORT", visit_metadata, &facts, "name", "value");
    DATABASE_SCAN(database, "TARGET_INFO_SESSION_START_TIME", visit_start_time, capture,
                  "utcEpochNs");
    if (!facts.has_total_shift)
        infer_shift(&facts, database);
    DATABASE_SCAN(database, "ANALYSIS_DETAILS", visit_details, capture, "duration", "startTime",
                  "stopTime");
}
