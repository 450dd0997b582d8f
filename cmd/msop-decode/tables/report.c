#include "report.h"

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

static void write_frame_notes(const struct frames *frames, struct writer *writer)
{
    for (size_t i = 0; i < frames->losses.count; i++)
        writer_incomplete(writer, "%s: %s", frames->name, frames->losses.items[i]);
    if (frames->unknown > 0)
        writer_warning(writer, "unknown_frames",
                       "%s: skipped %lld frame%s of an unknown type, the first of type %lld",
                       frames->name, (long long)frames->unknown, number_plural(frames->unknown),
                       (long long)frames->first_unknown_type);
    if (frames->repeated > 0)
        writer_warning(writer, "replaced_frames",
                       "%s: left out %lld frame%s that a later one of the same type replaces",
                       frames->name, (long long)frames->repeated, number_plural(frames->repeated));
}

void write_file_notes(const struct launch *launch, struct writer *writer)
{
    for (size_t i = 0; i < launch->warnings.count; i++)
        writer_warning(writer, "odd_files", "%s", launch->warnings.items[i]);
    for (const struct artifact *artifact = launch->artifacts; artifact; artifact = artifact->next) {
        if (artifact->frames)
            write_frame_notes(artifact->frames, writer);
        /* Without source data the simulator leaves code_exe empty, so that is no loss. */
        if (artifact->lacks_known_columns)
            writer_warning(writer, "unknown_columns",
                           "%s is used only as raw data, since it has no known column of figures; "
                           "restore the header that msOpProf wrote",
                           artifact->path);
        else if (artifact->is_read && strcmp(artifact->title, "code_exe") != 0 &&
                 !artifact->csv.row_count)
            writer_warning(writer, "empty_file", "%s has no rows", artifact->path);
    }
}

/* For a simulated run this writes the timelines' events. */
static void read_summary(struct summary *summary, struct timelines *timelines)
{
    struct launch *launch = summary->section.launch;

    summary->replay = operation_replay(launch);
    summary->operation = operation_read(summary->replay);
    activity_read(&summary->activity, launch);
    launch_forget_trees(launch);
    if (summary->activity.simulated)
        timelines_measure(timelines, &summary->section, &summary->activity);
    distributions_sort(&summary->activity.pipes);
    distributions_sort(&summary->activity.busy);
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
    read_summary(&report->summary, &report->timelines);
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
}
