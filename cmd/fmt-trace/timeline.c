#include "timeline.h"

#include "draw.h"
#include "stream/shown_note.h"
#include "trace/round_trip.h"

/* Perfetto drops what has a negative time, and a later source may have begun before the first. */
#define HEAD_START_NS INT64_C(3600000000000)

struct timeline {
    struct reader *reader;
    struct alignment *alignment;
    struct drawing drawing;
    bool has_origin, has_events, has_times;
    int64_t origin_ns, first_ns;
    struct intern notes; /* wait for `first_ns`, so as not to stretch the trace */
    struct buffer text, scratch;
};

static void tell(struct timeline *timeline, bool is_warning, const char *note)
{
    note_print_text(buffer_string(&timeline->reader->source), is_warning, note);
    timeline->text.size = 0;
    buffer_printf(&timeline->text, "%s: %s", is_warning ? "warning" : "note", note);
    intern_add(&timeline->notes, 0, buffer_text(&timeline->text));
}

static void tell_unseen(struct timeline *timeline)
{
    static const char *const formats[UNSEEN_SORTS] = {
        [UNSEEN_WORK] = "not drawn: %lld GPU operation%s without a time",
        [UNSEEN_ARROW] = "not drawn: %lld arrow%s that would point back in time, or nowhere",
        [UNSEEN_SAMPLE] = "not drawn: %lld counter sample%s without a finite value",
        [UNSEEN_EARLY] = "Perfetto will drop %lld event%s from before the start of the trace",
    };

    for (size_t i = 0; i < UNSEEN_SORTS; i++) {
        int64_t count = timeline->drawing.unseen[i];

        if (count == 0)
            continue;
        timeline->scratch.size = 0;
        buffer_printf(&timeline->scratch, formats[i], (long long)count, number_plural(count));
        tell(timeline, true, buffer_string(&timeline->scratch));
    }
    if (!timeline->has_events)
        tell(timeline, false, "no events, so nothing to draw");
}

static int64_t aligned_shift(struct timeline *timeline)
{
    struct alignment *alignment = timeline->alignment;
    int64_t shift;

    if (!timeline->has_origin)
        reader_die(timeline->reader, "no profile record gives the source's origin_ns before its "
                                     "first event, so it cannot be lined up; leave out --align");
    if (!alignment->has_origin)
        alignment->origin_ns = timeline->origin_ns;
    alignment->has_origin = true;
    if (__builtin_sub_overflow(timeline->origin_ns, alignment->origin_ns, &shift) ||
        shift > TIME_LIMIT || shift < -HEAD_START_NS - timeline->first_ns)
        reader_die(timeline->reader, "the source begins over an hour before the first, or ages "
                                     "after it; put the earliest first, or leave out --align");
    return shift + HEAD_START_NS;
}

static void start_clock(struct timeline *timeline, int64_t first_ns)
{
    struct drawing *drawing = &timeline->drawing;

    timeline->has_times = true;
    timeline->first_ns = first_ns;
    drawing->shift_ns =
        timeline->alignment->is_wanted ? aligned_shift(timeline) : number_max(-first_ns, 0);
    if (drawing->shift_ns == 0)
        return;
    timeline->text.size = 0;
    buffer_printf(&timeline->text, "{\"ns\":\"%lld\"}", (long long)drawing->shift_ns);
    trace_metadata(drawing->trace, (struct place){0}, ROUND_TRIP_SHIFT,
                   buffer_text(&timeline->text));
}

static void take_record(struct timeline *timeline, const struct record *record)
{
    struct sort_key key;

    if (kind_is_event(record->kind)) {
        if (!timeline->has_times && record_order(record, &key))
            start_clock(timeline, key.major);
        timeline->has_events = true;
        draw_event(&timeline->drawing, record);
        return;
    }
    switch (record->kind) {
    case KIND_PROFILE:
        timeline->has_origin =
            json_int(json_member(record_json(record), "origin_ns"), &timeline->origin_ns);
        break;
    case KIND_DEVICE:
    case KIND_PROCESS:
    case KIND_THREAD:
        tracks_take_name(&timeline->drawing.tracks, record);
        break;
    case KIND_NOTE:
    case KIND_FINDING:
        timeline->scratch.size = 0;
        note_add_text(&timeline->scratch, record_json(record));
        tell(timeline, note_is_warning(record_json(record)), buffer_string(&timeline->scratch));
        break;
    case KIND_DOMAIN:
        break;
    default: /* Results are no part of a timeline. */
        return;
    }
    draw_nothing(&timeline->drawing, record);
}

/* A track's name has little room. One folder stays, since many files are named alike. */
static struct text brief_name(const struct buffer *source)
{
    struct text name = buffer_text(source);

    name.size -= text_ends(name, TEXT("/"));
    for (size_t at = name.size, slashes = 0; at > 0; at--)
        if (name.data[at - 1] == '/' && ++slashes == 2)
            return text_after(name, at);
    return name;
}

void timeline_write(struct reader *reader, struct alignment *alignment, struct trace_file *trace)
{
    struct timeline timeline = {reader, alignment, {trace, {trace}}};

    trace->sources++;
    buffer_add(&timeline.text, TEXT("{\"name\":"));
    json_add_string(&timeline.text, buffer_text(&reader->source));
    buffer_add_char(&timeline.text, '}');
    trace_metadata(trace, (struct place){0}, ROUND_TRIP_SOURCE, buffer_text(&timeline.text));

    for (const struct record *record; (record = reader_next(reader));)
        take_record(&timeline, record);

    tell_unseen(&timeline);
    for (uint32_t i = 0; i < timeline.notes.count; i++)
        draw_note(&timeline.drawing, timeline.first_ns, intern_text(&timeline.notes, i));
    draw_finish(&timeline.drawing, reader->framed ? brief_name(&reader->source) : TEXT(""));
    intern_free(&timeline.notes);
    buffer_free(&timeline.text);
    buffer_free(&timeline.scratch);
}
