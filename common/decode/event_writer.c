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
    buffer_free(&events->readings);
}

/* The length of the launch is stored in front of the payload. */
static inline void *add_work(struct event_writer *events, const struct event *work,
                             const struct launch *launch, size_t size)
{
    int64_t host_ns = launch ? launch->start : work->lacks_start ? INT64_MIN : work->start;
    struct event *stored =
        sorter_add(events->work, order_of_work(host_ns, work->lacks_start ? host_ns : work->start),
                   sizeof *stored + sizeof(int64_t) + size);
    int64_t *call_ns = (void *)(stored + 1);

    events->no_launch[work->kind] += !launch && !work->needs_no_launch;
    *stored = *work;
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
        return add_work(events, &event, NULL, size);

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
        memcpy(add_work(events, &work, launch, payload.size), payload.data, payload.size);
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

static void load(struct event_writer *events, const struct sorted_item *item, bool is_whole,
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
    outgoing->readings = &events->readings;
    events->readings.size = 0;
    outgoing->call = event->has_launch ? events->calls.names.items[event->call].json : TEXT("");
    if (kind_is_gpu_work(event->kind)) {
        memcpy(&outgoing->call_ns, outgoing->payload.data, sizeof outgoing->call_ns);
        outgoing->payload = text_after(outgoing->payload, sizeof outgoing->call_ns);
    }
    outgoing->varies =
        event->kind == KIND_COUNTER || (event->kind == KIND_CALL && outgoing->payload.size);
}

/* Which times an event has, and their values by field. */
struct times {
    uint64_t fields;
    int64_t ns[FIELD_TS + MODEL_TIMES];
};

static struct times times_of(const struct event_writer *events,
                             const struct outgoing_event *outgoing)
{
    const struct event *event = &outgoing->event;
    bool has_length = kind_is_gpu_work(event->kind) || kind_is_span(event->kind);

    return (struct times){
        (uint64_t)!event->lacks_start << FIELD_TS | (uint64_t)has_length << FIELD_DUR |
            (uint64_t)event->has_launch << FIELD_LAUNCH |
            (uint64_t)(outgoing->call_ns >= 0) << FIELD_CALL_NS,
        {[FIELD_TS] = event->lacks_start ? 0 : event->start - events->origin_ns,
         [FIELD_DUR] = event->dur,
         [FIELD_LAUNCH] = event->has_launch ? outgoing->launch_ns - events->origin_ns : 0,
         [FIELD_CALL_NS] = outgoing->call_ns}};
}

static void write_start(struct writer *writer, enum kind kind, const struct times *times)
{
    writer_start(writer, kind);
    if (times->fields & FIELD_BIT(FIELD_TS))
        writer_int(writer, "ts_ns", times->ns[FIELD_TS]);
    if (times->fields & FIELD_BIT(FIELD_DUR))
        writer_int(writer, "dur_ns", times->ns[FIELD_DUR]);
    if (times->fields & FIELD_BIT(FIELD_LAUNCH))
        writer_int(writer, "launch_ns", times->ns[FIELD_LAUNCH]);
    if (times->fields & FIELD_BIT(FIELD_CALL_NS))
        writer_int(writer, "call_ns", times->ns[FIELD_CALL_NS]);
}

static ALWAYS_INLINE void write_abbreviated(struct buffer *out, uint32_t model,
                                            const struct times *times, struct text members)
{
    buffer_add(out, TEXT(ABBREVIATED_START));
    buffer_add_int(out, model);
    for (uint64_t fields = times->fields; fields; fields &= fields - 1) {
        buffer_add_char(out, ',');
        json_add_int(out, times->ns[__builtin_ctzll(fields)]);
    }
    buffer_add_char(out, ']');
    buffer_add(out, members);
    buffer_add(out, TEXT("}\n"));
}

/* With its payload, this is the key of an event's ending. False if it does not fit. */
static bool scope_of(const struct event *event, uint32_t *scope)
{
    *scope = event->thread << 21 | (uint32_t)event->call << 5 | (uint32_t)event->kind << 1 |
             event->has_launch;
    return event->thread < 1 << 11;
}

/* Writes the whole line, and returns its members between the times and the readings. */
static struct text write_in_full(struct event_writer *events, const struct outgoing_event *outgoing,
                                 const struct event_hooks *hooks, void *context,
                                 struct writer *writer)
{
    const struct event *event = &outgoing->event;
    struct buffer *out = &writer->output.buffer;
    struct times times = times_of(events, outgoing);

    write_start(writer, event->kind, &times);

    size_t start = out->size;

    if (event_has_thread(event))
        hooks->name_thread(context, event, writer);
    if (outgoing->call.size)
        writer_json(writer, "call", outgoing->call);
    if (event->kind == KIND_CALL)
        calls_describe(&events->calls, event, outgoing->payload, events->origin_ns, writer);
    else
        hooks->describe(context, event, outgoing->payload, writer);
    writer_members(writer, buffer_text(&events->readings));
    writer_end_line(writer);
    return (struct text){out->data + start,
                         out->size - start - events->readings.size - strlen("}\n")};
}

/* What the cache has for an ending, if the stream is abbreviated. */
struct known_model {
    uint32_t number, times;
};

/* Takes back the line that was just written, if its ending has a model. */
static struct known_model abbreviate(struct event_writer *events,
                                     const struct outgoing_event *outgoing, struct text ending,
                                     struct writer *writer)
{
    struct times times = times_of(events, outgoing);
    struct buffer *out = &writer->output.buffer, *declaration = &writer->scratch;

    if (abbreviator_is_full(&writer->abbreviator))
        text_cache_free(&events->endings);
    declaration->size = 0;

    uint32_t number = abbreviator_number(&writer->abbreviator, outgoing->event.kind, times.fields,
                                         ending, declaration);

    if (number != INTERN_NONE) {
        out->size = writer->record_start;
        buffer_add(out, buffer_text(declaration));
        write_abbreviated(out, number, &times, buffer_text(&events->readings));
    }
    return (struct known_model){number, (uint32_t)times.fields};
}

/* False if the earlier line that `known` came from had other times. */
static bool write_as_before(const struct event_writer *events,
                            const struct outgoing_event *outgoing, struct text known,
                            struct writer *writer)
{
    struct times times = times_of(events, outgoing);
    struct known_model model;

    if (!writer->abbreviates) {
        write_start(writer, outgoing->event.kind, &times);
        writer_members(writer, known);
        writer_members(writer, buffer_text(&events->readings));
        buffer_add(&writer->output.buffer, TEXT("}\n"));
        return true;
    }
    memcpy(&model, known.data, sizeof model);
    if (model.times == times.fields)
        write_abbreviated(&writer->output.buffer, model.number, &times,
                          buffer_text(&events->readings));
    return model.times == times.fields;
}

static void write_event(struct event_writer *events, const struct outgoing_event *outgoing,
                        const struct event_hooks *hooks, void *context, struct writer *writer)
{
    if (!writer->abbreviates && writer_seek_consent(writer))
        text_cache_free(&events->endings);

    uint32_t scope;
    bool recurs = scope_of(&outgoing->event, &scope) && !outgoing->varies;
    const struct text *known =
        recurs ? text_cache_find(&events->endings, scope, outgoing->payload) : NULL;

    if (known && write_as_before(events, outgoing, *known, writer))
        return;

    struct text ending = write_in_full(events, outgoing, hooks, context, writer);
    struct known_model model = {INTERN_NONE};

    if (writer->abbreviates && !(outgoing->varies && outgoing->event.kind == KIND_COUNTER))
        model = abbreviate(events, outgoing, ending, writer);
    if (recurs && !writer->abbreviates)
        text_cache_add(&events->endings, scope, outgoing->payload, ending);
    else if (recurs && model.number != INTERN_NONE)
        text_cache_add(&events->endings, scope, outgoing->payload,
                       (struct text){(const char *)&model, sizeof model});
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
        output_drain(&writer->output);
        if (is_work)
            work = sorter_next(events->work);
        else
            host = sorter_next(events->host);
        if (count % PROGRESS_EVENTS == 0)
            progress_advance(PROGRESS_EVENTS);
    }
    progress_end();
}
