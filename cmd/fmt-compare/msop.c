/* The CSV and JSON of a comparison of two msOpProf results, whose sides stay a and b. */
#include "layouts.h"

static const struct topic {
    const char *table, *keys[2], *metrics[3];
} topics[] = {
    {"durations", {NULL}, {"mean_ns"}},
    {"blocks", {"subcore"}, {"median_ns", "max_ns"}},
    {"pipes", {"core", "pipe"}, {"share", "busy_ns"}},
    {"memory_paths", {"from", "to"}, {"requests", "bandwidth", "bytes"}},
    {"cache", {"name"}, {"hit_rate", "misses", "hits"}},
};

/* The metric max_ns is in a_max_ns, b_max_ns, max_gap_ns and max_ratio. */
static void write_metric(struct csv_writer *csv, struct row row, const char *metric)
{
    int stem = (int)strlen(metric) - (text_ends(text_of(metric), TEXT("_ns")) ? 3 : 0);
    char columns[4][32];

    snprintf(columns[0], sizeof *columns, "a_%s", metric);
    snprintf(columns[1], sizeof *columns, "b_%s", metric);
    snprintf(columns[2], sizeof *columns, "%.*s_gap%s", stem, metric, metric + stem);
    snprintf(columns[3], sizeof *columns, "%.*s_ratio", stem, metric);
    csv_add_cell(csv, cell_of_text(text_of(metric)));
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        csv_add_cell(csv, row_cell(row, columns[i]));
}

static void write_lines(struct csv_writer *csv, const struct topic *topic, struct row row)
{
    for (size_t i = 0; i < COUNT_OF(topic->metrics) && topic->metrics[i]; i++) {
        csv_add_cell(csv, cell_of_text(text_of(topic->table)));
        csv_add_cell(csv, row_cell(row, "kernel"));
        for (size_t key = 0; key < COUNT_OF(topic->keys); key++)
            csv_add_cell(csv,
                         topic->keys[key] ? row_cell(row, topic->keys[key]) : (struct cell){0});
        write_metric(csv, row, topic->metrics[i]);
        csv_end_row(csv);
    }
}

void write_msop_csv(struct fields *out)
{
    static const char *const names[] = {"table", "kernel", "key", "subkey", "metric",
                                        "a",     "b",      "gap", "ratio"};

    fields_header(out, names, COUNT_OF(names));
    for (const struct topic *topic = topics; topic < topics + COUNT_OF(topics); topic++)
        EACH_ROW (row, comparison_table(topic->table))
            write_lines(&out->csv, topic, row);
}

void write_msop_json(struct fields *out)
{
    static const char *const tables[] = {"verdict", "gate",  "sides",        "durations",
                                         "blocks",  "pipes", "memory_paths", "cache"};

    document_open(&out->json, NULL, '{');
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        document_open(&out->json, tables[i], '[');
        EACH_ROW (row, comparison_table(tables[i])) {
            document_open(&out->json, NULL, '{');
            document_cells(&out->json, row);
            document_close(&out->json, '}');
        }
        document_close(&out->json, ']');
    }
    document_close(&out->json, '}');
}
