/* A comparison of two msOpProf results. It has no older shape to keep, so its sides are a and b. */
#include "shapes.h"

static const struct topic {
    enum table table;
    const char *keys[2];
    const char *metrics[3];
} topics[] = {
    {DURATIONS, {NULL}, {"mean_ns"}},
    {BLOCKS, {"subcore"}, {"median_ns", "max_ns"}},
    {PIPES, {"core", "pipe"}, {"share", "busy_ns"}},
    {MEMORY_PATHS, {"from", "to"}, {"requests", "bandwidth", "bytes"}},
    {CACHE, {"name"}, {"hit_rate", "misses", "hits"}},
};

/* `field` is NULL for a key that the topic lacks. */
static void write_field(struct sink *sink, const struct row *row, const char *field)
{
    sink_copy(sink, field ? row_value(sink->report, row, NO_TRACE, field) : NULL);
}

/* The metric max_ns is in a_max_ns, b_max_ns, max_gap_ns and max_ratio. */
static void write_metric(struct sink *sink, const struct row *row, const char *metric)
{
    int stem = (int)strlen(metric) - (text_ends(text_of(metric), TEXT("_ns")) ? 3 : 0);
    char fields[4][32];

    snprintf(fields[0], sizeof *fields, "a_%s", metric);
    snprintf(fields[1], sizeof *fields, "b_%s", metric);
    snprintf(fields[2], sizeof *fields, "%.*s_gap%s", stem, metric, metric + stem);
    snprintf(fields[3], sizeof *fields, "%.*s_ratio", stem, metric);
    sink_text(sink, text_of(metric));
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        write_field(sink, row, fields[i]);
}

static void write_lines(struct sink *sink, const struct topic *topic, const struct row *row)
{
    for (size_t i = 0; i < COUNT_OF(topic->metrics) && topic->metrics[i]; i++) {
        sink_text(sink, text_of(report_table_id(topic->table)));
        write_field(sink, row, "kernel");
        for (size_t key = 0; key < COUNT_OF(topic->keys); key++)
            write_field(sink, row, topic->keys[key]);
        write_metric(sink, row, topic->metrics[i]);
        sink_end_row(sink);
    }
}

void write_msop_csv(struct sink *sink)
{
    static const char *const names[] = {"table", "kernel", "key", "subkey", "metric",
                                        "a",     "b",      "gap", "ratio"};

    sink_header(sink, names, COUNT_OF(names));
    for (const struct topic *topic = topics; topic < topics + COUNT_OF(topics); topic++)
        for (const struct row *row = report_rows(sink->report, topic->table); row; row = row->next)
            write_lines(sink, topic, row);
}

static void write_row(struct sink *sink, const struct row *row)
{
    sink_open(sink, '{');
    JSON_EACH_KEY (key, row->fields)
        if (row_member_is_cell(json_text(key, &sink->scratch)))
            sink_copy(sink_text_key(sink, json_text(key, &sink->scratch)), json_value_of(key));
    sink_close(sink, '}');
}

void write_msop_json(struct sink *sink)
{
    static const enum table tables[] = {VERDICT, GATE,  SIDES,        DURATIONS,
                                        BLOCKS,  PIPES, MEMORY_PATHS, CACHE};

    sink_open(sink, '{');
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        sink_open(sink_key(sink, NO_TRACE, report_table_id(tables[i])), '[');
        for (const struct row *row = report_rows(sink->report, tables[i]); row; row = row->next)
            write_row(sink, row);
        sink_close(sink, ']');
    }
    sink_close(sink, '}');
}
