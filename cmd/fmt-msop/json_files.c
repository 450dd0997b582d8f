#include "json_files.h"

#include <time.h>

#include "atomic_folder.h"
#include "base/alloc.h"
#include "csv_files.h"
#include "own_files.h"

struct listed_launch {
    struct launch launch; /* without its tables, once they are written */
    struct pages pages;
    char *debug_folder;
};

static int64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void report_charge(struct report *report, enum phase phase)
{
    int64_t now = now_ns();

    report->phase_ns[phase] += now - report->clock_ns;
    report->clock_ns = now;
}

void report_start(struct report *report)
{
    struct document *json = &report->payload.json;

    report->clock_ns = now_ns();
    *json = (struct document){&report->payload.output.buffer, report->pretty};
    report->payload.compact = report->compact;
    folder_draft(PAYLOAD_NAME, &report->payload.output);
    document_open(json, NULL, '{');
    document_string(json, "schema", PAYLOAD_SCHEMA);
    document_string(json, "renderer_version", PROFPIPE_VERSION);
    document_string(json, "architecture", "msop-decode | fmt-msop");
}

static const struct json *profile_field(const struct listed_launch *listed, const char *name)
{
    return json_member(listed->launch.profiles.items[0], name);
}

static void write_launch(const struct listed_launch *listed, struct document *json,
                         const char *pages_key)
{
    const struct json_list *notes = &listed->launch.notes;

    document_text(json, "source", buffer_text(&listed->launch.source));
    document_copy(json, "input_schema", profile_field(listed, "schema"));
    document_copy(json, "kernel", profile_field(listed, "kernel"));
    document_copy(json, "launch", profile_field(listed, "launch"));
    document_copy(json, "device", profile_field(listed, "device"));
    document_string(json, "debug_folder", listed->debug_folder);
    pages_write(&listed->pages, json, pages_key);
    document_open(json, "notes", '[');
    for (size_t i = 0; i < notes->count; i++)
        document_record(json, NULL, notes->items[i]);
    document_close(json, ']');
}

/* That of the first launch; "" if it has none. */
static void write_input_schema(const struct report *report, struct document *json)
{
    const struct json *schema = profile_field(&report->launches[0], "schema");

    buffer_add(document_value(json, "input_schema"), schema ? schema->raw : TEXT("\"\""));
}

/* A lone launch's members stand at the top of the payload, and those of several in a list. */
void report_add(struct report *report, struct launch *launch, bool more_follow)
{
    struct document *json = &report->payload.json;
    bool is_first = report->launch_count == 0, is_alone = is_first && !more_follow;

    ALLOC_GROW(report->launches, report->launch_capacity, report->launch_count + 1);

    struct listed_launch *listed = &report->launches[report->launch_count++];

    listed->launch = *launch;
    listed->debug_folder =
        is_alone ? alloc_string("_debug") : alloc_printf("_debug/launch_%zu", report->launch_count);
    pages_add(&listed->pages, launch);
    pages_add(&report->pages, launch);
    if (is_first && more_follow)
        document_open(json, "launches", '[');
    if (!is_alone)
        document_open(json, NULL, '{');
    write_launch(listed, json, "pages");
    pages_write_status(launch, json);
    payload_write_views(&report->payload, launch);
    if (!is_alone)
        document_close(json, '}');
    report_charge(report, PHASE_PAYLOAD);
    csv_files_draft(launch, listed->debug_folder);
    launch_drop_tables(launch);
    report_charge(report, PHASE_DEBUG);
}

static void finish_payload(struct report *report)
{
    struct document *json = &report->payload.json;

    if (report->launch_count > 1) {
        document_close(json, ']');
        write_input_schema(report, json);
        pages_write(&report->pages, json, "pages");
        document_copy(json, "module_status", NULL);
        document_copy(json, "views", NULL);
    }
    document_open(json, "delivery", '{');
    document_string(json, "html", report->html_name);
    document_cell(json, "compact_payload", cell_of_bool(report->compact));
    document_cell(json, "compress_payload", cell_of_bool(report->compress));
    document_close(json, '}');
    document_close(json, '}');
    report->payload_bytes = folder_finish(&report->payload.output);
}

static void write_seconds(struct document *json, const char *key, int64_t ns)
{
    buffer_printf(document_value(json, key), "%lld.%06lld", (long long)(ns / 1000000000),
                  (long long)(ns / 1000 % 1000000));
}

static void write_timing(const struct report *report, struct document *json, const char *key)
{
    static const char *const phases[PHASE_COUNT] = {"read", "payload", "debug", "html"};
    int64_t wall_ns = 0;

    document_open(json, key, '{');
    document_open(json, "phase_seconds", '{');
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        write_seconds(json, phases[i], report->phase_ns[i]);
        wall_ns += report->phase_ns[i];
    }
    document_close(json, '}');
    write_seconds(json, "wall_seconds", wall_ns);
    document_cell(json, "payload_bytes", cell_of_int(report->payload_bytes));
    document_cell(json, "html_bytes",
                  report->html_name ? cell_of_int(report->html_bytes) : (struct cell){0});
    document_close(json, '}');
}

/* What the index and the summary share. */
static void write_overview(const struct report *report, struct document *json)
{
    write_input_schema(report, json);
    pages_write(&report->pages, json, "rendered_pages");
    document_string(json, "unavailable_policy", report->policy);
    document_cell(json, "compact_payload", cell_of_bool(report->compact));
    document_open(json, "launches", '[');
    for (size_t i = 0; i < report->launch_count; i++) {
        document_open(json, NULL, '{');
        write_launch(&report->launches[i], json, "rendered_pages");
        document_close(json, '}');
    }
    document_close(json, ']');
    write_timing(report, json, "timing");
}

void report_finish(struct report *report)
{
    struct output output;
    struct document timing = {&output.buffer, .indents = true}, index = timing;

    finish_payload(report);
    report_charge(report, PHASE_PAYLOAD);

    folder_draft(TIMING_NAME, &output);
    write_timing(report, &timing, NULL);
    output_close(&output);

    folder_draft(INDEX_NAME, &output);
    document_open(&index, NULL, '{');
    document_string(&index, "html", report->html_name);
    document_string(&index, "payload", PAYLOAD_NAME);
    write_overview(report, &index);
    document_close(&index, '}');
    output_close(&output);
}

void report_print_summary(const struct report *report)
{
    struct output output;
    struct document json = {&output.buffer, .indents = true};

    output_open(&output, NULL);
    document_open(&json, NULL, '{');
    document_string(&json, "html", report->html_name ? folder_path_of(report->html_name) : NULL);
    document_string(&json, "payload", folder_path_of(PAYLOAD_NAME));
    document_string(&json, "index", folder_path_of(INDEX_NAME));
    document_string(&json, "timing_file", folder_path_of(TIMING_NAME));
    write_overview(report, &json);
    document_close(&json, '}');
    output_close(&output);
}
