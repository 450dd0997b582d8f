#include "recording.h"

#include "base/alloc.h"
#include "cli/options.h"
#include "stream/lacks.h"
#include "stream/notes.h"

struct settings settings = {.memory = DEFAULT_MEMORY};

enum { WORK_ID_BITS = 1 << 26 };

/* A range's `call` is its side, perhaps with this added. */
enum { OF_RCCL = 2 };

/* The payload of GPU work. With --grid its grid and block follow it, as JSON. */
struct stored_work {
    int64_t stream, bytes;
    uint32_t name;
    int32_t device;
    bool is_replayed;
};

void recording_init(struct recording *recording)
{
    *recording = (struct recording){0};
    for (size_t i = 0; i < COUNT_OF(recording->sides); i++)
        recording->sides[i] = (struct side_events){.extent.first = INT64_MAX,
                                                   .labels = {settings.raw_names, settings.shapes}};
    recording->work_ids = alloc_zeroed(WORK_ID_BITS / 64, sizeof *recording->work_ids);
    event_writer_init(&recording->events, (size_t)settings.memory);
}

void recording_free(struct recording *recording)
{
    event_writer_free(&recording->events);
    intern_free(&recording->thread_names);
    for (size_t i = 0; i < COUNT_OF(recording->sides); i++) {
        intern_free(&recording->sides[i].threads);
        buffer_free(&recording->sides[i].members);
        range_labels_free(&recording->sides[i].labels);
    }
    free(recording->work_ids);
    intern_free(&recording->gpu.names);
    intern_free(&recording->gpu.device_ids);
    arena_free(&recording->gpu.text);
    free(recording->gpu.json_names);
    free(recording->gpu.devices);
}

/* Versions differ in what follows, such as _EXT and _RANGE. */
enum host_sort host_sort_of(struct text category)
{
    return text_take_start(&category, "HIP_")          ? HOST_HIP_CALL
           : text_take_start(&category, "MARKER_CORE") ? HOST_RANGE
           : text_take_start(&category, "RCCL_")       ? HOST_RCCL_CALL
                                                       : HOST_OTHER;
}

static struct event event_within(struct extent *extent, enum kind kind, struct interval time)
{
    extent->first = number_min(extent->first, time.start);
    extent->last = number_max(extent->last, number_max(time.start, time.end));
    extent->backwards += time.end < time.start;
    return (struct event){
        .kind = (uint8_t)kind, .start = time.start, .dur = number_max(time.end - time.start, 0)};
}

static void add_thread_members(struct buffer *out, int64_t pid, int64_t tid)
{
    buffer_add(out, TEXT(",\"pid\":"));
    json_add_int(out, pid);
    buffer_add(out, TEXT(",\"tid\":"));
    json_add_int(out, tid);
}

/* A thread is known by the members that name it. */
uint32_t recording_thread(struct recording *recording, enum side side, int64_t pid, int64_t tid)
{
    struct buffer *members = &recording->sides[side].members;

    members->size = 0;
    add_thread_members(members, pid, tid);
    return intern_add(&recording->sides[side].threads, 0, buffer_text(members));
}

uint16_t recording_call(struct recording *recording, struct text name)
{
    return call_names_add(&recording->events.calls.names, 0,
                          name.size ? name : TEXT("(unnamed call)"));
}

void recording_add_range(struct recording *recording, enum side side,
                         const struct host_event *range)
{
    struct side_events *own = &recording->sides[side];
    struct buffer *payload = &own->members;
    struct event event = event_within(
        &own->extent, range->time.start == range->time.end ? KIND_MARK : KIND_RANGE, range->time);

    event.thread = range->thread;
    event.call = (uint16_t)(side | (range->sort == HOST_RCCL_CALL ? OF_RCCL : 0));
    payload->size = 0;
    range_labels_add(&own->labels, range->name, payload);
    memcpy((side == HOST_SIDE ? event_writer_add : event_writer_add_beside_work)(
               &recording->events, event, payload->size),
           payload->data, payload->size);
}

/* The side that knows an event's thread and label. */
static const struct side_events *side_of(const struct recording *recording,
                                         const struct event *event)
{
    return &recording->sides[event->kind == KIND_RANGE || event->kind == KIND_MARK
                                 ? event->call & GPU_SIDE
                                 : HOST_SIDE];
}

static size_t bit_of_id(struct sort_key correlation)
{
    return ((uint64_t)correlation.major + (uint64_t)correlation.minor * 1000003) % WORK_ID_BITS;
}

bool recording_may_be_launch(const struct recording *recording, const struct host_event *event)
{
    size_t bit = bit_of_id(event->correlation);

    return !host_sort_is_range(event->sort) || !recording->has_all_work ||
           recording->work_ids[bit / 64] >> bit % 64 & 1;
}

/* Only a HIP call has a length here, which keeps the others from becoming `call` records. */
void recording_add_launch(struct recording *recording, const struct host_event *event)
{
    struct event_writer *events = &recording->events;
    struct launch launch = {event->time.start, -1, event->thread};

    if (host_sort_is_range(event->sort)) {
        launch.rank = 1;
    } else {
        int64_t dur = event_within(&recording->sides[HOST_SIDE].extent, KIND_CALL, event->time).dur;

        launch.name = event->call;
        launch.dur = event->sort == HOST_HIP_CALL ? dur : -1;
        recording->host.calls += event->sort == HOST_HIP_CALL;
        recording->host.skipped += event->sort == HOST_OTHER;
    }
    if (event->correlation.major > 0)
        calls_add(&events->calls, &events->join, event->correlation, launch);
    else
        calls_add_unjoined(&events->calls, launch);
}

void recording_add_host(struct recording *recording, const struct host_event *event)
{
    if (host_sort_is_range(event->sort))
        recording_add_range(recording, HOST_SIDE, event);
    if (recording_may_be_launch(recording, event))
        recording_add_launch(recording, event);
}

void recording_name_thread(struct recording *recording, int64_t pid, int64_t tid, struct text name)
{
    struct buffer *members = &recording->sides[HOST_SIDE].members;

    members->size = 0;
    add_thread_members(members, pid, tid);
    buffer_add(members, TEXT(",\"name\":"));
    json_add_string(members, name);
    intern_add(&recording->thread_names, 0, buffer_text(members));
}

int64_t recording_device(struct recording *recording, int64_t number, bool counts_gpus)
{
    size_t known = recording->gpu.device_ids.count;
    uint32_t index = intern_add(&recording->gpu.device_ids, counts_gpus,
                                (struct text){(const char *)&number, sizeof number});

    if (index == known) {
        ALLOC_GROW(recording->gpu.devices, recording->gpu.device_capacity, known + 1);
        recording->gpu.devices[index].id = text_of(arena_printf(
            &recording->gpu.text, counts_gpus ? "%lld" : "\"Agent %lld\"", (long long)number));
    }
    return index;
}

/* A driver that does not know the product calls it "AMD Radeon Graphics", even an Instinct. */
void recording_name_device(struct recording *recording, int64_t device, struct text product,
                           struct text architecture)
{
    if (product.size == 0)
        product = architecture;
    else if (text_is(product, "AMD Radeon Graphics") && architecture.size)
        product = text_of(arena_printf(&recording->gpu.text, "AMD %.*s", TEXT_ARGS(architecture)));
    recording->gpu.devices[device].name = arena_copy(&recording->gpu.text, product);
}

/* Copies are named as in PyTorch's traces, so that the two can be compared. */
void work_set_copy(struct work *work, struct text direction, int64_t from, int64_t to)
{
    static const char *const names[][3] = {
        {"HOST_TO_DEVICE", "HostToDevice", "Memcpy HtoD (Host -> Device)"},
        {"DEVICE_TO_HOST", "DeviceToHost", "Memcpy DtoH (Device -> Host)"},
        {"DEVICE_TO_DEVICE", "DeviceToDevice", "Memcpy DtoD (Device -> Device)"},
        {"HOST_TO_HOST", "HostToHost", "Memcpy HtoH (Host -> Host)"},
    };

    work->kind = KIND_MEMCPY;
    work->name = direction;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_take_ending(&direction, names[i][0]) || text_take_ending(&direction, names[i][1]))
            work->name = text_of(names[i][2]);
    work->device = from < 0 || text_find(work->name, TEXT("HtoD")) ? to : from;
    if (text_find(work->name, TEXT("HtoH")))
        work->device = -1;
}

static uint32_t number_name(struct recording *recording, struct text name)
{
    size_t known = recording->gpu.names.count;
    uint32_t number = intern_add_guessed(&recording->gpu.names, 0, name,
                                         intern_guess_for(&recording->gpu.name_guesses, name));
    struct buffer json = {0};

    if (number == known) {
        if (name.size)
            json_add_string(&json, name);
        ALLOC_GROW(recording->gpu.json_names, recording->gpu.name_capacity, known + 1);
        recording->gpu.json_names[number] = text_of(arena_take(&recording->gpu.text, &json));
    }
    return number;
}

/* The last block of a grid that counts threads may be partly filled. */
static size_t format_grid(char *out, size_t room, const struct work_size *size)
{
    long long grid[3], block[3];

    for (size_t i = 0; i < 3; i++) {
        block[i] = number_max(size->block[i], 1);
        grid[i] = number_max(size->grid[i], 1);
        if (size->counts_threads)
            grid[i] = (grid[i] - 1) / block[i] + 1;
    }
    return (size_t)snprintf(out, room, ",\"grid\":[%lld,%lld,%lld],\"block\":[%lld,%lld,%lld]",
                            grid[0], grid[1], grid[2], block[0], block[1], block[2]);
}

void recording_add_work(struct recording *recording, const struct work *work,
                        const struct work_size *size)
{
    char grid[8 * NUMBER_SIZE];
    size_t bit = bit_of_id(work->correlation);
    size_t grid_length = size ? format_grid(grid, sizeof grid, size) : 0;
    struct stored_work *stored =
        event_store(recording->events.join.work, work->correlation,
                    event_within(&recording->sides[GPU_SIDE].extent, work->kind, work->time),
                    sizeof *stored + grid_length);

    *stored = (struct stored_work){work->stream, work->bytes, number_name(recording, work->name),
                                   (int32_t)work->device, work->is_replayed};
    memcpy(stored + 1, grid, grid_length);
    recording->work_ids[bit / 64] |= UINT64_C(1) << bit % 64;
    recording->gpu.unnamed += work->name.size == 0;
    if (work->device >= 0)
        recording->gpu.devices[work->device].is_used = true;
}

static struct text count_range_launches(void *context, const struct event *work,
                                        struct sort_key key, const struct launch *launch,
                                        struct text payload)
{
    struct recording *recording = context;

    (void)work;
    (void)key;
    recording->gpu.launched_by_range += launch && launch->name == 0;
    return payload;
}

static void write_if_known(struct writer *writer, const char *key, int64_t number, int64_t least)
{
    if (number >= least)
        writer_int(writer, key, number);
}

static void write_profile(struct recording *recording, struct writer *writer)
{
    int64_t first = number_min(recording->sides[HOST_SIDE].extent.first,
                               recording->sides[GPU_SIDE].extent.first);
    int64_t last =
        number_max(recording->sides[HOST_SIDE].extent.last, recording->sides[GPU_SIDE].extent.last);

    writer_start(writer, KIND_PROFILE);
    writer_string(writer, "type", recording->type);
    writer_string(writer, "vendor", "AMD");
    if (first <= last) {
        recording->events.origin_ns = first;
        buffer_printf(writer_key(writer, "origin_ns"), "\"%lld\"", (long long)first);
        writer_int(writer, "dur_ns", last - first);
    }
    if (recording->host.skipped > 0)
        buffer_printf(writer_key(writer, "skipped"), "{\"other calls\":%lld}",
                      (long long)recording->host.skipped);
    lacks_write(writer,
                recording->sides[HOST_SIDE].labels.has_shapes ||
                    recording->sides[GPU_SIDE].labels.has_shapes,
                false);
    writer_finish(writer);
}

static void write_devices_and_threads(const struct recording *recording, struct writer *writer)
{
    for (size_t i = 0; i < recording->gpu.device_ids.count; i++) {
        const struct device *device = &recording->gpu.devices[i];

        if (!device->is_used)
            continue;
        writer_start(writer, KIND_DEVICE);
        writer_json(writer, "id", device->id);
        if (device->name.size)
            writer_text(writer, "name", device->name);
        writer_string(writer, "vendor", "AMD");
        write_if_known(writer, "sms", device->compute_units, 1);
        write_if_known(writer, "memory_bytes", device->memory_bytes, 1);
        write_if_known(writer, "warp_size", device->wave_size, 1);
        writer_finish(writer);
    }
    for (uint32_t i = 0; i < recording->thread_names.count; i++) {
        writer_start(writer, KIND_THREAD);
        writer_members(writer, intern_text(&recording->thread_names, i));
        writer_finish(writer);
    }
}

static void name_thread(void *context, const struct event *event, struct writer *writer)
{
    const struct recording *recording = context;

    writer_members(writer, intern_text(&side_of(recording, event)->threads, event->thread));
}

static void describe(void *context, const struct event *event, struct text payload,
                     struct writer *writer)
{
    const struct recording *recording = context;

    if (kind_is_gpu_work(event->kind)) {
        const struct stored_work *work = (const void *)payload.data;

        if (work->device >= 0)
            writer_json(writer, "device", recording->gpu.devices[work->device].id);
        write_if_known(writer, "stream", work->stream, 0);
        if (recording->gpu.json_names[work->name].size)
            writer_json(writer, "name", recording->gpu.json_names[work->name]);
        write_if_known(writer, "bytes", work->bytes, 0);
        if (work->is_replayed ||
            recording->events.calls.names.items[event->call].launches == LAUNCHES_GRAPH)
            writer_true(writer, "graph");
        if (event->has_launch && event->call == 0)
            writer_true(writer, "launch_by_range");
        writer_members(writer, text_after(payload, sizeof *work));
    } else {
        writer_string(writer, "domain", event->call & OF_RCCL ? "RCCL" : "default");
        range_labels_describe(&side_of(recording, event)->labels, payload, &writer->output.buffer);
    }
}

static void write_notes(const struct recording *recording, struct writer *writer)
{
    bool has_work = recording->gpu.names.count > 0;

    if (!has_work)
        writer_info(writer, "no_work", "GPU work was not traced, or there was none; " RECORD_ALL);
    else if (recording->host.calls > 0)
        event_writer_note_no_launch(&recording->events, writer);
    else
        writer_info(writer, "no_calls", "HIP calls were not traced, so %s; " RECORD_ALL,
                    recording->gpu.launched_by_range > 0
                        ? "work has its ROCTx range but no time of launch"
                        : "nothing ties GPU work to the host");
    if (recording->has_counters)
        writer_warning(writer, "counters",
                       "counters were collected, which runs kernels one at a time, so gaps and "
                       "overlaps are not the program's; record without --pmc");
    warn_of_count(writer, "backward_work",
                  recording->sides[HOST_SIDE].extent.backwards +
                      recording->sides[GPU_SIDE].extent.backwards,
                  "%lld event%s with an end before the start; each counts as taking no time");
    warn_of_count(writer, "missing_names", recording->gpu.unnamed,
                  "%lld GPU operation%s without a name, since the profile lacks it");
    warn_of_count(writer, "unknown_work", recording->gpu.skipped,
                  "%lld GPU operation%s left out, being neither kernel, copy nor fill");
}

void recording_write(struct recording *recording, const char *name, struct writer *writer)
{
    static const struct event_hooks hooks = {NULL, name_thread, describe};

    event_writer_join(&recording->events, count_range_launches, recording);
    write_profile(recording, writer);
    write_devices_and_threads(recording, writer);
    event_writer_emit(&recording->events, name, &hooks, recording, writer);
    write_notes(recording, writer);
}
