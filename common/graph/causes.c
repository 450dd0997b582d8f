#include "graph/causes.h"

enum {
    CALL_NS = 4 * MICROSECOND, /* a blocking call that has nothing to wait for */
    WAKE_NS = 3 * MICROSECOND, /* from the end of work to the return of a call, until one is seen */
    JITTER_NS = 30 * MICROSECOND, /* a delay up to this needs no explanation */
    FULL_QUEUE = 256,             /* launches; drivers hold about a thousand */
};

static void add(struct causes *causes, struct option_edge option)
{
    for (size_t i = 0; i < causes->count; i++)
        if (causes->options[i].node == option.node)
            return;
    if (causes->count < EDGE_LIMIT)
        causes->options[causes->count++] = option;
}

static void add_thread(struct causes *causes, uint32_t thread, struct edge edge)
{
    edge.slot = slot_of_thread(thread);
    add(causes,
        (struct option_edge){edge, causes->threads[thread].node, causes->threads[thread].ns});
}

/* `work` may be NULL. */
static void add_work(struct causes *causes, const struct past_work *work, enum cause cause,
                     bool is_inferred)
{
    int64_t usual_ns = cause != CAUSE_WAKE ? causes->order.gap_ns
                       : causes->wake_ns   ? causes->wake_ns
                                           : WAKE_NS;

    if (work)
        add(causes, (struct option_edge){{usual_ns, 0, work->slot, (uint8_t)cause, is_inferred},
                                         work->node,
                                         work->end});
}

static int64_t ready_ns(const struct option_edge *option)
{
    return option->ns + option->edge.host_ns + option->edge.ns;
}

/* Where the host and the GPU both fit, the GPU gets the time. Its options are added later. */
static struct option_edge *ready_last(struct causes *causes, int64_t now)
{
    struct option_edge *last = causes->options;

    for (size_t i = 1; i < causes->count; i++)
        if (ready_ns(&causes->options[i]) >= number_min(ready_ns(last), now))
            last = &causes->options[i];
    return last;
}

/*
 * The option that was ready last gets the delay that was recorded. The others keep their usual
 * delay, but no more than was recorded. So a replay without change gives the recorded times.
 */
static struct option_edge *settle(struct causes *causes, int64_t now)
{
    if (causes->count == 0)
        add(causes, (struct option_edge){{.cause = CAUSE_UNRECORDED}, NO_ID, 0});

    struct option_edge *last = ready_last(causes, now), first = *last;

    *last = causes->options[0];
    causes->options[0] = first;
    for (size_t i = 0; i < causes->count; i++) {
        struct edge *edge = &causes->options[i].edge;
        int64_t delay_ns = now - causes->options[i].ns;

        edge->host_ns = number_max(number_min(edge->host_ns, delay_ns), 0);
        edge->ns = i ? number_min(edge->ns, delay_ns - edge->host_ns) : delay_ns - edge->host_ns;
    }
    return causes->options;
}

static void give_to_host(struct edge *edge, int64_t host_ns)
{
    edge->ns += edge->host_ns - host_ns;
    edge->host_ns = host_ns;
}

static void leave_unexplained(struct edge *edge)
{
    give_to_host(edge, 0);
    edge->cause = CAUSE_UNRECORDED;
}

/*
 * A long wait near the start is for work that was queued before the recording. If it outlasts all
 * that came before, the GPU was busy from the start, and the host was not the limit until then.
 */
static void leave_wait_unexplained(struct causes *causes, int64_t now, bool may_be_backlog)
{
    int64_t since_ns = causes->options[0].ns;

    leave_unexplained(&causes->options[0].edge);
    causes->is_backlog = may_be_backlog && since_ns < causes->order.early_ns;
    if (!causes->is_backlog || now - since_ns < since_ns - causes->first_ns)
        return;
    causes->options[0].edge.ns = 0;
    add(causes, (struct option_edge){{now, .cause = CAUSE_UNRECORDED}, NO_ID, 0});
    settle(causes, now);
}

static struct process_state *process_of(const struct causes *causes, uint32_t thread)
{
    return &causes->processes[causes->recording->threads[thread].process];
}

static const struct past_work *last_issued(const struct causes *causes, uint32_t stream, int64_t ns)
{
    return stream == NO_ID ? NULL : history_find(&causes->histories[stream], ns, INT64_MAX);
}

static const struct past_work *if_ended(const struct past_work *work, int64_t now)
{
    return work && work->end <= now ? work : NULL;
}

/* Either may be NULL. */
static const struct past_work *later_ended(const struct past_work *a, const struct past_work *b)
{
    return b && (!a || b->end > a->end) ? b : a;
}

/* Of the work that had been issued by then, on any stream, that which ended last before now. */
static const struct past_work *ended_last(const struct causes *causes,
                                          const struct process_state *process, int64_t issued_ns,
                                          int64_t now)
{
    const struct past_work *last = NULL;

    for (size_t i = 0; i < process->streams.count; i++)
        last = later_ended(
            last, history_find(&causes->histories[process->streams.ids[i]], issued_ns, now));
    return last;
}

/* A record need not name the device, and an event may be on another one. */
static uint32_t find_stream(const struct causes *causes, const struct process_state *process,
                            uint32_t device, uint32_t label)
{
    uint32_t found = NO_ID;

    for (size_t i = process->streams.count; i-- > 0;) {
        const struct gpu_stream *stream = &causes->recording->streams[process->streams.ids[i]];

        if (stream->label == label && (found == NO_ID || stream->device == device))
            found = process->streams.ids[i];
    }
    return found;
}

static const struct past_work *recorded_event(const struct causes *causes,
                                              const struct process_state *process,
                                              const struct call_target *target)
{
    return last_issued(causes, find_stream(causes, process, target->device, target->event_stream),
                       target->event_ns);
}

static bool is_own_stream(const struct causes *causes, uint32_t stream, uint32_t thread)
{
    return causes->stream_callers[stream] == causes->recording->threads[thread].caller;
}

static void add_device(struct causes *causes, uint32_t id, int64_t now)
{
    const struct thread_state *thread = &causes->threads[id];
    const struct gpu_stream *streams = causes->recording->streams;
    const struct recent *recent = &process_of(causes, id)->streams;
    uint32_t device = thread->target.device;
    bool is_named = device != NO_ID;

    if (!is_named && thread->stream != NO_ID)
        device = streams[thread->stream].device;
    for (size_t i = 0; i < recent->count; i++) {
        uint32_t stream = recent->ids[i];

        if (streams[stream].device == device ||
            (!is_named && (thread->stream == NO_ID || is_own_stream(causes, stream, id))))
            add_work(causes, if_ended(last_issued(causes, stream, thread->ns), now), CAUSE_WAKE,
                     false);
    }
}

/* A call that names no stream most likely means the one that its thread used last. */
static void add_awaited(struct causes *causes, uint32_t id, int64_t now)
{
    const struct thread_state *thread = &causes->threads[id];
    const struct call_target *target = &thread->target;
    const struct process_state *process = process_of(causes, id);
    enum call_role role = thread->point.role;
    uint32_t stream = thread->stream;

    if (role == CALL_SYNC_DEVICE || role == CALL_FREE) {
        add_device(causes, id, now);
    } else if (target->event_stream != NO_ID) {
        add_work(causes, if_ended(recorded_event(causes, process, target), now), CAUSE_WAKE, false);
    } else {
        if (role == CALL_SYNC_STREAM && target->stream != NO_ID)
            stream = find_stream(causes, process, target->device, target->stream);
        add_work(causes, if_ended(last_issued(causes, stream, thread->ns), now), CAUSE_WAKE, false);
    }
}

/* A copy is staged before it ends, and the GPU's clock may run a little ahead of the host's. */
static int64_t nearly(const struct thread_state *thread, int64_t now)
{
    return now + number_min((now - thread->ns) / 10, STALL_NS);
}

/* A call that returned later than that waited for whatever ended last. */
static void explain_return(struct causes *causes, uint32_t id, int64_t now)
{
    const struct thread_state *thread = &causes->threads[id];
    const struct past_work *work = NULL;

    if (now - ready_ns(ready_last(causes, now)) > PLAIN_CALL_NS)
        work = ended_last(causes, process_of(causes, id), thread->ns, now);
    if (work && work->end > thread->ns)
        add_work(causes, work, CAUSE_WAKE, process_of(causes, id)->streams.count > 1);
    if (now - ready_ns(ready_last(causes, now)) > SILENCE_NS)
        add_work(causes,
                 ended_last(causes, process_of(causes, id), thread->ns, nearly(thread, now)),
                 CAUSE_WAKE, true);
}

/* A launch waits for its own copy, or for room in a full queue. */
static void add_launch_waits(struct causes *causes, uint32_t id, int64_t now)
{
    const struct thread_state *thread = &causes->threads[id];
    const struct process_state *process = process_of(causes, id);

    add_work(causes, if_ended(thread->copy, nearly(thread, now)), CAUSE_WAKE, false);
    if (causes->count > 1 || now - thread->ns <= 2 * (int64_t)PLAIN_CALL_NS)
        return;

    const struct past_work *work = ended_last(causes, process, thread->ns - 1, now);

    if (work && work->end > thread->ns && process->launches - work->launches >= FULL_QUEUE)
        add_work(causes, work, CAUSE_WAKE, true);
}

/*
 * A silence is a wait if the thread polled in it, or if the recording lacks all its waits.
 * Otherwise it is one only where it ends just after the thread's stream has run dry.
 */
static void add_unrecorded_wait(struct causes *causes, const struct point_item *point, int64_t now)
{
    const struct thread_state *thread = &causes->threads[point->thread];
    bool is_wait = point->follows_polls || !causes->recording->has_waits;
    const struct past_work *work =
        is_wait ? ended_last(causes, process_of(causes, point->thread), thread->ns, now)
                : if_ended(last_issued(causes, thread->stream, thread->ns), now);

    if (work && work->end - thread->ns >= SILENCE_NS &&
        (is_wait || now - work->end <= number_min((now - thread->ns) / 50, SILENCE_NS)))
        add_work(causes, work, CAUSE_WAKE, true);
}

/* A new thread was started by the one that was active last, unless a handover says better. */
static void add_handovers(struct causes *causes, uint32_t id)
{
    const struct recent *threads = &process_of(causes, id)->threads;
    const struct host_thread *facts = causes->recording->threads;
    struct recent *handovers = &causes->threads[id].handovers;

    if (causes->threads[id].node == NO_ID && handovers->count == 0 && threads->count)
        recent_use(handovers, threads->ids[0]);
    for (size_t i = 0; i < handovers->count; i++) {
        uint32_t other = handovers->ids[i];
        bool is_inferred = facts[other].caller != facts[id].caller;

        add_thread(causes, other, (struct edge){0, WAKE_NS, 0, CAUSE_HOST, is_inferred});
    }
}

void causes_of_instant(struct causes *causes, const struct point_item *point, int64_t now)
{
    uint32_t id = point->thread;
    const struct thread_state *thread = &causes->threads[id];
    enum call_role role = thread->point.role;
    bool only_waits = call_role_blocks(role) && role != CALL_FREE;

    causes->count = 0;
    causes->is_backlog = causes->has_blocked = false;
    if (thread_is_unhindered(thread) && is_prompt(now - thread->ns, thread->point.has_work)) {
        causes->options[causes->count++] = (struct option_edge){
            {0, now - thread->ns, slot_of_thread(id), CAUSE_HOST}, thread->node, thread->ns};
        return;
    }
    if (thread->node != NO_ID)
        add_thread(causes, id, (struct edge){.host_ns = CALL_NS, .cause = CAUSE_HOST});
    add_handovers(causes, id);
    if (call_role_blocks(role)) {
        add_awaited(causes, id, now);
        explain_return(causes, id, now);
    } else if (thread->point.has_work) {
        add_launch_waits(causes, id, now);
    } else if (thread->node != NO_ID && causes->count == 1 && now - thread->ns >= SILENCE_NS &&
               !thread->point.is_call) {
        add_unrecorded_wait(causes, point, now);
    }

    struct edge *edge = &settle(causes, now)->edge;
    int64_t delay_ns = edge->ns + edge->host_ns;

    if (only_waits && edge->cause == CAUSE_WAKE && now - thread->ns > JITTER_NS && delay_ns > 0 &&
        delay_ns < JITTER_NS && !edge->is_inferred)
        causes->wake_ns = causes->wake_ns ? number_min(causes->wake_ns, delay_ns) : delay_ns;
    causes->has_blocked = only_waits || (thread->point.is_call && edge->cause == CAUSE_WAKE);
    if (edge->cause == CAUSE_HOST)
        give_to_host(edge, delay_ns);
    else if (edge->cause == CAUSE_WAKE && !only_waits)
        give_to_host(edge, number_max(delay_ns - PLAIN_CALL_NS, 0));
    if (thread->has_lost_work)
        leave_unexplained(edge);
    else if (only_waits && delay_ns >= (thread->had_lost_work ? JITTER_NS : STALL_NS))
        leave_wait_unexplained(causes, now, !thread->had_lost_work);
}

static bool applies_to(const struct stream_wait *wait, const struct gpu_stream *stream,
                       const struct work_item *work)
{
    if (wait->target.stream == NO_ID)
        return wait->thread == work->thread;
    return wait->target.stream == stream->label &&
           (wait->target.device == NO_ID || wait->target.device == stream->device);
}

/*
 * A wait that names no event is for the other stream that its thread used last, a second such wait
 * for the one before that, and so on. Returns whether there was such a wait.
 */
static bool add_stream_waits(struct causes *causes, const struct work_item *work)
{
    const struct gpu_stream *stream = &causes->recording->streams[work->stream];
    struct process_state *process = &causes->processes[stream->process];
    size_t kept = 0, next = 0;
    bool is_guessed = false;

    for (size_t i = 0; i < process->wait_count; i++) {
        const struct stream_wait *wait = &process->waits[i];
        const struct past_work *awaited = NULL;

        if (!applies_to(wait, stream, work)) {
            process->waits[kept++] = *wait;
            continue;
        }
        if (wait->target.event_stream != NO_ID)
            awaited = recorded_event(causes, process, &wait->target);
        is_guessed |= wait->target.event_stream == NO_ID;
        while (wait->target.event_stream == NO_ID && !awaited && next < process->streams.count) {
            uint32_t other = process->streams.ids[next++];

            if (other != work->stream && is_own_stream(causes, other, wait->thread))
                awaited = if_ended(last_issued(causes, other, wait->target.event_ns), work->start);
        }
        add_work(causes, if_ended(awaited, work->start), CAUSE_QUEUE,
                 wait->target.event_stream == NO_ID);
    }
    process->wait_count = kept;
    return is_guessed;
}

/* A long call holds up its work, unless the stream was busy all the while. */
static void add_launch(struct causes *causes, const struct work_item *work,
                       const struct past_work *previous)
{
    bool holds_up =
        work->cause != CAUSE_COPY && (!previous || work_call_excess(work, previous->end) > 0);
    const struct recent *threads =
        &causes->processes[causes->recording->streams[work->stream].process].threads;

    if (work->is_fresh && threads->count)
        add_thread(causes, threads->ids[0],
                   (struct edge){.cause = CAUSE_LAUNCH, .is_inferred = true});
    if (work->thread != NO_ID)
        add_thread(causes, work->thread,
                   (struct edge){number_min(causes->order.latency_ns,
                                            work->start - work->overlap_ns - work->launch_ns),
                                 holds_up ? work_call_excess(work, work->launch_ns) : 0,
                                 .cause = CAUSE_LAUNCH});
}

/* Without a launch, only the device's other work can explain why work did not start sooner. */
static void add_device_work(struct causes *causes, const struct work_item *work)
{
    const struct gpu_stream *streams = causes->recording->streams;
    const struct recent *used = &causes->processes[streams[work->stream].process].streams;
    const struct past_work *last = NULL;

    for (size_t i = 0; i < used->count; i++)
        if (streams[used->ids[i]].device == streams[work->stream].device)
            last = later_ended(
                last, history_find(&causes->histories[used->ids[i]], INT64_MAX, work->start));
    add_work(causes, last, CAUSE_QUEUE, true);
}

void causes_of_work(struct causes *causes, const struct work_item *work)
{
    const struct gpu_stream *stream = &causes->recording->streams[work->stream];
    const struct past_work *previous = last_issued(causes, work->stream, INT64_MAX);
    bool is_launched = work->thread != NO_ID;

    causes->count = 0;
    causes->is_backlog = false;
    add_launch(causes, work, previous);
    add_work(causes, previous, CAUSE_QUEUE, false);

    int64_t tolerance_ns = add_stream_waits(causes, work) ? causes->order.gap_ns : JITTER_NS;

    /* The branches of a graph, and the default stream, wait for other streams with no call. */
    if (causes->count == 0 ||
        work->start - ready_ns(ready_last(causes, work->start)) > tolerance_ns) {
        const struct past_work *other =
            ended_last(causes, &causes->processes[stream->process], INT64_MAX, work->start);

        if (other && work->start - other->end <= JITTER_NS)
            add_work(causes, other, CAUSE_QUEUE, true);
        else if (!is_launched && !work->is_fresh)
            add_device_work(causes, work);
    }

    struct option_edge *last = settle(causes, work->start);
    int64_t in_call_ns = is_launched ? work_call_excess(work, last->ns) : 0;
    bool follows_hole = !is_launched || causes->threads[work->thread].had_lost_work;

    /* A copy's call does little of its own, so a long one waits for something. */
    give_to_host(&last->edge, work->cause == CAUSE_COPY && in_call_ns >= STALL_NS ? 0 : in_call_ns);
    if (number_min(last->edge.ns, work->idle_ns) >= (causes->recording->counts.launched == 0 ? 1
                                                     : follows_hole ? JITTER_NS
                                                                    : STALL_NS))
        leave_wait_unexplained(causes, work->start, !follows_hole);
}
