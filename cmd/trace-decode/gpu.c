#include "gpu.h"

#include "base/error.h"
#include "categories.h"
#include "collectives.h"
#include "trace/members.h"

/* Work with no correlation id gets a key that no call has. */
static struct sort_key key_of_event(const struct trace *trace)
{
    int64_t id;

    return number_parse_int(event_raw(trace->event, ARG_CORRELATION), &id)
               ? (struct sort_key){id, 0}
               : (struct sort_key){0, INT64_MIN};
}

static bool parse_triple(const struct token *token, int32_t triple[3])
{
    if (!token || token->type != TOKEN_OTHER || token->text.data[0] != '[')
        return false;

    struct lexer lexer = {.end = text_end(token->text)};
    const char *at = lex_first(&lexer, token->text.data + 1);

    for (size_t i = 0; i < 3; i++, at = lex_next(&lexer, at, ']')) {
        struct token item;
        int64_t value;

        if (!at || !(at = lex_value(&lexer, at, &item, 0)) ||
            !number_parse_int(item.text, &value) || value < 0 || value > INT32_MAX)
            return false;
        triple[i] = (int32_t)value;
    }
    return true;
}

static void add_triple(struct buffer *out, const char *key, const int32_t triple[3])
{
    buffer_add_string(out, key);
    for (size_t i = 0; i < 3; i++) {
        buffer_add_char(out, i ? ',' : '[');
        buffer_add_int(out, triple[i]);
    }
    buffer_add_char(out, ']');
}

static void add_dimensions(struct buffer *out, struct pending_work work, struct text call)
{
    bool counts_threads = text_is(call, "hipExtModuleLaunchKernel");

    for (size_t i = 0; i < 3 && counts_threads; i++)
        if (work.block[i] > 0)
            work.grid[i] = work.grid[i] / work.block[i] + (work.grid[i] % work.block[i] > 0);
    add_triple(out, ",\"grid\":", work.grid);
    add_triple(out, ",\"block\":", work.block);
}

/* ROCm's launches name their kernel and grid. NVIDIA's may have the grid. */
static void describe_launch(struct trace *trace, struct sort_key key, struct text call)
{
    struct members args = members_of(event_raw(trace->event, KEY_ARGS));
    struct pending_work work = {0};

    trace->members.size = 0;
    while (members_next(&args))
        if (text_is(args.key.text, "kernel") && args.value.text.size)
            trace_add_text(trace, "kernel", token_text(&args.value, &trace->spare));
    if (parse_triple(event_find(trace->event, ARG_GRID), work.grid) &&
        parse_triple(event_find(trace->event, ARG_BLOCK), work.block))
        add_dimensions(&trace->members, work, call);
    if (trace->members.size)
        calls_add_launched(&trace->events.calls, key, buffer_text(&trace->members));
}

/* Any call may have launched something. Its name only breaks ties. */
void gpu_add_call(struct trace *trace, struct interval interval)
{
    struct text name = event_text(trace->event, KEY_NAME, &trace->scratch);
    struct calls *calls = &trace->events.calls;
    uint32_t *known = &trace->event->memos[MEMO_CALL];

    if (!*known)
        *known = call_names_add(&calls->names, category_of(trace->event), name) + 1U;

    uint16_t number = (uint16_t)(*known - 1);
    bool is_launch = calls->names.items[number].launches;
    struct launch call = {interval.start, interval_is_lost(interval) ? -1 : interval.dur,
                          lanes_find(&trace->lanes, trace->event), number, .rank = !is_launch};
    struct sort_key key = key_of_event(trace);

    if (trace->metadata.vendor == VENDOR_UNKNOWN)
        trace->metadata.vendor = text_starts(name, TEXT("hip"))  ? VENDOR_AMD
                                 : text_starts(name, TEXT("cu")) ? VENDOR_NVIDIA
                                                                 : VENDOR_UNKNOWN;
    if (key.minor != 0) {
        calls_add_unjoined(calls, call);
        return;
    }
    ranks_add_call(&trace->ranks, &trace->scanner, intern_scope(&trace->lanes.tids, call.thread),
                   interval.start, is_launch);
    calls_add(calls, &trace->events.join, key, call);
    if (is_launch && trace->settings->capture)
        describe_launch(trace, key, name);
}

/* Negative if there is none, which some versions of Kineto write without a sign. */
static int64_t wait_argument(const struct trace *trace, const char *key)
{
    int64_t number;

    return number_parse_int(members_find(event_raw(trace->event, KEY_ARGS), key), &number) &&
                   number != UINT32_MAX
               ? number
               : -1;
}

void gpu_add_wait(struct trace *trace)
{
    calls_add_wait(&trace->events.calls, key_of_event(trace),
                   (struct wait){wait_argument(trace, "device"), wait_argument(trace, "stream"),
                                 wait_argument(trace, "wait_on_stream"),
                                 wait_argument(trace, "wait_on_cuda_event_record_corr_id")});
}

void gpu_describe(struct trace *trace, uint32_t device, struct text stream)
{
    const struct token *sources[] = {&(struct token){stream}, event_find(trace->event, KEY_NAME)};
    bool is_new = trace_begin_label(trace, ROLE_KERNEL, sources, COUNT_OF(sources));

    trace->attributes.device = device;
    if (!is_new)
        return;
    if (stream.size) {
        buffer_add(&trace->members, TEXT(",\"stream\":"));
        lanes_format_id(&trace->members, stream);
    }
    trace_add_text(trace, "name", event_text(trace->event, KEY_NAME, &trace->scratch));
    trace_end_label(trace);
}

void gpu_store(struct trace *trace, struct sorter *sorter, struct sort_key key, struct event work)
{
    struct text members = buffer_text(&trace->members);
    struct pending_work *pending = event_store(sorter, key, work, sizeof *pending + members.size);

    *pending = (struct pending_work){trace->attributes, trace->scanner.offset,
                                     ranks_add_work(&trace->ranks, &trace->scanner, work.start)};
    pending->has_dimensions = trace->settings->grid && work.kind == KIND_KERNEL &&
                              parse_triple(event_find(trace->event, ARG_GRID), pending->grid) &&
                              parse_triple(event_find(trace->event, ARG_BLOCK), pending->block);
    memcpy(pending + 1, members.data, members.size);
}

/* The lane of GPU work is its device and stream, which in 2021 read "stream 7". */
void gpu_add_work(struct trace *trace, enum kind kind, struct interval interval)
{
    const struct trace_event *event = trace->event;
    struct text stream = event_raw(event, event_find(event, ARG_STREAM) ? ARG_STREAM : KEY_TID);
    struct text number = event_raw(event, event_find(event, ARG_DEVICE) ? ARG_DEVICE : KEY_PID);
    int64_t bytes;

    text_take(&stream, TEXT("stream "));
    gpu_describe(trace, devices_add(&trace->devices, NO_RANK, number), stream);
    trace->attributes.is_to_host =
        kind == KIND_MEMCPY && (text_find(event_raw(event, KEY_NAME), TEXT("DtoH")) ||
                                text_find(event_raw(event, KEY_NAME), TEXT("HtoH")));
    if (kind != KIND_KERNEL && number_parse_int(event_raw(event, ARG_BYTES), &bytes)) {
        buffer_add(&trace->members, TEXT(",\"bytes\":"));
        json_add_int(&trace->members, bytes);
    }
    if (event_find(event, ARG_COLLECTIVE))
        collectives_describe_work(trace, kind);
    gpu_store(trace, trace->events.join.work, key_of_event(trace), gpu_event(kind, interval));
}

struct joining {
    struct trace *trace;
    bool is_rocm;
    struct sort_key latest;
    int64_t used, used_again; /* the ids of launch calls that work used, and used once more */
};

static void count_id(struct joining *joining, struct sort_key key, enum launched launched)
{
    if (launched == LAUNCHES_NOTHING)
        return;
    if (joining->used == 0 || sort_key_before(joining->latest, key))
        joining->used++;
    else
        joining->used_again += launched != LAUNCHES_GRAPH;
    joining->latest = key;
}

/*
 * Ranks in containers can have the same pid. A driver's call may repeat the id of the runtime's,
 * and ROCm may give two kernels one id, but only joined ranks repeat both calls and kernels.
 */
static void check_ids(const struct trace *trace, const struct joining *joining)
{
    if (number_min(trace->events.join.repeated, joining->used_again) > joining->used / 100)
        die("%s: joins ranks that have the same pid and the same correlation ids; name each "
            "rank's own trace",
            trace->scanner.input->name);
}

/* Makes the final payload, with the members that depend on the launch. */
static struct text finish_work(void *context, const struct event *work, struct sort_key key,
                               const struct launch *launch, struct text payload)
{
    struct joining *joining = context;
    struct trace *trace = joining->trace;
    const struct pending_work *pending = (const void *)payload.data;
    struct attributes attributes = pending->attributes;
    struct device *device = &trace->devices.items[attributes.device];
    const struct call_names *names = &trace->events.calls.names;
    enum launched launched = names->items[work->call].launches;

    attributes.is_to_host &= joining->is_rocm;
    *(attributes.is_to_host ? &device->has_host_copies : &device->has_work) = true;
    trace->work++;
    trace->defects[LOST_TIME] += work->lacks_start;
    count_id(joining, key, launched);
    if (launch && trace->settings->launching)
        launch_filter_add(&trace->launch_filter, launch->thread, launch->start);

    trace->members.size = 0;
    buffer_add_bytes(&trace->members, &attributes, sizeof attributes);
    buffer_add(&trace->members, text_after(payload, sizeof *pending));
    if (launched == LAUNCHES_GRAPH)
        buffer_add(&trace->members, TEXT(",\"graph\":true"));
    if (pending->has_dimensions)
        add_dimensions(&trace->members, *pending, intern_text(&names->numbers, work->call));
    return buffer_text(&trace->members);
}

/* Calls and waits were counted as skipped before it was known which of them give records. */
static void correct_skipped(struct trace *trace)
{
    const struct calls *calls = &trace->events.calls;

    for (uint32_t i = 0; i < calls->names.numbers.count && !trace->settings->api; i++) {
        struct text category = category_name(intern_scope(&calls->names.numbers, i));

        if (category.size)
            *metadata_skipped(&trace->metadata, category) -= calls->names.items[i].records;
    }
    *metadata_skipped(&trace->metadata, TEXT("cuda_sync")) -= calls->waits_used;
}

void gpu_join(struct trace *trace)
{
    struct joining joining = {trace, metadata_vendor(&trace->metadata) == VENDOR_AMD};

    event_writer_join(&trace->events, finish_work, &joining);
    check_ids(trace, &joining);
    correct_skipped(trace);
}
