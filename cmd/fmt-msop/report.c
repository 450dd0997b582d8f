#include "report.h"

#include <time.h>

#include "base/alloc.h"
#include "debug.h"
#include "folder.h"
#include "views.h"

/* What the index says of a launch, which outlasts its tables. */
struct listing {
    struct buffer source, profile, notes;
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
    struct emitter *json = &report->payload;

    report->clock_ns = now_ns();
    json->pretty = report->pretty;
    folder_draft(PAYLOAD_NAME, &json->output);
    emit_open(json, NULL, '{');
    emit_string(json, "schema", PAYLOAD_SCHEMA);
    emit_string(json, "renderer_version", PROFPIPE_VERSION);
    emit_string(json, "architecture", "msop-decode | fmt-msop");
}

static void emit_listing(const struct listing *listing, struct emitter *json, const char *pages_key)
{
    struct walk profile = walk_of(&listing->profile), notes = walk_of(&listing->notes);

    emit_text(json, "source", buffer_text(&listing->source));
    for (const struct json *record; (record = walk_next(&profile));) {
        emit_copy(json, "input_schema", json_member(record, "schema"));
        emit_copy(json, "kernel", json_member(record, "kernel"));
        emit_copy(json, "launch", json_member(record, "launch"));
        emit_copy(json, "device", json_member(record, "device"));
    }
    emit_string(json, "debug_folder", listing->debug_folder);
    pages_emit(&listing->pages, json, pages_key);
    emit_open(json, "notes", '[');
    for (const struct json *note; (note = walk_next(&notes));) {
        emit_open(json, NULL, '{');
        emit_members(json, note, NULL);
        emit_close(json, '}');
    }
    emit_close(json, ']');
}

static void take_input_schema(struct report *report, const struct launch *launch)
{
    struct walk profile = walk_of(&launch->profile);
    struct buffer scratch = {0};

    for (const struct json *record; (record = walk_next(&profile));)
        buffer_add(&report->input_schema, json_text(json_member(record, "schema"), &scratch));
    buffer_free(&scratch);
}

static const struct listing *list_launch(struct report *report, const struct launch *launch,
                                         bool is_alone)
{
    if (report->launch_count == 0)
        take_input_schema(report, launch);
    ALLOC_GROW(report->launches, report->launch_capacity, report->launch_count + 1);

    struct listing *listing = &report->launches[report->launch_count++];

    buffer_add(&listing->source, buffer_text(&launch->source));
    buffer_add(&listing->profile, buffer_text(&launch->profile));
    buffer_add(&listing->notes, buffer_text(&launch->notes));
    listing->debug_folder = debug_folder(is_alone ? 0 : report->launch_count);
    pages_add(&listing->pages, launch);
    pages_add(&report->pages, launch);
    return listing;
}

/* A lone launch's members stand at the top of the payload, and those of several in a list. */
void report_add(struct report *report, struct launch *launch, bool more_follow)
{
    struct emitter *json = &report->payload;
    bool is_first = report->launch_count == 0, is_alone = is_first && !more_follow;
    const struct listing *listing = list_launch(report, launch, is_alone);

    if (is_first && more_follow)
        emit_open(json, "launches", '[');
    if (!is_alone)
        emit_open(json, NULL, '{');
    emit_listing(listing, json, "pages");
    pages_emit_status(launch, json);
    views_emit(launch, json, report->compact);
    if (!is_alone)
        emit_close(json, '}');
    report_charge(report, PHASE_PAYLOAD);
    debug_draft(launch, listing->debug_folder);
    report_charge(report, PHASE_DEBUG);
}

static void finish_payload(struct report *report)
{
    struct emitter *json = &report->payload;

    if (report->launch_count > 1) {
        emit_close(json, ']');
        emit_text(json, "input_schema", buffer_text(&report->input_schema));
        pages_emit(&report->pages, json, "pages");
        emit_copy(json, "module_status", NULL);
        emit_copy(json, "views", NULL);
    }
    emit_open(json, "delivery", '{');
    emit_string(json, "html", report->html_name);
    emit_bool(json, "compact_payload", report->compact);
    emit_bool(json, "compress_payload", report->compress);
    emit_close(json, '}');
    emit_close(json, '}');
    report->payload_bytes = folder_finish(&json->output);
}

static void emit_seconds(struct emitter *json, const char *key, int64_t ns)
{
    buffer_printf(emit_key(json, key), "%lld.%06lld", (long long)(ns / 1000000000),
                  (long long)(ns / 1000 % 1000000));
}

static void emit_timing(const struct report *report, struct emitter *json, const char *key)
{
    static const char *const phases[PHASE_COUNT] = {"read", "payload", "debug", "html"};
    int64_t wall_ns = 0;

    emit_open(json, key, '{');
    emit_open(json, "phase_seconds", '{');
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        emit_seconds(json, phases[i], report->phase_ns[i]);
        wall_ns += report->phase_ns[i];
    }
    emit_close(json, '}');
    emit_seconds(json, "wall_seconds", wall_ns);
    emit_int(json, "payload_bytes", report->payload_bytes);
    if (report->html_name)
        emit_int(json, "html_bytes", report->html_bytes);
    else
        emit_copy(json, "html_bytes", NULL);
    emit_close(json, '}');
}

/* What the index and the summary share. */
static void emit_overview(const struct report *report, struct emitter *json)
{
    emit_text(json, "input_schema", buffer_text(&report->input_schema));
    pages_emit(&report->pages, json, "rendered_pages");
    emit_string(json, "unavailable_policy", report->policy);
    emit_bool(json, "compact_payload", report->compact);
    emit_open(json, "launches", '[');
    for (size_t i = 0; i < report->launch_count; i++) {
        emit_open(json, NULL, '{');
        emit_listing(&report->launches[i], json, "rendered_pages");
        emit_close(json, '}');
    }
    emit_close(json, ']');
    emit_timing(report, json, "timing");
}

void report_finish(struct report *report)
{
    struct emitter timing = {.pretty = true}, index = {.pretty = true};

    finish_payload(report);
    report_charge(report, PHASE_PAYLOAD);

    folder_draft(TIMING_NAME, &timing.output);
    emit_timing(report, &timing, NULL);
    output_close(&timing.output);

    folder_draft(INDEX_NAME, &index.output);
    emit_open(&index, NULL, '{');
    emit_string(&index, "html", report->html_name);
    emit_string(&index, "payload", PAYLOAD_NAME);
    emit_overview(report, &index);
    emit_close(&index, '}');
    output_close(&index.output);
}

static void emit_path(struct emitter *json, const char *key, const char *name)
{
    char *path = name ? folder_path_of(name) : NULL;

    emit_string(json, key, path);
    free(path);
}

void report_print_summary(const struct report *report)
{
    struct emitter json = {.pretty = true};

    output_open(&json.output, NULL);
    emit_open(&json, NULL, '{');
    emit_path(&json, "html", report->html_name);
    emit_path(&json, "payload", PAYLOAD_NAME);
    emit_path(&json, "index", INDEX_NAME);
    emit_path(&json, "timing_file", TIMING_NAME);
    emit_overview(report, &json);
    emit_close(&json, '}');
    output_close(&json.output);
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->launch_count; i++) {
        struct listing *listing = &report->launches[i];

        buffer_free(&listing->source);
        buffer_free(&listing->profile);
        buffer_free(&listing->notes);
        pages_free(&listing->pages);
        free(listing->debug_folder);
    }
    free(report->launches);
    pages_free(&report->pages);
    buffer_free(&report->input_schema);
}
