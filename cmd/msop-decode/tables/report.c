#include "report.h"

#include "availability.h"
#include "file_notes.h"
#include "section_writers.h"

static void write_memory(struct section *section)
{
    write_memory_paths(section);
    launch_forget_trees(section->launch);
    write_memory_tables(section);
}

static void (*const writers[FEATURES])(struct section *section) = {
    [FEATURE_DETAILS] = write_block_durations,
    [FEATURE_OCCUPANCY] = write_occupancy,
    [FEATURE_COMPUTE] = write_compute,
    [FEATURE_MEMORY] = write_memory,
    [FEATURE_ADVICE] = write_advice,
    [FEATURE_ROOFLINE] = write_roofline,
    [FEATURE_CACHE] = write_cache,
    [FEATURE_ONCHIP_MEMORY] = write_onchip_memory,
    [FEATURE_SOURCE] = write_source,
    [FEATURE_WARP_STALL] = write_stalls,
    [FEATURE_RAW_DATA] = write_raw_data,
};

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

/* This is said under any policy, since the user did not choose the loss. */
static void warn_of_absent_files(const struct launch *launch, struct writer *writer)
{
    for (const struct replay *replay = launch->replays; replay; replay = replay->next)
        if (replay->absent && !(replay->status && strcmp(replay->status, "aliased") == 0))
            writer_warning(writer, "missing_file",
                           "the manifest names %s for %s, but it is missing or empty",
                           replay->absent, replay->block);
}

void report_start(struct report *report, struct launch *launch, const struct settings *settings,
                  struct writer *writer)
{
    struct section section = {launch, settings, writer, "summary", settings->features_were_named};
    unsigned wanted = settings->features;

    *report = (struct report){{section}};
    if (wanted & FEATURE_BIT(FEATURE_INSTRUCTION_TIMELINE)) /* It falls back on the other. */
        wanted &= ~FEATURE_BIT(FEATURE_TIMELINE_DETAIL);
    for (enum feature feature = 0; feature < FEATURES; feature++) {
        if (!(wanted & FEATURE_BIT(feature)))
            continue;
        section.page = feature_specs[feature].page;
        report->sections[feature] = section;
        if (feature == FEATURE_TIMELINE)
            report->timelines.pipes = &report->sections[feature];
        if (feature == FEATURE_INSTRUCTION_TIMELINE || feature == FEATURE_TIMELINE_DETAIL)
            report->timelines.instructions = &report->sections[feature];
    }
    report->timelines.only_detail = wanted & FEATURE_BIT(FEATURE_TIMELINE_DETAIL);
    write_profile(launch, writer);
    warn_of_absent_files(launch, writer);
    summary_read(&report->summary, &report->timelines);
}

void report_finish(struct report *report)
{
    struct section *summary = &report->summary.section;

    summary_write(&report->summary);
    for (enum feature feature = 0; feature < FEATURES; feature++) {
        if (writers[feature] && report->sections[feature].launch)
            writers[feature](&report->sections[feature]);
        launch_forget_trees(summary->launch);
    }
    timelines_finish(&report->timelines, summary->writer);
    write_availability(report->sections, summary->settings, summary->writer);
    write_file_notes(summary->launch, summary->writer);
    for (enum feature feature = 0; feature < FEATURES; feature++)
        buffer_free(&report->sections[feature].reason);
}
