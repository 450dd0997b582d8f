#include "decode/calls.h"

#include "base/alloc.h"

/* A call that has no role is kept if it lasts this long. */
enum { LONG_CALL_NS = 50000 };

/* The payload of a record that has one. */
struct timed_wait {
    struct sort_key key;
    struct wait wait;
    bool has_event_ns, is_node;
    int64_t event_ns;
};

/* A thread's latest call is held until the next shows that no more rows belong to it. */
struct calling_thread {
    struct sort_key key;
    struct launch call;
    struct timed_wait wait;
    bool is_held, has_work, has_wait, is_captured;
    bool is_shown;
};

void calls_init(struct calls *calls, struct sorter *records, size_t memory)
{
    *calls = (struct calls){.records = records, .waits = sorter_new(memory / 3)};
    call_names_init(&calls->names);
    join_init(&calls->events, memory / 3 * 2);
}

void calls_free(struct calls *calls)
{
    call_names_free(&calls->names);
    join_free(&calls->events);
    sorter_free(calls->waits);
    intern_free(&calls->launched);
    free(calls->threads);
}

static struct call_name *name_of(const struct calls *calls, const struct launch *call)
{
    return &calls->names.items[call->name];
}

/* A call of unknown length is never wanted. */
static bool is_wanted(const struct calls *calls, const struct launch *call)
{
    return call->dur >= (name_of(calls, call)->role == CALL_NO_ROLE ? LONG_CALL_NS : 0);
}

/* A copy or a fill that went into a graph. */
static bool is_node(const struct calls *calls, const struct calling_thread *thread)
{
    return thread->is_captured && thread->call.dur >= 0 && name_of(calls, &thread->call)->node;
}

/* `wait` may be NULL. */
static void add_record(struct calls *calls, const struct launch *call,
                       const struct timed_wait *wait)
{
    struct event event = {call->thread, KIND_CALL, .call = call->name, .start = call->start,
                          .dur = call->dur};
    struct timed_wait *payload = event_store(calls->records, order_of_range(event.start, event.dur),
                                             event, wait ? sizeof *wait : 0);

    if (wait)
        *payload = *wait;
    calls->waits_used += wait && !wait->is_node && !wait->wait.launched;
    name_of(calls, call)->records++;
}

void calls_add_unjoined(struct calls *calls, struct launch call)
{
    if (is_wanted(calls, &call) && !name_of(calls, &call)->launches)
        add_record(calls, &call, NULL);
}

void calls_add_wait(struct calls *calls, struct sort_key key, struct wait wait)
{
    struct timed_wait *stored =
        wait.event_call < 0
            ? sorter_add(calls->waits, key, sizeof *stored)
            : sorter_add(calls->events.work, (struct sort_key){wait.event_call, key.minor},
                         sizeof *stored);

    *stored = (struct timed_wait){key, wait};
}

void calls_add_launched(struct calls *calls, struct sort_key key, struct text members)
{
    calls_add_wait(calls, key,
                   (struct wait){-1, -1, -1, -1, intern_add(&calls->launched, 0, members) + 1});
}

static void time_events(struct calls *calls)
{
    const struct launch *recording;

    for (const struct sorted_item *item; (item = join_next(&calls->events, &recording));) {
        struct timed_wait wait = *(const struct timed_wait *)(const void *)item->bytes;

        wait.has_event_ns = recording != NULL;
        wait.event_ns = recording ? recording->start : 0;
        *(struct timed_wait *)sorter_add(calls->waits, wait.key, sizeof wait) = wait;
    }
    join_free(&calls->events);
}

static void take_wait(struct calls *calls, struct calling_thread *thread, struct sort_key key)
{
    while (calls->next_wait && sort_key_before(calls->next_wait->key, key))
        calls->next_wait = sorter_next(calls->waits);
    if (!calls->next_wait || sort_key_before(key, calls->next_wait->key))
        return;
    thread->wait = *(const struct timed_wait *)(const void *)calls->next_wait->bytes;
    thread->has_wait = true;
}

static void release(struct calls *calls, struct calling_thread *thread)
{
    if (!thread->is_held || thread->has_work)
        return;

    const struct call_name *name = name_of(calls, &thread->call);

    if (name->launches && !thread->is_captured)
        calls->lost[name->launches]++;
    if (is_node(calls, thread))
        add_record(calls, &thread->call, &(struct timed_wait){.is_node = true});
    else if (!is_wanted(calls, &thread->call))
        return;
    else /* A query has a record of synchronisation too, although it waits for nothing. */
        add_record(calls, &thread->call, thread->has_wait && name->role ? &thread->wait : NULL);
    thread->is_shown = true;
}

/* A recording can begin inside a capture. The launches in front of its end are then not lost. */
static void follow_captures(struct calls *calls, enum call_role role)
{
    if (role == CALL_CAPTURE_BEGIN) {
        calls->open_captures++;
    } else if (role == CALL_CAPTURE_END && calls->open_captures > 0) {
        calls->open_captures--;
    } else if (role == CALL_CAPTURE_END) {
        memset(calls->lost, 0, sizeof calls->lost);
        for (size_t i = 0; i < calls->thread_capacity; i++)
            calls->threads[i].is_captured = true;
    }
}

static bool encloses(const struct launch *outer, const struct launch *inner)
{
    return outer->start <= inner->start && inner->start - outer->start <= outer->dur - inner->dur;
}

/* Whether it is a second row of the held call, with the same correlation id. */
static bool is_twin(const struct calling_thread *thread, struct sort_key key,
                    const struct launch *call)
{
    return !sort_key_before(thread->key, key) &&
           call->start - thread->call.start <= thread->call.dur &&
           thread->call.start - call->start <= call->dur;
}

/* Whether the runtime made it for the held call, which then stands for both. */
static bool is_nested(const struct calls *calls, const struct calling_thread *thread,
                      const struct launch *call)
{
    return name_of(calls, call)->is_driver && !name_of(calls, &thread->call)->is_driver &&
           encloses(&thread->call, call) &&
           (thread->has_work || is_wanted(calls, &thread->call) || is_node(calls, thread));
}

static void take_call(void *context, struct sort_key key, const struct launch *call, bool has_work)
{
    struct calls *calls = context;

    if (call->name == 0 && call->dur < 0 && !has_work) /* Nothing is known of it. */
        return;
    ALLOC_GROW(calls->threads, calls->thread_capacity, call->thread + 1);

    struct calling_thread *thread = &calls->threads[call->thread];

    if (thread->is_held && is_twin(thread, key, call)) {
        if (launch_is_better(call, &thread->call))
            thread->call = *call;
    } else if (!thread->is_held || !is_nested(calls, thread, call)) {
        release(calls, thread);
        follow_captures(calls, name_of(calls, call)->role);
        thread->key = key;
        thread->call = *call;
        thread->is_held = true;
        thread->is_captured = calls->open_captures > 0;
        thread->has_work = thread->has_wait = false;
    }
    thread->has_work |= has_work;
    thread->is_shown |= has_work;
    take_wait(calls, thread, key);
}

void calls_watch(struct calls *calls, struct join *join)
{
    time_events(calls);
    calls->next_wait = calls->ignores_waits ? NULL : sorter_next(calls->waits);
    join->see_call = take_call;
    join->context = calls;
}

void calls_finish(struct calls *calls)
{
    for (size_t i = 0; i < calls->thread_capacity; i++)
        release(calls, &calls->threads[i]);
}

bool calls_show_thread(const struct calls *calls, uint32_t thread)
{
    return thread < calls->thread_capacity && calls->threads[thread].is_shown;
}

static void write_if_known(struct writer *writer, const char *key, int64_t number)
{
    if (number >= 0)
        writer_int(writer, key, number);
}

void calls_describe(const struct calls *calls, const struct event *call, struct text payload,
                    int64_t origin_ns, struct writer *writer)
{
    const struct call_name *name = &calls->names.items[call->call];
    const struct timed_wait *timed = (const void *)payload.data;

    if (name->json.size)
        writer_json(writer, "name", name->json);
    if (name->role != CALL_NO_ROLE)
        writer_string(writer, "role", call_role_names[name->role]);
    if (payload.size == 0)
        return;
    if (timed->is_node) {
        writer_string(writer, "node", name->node);
        return;
    }
    if (timed->wait.launched)
        writer_members(writer, intern_text(&calls->launched, timed->wait.launched - 1));
    write_if_known(writer, "device", timed->wait.device);
    write_if_known(writer, "stream", timed->wait.stream);
    /* Kineto can name a later use of the same event, which this call cannot have waited for. */
    if (timed->has_event_ns && timed->event_ns > call->start)
        return;
    write_if_known(writer, "event_stream", timed->wait.event_stream);
    if (timed->has_event_ns)
        writer_int(writer, "event_ns", timed->event_ns - origin_ns);
}
