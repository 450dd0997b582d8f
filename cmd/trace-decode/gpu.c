#include "gpu.h"

#include "base/error.h"
#include "roles.h"

static enum call sort_of_call(struct text name)
{
    if (!text_find(name, TEXT("Launch")) || text_find(name, TEXT("HostFunc")))
        return CALL_OTHER;
    if (text_find(name, TEXT("GraphLaunch")))
        return CALL_GRAPH;
    return text_is(name, "hipExtModuleLaunchKernel") ? CALL_COUNTING_THREADS : CALL_KERNEL;
}

/* Work with no correlation id gets a key that no call has. */
static struct sort_key key_of_event(const struct trace *trace)
{
    int64_t id;

    return number_parse_int(event_raw(trace->event, ARG_CORRELATION), &id)
               ? (struct sort_key){id, 0}
               : (struct sort_key){0, INT64_MIN};
}

/* Any call may have launched something. Its name only breaks ties. */
void gpu_add_call(struct trace *trace, struct interval interval)
{
    struct text name = event_raw(trace->event, KEY_NAME);
    enum call sort = sort_of_call(name);
    struct sort_key key = key_of_event(trace);

    if (trace->metadata.vendor == VENDOR_UNKNOWN)
        trace->metadata.vendor = text_starts(name, TEXT("hip"))  ? VENDOR_AMD
                                 : text_starts(name, TEXT("cu")) ? VENDOR_NVIDIA
                                                                 : VENDOR_UNKNOWN;
    if (key.minor != 0)
        return;

    uint32_t lane = lanes_find(&trace->lanes, trace->event);

    trace->launch_calls += sort != CALL_OTHER;
    ranks_add_call(&trace->ranks, &trace->scanner, intern_scope(&trace->lanes.tids, lane),
                   interval.start, sort != CALL_OTHER);
    join_add_launch(&trace->launches, key,
                    (struct launch){interval.start, lane, sort == CALL_OTHER, (uint16_t)sort});
}

void gpu_describe(struct trace *trace, struct text stream)
{
    const struct token *sources[] = {&(struct token){stream}, event_find(trace->event, KEY_NAME)};

    if (!trace_begin_label(trace, ROLE_KERNEL, sources, COUNT_OF(sources)))
        return;
    if (stream.size) {
        buffer_add(&trace->members, TEXT(",\"stream\":"));
        lanes_format_id(&trace->members, stream);
    }
    trace_add_text(trace, "name", event_text(trace->event, KEY_NAME, &trace->scratch));
    trace_end_label(trace);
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

/* Puts the work in stream order. */
static void place(struct trace *trace, struct held_event work, const struct launch *launch,
                  struct text members)
{
    int64_t host_ns = launch ? launch->start : work.has_start ? work.start : INT64_MIN;

    work.has_launch = launch != NULL;
    work.lane = launch ? launch->thread : 0;
    trace->work++;
    trace->defects[LOST_TIME] += !work.has_start;
    if (work.is_to_host)
        trace->devices.items[work.device].has_host_copies = true;
    else
        trace->devices.items[work.device].has_work = true;
    trace->no_launch[work.kind] += !launch;
    if (launch && trace->settings->launching)
        launching_add(&trace->launching, launch->thread, launch->start);
    trace_hold(trace->events, order_of_work(host_ns, work.has_start ? work.start : host_ns), work,
               members);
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

/* Ends the trace's `members` with what depends on the launch, and places the work. */
static void finish_work(struct trace *trace, struct held_event work, struct dimensions sizes,
                        const struct launch *launch)
{
    if (launch && launch->sort == CALL_GRAPH)
        buffer_add(&trace->members, TEXT(",\"graph\":true"));
    if (sizes.known) {
        for (size_t i = 0; i < 3 && launch && launch->sort == CALL_COUNTING_THREADS; i++)
            if (sizes.block[i] > 0)
                sizes.grid[i] =
                    sizes.grid[i] / sizes.block[i] + (sizes.grid[i] % sizes.block[i] > 0);
        add_triple(&trace->members, ",\"grid\":", sizes.grid);
        add_triple(&trace->members, ",\"block\":", sizes.block);
    }
    place(trace, work, launch, buffer_text(&trace->members));
}

void gpu_hold(struct trace *trace, struct sorter *sorter, struct sort_key key,
              struct held_event work)
{
    struct text members = buffer_text(&trace->members);
    struct pending_work *pending = sorter_add(sorter, key, sizeof *pending + members.size);
    struct dimensions *sizes = &pending->sizes;

    work.label = trace->label;
    *pending = (struct pending_work){work, trace->scanner.offset,
                                     ranks_add_work(&trace->ranks, &trace->scanner, work.start)};
    sizes->known = trace->settings->grid && work.kind == KIND_KERNEL &&
                   parse_triple(event_find(trace->event, ARG_GRID), sizes->grid) &&
                   parse_triple(event_find(trace->event, ARG_BLOCK), sizes->block);
    memcpy(pending + 1, members.data, members.size);
}

/* The lane of GPU work is its device and stream, which in 2021 read "stream 7". */
void gpu_add_work(struct trace *trace, enum kind kind, struct interval interval)
{
    const struct trace_event *event = trace->event;
    struct text stream = event_raw(event, event_find(event, ARG_STREAM) ? ARG_STREAM : KEY_TID);
    struct text number = event_raw(event, event_find(event, ARG_DEVICE) ? ARG_DEVICE : KEY_PID);
    struct held_event work =
        gpu_held(kind, interval, devices_add(&trace->devices, NO_RANK, number));
    int64_t bytes;

    work.is_to_host = kind == KIND_MEMCPY && (text_find(event_raw(event, KEY_NAME), TEXT("DtoH")) ||
                                              text_find(event_raw(event, KEY_NAME), TEXT("HtoH")));
    text_take(&stream, TEXT("stream "));
    gpu_describe(trace, stream);
    if (kind != KIND_KERNEL && number_parse_int(event_raw(event, ARG_BYTES), &bytes)) {
        buffer_add(&trace->members, TEXT(",\"bytes\":"));
        json_add_int(&trace->members, bytes);
    }
    if (event_find(event, ARG_COLLECTIVE))
        trace_add_text(trace, "collective", event_text(event, ARG_COLLECTIVE, &trace->scratch));
    gpu_hold(trace, trace->launches.work, key_of_event(trace), work);
}

/* The calls that launch kernels, and how many of their ids are in use twice. */
struct id_census {
    struct sort_key latest;
    int64_t used, used_again;
};

static void count_id(struct id_census *census, struct sort_key key, const struct launch *launch)
{
    if (!launch || launch->sort == CALL_OTHER)
        return;
    if (census->used == 0 || sort_key_before(census->latest, key))
        census->used++;
    else
        census->used_again += launch->sort != CALL_GRAPH;
    census->latest = key;
}

/*
 * Ranks in containers can have the same pid. A driver's call may repeat the id of the runtime's,
 * and ROCm may give two kernels one id, but only joined ranks repeat both calls and kernels.
 */
static void check_ids(const struct trace *trace, const struct id_census *census)
{
    const int64_t *idle = trace->launches.idle;
    int64_t repeated_calls = trace->launch_calls - census->used - idle[CALL_KERNEL] -
                             idle[CALL_GRAPH] - idle[CALL_COUNTING_THREADS];

    if (number_min(repeated_calls, census->used_again) > census->used / 100)
        die("%s: joins ranks that have the same pid and the same correlation ids; name each "
            "rank's own trace",
            trace->scanner.input->name);
}

void gpu_join(struct trace *trace)
{
    bool is_rocm = metadata_vendor(&trace->metadata) == VENDOR_AMD;
    struct id_census census = {0};
    const struct launch *launch;

    for (const struct sorted_item *item; (item = join_next(&trace->launches, &launch));) {
        const struct pending_work *pending = (const void *)item->bytes;
        struct held_event work = pending->held;

        work.is_to_host &= is_rocm;
        count_id(&census, item->key, launch);
        trace->members.size = 0;
        buffer_add(&trace->members, text_after(sorted_text(item), sizeof *pending));
        finish_work(trace, work, pending->sizes, launch);
    }
    check_ids(trace, &census);
}
