/* Takes the events of tracks out in order, measures every slice, and writes those that are kept. */
#include "../read/hardware_names.h"
#include "base/alloc.h"
#include "track_writers.h"

/* A track's place in the merge. */
struct cursor {
    struct track *track;
    const struct sorted_item *item;
    char label[64]; /* its `track`, as a member */
};

static int64_t count_kept(const struct track *track, int64_t most_of_a_lane)
{
    int64_t kept = 0;

    for (size_t lane = 0; lane < track->lanes.tids.count; lane++)
        kept += number_min(track->uses[lane].slices, most_of_a_lane);
    return kept;
}

/* The most that every lane can keep. What short lanes leave goes to the others. */
static int64_t find_fair_share(const struct track *track, int64_t limit)
{
    int64_t low = 0, high = limit;

    while (low < high) {
        int64_t middle = high - (high - low) / 2;

        if (count_kept(track, middle) <= limit)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Sets how many slices each lane keeps, and says so if that is not all. */
static void share_limit(struct track *track, struct writer *writer)
{
    int64_t total = track->counts[KIND_RANGE], asked = track->settings->max_trace_events;
    int64_t limit = asked > 0 && !track->settings->no_events ? number_min(asked, total) : total;
    int64_t share = find_fair_share(track, limit), spare = limit - count_kept(track, share);

    for (size_t lane = 0; lane < track->lanes.tids.count; lane++) {
        struct lane_use *use = &track->uses[lane];

        use->kept = number_min(use->slices, share + (spare > 0));
        use->credit = use->slices - 1; /* So that its first slice is kept. */
        spare -= use->kept > share;
    }
    if (limit < total)
        writer_warning(writer, "slices_capped",
                       "%s: kept %lld of %lld slices, spread over the lanes; the tables count all",
                       track->name, (long long)limit, (long long)total);
    if (limit < total && share == 0)
        writer_warning(writer, "empty_lanes",
                       "%s: some lanes keep no slice; that needs --max-trace-events %lld",
                       track->name, (long long)count_kept(track, 1));
}

/* Returns whether the slice is kept. */
static bool measure(struct track *track, const struct track_event *slice, struct sort_key key)
{
    struct lane_use *use = &track->uses[slice->lane];
    int64_t start = key.major - track_origin(track), end = start + duration_in_order(key);

    cover_add(&track->slices, start, end);
    cover_add(&use->all, start, end);
    if (slice->role != SLICE_ANNOTATION)
        cover_add(slice->role == SLICE_WAIT ? &use->waiting : &use->busy, start, end);
    use->credit += use->kept;
    if (use->credit < use->slices)
        return false;
    use->credit -= use->slices;
    return true;
}

static void write_target(const struct track *track, const struct track_event *flow,
                         struct writer *writer)
{
    struct text pid = lanes_pid(&track->lanes, flow->to_lane);
    struct text tid = lanes_tid(&track->lanes, flow->to_lane);

    writer_int(writer, "to_ns", flow->to_ns - track_origin(track));
    if (pid.size)
        lanes_format_id(writer_key(writer, "to_pid"), pid);
    if (tid.size)
        lanes_format_id(writer_key(writer, "to_tid"), tid);
}

static void write_domain(const struct track *track, const struct track_event *event,
                         struct writer *writer)
{
    struct text domain = event->role == SLICE_WORK   ? track_pipe(track, event->lane)
                         : event->role == SLICE_WAIT ? TEXT("wait")
                                                     : TEXT("annotation");

    writer_text(writer, "domain", domain.size ? domain : TEXT("default"));
}

static void write_event(const struct cursor *cursor, struct writer *writer)
{
    struct track *track = cursor->track;
    const struct track_event *event = (const void *)cursor->item->bytes;
    struct text label = text_of(cursor->label);

    lanes_introduce(&track->lanes, event->lane, label, writer);
    writer_start(writer, event->kind);
    writer_int(writer, "ts_ns", cursor->item->key.major - track_origin(track));
    if (event->kind == KIND_RANGE)
        writer_int(writer, "dur_ns", duration_in_order(cursor->item->key));
    writer_members(writer, track->lanes.threads[event->lane].members);
    writer_members(writer, label);
    if (event->kind == KIND_FLOW)
        write_target(track, event, writer);
    else if (event->kind != KIND_COUNTER)
        write_domain(track, event, writer);
    writer_members(writer, text_after(sorted_text(cursor->item), sizeof *event));
    writer_finish(writer);
}

static struct sort_key place_in_stream(const struct cursor *cursor)
{
    struct sort_key key = cursor->item->key;

    return (struct sort_key){key.major - track_origin(cursor->track), key.minor};
}

/* NULL when both have run out. */
static struct cursor *earlier(struct cursor *a, struct cursor *b)
{
    if (!a->item || !b->item)
        return a->item ? a : b->item ? b : NULL;
    return sort_key_before(place_in_stream(b), place_in_stream(a)) ? b : a;
}

void tracks_write_events(struct track *tracks, size_t count, struct writer *writer)
{
    struct cursor cursors[TRACK_LIMIT] = {0};

    for (size_t i = 0; i < count; i++) {
        char *prefix = alloc_printf("%s: ", tracks[i].name);

        defects_write(tracks[i].defects, prefix, writer);
        free(prefix);
        share_limit(&tracks[i], writer);
        cursors[i] = (struct cursor){&tracks[i], sorter_next(tracks[i].events)};
        snprintf(cursors[i].label, sizeof cursors[i].label, ",\"track\":\"%s\"", tracks[i].name);
    }
    for (struct cursor *next; (next = earlier(&cursors[0], &cursors[1]));) {
        const struct track_event *event = (const void *)next->item->bytes;
        bool is_kept = event->kind != KIND_RANGE || measure(next->track, event, next->item->key);

        if (is_kept && !next->track->settings->no_events)
            write_event(next, writer);
        next->item = sorter_next(next->track->events);
    }
    for (struct track *track = tracks; track < tracks + count; track++) {
        sorter_free(track->events);
        track->events = NULL;
    }
}
