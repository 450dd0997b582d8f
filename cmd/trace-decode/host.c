#include "host.h"

#include "decode/range_names.h"
#include "memory.h"
#include "operator_args.h"
#include "trace/begin_end.h"
#include "trace/counters.h"

/*
 * An unescaped Windows path, such as torch\nn\functional.py, can be valid JSON by chance. No Python
 * file has a newline or a tab in its name, so such backslashes are taken literally.
 */
static bool is_unescaped_path(const struct token *name)
{
    struct text text = name->text;

    if (name->type != TOKEN_ESCAPED || !text_find(text, TEXT(".py(")) ||
        text_find(text, TEXT("\\\\")))
        return false;
    for (size_t i = 0; i + 1 < text.size; i++)
        if (text.data[i] == '\\' && strchr("bfnrt", text.data[i + 1]))
            return true;
    return false;
}

static struct text name_of(struct trace *trace, enum role role)
{
    const struct token *name = event_find(trace->event, KEY_NAME);

    if (role == ROLE_FRAME && name && is_unescaped_path(name))
        return name->text;
    return event_text(trace->event, KEY_NAME, &trace->scratch);
}

static const char operators[] = "op", frames[] = "python";

/* NULL for a domain that was not asked for. It may shorten the name. */
static const char *domain_of(const struct trace *trace, enum role role, bool is_long,
                             struct text *name)
{
    switch (role) {
    case ROLE_OPERATOR: /* In 2021, and in torch_npu, steps are recorded as operators. */
        return text_starts(*name, TEXT("ProfilerStep#")) ? "annotation" : operators;
    case ROLE_ANNOTATION:
        return "annotation";
    case ROLE_FRAME:
        if (text_take(name, TEXT("nn.Module: ")))
            return "module";
        return trace->settings->python || is_long ? frames : NULL;
    case ROLE_CALL:
    case ROLE_QUEUE:
        return trace->settings->api ? "api" : NULL;
    default:
        return NULL;
    }
}

/* Sets the payload. Returns false, and counts a skipped event, if its domain is not wanted. */
static bool describe(struct trace *trace, enum role role, int64_t dur)
{
    struct text name = name_of(trace, role);
    const char *domain = domain_of(trace, role, dur >= LONG_FRAME_NS, &name);

    if (!domain && role != ROLE_PLAIN) {
        trace_count_skipped(trace, event_raw(trace->event, KEY_CATEGORY));
        return false;
    }

    const struct token *sources[1 + OPERATOR_ARGS] = {event_find(trace->event, KEY_NAME)};
    size_t count = 1;

    if (role == ROLE_OPERATOR)
        count += operator_args_find(trace, sources + 1);
    else if (!domain)
        sources[count++] = event_find(trace->event, KEY_CATEGORY);

    bool is_new = trace_begin_label(trace, role, sources, count);

    trace->attributes.needs_launch =
        trace->settings->launching && (domain == operators || domain == frames);
    trace->attributes.is_frame = domain == frames;
    trace->attributes.needs_process = !event_find(trace->event, KEY_CATEGORY);
    if (!is_new)
        return true;

    struct text category =
        domain ? text_of(domain) : event_text(trace->event, KEY_CATEGORY, &trace->spare);

    trace_add_text(trace, "domain", category.size ? category : TEXT("default"));
    trace_add_text(trace, "name",
                   trace->settings->raw_names ? name : range_name_clean(name, &trace->spare).name);
    if (role == ROLE_OPERATOR)
        operator_args_add(trace);
    trace_end_label(trace);
    return true;
}

static size_t payload_size(const struct trace *trace)
{
    return sizeof trace->attributes + trace->members.size;
}

static void copy_payload(const struct trace *trace, struct attributes *payload)
{
    *payload = trace->attributes;
    memcpy(payload + 1, buffer_text(&trace->members).data, trace->members.size);
}

/* Adds an event on the current lane, with the payload that has been set. Returns the lane. */
static uint32_t add_event(struct trace *trace, enum kind kind, int64_t start, int64_t dur)
{
    struct event event = {lanes_find(&trace->lanes, trace->event), (uint8_t)kind, .start = start,
                          .dur = dur};

    copy_payload(trace, event_writer_add(&trace->events, event, payload_size(trace)));
    return event.thread;
}

void host_add_range(struct trace *trace, enum role role, struct interval interval)
{
    if (!describe(trace, role, interval.dur))
        return;

    uint32_t lane = add_event(trace, KIND_RANGE, interval.start, interval.dur);

    trace->lanes.threads[lane].has_plain_spans |= role == ROLE_PLAIN;
    if (role <= ROLE_ANNOTATION)
        ranks_add_operator(&trace->ranks, &trace->scanner, intern_scope(&trace->lanes.tids, lane),
                           interval.start);
}

/* A beginning carries a `struct event` and its payload, or nothing if its range is not wanted. */
void host_add_endpoint(struct trace *trace)
{
    enum role role = role_of(trace->event);
    uint32_t lane = lanes_find(&trace->lanes, trace->event);
    /* PyTorch writes no such events, so a category such as "kernel" has no meaning here. */
    bool is_wanted = begin_end_is_beginning(trace->event) &&
                     describe(trace, role <= ROLE_QUEUE ? role : ROLE_PLAIN, 0);
    struct event *range = begin_end_add(trace->endpoints, trace->event, lane, trace_instant(trace),
                                        is_wanted ? sizeof *range + payload_size(trace) : 0);

    if (is_wanted) {
        *range = (struct event){lane, KIND_RANGE};
        copy_payload(trace, (void *)(range + 1));
    }
}

void host_pair_endpoints(struct trace *trace)
{
    struct sorter *pairs = begin_end_match(trace->endpoints, trace->extent.last_ns,
                                           (size_t)trace->settings->memory / 8, trace->defects);

    for (const struct sorted_item *item; (item = sorter_next(pairs));) {
        const struct paired_range *pair = (const void *)item->bytes;
        struct text carried = text_after(sorted_text(item), sizeof *pair);

        if (carried.size == 0)
            continue;

        struct event range = *(const struct event *)(pair + 1);
        struct text payload = text_after(carried, sizeof range);
        struct text mark = pair->is_unclosed ? TEXT(",\"unclosed\":true") : TEXT("");

        range.start = pair->interval.start;
        range.dur = pair->interval.dur;

        char *stored = event_writer_add(&trace->events, range, payload.size + mark.size);

        memcpy(stored, payload.data, payload.size);
        memcpy(stored + payload.size, mark.data, mark.size);
    }
    sorter_free(pairs);
}

/* Kineto's own instants: allocations of the host's memory, and the two ends of the recording. */
static bool is_bookkeeping(struct text name)
{
    return text_is(name, "[memory]") || text_is(name, "Record Window End") ||
           text_starts(name, TEXT("Iteration Start: "));
}

void host_add_mark(struct trace *trace)
{
    struct text name = event_raw(trace->event, KEY_NAME);

    if (text_is(name, "[memory]") && !trace->settings->launching && memory_add(trace))
        return;
    if (is_bookkeeping(name)) {
        metadata_count_skipped(&trace->metadata, text_is(name, "[memory]") ? name : TEXT("Trace"));
        return;
    }
    describe(trace, ROLE_PLAIN, 0);
    if (text_is(name, "[OutOfMemory]"))
        memory_add_failure(trace);
    add_event(trace, KIND_MARK, trace_instant(trace), 0);
}

void host_add_counter(struct trace *trace)
{
    struct counter_samples samples = counter_samples_of(trace->event);
    int64_t time = trace_instant(trace);

    trace->metadata.has_memory = true; /* Any counter might be of memory. */
    trace->attributes = (struct attributes){0};
    while (counter_samples_next(&samples, &trace->members, &trace->scratch))
        add_event(trace, KIND_COUNTER, time, 0);
    for (int64_t i = 0; i < samples.skipped; i++)
        metadata_count_skipped(&trace->metadata, TEXT("counter value"));
}
