/* A trace may name its lanes last, so its events wait in a spool until it has all been read. */
#include "track.h"

#include "base/alloc.h"
#include "hardware_names.h"
#include "trace/begin_end.h"
#include "trace/counters.h"

/* An event on the file's own lanes. Its members follow it. */
struct pending {
    struct sort_key key;
    struct track_event event;
};

/* One end of an arrow. The arrow's members follow it. */
struct flow_end {
    int64_t time;
    uint32_t lane;
    char phase;
};

struct reading {
    struct track *track;
    struct scanner *scanner;
    struct lanes lanes;
    struct extent extent;
    struct spool pending;
    struct sorter *begins_and_ends, *flow_ends;
    struct buffer members, scratch;
};

static void add_member(struct reading *reading, const char *name, enum trace_key key)
{
    struct text value = event_text(&reading->scanner->event, key, &reading->scratch);

    if (value.size == 0 && key != KEY_NAME)
        return;
    buffer_add(&reading->members, TEXT(",\""));
    buffer_add_string(&reading->members, name);
    buffer_add(&reading->members, TEXT("\":"));
    json_add_string(&reading->members, value);
}

static uint32_t find_lane(struct reading *reading)
{
    return lanes_find(&reading->lanes, &reading->scanner->event);
}

/* Sets `members` for a range or a mark. */
static struct track_event describe(struct reading *reading, enum kind kind)
{
    const struct trace_event *event = &reading->scanner->event;

    reading->members.size = 0;
    add_member(reading, "name", KEY_NAME);
    add_member(reading, "category", KEY_CATEGORY);
    add_member(reading, "pc_addr", ARG_ADDRESS);
    add_member(reading, "detail", ARG_DETAIL);
    add_member(reading, "code", ARG_CODE);
    add_member(reading, "block_id", ARG_BLOCK_ID);
    reading->track->has_instructions |= event_raw(event, ARG_ADDRESS).size > 0;
    return (struct track_event){.lane = find_lane(reading),
                                .kind = (uint8_t)kind,
                                .role = (uint8_t)slice_role_of(event_raw(event, KEY_NAME))};
}

/* Puts an event aside, with `members`. */
static void hold(struct reading *reading, struct sort_key key, struct track_event event)
{
    struct text members =
        reading->track->settings->no_events ? TEXT("") : buffer_text(&reading->members);
    struct pending *pending = spool_add(&reading->pending, sizeof *pending + members.size);

    *pending = (struct pending){key, event};
    memcpy(pending + 1, members.data, members.size);
}

static int64_t read_instant(struct reading *reading)
{
    int64_t time = trace_time(reading->scanner, KEY_TS);

    extent_add(&reading->extent, reading->scanner, time, time);
    return time;
}

static void take_slice(struct reading *reading)
{
    struct interval span = trace_span(reading->scanner, reading->track->defects);

    extent_add(&reading->extent, reading->scanner, span.start, span.start + span.dur);
    hold(reading, order_of_range(span.start, span.dur), describe(reading, KIND_RANGE));
}

static void take_begin_or_end(struct reading *reading)
{
    struct track_event range = describe(reading, KIND_RANGE);
    size_t size = begin_end_is_beginning(&reading->scanner->event) ? reading->members.size : 0;
    struct track_event *stored =
        begin_end_add(reading->begins_and_ends, &reading->scanner->event, range.lane,
                      read_instant(reading), sizeof range + size);

    *stored = range;
    memcpy(stored + 1, reading->members.data, size);
}

static void take_samples(struct reading *reading)
{
    struct counter_samples samples = counter_samples_of(&reading->scanner->event);
    struct track_event counter = {.lane = find_lane(reading), .kind = KIND_COUNTER};
    struct sort_key key = {read_instant(reading), 0};

    while (counter_samples_next(&samples, &reading->members, &reading->scratch))
        hold(reading, key, counter);
    reading->track->defects[NOT_A_SAMPLE] += samples.skipped;
}

/* An id means something only within its category, and its file. */
static void take_flow_end(struct reading *reading)
{
    const struct trace_event *event = &reading->scanner->event;
    struct flow_end end = {read_instant(reading), find_lane(reading), event_phase(event)};

    reading->scratch.size = 0;
    buffer_add(&reading->scratch, event_raw(event, KEY_CATEGORY));
    buffer_add_char(&reading->scratch, '\n');
    buffer_add(&reading->scratch, event_raw(event, KEY_ID));

    /* At equal times a start comes first. TIME_LIMIT leaves room for the doubling. */
    struct sort_key key = {event_id_number(buffer_text(&reading->scratch)),
                           2 * end.time + (end.phase != 's')};

    reading->members.size = 0;
    add_member(reading, "name", KEY_NAME);
    add_member(reading, "category", KEY_CATEGORY);

    struct flow_end *stored =
        sorter_add(reading->flow_ends, key, sizeof end + reading->members.size);

    *stored = end;
    memcpy(stored + 1, reading->members.data, reading->members.size);
}

static void take_event(struct reading *reading)
{
    switch (event_phase(&reading->scanner->event)) {
    case 'X':
        take_slice(reading);
        break;
    case 'B':
    case 'E':
    case 'b':
    case 'e':
        take_begin_or_end(reading);
        break;
    case 's':
    case 't':
    case 'f':
        take_flow_end(reading);
        break;
    case 'C':
        take_samples(reading);
        break;
    case 'i':
    case 'I':
        hold(reading, (struct sort_key){read_instant(reading), 0}, describe(reading, KIND_MARK));
        break;
    case 'M':
        lanes_take_metadata(&reading->lanes, &reading->scanner->event);
        break;
    default:
        reading->track->defects[UNKNOWN_PHASE] += reading->scanner->event.present != 0;
    }
}

static bool scan(struct reading *reading)
{
    struct scanner *scanner = reading->scanner;
    struct track *track = reading->track;
    enum trace_item item;

    while ((item = scanner_next(scanner)) == TRACE_EVENT || item == TRACE_MEMBER)
        if (item == TRACE_EVENT)
            take_event(reading);
    if (item == TRACE_CUT && !track->settings->partial)
        scanner_die(scanner,
                    "the trace is cut short; copy or record it again, or accept it with --partial");
    return item != TRACE_CUT;
}

static void join_begins_and_ends(struct reading *reading, size_t memory)
{
    struct sorter *pairs = begin_end_match(reading->begins_and_ends, reading->extent.last_ns,
                                           memory, reading->track->defects);

    for (const struct sorted_item *item; (item = sorter_next(pairs));) {
        const struct paired_range *pair = (const void *)item->bytes;
        const struct track_event *range = (const void *)(pair + 1);

        reading->members.size = 0;
        buffer_add(&reading->members, text_after(sorted_text(item), sizeof *pair + sizeof *range));
        if (pair->is_unclosed)
            buffer_add(&reading->members, TEXT(",\"unclosed\":true"));
        hold(reading, order_of_range(pair->interval.start, pair->interval.dur), *range);
    }
    sorter_free(pairs);
}

static void hold_flow(struct reading *reading, struct flow_end from, struct flow_end to,
                      struct text members)
{
    reading->members.size = 0;
    buffer_add(&reading->members, members);
    hold(reading, (struct sort_key){from.time, 0},
         (struct track_event){to.time, from.lane, to.lane, KIND_FLOW});
}

/*
 * Joins each end to the one before it with the same id, if just one of them is a start. So an id
 * may be used again, and an arrow may point back in time. A step, 't', also starts the next arrow.
 */
static void join_flow_ends(struct reading *reading)
{
    struct flow_end open = {0};
    int64_t id = 0, *lone = &reading->track->defects[UNPAIRED_FLOW];
    bool is_lone = false;

    for (const struct sorted_item *item; (item = sorter_next(reading->flow_ends));
         id = item->key.major) {
        struct flow_end end = *(const struct flow_end *)(const void *)item->bytes;
        struct text members = text_after(sorted_text(item), sizeof end);

        if (!open.phase || item->key.major != id || (open.phase == 's') == (end.phase == 's')) {
            open = end;
            is_lone = true;
            ++*lone;
            continue;
        }
        *lone -= is_lone;
        is_lone = false;
        if (end.phase == 's') {
            hold_flow(reading, end, open, members);
            open.phase = 0;
        } else {
            hold_flow(reading, open, end, members);
            open = end.phase == 't' ? (struct flow_end){end.time, end.lane, 's'} : open;
        }
    }
}

static void copy_name_and_index(struct lanes *lanes, struct process_or_thread *to,
                                const struct process_or_thread *from)
{
    to->name = from->name.size ? arena_copy(&lanes->text, from->name) : from->name;
    to->sort_index = from->sort_index;
    to->is_sorted = from->is_sorted;
}

/* In a file for one core a process is a pipe, and its threads only keep overlaps apart. */
static uint32_t add_lane_to_track(struct reading *reading, uint32_t own, const char *core)
{
    struct lanes *lanes = &reading->track->lanes;
    const struct process_or_thread *process = lanes_process(&reading->lanes, own);
    struct text pid = lanes_pid(&reading->lanes, own);

    if (core)
        return lanes_add(lanes, text_of(core),
                         process->name.size ? process->name : pipe_of_pid(pid));

    uint32_t lane = lanes_add(lanes, pid, lanes_tid(&reading->lanes, own));

    copy_name_and_index(lanes, lanes_process(lanes, lane), process);
    copy_name_and_index(lanes, &lanes->threads[lane], &reading->lanes.threads[own]);
    return lane;
}

static void move_to_track(struct reading *reading, const char *core)
{
    struct track *track = reading->track;
    uint32_t *lanes = alloc_zeroed(reading->lanes.tids.count + 1, sizeof *lanes);

    for (uint32_t own = 0; own < reading->lanes.tids.count; own++)
        lanes[own] = add_lane_to_track(reading, own, core);
    ALLOC_GROW(track->uses, track->use_capacity, track->lanes.tids.count);
    spool_rewind(&reading->pending);
    for (const struct spool_item *item; (item = spool_next(&reading->pending));) {
        const struct pending *pending = (const void *)item->bytes;
        size_t size = item->size - sizeof pending->key;
        struct track_event *event = sorter_add(track->events, pending->key, size);

        memcpy(event, item->bytes + sizeof pending->key, size);
        event->lane = lanes[event->lane];
        event->to_lane = lanes[event->to_lane];
        track->counts[event->kind]++;
        track->uses[event->lane].slices += event->kind == KIND_RANGE;
    }
    if (reading->extent.has_times)
        extent_add(&track->extent, reading->scanner, reading->extent.first_ns,
                   reading->extent.last_ns);
    free(lanes);
}

bool track_read(struct track *track, struct scanner *scanner, const char *core)
{
    size_t eighth = (size_t)track->settings->memory / 8;
    struct reading reading = {track, scanner, .begins_and_ends = sorter_new(eighth),
                              .flow_ends = sorter_new(eighth)};

    spool_init(&reading.pending, eighth);

    bool is_whole = scan(&reading);

    join_begins_and_ends(&reading, eighth);
    join_flow_ends(&reading);
    move_to_track(&reading, core);
    lanes_free(&reading.lanes);
    spool_free(&reading.pending);
    sorter_free(reading.begins_and_ends);
    sorter_free(reading.flow_ends);
    buffer_free(&reading.members);
    buffer_free(&reading.scratch);
    return is_whole;
}

void track_free(struct track *track)
{
    if (track->events)
        sorter_free(track->events);
    lanes_free(&track->lanes);
    free(track->uses);
}
