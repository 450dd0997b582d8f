#include "gpu.h"

#include "roles.h"

/* Kept as numbers until the launch is known, since that says what the grid counts. */
struct dimensions {
    int32_t grid[3], block[3];
    int32_t known;
};

static enum call sort_of_call(struct text name)
{
    if (!text_find(name, TEXT("Launch")) || text_find(name, TEXT("HostFunc")))
        return CALL_OTHER;
    if (text_find(name, TEXT("GraphLaunch")))
        return CALL_GRAPH;
    return text_is(name, "hipExtModuleLaunchKernel") ? CALL_COUNTING_THREADS : CALL_KERNEL;
}

static bool find_correlation(const struct trace *trace, struct sort_key *key)
{
    key->minor = 0;
    return number_parse_int(event_raw(trace->event, ARG_CORRELATION), &key->major);
}

/* Any call may have launched something. Its name only breaks ties. */
void gpu_add_call(struct trace *trace, struct interval interval)
{
    struct text name = event_raw(trace->event, KEY_NAME);
    enum call sort = sort_of_call(name);
    struct sort_key key;

    if (trace->metadata.vendor == VENDOR_UNKNOWN)
        trace->metadata.vendor = text_starts(name, TEXT("hip"))  ? VENDOR_AMD
                                 : text_starts(name, TEXT("cu")) ? VENDOR_NVIDIA
                                                                 : VENDOR_UNKNOWN;
    if (find_correlation(trace, &key))
        join_add_launch(&trace->launches, key,
                        (struct launch){interval.start, lanes_find(&trace->lanes, trace->event),
                                        sort == CALL_OTHER, (uint16_t)sort});
}

void gpu_describe(struct trace *trace, struct text device, struct text stream)
{
    const struct token *sources[] = {&(struct token){device}, &(struct token){stream},
                                     event_find(trace->event, KEY_NAME)};

    if (!trace_begin_label(trace, ROLE_KERNEL, sources, COUNT_OF(sources)))
        return;
    if (device.size) {
        intern_add(&trace->metadata.devices, 0, device);
        buffer_add(&trace->members, TEXT(",\"device\":"));
        lanes_format_id(&trace->members, device);
    }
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

void gpu_hold(struct trace *trace, enum kind kind, struct interval interval,
              const struct sort_key *key)
{
    struct held_event work = {interval.start, interval.dur, .label = trace->label,
                              .kind = (uint8_t)kind, .has_start = !interval_is_lost(interval)};
    struct dimensions sizes = {0};

    trace->work++;
    trace->oddities[LOST_TIME] += !work.has_start;
    sizes.known = trace->settings->grid && kind == KIND_KERNEL &&
                  parse_triple(event_find(trace->event, ARG_GRID), sizes.grid) &&
                  parse_triple(event_find(trace->event, ARG_BLOCK), sizes.block);
    if (key) {
        buffer_add_bytes(&trace->members, &sizes, sizeof sizes);
        trace_hold(trace->launches.work, *key, work, buffer_text(&trace->members));
    } else {
        finish_work(trace, work, sizes, NULL);
    }
}

/* The lane of GPU work is its device and stream, which in 2021 read "stream 7". */
void gpu_add_work(struct trace *trace, enum kind kind, struct interval interval)
{
    const struct trace_event *event = trace->event;
    struct text stream = event_raw(event, event_find(event, ARG_STREAM) ? ARG_STREAM : KEY_TID);
    struct sort_key key;
    int64_t bytes;

    text_take(&stream, TEXT("stream "));
    gpu_describe(trace, event_raw(event, event_find(event, ARG_DEVICE) ? ARG_DEVICE : KEY_PID),
                 stream);
    if (kind != KIND_KERNEL && number_parse_int(event_raw(event, ARG_BYTES), &bytes)) {
        buffer_add(&trace->members, TEXT(",\"bytes\":"));
        json_add_int(&trace->members, bytes);
    }
    if (event_find(event, ARG_COLLECTIVE))
        trace_add_text(trace, "collective", event_text(event, ARG_COLLECTIVE, &trace->scratch));
    gpu_hold(trace, kind, interval, find_correlation(trace, &key) ? &key : NULL);
}

void gpu_join(struct trace *trace)
{
    const struct launch *launch;

    for (const struct sorted_item *item; (item = join_next(&trace->launches, &launch));) {
        struct text members = held_members(item);
        struct dimensions sizes;

        members.size -= sizeof sizes;
        memcpy(&sizes, text_end(members), sizeof sizes);
        trace->members.size = 0;
        buffer_add(&trace->members, members);
        finish_work(trace, *(const struct held_event *)(const void *)item->bytes, sizes, launch);
    }
}
