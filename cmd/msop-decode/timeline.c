/* Finds the traces of the two timeline pages. The same events are stored up to three times over. */
#include "timeline.h"

#include "base/alloc.h"
#include "decode/formats.h"
#include "pipe_names.h"

static int64_t has_trace(struct launch *launch, struct replay *replay)
{
    if (replay->trace || replay->core_traces.count > 0)
        return 1;

    const struct frames *frames = replay_frames(launch, replay);

    return frames && frames->timeline_fd >= 0;
}

/* Sets the section's replay, and returns it; or NULL. */
static const struct replay *choose_replay(struct section *section, const char *blocks)
{
    return section ? section->replay = launch_best(section->launch, blocks, has_trace) : NULL;
}

static bool share_a_trace(const struct replay *a, const struct replay *b)
{
    if (!a || !b)
        return false;
    return a == b || (a->trace && b->trace ? a->trace == b->trace : a->bin && a->bin == b->bin);
}

static void read_file(struct track *track, const struct artifact *file, const char *core)
{
    struct input input;

    input_open(&input, file->path);
    sniff_refuse_foreign(&input, "a JSON trace");
    track_read(track, &input, core);
    input_close(&input);
}

static void add_cores(struct intern *cores, const struct artifacts *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i]->core)
            intern_add(cores, 0, text_of(files->items[i]->core));
}

static void read_cores(struct track *track, const struct replay *replay)
{
    struct intern cores = {0};

    for (size_t i = 0; i < replay->core_traces.count; i++)
        read_file(track, replay->core_traces.items[i], replay->core_traces.items[i]->core);
    add_cores(&cores, &replay->core_traces);

    size_t traced = cores.count;

    add_cores(&cores, &replay->csvs);
    if (cores.count > traced)
        writer_warning(
            track->writer, "missing_cores",
            "the timeline lacks %zu of %zu cores, such as %s, whose folder has no trace.json",
            cores.count - traced, cores.count, intern_text(&cores, (uint32_t)traced).data);
    intern_free(&cores);
}

static void read_track(struct track *track, struct section *section)
{
    const struct replay *replay = section->replay;
    struct input input;

    *track = (struct track){section->settings, section->writer, section,
                            .events = sorter_new((size_t)section->settings->memory / 4)};
    if (replay->trace) {
        read_file(track, replay->trace, NULL);
    } else if (frames_open_timeline(replay_frames(section->launch, replay), &input)) {
        track_read(track, &input, NULL);
        input_close(&input);
    } else {
        read_cores(track, replay);
    }
}

/* One trace serves one page, or its events would be in the stream twice. */
static void choose_page(struct track *track, struct section *pipes, struct section *instructions)
{
    track->section = track->has_instructions ? instructions : pipes;
    if (track->counts[KIND_RANGE] == 0)
        section_explain(instructions, "its trace has no slices");
    else if (track->has_instructions)
        section_explain(
            pipes, "the one trace holds instructions, and is on the page instruction-timeline");
    else
        section_explain(instructions,
                        "the one trace holds no instructions, and is on the page timeline");
}

static void write_notes(struct track *track)
{
    char *prefix = alloc_printf("%s: ", track->name);

    defects_write(track->defects, prefix, track->writer);
    free(prefix);
}

static void free_track(struct track *track)
{
    if (track->events)
        sorter_free(track->events);
    lanes_free(&track->lanes);
    free(track->uses);
}

/* Whether a trace has slices is known only once it is read. */
static void read_instructions(struct track *track, struct section *section,
                              const struct replay *of_pipes)
{
    read_track(track, section);
    if (track->counts[KIND_RANGE] > 0)
        return;

    struct replay *detail = launch_best(section->launch, "timeline_detail", has_trace);

    if (!detail || share_a_trace(detail, section->replay) || share_a_trace(detail, of_pipes))
        return;
    writer_warning(
        section->writer, "empty_timeline",
        "the instruction_timeline block's trace has no slices, so timeline_detail's is used");
    free_track(track);
    section->replay = detail;
    read_track(track, section);
}

static void read_tracks(struct timelines *timelines)
{
    struct section *pipes = timelines->pipes, *instructions = timelines->instructions;
    bool only_detail = instructions && strcmp(instructions->feature, "timeline-detail") == 0;
    const struct replay *of_pipes = choose_replay(pipes, "timeline");
    const struct replay *of_instructions = choose_replay(
        instructions, only_detail ? "timeline_detail" : "instruction_timeline timeline_detail");

    if (of_pipes)
        read_track(&timelines->tracks[timelines->count++], pipes);
    if (of_pipes && share_a_trace(of_pipes, of_instructions))
        choose_page(&timelines->tracks[0], pipes, instructions);
    else if (of_instructions)
        read_instructions(&timelines->tracks[timelines->count++], instructions, of_pipes);
}

static void write_events(struct track *tracks, size_t count)
{
    for (struct track *track = tracks; track < tracks + count; track++) {
        track->name = track->section->page;
        write_notes(track);
        track_share_limit(track);
    }
    tracks_write_events(tracks, count);
    for (struct track *track = tracks; track < tracks + count; track++) {
        sorter_free(track->events);
        track->events = NULL;
    }
}

static void write_events_once(struct timelines *timelines)
{
    if (timelines->has_written_events)
        return;
    read_tracks(timelines);
    write_events(timelines->tracks, timelines->count);
    timelines->has_written_events = true;
}

static void take_busy_times(struct activity *activity, const struct track *track)
{
    activity->span_ns = cover_span(&track->slices);
    for (uint32_t lane = 0; lane < track->lanes.tids.count; lane++)
        if (track->uses[lane].busy.union_ns > 0 && lane_is_pipe(track_pipe(track, lane)))
            activity_add_simulated(activity, track_core(track, lane), track_pipe(track, lane),
                                   track->uses[lane].busy.union_ns);
}

/* For a trace that no page shows. */
static void measure_alone(struct section section, struct activity *activity)
{
    struct settings settings = *section.settings;
    struct track track;

    settings.no_events = true;
    section.settings = &settings;
    read_track(&track, &section);
    write_events(&track, 1);
    take_busy_times(activity, &track);
    free_track(&track);
}

void timelines_measure(struct timelines *timelines, struct section *summary,
                       struct activity *activity)
{
    struct section section = *summary;

    section.replay = has_trace(section.launch, activity->simulated)
                         ? activity->simulated
                         : launch_best(section.launch, "timeline_detail", has_trace);
    if (!section.replay)
        return;
    write_events_once(timelines);
    for (size_t i = 0; i < timelines->count; i++) {
        if (share_a_trace(timelines->tracks[i].section->replay, section.replay)) {
            take_busy_times(activity, &timelines->tracks[i]);
            return;
        }
    }
    measure_alone(section, activity);
}

void timelines_finish(struct timelines *timelines)
{
    write_events_once(timelines);
    for (struct track *track = timelines->tracks; track < timelines->tracks + timelines->count;
         track++) {
        if (track->counts[KIND_RANGE] > 0)
            track_write_tables(track);
        else
            section_explain(track->section, "its trace has no slices");
        free_track(track);
    }
}
