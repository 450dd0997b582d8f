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

struct trace_reader {
    struct track *track;
    struct scanner *scanner;
    struct lanes lanes;
    struct extent extent;
    struct spool pending;
    struct sorter *begins_and_ends, *flow_ends;
    struct buffer members, scratch;
};

static void add_member(struct trace_reader *reader, const char *name, enum trace_key key)
{
    struct text value = event_text(&reader->scanner->event, key, &reader->scratch);

    if (value.size == 0 && key != KEY_NAME)
        return;
    buffer_add(&reader->members, TEXT(",\""));
    buffer_add_string(&reader->members, name);
    buffer_add(&reader->members, TEXT("\":"));
    json_add_string(&reader->members, value);
}

static uint32_t find_lane(struct trace_reader *reader)
{
    return lanes_find(&reader->lanes, &reader->scanner->event);
}

/* Sets `members` for a range or a mark. */
static struct track_event describe(struct trace_reader *reader, enum kind kind)
{
    const struct trace_event *event = &reader->scanner->event;

    reader->members.size = 0;
    add_member(reader, "name", KEY_NAME);
    add_member(reader, "category", KEY_CATEGORY);
    add_member(reader, "pc_addr", ARG_ADDRESS);
    add_member(reader, "detail", ARG_DETAIL);
    add_member(reader, "code", ARG_CODE);
    add_member(reader, "block_id", ARG_BLOCK_ID);
    reader->track->has_instructions |= event_raw(event, ARG_ADDRESS).size > 0;
    return (struct track_event){.lane = find_lane(reader),
                                .kind = (uint8_t)kind,
                                .role = (uint8_t)slice_role_of(event_raw(event, KEY_NAME))};
}

/* Puts an event aside, with `members`. */
static void hold(struct trace_reader *reader, struct sort_key key, struct track_event event)
{
    struct text members =
        reader->track->settings->no_events ? TEXT("") : buffer_text(&reader->members);
    struct pending *pending = spool_add(&reader->pending, sizeof *pending + members.size);

    *pending = (struct pending){key, event};
    memcpy(pending + 1, members.data, members.size);
}

static int64_t read_instant(struct trace_reader *reader)
{
    int64_t time = trace_time(reader->scanner, KEY_TS);

    extent_add(&reader->extent, reader->scanner, time, time);
    return time;
}

static void take_slice(struct trace_reader *reader)
{
    struct interval span = trace_span(reader->scanner, reader->track->defects);

    extent_add(&reader->extent, reader->scanner, span.start, span.start + span.dur);
    hold(reader, order_of_range(span.start, span.dur), describe(reader, KIND_RANGE));
}

static void take_begin_or_end(struct trace_reader *reader)
{
    struct track_event range = describe(reader, KIND_RANGE);
    size_t size = begin_end_is_beginning(&reader->scanner->event) ? reader->members.size : 0;
    struct track_event *stored =
        begin_end_add(reader->begins_and_ends, &reader->scanner->event, range.lane,
                      read_instant(reader), sizeof range + size);

    *stored = range;
    memcpy(stored + 1, reader->members.data, size);
}

static void take_samples(struct trace_reader *reader)
{
    struct counter_samples samples = counter_samples_of(&reader->scanner->event);
    struct track_event counter = {.lane = find_lane(reader), .kind = KIND_COUNTER};
    struct sort_key key = {read_instant(reader), 0};

    while (counter_samples_next(&samples, &reader->members, &reader->scratch))
        hold(reader, key, counter);
    reader->track->defects[NOT_A_SAMPLE] += samples.skipped;
}

/* An id means something only within its category, and its file. */
static void take_flow_end(struct trace_reader *reader)
{
    const struct trace_event *event = &reader->scanner->event;
    struct flow_end end = {read_instant(reader), find_lane(reader), event_phase(event)};

    reader->scratch.size = 0;
    buffer_add(&reader->scratch, event_raw(event, KEY_CATEGORY));
    buffer_add_char(&reader->scratch, '\n');
    buffer_add(&reader->scratch, event_raw(event, KEY_ID));

    /* At equal times a start comes first. TIME_LIMIT leaves room for the doubling. */
    struct sort_key key = {event_id_number(buffer_text(&reader->scratch)),
                           2 * end.time + (end.phase != 's')};

    reader->members.size = 0;
    add_member(reader, "name", KEY_NAME);
    add_member(reader, "category", KEY_CATEGORY);

    struct flow_end *stored = sorter_add(reader->flow_ends, key, sizeof end + reader->members.size);

    *stored = end;
    memcpy(stored + 1, reader->members.data, reader->members.size);
}

static void take_event(struct trace_reader *reader)
{
    switch (event_phase(&reader->scanner->event)) {
    case 'X':
        take_slice(reader);
        break;
    case 'B':
    case 'E':
    case 'b':
    case 'e':
        take_begin_or_end(reader);
        break;
    case 's':
    case 't':
    case 'f':
        take_flow_end(reader);
        break;
    case 'C':
        take_samples(reader);
        break;
    case 'i':
    case 'I':
        hold(reader, (struct sort_key){read_instant(reader), 0}, describe(reader, KIND_MARK));
        break;
    case 'M':
        lanes_take_metadata(&reader->lanes, &reader->scanner->event);
        break;
    default:
        reader->track->defects[UNKNOWN_PHASE] += reader->scanner->event.present != 0;
    }
}

static bool scan(struct trace_reader *reader)
{
    struct scanner *scanner = reader->scanner;
    struct track *track = reader->track;
    enum trace_item item;

    while ((item = scanner_next(scanner)) == TRACE_EVENT || item == TRACE_MEMBER)
        if (item == TRACE_EVENT)
            take_event(reader);
    if (item == TRACE_CUT && !track->settings->partial)
        scanner_die(scanner,
                    "the trace is cut short; copy or record it again, or accept it with --partial");
    return item != TRACE_CUT;
}

static void join_begins_and_ends(struct trace_reader *reader, size_t memory)
{
    struct sorter *pairs = begin_end_match(reader->begins_and_ends, reader->extent.last_ns, memory,
                                           reader->track->defects);

    for (const struct sorted_item *item; (item = sorter_next(pairs));) {
        const struct paired_range *pair = (const void *)item->bytes;
        const struct track_event *range = (const void *)(pair + 1);

        reader->members.size = 0;
        buffer_add(&reader->members, text_after(sorted_text(item), sizeof *pair + sizeof *range));
        if (pair->is_unclosed)
            buffer_add(&reader->members, TEXT(",\"unclosed\":true"));
        hold(reader, order_of_range(pair->interval.start, pair->interval.dur), *range);
    }
    sorter_free(pairs);
}

static void hold_flow(struct trace_reader *reader, struct flow_end from, struct flow_end to,
                      struct text members)
{
    reader->members.size = 0;
    buffer_add(&reader->members, members);
    hold(reader, (struct sort_key){from.time, 0},
         (struct track_event){to.time, from.lane, to.lane, KIND_FLOW});
}

/*
 * Joins each end to the one before it with the same id, if just one of them is a start. So an id
 * may be used again, and an arrow may point back in time. A step, 't', also starts the next arrow.
 */
static void join_flow_ends(struct trace_reader *reader)
{
    struct flow_end open = {0};
    int64_t id = 0, *lone = &reader->track->defects[UNPAIRED_FLOW];
    bool is_lone = false;

    for (const struct sorted_item *item; (item = sorter_next(reader->flow_ends));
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
            hold_flow(reader, end, open, members);
            open.phase = 0;
        } else {
            hold_flow(reader, open, end, members);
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
static uint32_t add_lane_to_track(struct trace_reader *reader, uint32_t own, const char *core)
{
    struct lanes *lanes = &reader->track->lanes;
    const struct process_or_thread *process = lanes_process(&reader->lanes, own);
    struct text pid = lanes_pid(&reader->lanes, own);

    if (core)
        return lanes_add(lanes, text_of(core),
                         process->name.size ? process->name : pipe_of_pid(pid));

    uint32_t lane = lanes_add(lanes, pid, lanes_tid(&reader->lanes, own));

    copy_name_and_index(lanes, lanes_process(lanes, lane), process);
    copy_name_and_index(lanes, &lanes->threads[lane], &reader->lanes.threads[own]);
    return lane;
}

static void move_to_track(struct trace_reader *reader, const char *core)
{
    struct track *track = reader->track;
    uint32_t *lanes = alloc_zeroed(reader->lanes.tids.count + 1, sizeof *lanes);

    for (uint32_t own = 0; own < reader->lanes.tids.count; own++)
        lanes[own] = add_lane_to_track(reader, own, core);
    ALLOC_GROW(track->uses, track->use_capacity, track->lanes.tids.count);
    spool_rewind(&reader->pending);
    for (const struct spool_item *item; (item = spool_next(&reader->pending));) {
        const struct pending *pending = (const void *)item->bytes;
        size_t size = item->size - sizeof pending->key;
        struct track_event *event = sorter_add(track->events, pending->key, size);

        memcpy(event, item->bytes + sizeof pending->key, size);
        event->lane = lanes[event->lane];
        event->to_lane = lanes[event->to_lane];
        track->counts[event->kind]++;
        track->uses[event->lane].slices += event->kind == KIND_RANGE;
    }
    if (reader->extent.has_times)
        extent_add(&track->extent, reader->scanner, reader->extent.first_ns,
                   reader->extent.last_ns);
    free(lanes);
}

bool track_read(struct track *track, struct scanner *scanner, const char *core)
{
    size_t eighth = (size_t)track->settings->memory / 8;
    struct trace_reader reader = {track, scanner, .begins_and_ends = sorter_new(eighth),
                                  .flow_ends = sorter_new(eighth)};

    spool_init(&reader.pending, eighth);

    bool is_whole = scan(&reader);

    join_begins_and_ends(&reader, eighth);
    join_flow_ends(&reader);
    move_to_track(&reader, core);
    lanes_free(&reader.lanes);
    spool_free(&reader.pending);
    sorter_free(reader.begins_and_ends);
    sorter_free(reader.flow_ends);
    buffer_free(&reader.members);
    buffer_free(&reader.scratch);
    return is_whole;
}

void track_free(struct track *track)
{
    if (track->events)
        sorter_free(track->events);
    lanes_free(&track->lanes);
    free(track->uses);
}
