#include "decode/event_writer.h"

#include "io/progress.h"
#include "stream/notes.h"

enum { PROGRESS_EVENTS = 8192 };

/* A host event is stored without its times, since its sort key holds them. */
enum { HOST_EVENT_SIZE = offsetof(struct event, start) };

void event_writer_init(struct event_writer *events, size_t memory)
{
    *events = (struct event_writer){sorter_new(memory / 8 * 3), sorter_new(memory / 8 * 2)};
    join_init(&events->join, memory / 16 * 5);
    calls_init(&events->calls, events->work, memory / 16);
}

void event_writer_free(struct event_writer *events)
{
    sorter_free(events->host);
    sorter_free(events->work);
    join_free(&events->join);
    calls_free(&events->calls);
    text_cache_free(&events->endings);
}

/* The length of the launch is stored in front of the payload. */
static void *add_work(struct event_writer *events, struct event work, const struct launch *launch,
                      size_t size)
{
    int64_t host_ns = launch ? launch->start : work.lacks_start ? INT64_MIN : work.start;

    events->no_launch[work.kind] += !launch && !work.needs_no_launch;

    int64_t *call_ns =
        event_store(events->work, order_of_work(host_ns, work.lacks_start ? host_ns : work.start),
                    work, sizeof *call_ns + size);

    *call_ns = launch ? launch->dur : -1;
    return call_ns + 1;
}

static struct sort_key order_of_host_event(struct event event)
{
    return kind_is_span(event.kind) ? order_of_range(event.start, event.dur)
                                    : (struct sort_key){event.start, 0};
}

void *event_writer_add_beside_work(struct event_writer *events, struct event event, size_t size)
{
    return event_store(events->work, order_of_host_event(event), event, size);
}

void *event_writer_add(struct event_writer *events, struct event event, size_t size)
{
    if (kind_is_gpu_work(event.kind))
        return add_work(events, event, NULL, size);

    char *stored = sorter_add(events->host, order_of_host_event(event), HOST_EVENT_SIZE + size);

    memcpy(stored, &event, HOST_EVENT_SIZE);
    return stored + HOST_EVENT_SIZE;
}

void event_writer_join(struct event_writer *events, join_hook *hook, void *context)
{
    const struct launch *launch;

    if (!events->only_unjoined_calls)
        calls_watch(&events->calls, &events->join);
    for (const struct sorted_item *item; (item = join_next(&events->join, &launch));) {
        struct event work = *(const struct event *)(const void *)item->bytes;
        struct text payload = text_after(sorted_text(item), sizeof work);

        if (launch) {
            work.has_launch = true;
            work.thread = launch->thread;
            work.call = launch->name;
        }
        if (hook)
            payload = hook(context, &work, item->key, launch, payload);
        memcpy(add_work(events, work, launch, payload.size), payload.data, payload.size);
    }
    join_free(&events->join);
    calls_finish(&events->calls);
}

void event_writer_note_no_launch(const struct event_writer *events, struct writer *writer)
{
    int64_t kernels = events->no_launch[KIND_KERNEL] + events->no_launch[KIND_GRAPH];
    int64_t copies = events->no_launch[KIND_MEMCPY] + events->no_launch[KIND_MEMSET];
    struct buffer what = {0};

    if (kernels > 0)
        buffer_printf(&what, "%lld kernel%s", (long long)kernels, number_plural(kernels));
    if (copies > 0)
        buffer_printf(&what, "%s%lld %s", kernels ? " and " : "", (long long)copies,
                      copies == 1 ? "copy" : "copies");
    if (what.size)
        writer_warning(
            writer, NOTE_NO_LAUNCH,
            "no launch record for %s; such work was usually queued before the capture began",
            buffer_string(&what));
    buffer_free(&what);
}

static void load(const struct event_writer *events, const struct sorted_item *item, bool is_whole,
                 struct outgoing_event *outgoing)
{
    struct event *event = &outgoing->event;

    if (is_whole) {
        memcpy(event, item->bytes, sizeof *event);
    } else {
        memcpy(event, item->bytes, HOST_EVENT_SIZE);
        event->start = item->key.major;
        event->dur = kind_is_span(event->kind) ? duration_in_order(item->key) : 0;
    }
    outgoing->payload = text_after(sorted_text(item), is_whole ? sizeof *event : HOST_EVENT_SIZE);
    outgoing->launch_ns = item->key.major;
    outgoing->call_ns = -1;
    outgoing->call = event->has_launch ? events->calls.names.items[event->call].json : TEXT("");
    if (kind_is_gpu_work(event->kind)) {
        memcpy(&outgoing->call_ns, outgoing->payload.data, sizeof outgoing->call_ns);
        outgoing->payload = text_after(outgoing->payload, sizeof outgoing->call_ns);
    }
    outgoing->varies =
        event->kind == KIND_COUNTER || (event->kind == KIND_CALL && outgoing->payload.size);
}

static void write_times(const struct event_writer *events, const struct outgoing_event *outgoing,
                        struct writer *writer)
{
    const struct event *event = &outgoing->event;

    writer_start(writer, event->kind);
    if (!event->lacks_start)
        writer_int(writer, "ts_ns", event->start - events->origin_ns);
    if (kind_is_gpu_work(event->kind) || kind_is_span(event->kind))
        writer_int(writer, "dur_ns", event->dur);
    if (event->has_launch)
        writer_int(writer, "launch_ns", outgoing->launch_ns - events->origin_ns);
    if (outgoing->call_ns >= 0)
        writer_int(writer, "call_ns", outgoing->call_ns);
}

/* With its payload, this is the key of an event's ending. False if it does not fit. */
static bool scope_of(const struct event *event, uint32_t *scope)
{
    *scope = event->thread << 21 | (uint32_t)event->call << 5 | (uint32_t)event->kind << 1 |
             event->has_launch;
    return event->thread < 1 << 11;
}

static void write_new_ending(struct event_writer *events, const struct outgoing_event *outgoing,
                             const struct event_hooks *hooks, void *context, struct writer *writer)
{
    const struct event *event = &outgoing->event;
    struct buffer *out = &writer->output.buffer;
    size_t start = out->size;
    uint32_t scope;
    bool is_reusable = scope_of(event, &scope) && !outgoing->varies;

    if (event_has_thread(event))
        hooks->name_thread(context, event, writer);
    if (outgoing->call.size)
        writer_json(writer, "call", outgoing->call);
    if (event->kind == KIND_CALL)
        calls_describe(&events->calls, event, outgoing->payload, events->origin_ns, writer);
    else
        hooks->describe(context, event, outgoing->payload, writer);
    if (writer->abbreviates && event->kind <= KIND_FRAME)
        is_reusable &= models_abbreviate(&writer->models, event->kind, out, start);
    writer_end_line(writer);
    if (models_are_full(&writer->models))
        text_cache_free(&events->endings);
    else if (is_reusable)
        text_cache_add(&events->endings, scope, outgoing->payload,
                       text_after(buffer_text(out), start));
}

static void write_event(struct event_writer *events, const struct outgoing_event *outgoing,
                        const struct event_hooks *hooks, void *context, struct writer *writer)
{
    uint32_t scope;
    const struct text *ending = scope_of(&outgoing->event, &scope) && !outgoing->varies
                                    ? text_cache_find(&events->endings, scope, outgoing->payload)
                                    : NULL;

    write_times(events, outgoing, writer);
    if (ending)
        buffer_add(&writer->output.buffer, *ending);
    else
        write_new_ending(events, outgoing, hooks, context, writer);
    output_drain(&writer->output);
}

void event_writer_emit(struct event_writer *events, const char *name,
                       const struct event_hooks *hooks, void *context, struct writer *writer)
{
    progress_begin("writing", name, sorter_count(events->host) + sorter_count(events->work));

    const struct sorted_item *host = sorter_next(events->host), *work = sorter_next(events->work);

    for (int64_t count = 1; host || work; count++) {
        bool is_work = work && (!host || sort_key_before(work->key, host->key));
        struct outgoing_event outgoing;

        load(events, is_work ? work : host, is_work, &outgoing);
        if (!hooks->admit || hooks->admit(context, &outgoing, writer))
            write_event(events, &outgoing, hooks, context, writer);
        if (is_work)
            work = sorter_next(events->work);
        else
            host = sorter_next(events->host);
        if (count % PROGRESS_EVENTS == 0)
            progress_advance(PROGRESS_EVENTS);
    }
    progress_end();
}
