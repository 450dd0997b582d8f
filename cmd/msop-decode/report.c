#include "report.h"

#include "catalog.h"
#include "timeline.h"

static void (*const writers[FEATURES])(struct section *section) = {
    [FEATURE_DETAILS] = write_basics,    [FEATURE_OCCUPANCY] = write_occupancy,
    [FEATURE_COMPUTE] = write_compute,   [FEATURE_MEMORY] = write_memory,
    [FEATURE_ADVICE] = write_advice,     [FEATURE_ROOFLINE] = write_roofline,
    [FEATURE_CACHE] = write_cache,       [FEATURE_ONCHIP_MEMORY] = write_onchip_memory,
    [FEATURE_SOURCE] = write_source,     [FEATURE_WARP_STALL] = write_stalls,
    [FEATURE_RAW_DATA] = write_raw_data,
};

/* The sections that were asked for and share a page. They are neighbours in the catalog. */
struct page {
    const struct section *sections;
    size_t count;
    const struct feature_facts *facts; /* of the first */
    const struct replay *replay;
    bool is_available;
};

struct report {
    struct launch *launch;
    const struct settings *settings;
    struct writer *writer;
    struct section sections[FEATURES];
    enum feature features[FEATURES];
    struct page pages[FEATURES];
    size_t section_count, page_count;
    struct buffer reason;
};

static struct section *find_section(struct report *report, enum feature feature)
{
    for (size_t i = 0; i < report->section_count; i++)
        if (report->features[i] == feature)
            return &report->sections[i];
    return NULL;
}

static struct section make_section(const struct report *report, const char *feature,
                                   const char *page)
{
    return (struct section){report->launch, report->settings,
                            report->writer, feature,
                            page,           report->settings->features_were_named};
}

static void write_sections(struct report *report)
{
    unsigned wanted = report->settings->features;
    struct section summary = make_section(report, "summary", "summary");

    if (wanted & FEATURE_BIT(FEATURE_INSTRUCTION_TIMELINE)) /* It falls back on the other. */
        wanted &= ~FEATURE_BIT(FEATURE_TIMELINE_DETAIL);
    for (enum feature feature = 0; feature < FEATURES; feature++) {
        if (wanted & FEATURE_BIT(feature)) {
            report->features[report->section_count] = feature;
            report->sections[report->section_count++] =
                make_section(report, feature_facts[feature].name, feature_facts[feature].page);
        }
    }

    struct timelines timelines = {find_section(report, FEATURE_TIMELINE),
                                  find_section(report, FEATURE_INSTRUCTION_TIMELINE)};

    if (!timelines.instructions)
        timelines.instructions = find_section(report, FEATURE_TIMELINE_DETAIL);
    write_summary(&summary, &timelines);
    buffer_free(&summary.reason);
    for (size_t i = 0; i < report->section_count; i++) {
        launch_forget_trees(report->launch);
        if (writers[report->features[i]])
            writers[report->features[i]](&report->sections[i]);
    }
    launch_forget_trees(report->launch);
    timelines_finish(&timelines);
}

static void gather_pages(struct report *report)
{
    for (size_t i = 0; i < report->section_count; i++) {
        const struct section *section = &report->sections[i];

        if (i == 0 || strcmp(section->page, section[-1].page) != 0)
            report->pages[report->page_count++] =
                (struct page){section, .facts = &feature_facts[report->features[i]]};

        struct page *page = &report->pages[report->page_count - 1];

        page->count++;
        page->is_available |= section->is_available;
        if (!page->replay && section->is_available)
            page->replay = section->replay;
    }
    for (struct page *page = report->pages; page < report->pages + report->page_count; page++)
        if (!page->replay)
            page->replay = launch_replay(report->launch, page->facts->block);
}

/* Why a section has nothing to show, and what would give it something. */
static struct text explain(struct report *report, const struct section *section)
{
    const struct feature_facts *facts =
        &feature_facts[report->features[section - report->sections]];
    const struct replay *replay = launch_replay(report->launch, facts->block);
    struct buffer *reason = &report->reason;

    reason->size = 0;
    if (section->reason.size)
        buffer_add(reason, buffer_text(&section->reason));
    else if (replay && replay->absent)
        buffer_printf(reason, "the manifest names %s, which is missing or empty", replay->absent);
    else if (replay && replay->reason)
        buffer_printf(reason, "the collector says: %s", replay->reason);
    else
        buffer_printf(reason, "%s; it needs %s",
                      replay ? "the profile has no such data" : "it was not collected",
                      facts->requirement);
    return buffer_text(reason);
}

static void set_string(struct table *table, size_t column, const char *string)
{
    if (string && *string)
        table_text(table, column, text_of(string));
}

static void write_pages(struct report *report, bool is_shown, bool explains)
{
    enum { PAGE, AVAILABLE, SHOWN, BLOCK, STATUS, METRIC, REASON };
    static const struct column columns[] = {
        [PAGE] = {"page", "Page", .key = true},
        [AVAILABLE] = {"available", "Available"},
        [SHOWN] = {"shown", "Shown", .detail = true},
        [BLOCK] = {"collector_block", "Block", .detail = true},
        [STATUS] = {"collector_status", "Status"},
        [METRIC] = {"metric", "Metric", .detail = true},
        [REASON] = {"reason", "Reason"},
    };
    static const struct value truth[] = {{{"false", 5}, JSON_FALSE}, {{"true", 4}, JSON_TRUE}};
    const struct table_spec spec = {"pages", "Pages", columns, COUNT_OF(columns),
                                    .detail = !is_shown};
    struct table table;

    table_open(&table, &spec, report->writer);
    for (const struct page *page = report->pages; page < report->pages + report->page_count;
         page++) {
        const struct replay *replay = page->replay;

        set_string(&table, PAGE, page->facts->page);
        table_value(&table, AVAILABLE, &truth[page->is_available]);
        table_value(&table, SHOWN, &truth[page->is_available || explains]);
        set_string(&table, BLOCK, replay && *replay->block ? replay->block : page->facts->block);
        set_string(&table, STATUS, replay ? replay->status : "not-collected");
        set_string(&table, METRIC, replay ? replay->metric : NULL);
        if (!page->is_available)
            table_text(&table, REASON, explain(report, page->sections));
        table_row(&table);
    }
    table_finish(&table);
}

static void write_evidence(const struct report *report)
{
    enum { PAGE, NAME, COUNT };
    static const struct column columns[] = {[PAGE] = {"page", "Page", .key = true},
                                            [NAME] = {"name", "Found", .key = true},
                                            [COUNT] = {"count", "Count"}};
    static const struct table_spec spec = {"evidence", "What each page found", columns,
                                           COUNT_OF(columns), .detail = true};
    struct table table;

    table_open(&table, &spec, report->writer);
    for (const struct section *section = report->sections;
         section < report->sections + report->section_count; section++) {
        for (size_t i = 0; i < EVIDENCE_LIMIT && section->evidence[i].name; i++) {
            set_string(&table, PAGE, section->page);
            set_string(&table, NAME, section->evidence[i].name);
            table_int(&table, COUNT, section->evidence[i].count);
            table_row(&table);
        }
    }
    table_finish(&table);
}

/* A part of the details page is worth explaining only if the page has nothing else. */
static void explain_absences(struct report *report)
{
    for (const struct page *page = report->pages; page < report->pages + report->page_count;
         page++) {
        struct section section = make_section(report, page->facts->name, page->facts->page);

        if (page->is_available)
            continue;

        struct text reason = explain(report, page->sections);

        writer_warning(report->writer, "unavailable", "%s is unavailable: %.*s", page->facts->name,
                       TEXT_ARGS(reason));
        section_start_view(&section, "unavailable", page->facts->name, "");
        writer_text(report->writer, "reason", reason);
        writer_finish(report->writer);
    }
}

/* A loss that the user did not choose is said under any policy. */
static void warn_of_absent_files(const struct report *report)
{
    for (const struct replay *replay = report->launch->replays; replay; replay = replay->next)
        if (replay->absent && !(replay->status && strcmp(replay->status, "aliased") == 0))
            writer_warning(report->writer, "missing_file",
                           "the manifest names %s for %s, but it is missing or empty",
                           replay->absent, replay->block);
}

static void write_availability(struct report *report)
{
    const struct settings *settings = report->settings;
    bool explains = settings->policy == POLICY_EXPLAIN ||
                    (settings->policy == POLICY_AUTO && settings->features_were_named);
    bool has_none = true;

    gather_pages(report);
    for (size_t i = 0; i < report->page_count; i++)
        has_none &= !report->pages[i].is_available;
    if (explains)
        explain_absences(report);
    write_pages(report, has_none && !explains, explains);
    write_evidence(report);
    if (has_none && !explains) {
        struct section section = make_section(report, "availability", "availability");

        section_view(&section, "table", "No page has data", "pages");
    }
}

static void write_profile(const struct launch *launch, struct writer *writer)
{
    writer_start(writer, KIND_PROFILE);
    writer_string(writer, "type", "msopprof");
    writer_string(writer, "vendor", "Ascend");
    writer_string(writer, "schema", launch->schema);
    if (launch->kernel)
        writer_string(writer, "kernel", launch->kernel);
    if (launch->number >= 0)
        writer_int(writer, "launch", launch->number);
    if (launch->device >= 0)
        writer_int(writer, "device", launch->device);
    writer_finish(writer);
}

void report_launch(struct launch *launch, const struct settings *settings, struct writer *writer)
{
    struct report report = {launch, settings, writer};

    write_profile(launch, writer);
    warn_of_absent_files(&report);
    write_sections(&report);
    write_availability(&report);
    launch_write_notes(launch, writer);
    for (size_t i = 0; i < report.section_count; i++)
        buffer_free(&report.sections[i].reason);
    buffer_free(&report.reason);
}
