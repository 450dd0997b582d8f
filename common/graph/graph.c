#include "graph/graph.h"

#include "base/median.h"
#include "graph/causes.h"
#include "graph/handovers.h"

/* A pause is a stall from STALL_NS on, or from this part of the median step if that is less. */
enum { STALL_PART = 20, SHORTEST_STALL_NS = 150 * MICROSECOND };

struct builder {
    struct graph *graph;
    const struct recording *recording;
    struct causes causes;
    int64_t stall_ns, window_until;
    uint32_t step;                  /* where steps name no process */
    const struct sorted_item *item; /* the next; or NULL */
    struct work_item work;          /* the next */
    int64_t row_until; /* how late an instant can be, and join a row after the latest one */
    size_t next_point; /* where the point after the latest is stored */
    struct node *node; /* has room for any edges */
    uint32_t trail[TRAIL_BLOCK];
};

static void flush_trail(struct builder *builder)
{
    spill_buffer_put(&builder->graph->trail,
                     (struct text){(const char *)builder->trail, sizeof builder->trail});
}

/* Returns the number of the node that was added last. */
static inline uint32_t number_node(struct builder *builder, uint32_t cause)
{
    struct graph *graph = builder->graph;

    builder->trail[graph->node_count++ % TRAIL_BLOCK] = cause;
    if (graph->node_count % TRAIL_BLOCK == 0)
        flush_trail(builder);
    return graph->node_count - 1;
}

/* For a node that the run is not over before, and that has no number yet. */
static void reach_end(struct graph *graph, int64_t ns, uint32_t process, uint32_t thread)
{
    if (ns < graph->last_ns)
        return;
    graph->last_ns = ns;
    graph->last_node = graph->node_count;
    graph->last_process = process;
    graph->last_thread = thread;
}

/* Gives the node the edges that have been worked out, and returns its number. */
static ALWAYS_INLINE uint32_t finish_node(struct builder *builder, struct node *node)
{
    struct graph *graph = builder->graph;
    const struct causes *causes = &builder->causes;

    node->edge_count = (uint8_t)causes->count;
    for (size_t i = 0; i < causes->count; i++)
        node->edges[i] = causes->options[i].edge;
    nodes_add(&graph->nodes, node);
    builder->causes.first_ns = graph->first_ns = number_min(graph->first_ns, node->ns);
    if (node->is_end)
        reach_end(graph, node->ns + node->dur_ns, node->process, node->thread);
    return number_node(builder, causes->options[0].node);
}

static uint32_t step_of(const struct builder *builder, uint32_t process)
{
    uint32_t own = builder->causes.processes[process].step;

    return own == NO_ID ? builder->step : own;
}

/* As in span-filter, a thread goes by its own windows, else by its process's, else by all. */
static int64_t window_end(const struct builder *builder, const struct node *node)
{
    const struct recording *recording = builder->recording;
    const struct thread_state *states = builder->causes.threads;

    if (name_choice_is_empty(&recording->scope->windows))
        return INT64_MAX;
    if (node->thread == NO_ID)
        return INT64_MIN;

    uint32_t caller = recording->threads[node->thread].caller;

    if (recording->threads[node->thread].has_windows || recording->threads[caller].has_windows)
        return number_max(states[node->thread].window_until, states[caller].window_until);
    return recording->processes[node->process].has_windows
               ? builder->causes.processes[node->process].window_until
               : builder->window_until;
}

/* Whether the node's stretch of host time is in the scope. */
static inline bool is_in_scope(const struct builder *builder, const struct node *node,
                               int64_t start, int64_t end)
{
    const struct recording *recording = builder->recording;

    return end >= recording->from_ns && start < recording->to_ns &&
           start < window_end(builder, node) &&
           (node->step == NO_ID ? !recording->scope->phase
                                : recording->steps[node->step].is_chosen);
}

static bool may_end_run(const struct recording *recording, uint32_t thread, int64_t now)
{
    return recording->threads[thread].may_end && now <= recording->threads[thread].evident_ns &&
           !recording->scope->devices.count;
}

/* The latest time at which an instant would have the step and the flags of this one, and be judged
 * as it is. */
static int64_t alike_until(const struct builder *builder, const struct node *node)
{
    const struct recording *recording = builder->recording;
    int64_t stall_until = builder->causes.threads[node->thread].stall_until, until = INT64_MAX;
    int64_t last_times[] = {node->step == NO_ID ? INT64_MAX : recording->steps[node->step].end,
                            recording->threads[node->thread].evident_ns,
                            stall_until,
                            recording->from_ns - 1,
                            recording->to_ns - 1,
                            number_max(window_end(builder, node), node->ns) - 1,
                            builder->graph->first_launch_ns,
                            builder->graph->last_work_ns};

    if (node->in_stall != (node->ns <= stall_until) ||
        node->is_in_scope != is_in_scope(builder, node, node->ns, node->ns))
        return INT64_MIN;
    for (size_t i = 0; i < COUNT_OF(last_times); i++)
        if (last_times[i] >= node->ns)
            until = number_min(until, last_times[i]);
    return until;
}

static void follow_call(struct builder *builder, const struct whole_point *whole)
{
    const struct point_item *point = &whole->point;
    struct thread_state *thread = &builder->causes.threads[point->thread];
    struct process_state *process =
        &builder->causes.processes[builder->recording->threads[point->thread].process];

    if (point->has_work) {
        thread->had_lost_work = thread->has_lost_work;
        thread->has_lost_work = false;
        process->launches++;
    }
    if (!point->role)
        return;
    thread->target = whole->target;
    thread->has_lost_work |= point->role == CALL_LAUNCH && !point->is_captured;
    process->is_capturing = point->is_captured;
    if (point->role != CALL_STREAM_WAIT || point->is_captured)
        return;
    if (process->wait_count == WAIT_LIMIT)
        memmove(process->waits, process->waits + 1, --process->wait_count * sizeof *process->waits);
    process->waits[process->wait_count++] = (struct stream_wait){point->thread, thread->target};
}

static void add_instant(struct builder *builder, const struct whole_point *whole)
{
    const struct point_item *point = &whole->point;
    int64_t now = whole->ns;
    const struct recording *recording = builder->recording;
    const struct host_thread *facts = &recording->threads[point->thread];
    struct causes *causes = &builder->causes;
    struct thread_state *thread = &causes->threads[point->thread];
    struct process_state *process = &causes->processes[facts->process];
    uint32_t step = step_of(builder, facts->process);
    const struct edge *edge = &causes->options[0].edge;

    causes_of_instant(causes, point, now);

    /* If the thread was waiting, only what is left of its pause can be a stall. */
    if (edge->slot != slot_of_thread(point->thread) &&
        thread->stall_until < now - edge->host_ns + builder->stall_ns)
        thread->stall_until = INT64_MIN;

    struct node *node = builder->node;

    *node =
        (struct node){.ns = now,
                      .slot = slot_of_thread(point->thread),
                      .process = facts->process,
                      .thread = point->thread,
                      .step = step != NO_ID && now <= recording->steps[step].end ? step : NO_ID,
                      .name = point->name,
                      .event = point->event,
                      .depth = point->depth,
                      .next_point = builder->next_point,
                      .is_end = may_end_run(recording, point->thread, now),
                      .is_launch = point->has_work,
                      .is_captured = process->is_capturing,
                      .is_backlog = causes->is_backlog,
                      .in_stall = now <= thread->stall_until || edge->host_ns >= builder->stall_ns,
                      .has_blocked = causes->has_blocked};

    node->is_in_scope = is_in_scope(builder, node, causes->options[0].ns, now);
    thread->node = finish_node(builder, node);
    if (point->event != NO_ID)
        thread->event = point->event;
    thread->ns = now;
    if (thread->point.role == CALL_SYNC_DEVICE || thread->point.role == CALL_SYNC_STREAM)
        thread->has_lost_work = thread->had_lost_work = false;
    thread->point = *point;
    thread->copy = NULL;
    thread->handovers.count = 0;
    recent_use(&process->threads, point->thread);
    follow_call(builder, whole);
    if (thread_is_unhindered(thread) && !point->is_window)
        builder->row_until = alike_until(builder, node);
}

static void add_point(struct builder *builder, const struct whole_point *whole)
{
    const struct point_item *point = &whole->point;
    const struct host_thread *facts = &builder->recording->threads[point->thread];

    builder->row_until = INT64_MIN;
    if (facts->is_in_graph)
        add_instant(builder, whole);
    if (!point->is_window)
        return;

    int64_t *ends[] = {&builder->causes.threads[point->thread].window_until,
                       &builder->causes.processes[facts->process].window_until,
                       &builder->window_until};

    for (size_t i = 0; i < COUNT_OF(ends); i++)
        *ends[i] = number_max(*ends[i], point->end);
}

static void add_work(struct builder *builder, const struct work_item *work)
{
    const struct recording *recording = builder->recording;
    struct graph *graph = builder->graph;
    struct causes *causes = &builder->causes;
    uint32_t id = recording->streams[work->stream].process;
    struct process_state *process = &causes->processes[id];
    bool is_launched = work->thread != NO_ID;
    int64_t host_ns = is_launched ? work->launch_ns : work->start;

    causes_of_work(causes, work);

    const struct past_work *past = history_add(
        &causes->histories[work->stream],
        (struct past_work){work->issued_ns, work->end, graph->node_count, 0, process->launches});
    struct node *node = builder->node;

    *node = (struct node){.ns = work->start,
                          .dur_ns = work->end - work->start,
                          .slot = past->slot,
                          .process = id,
                          .thread = work->thread,
                          .step = work->has_step ? step_of(builder, id) : NO_ID,
                          .name = work->name,
                          .event = work->event,
                          .choices = work->choices,
                          .cause = work->cause,
                          .is_end = work->is_end &&
                                    (!is_launched || recording->threads[work->thread].may_end),
                          .is_backlog = causes->is_backlog,
                          .in_stall = causes->options[0].edge.host_ns >= builder->stall_ns};

    node->is_in_scope = is_in_scope(builder, node, host_ns, host_ns);
    finish_node(builder, node);
    if (work->in_corrupt && node->step != NO_ID)
        graph->recording.steps[node->step].has_corrupt_work = true;
    recent_use(&process->streams, work->stream);
    if (!is_launched)
        return;
    causes->stream_callers[work->stream] = recording->threads[work->thread].caller;
    causes->threads[work->thread].stream = work->stream;
    if (work->cause == CAUSE_COPY && causes->threads[work->thread].ns == work->launch_ns) {
        causes->threads[work->thread].copy = past;
        builder->row_until = INT64_MIN;
    }
}

static void begin_step(struct builder *builder, uint32_t step)
{
    const struct recording *recording = builder->recording;
    const struct threads *ids = &recording->backward.ids;
    uint32_t pid = recording->steps[step].pid;

    if (pid == NO_ID) {
        builder->step = step;
        return;
    }

    uint32_t process = intern_find(&ids->processes, intern_find(&ids->tracks, 0, TEXT("")),
                                   intern_text(&recording->labels, pid));

    if (process < recording->process_count)
        builder->causes.processes[process].step = step;
}

static void add_loss(struct builder *builder, uint32_t thread, int64_t now)
{
    struct recording *recording = &builder->graph->recording;
    const struct host_process *process = &recording->processes[recording->threads[thread].process];
    uint32_t step = step_of(builder, recording->threads[thread].process);

    if (step == NO_ID || now > recording->steps[step].end)
        return;
    if (process->unanswered && now >= process->first_unanswered_ns)
        recording->steps[step].is_unfinished = true;
    else
        recording->steps[step].has_lost_work = true;
}

static void take_item(struct builder *builder, const struct sorted_item *item)
{
    const void *bytes = item->bytes;
    const struct pause_item *pause = bytes;
    const struct handover_item *handover = bytes;
    int64_t now = item->key.major;

    builder->row_until = INT64_MIN;
    switch (item->key.minor) {
    case ITEM_POINT:
        add_point(builder, bytes);
        builder->row_until = INT64_MIN; /* The next follower may be of another thread. */
        break;
    case ITEM_HANDOVER:
        if (builder->causes.threads[handover->other].node != NO_ID)
            recent_use(&builder->causes.threads[handover->thread].handovers, handover->other);
        break;
    case ITEM_STEP:
        begin_step(builder, *(const uint32_t *)bytes);
        break;
    case ITEM_LOSS:
        add_loss(builder, *(const uint32_t *)bytes, now);
        break;
    default:
        if (pause->until - now >= builder->stall_ns)
            builder->causes.threads[pause->thread].stall_until = pause->until;
    }
}

/* The time from which a point comes after the next item, or the next work. */
static int64_t due_ns(const struct builder *builder)
{
    const struct sorted_item *item = builder->item;
    int64_t ns = item ? item->key.major + (item->key.minor != ITEM_HANDOVER) : INT64_MAX;

    return builder->work.issued_ns < ns ? builder->work.issued_ns + 1 : ns;
}

/* Takes all that comes before a point at this time. */
static void take_due(struct builder *builder, int64_t now)
{
    struct recording *recording = &builder->graph->recording;

    while (due_ns(builder) <= now) {
        if (builder->item && builder->item->key.major <= builder->work.issued_ns) {
            take_item(builder, builder->item);
            builder->item = sorter_next(recording->items);
        } else {
            add_work(builder, &builder->work);
            work_order_next(recording, &builder->work);
        }
    }
}

/* Makes one node of as many followers as can form a row, and returns how many those are. */
static size_t add_row(struct builder *builder, uint32_t id, const struct follower *followers,
                      size_t most)
{
    const struct host_thread *facts = &builder->recording->threads[id];
    struct thread_state *thread = &builder->causes.threads[id];
    int64_t ns = thread->ns, until = number_min(builder->row_until, due_ns(builder) - 1);
    uint32_t launches = 0, event = thread->event;
    bool is_in_launch = thread->point.has_work;
    size_t count = 0;

    for (; count < most; count++) {
        struct follower next = followers[count];

        if (next.is_whole || ns + next.delay_ns > until || !is_prompt(next.delay_ns, is_in_launch))
            break;
        ns += next.delay_ns;
        event += next.events_on;
        launches += is_in_launch = next.has_work;
    }
    if (count == 0)
        return 0;
    nodes_add_row(&builder->graph->nodes, count, ns - thread->ns);
    if (may_end_run(builder->recording, id, ns))
        reach_end(builder->graph, ns, facts->process, id);
    thread->node = number_node(builder, thread->node);
    thread->ns = ns;
    thread->event = event;
    thread->point.has_work = is_in_launch;
    thread->point.is_call = followers[count - 1].is_call;
    thread->had_lost_work &= launches == 0;
    builder->causes.processes[facts->process].launches += launches;
    return count;
}

static void add_follower(struct builder *builder, uint32_t id, struct follower follower,
                         int64_t now)
{
    uint32_t event = follower_event(follower, &builder->causes.threads[id].event);

    add_point(builder,
              &(struct whole_point){.ns = now,
                                    {id, follower.depth, follower.name, event,
                                     .is_call = follower.is_call, .has_work = follower.has_work}});
}

static void take_all(struct builder *builder, struct recording *recording)
{
    struct bare_spool *spool = &recording->points.spool;
    uint32_t thread = NO_ID;
    int64_t now = 0;

    builder->item = sorter_next(recording->items);
    work_order_next(recording, &builder->work);
    bare_spool_rewind(spool);
    for (const struct follower *next; (next = bare_spool_peek(spool));) {
        const struct whole_point *whole = next->is_whole ? (const void *)next : NULL;
        size_t count, size = whole ? sizeof *whole : sizeof *next;

        now = whole ? whole->ns : now + next->delay_ns;
        take_due(builder, now);
        builder->next_point += size;
        if (whole) {
            thread = whole->point.thread;
            add_point(builder, whole);
        } else if ((count = add_row(builder, thread, next,
                                    size_min(bare_spool_left(spool) / size, FOLLOWER_LIMIT)))) {
            now = builder->causes.threads[thread].ns;
            builder->next_point += (count - 1) * size;
            size *= count;
        } else {
            add_follower(builder, thread, *next, now);
        }
        bare_spool_skip(spool, size);
    }
    take_due(builder, INT64_MAX - 1);
    timed_rows_free(&recording->work_by_issue);
    sorter_free(recording->items);
    recording->items = NULL;
}

static int64_t shortest_stall(const struct recording *recording)
{
    double *lengths = alloc_zeroed(recording->step_count, sizeof *lengths);

    for (size_t i = 0; i < recording->step_count; i++)
        lengths[i] = (double)recording->steps[i].end - (double)recording->steps[i].start;

    double part = median_of(lengths, recording->step_count) / STALL_PART;

    free(lengths);
    return part < STALL_NS ? (int64_t)(part > SHORTEST_STALL_NS ? part : SHORTEST_STALL_NS)
                           : STALL_NS;
}

static void causes_init(struct causes *causes, struct graph *graph)
{
    struct recording *recording = &graph->recording;
    size_t processes = size_max(recording->process_count, 1);

    causes->recording = recording;
    causes->order = work_order_find(recording);
    graph->first_launch_ns = causes->order.first_launch_ns;
    graph->first_launched_work_ns = causes->order.first_launched_work_ns;
    graph->last_work_ns = causes->order.last_work_ns;
    graph->slot_count = slot_of_thread((uint32_t)recording->thread_count);
    causes->histories = histories_new(recording, &graph->slot_count);
    causes->threads = alloc_zeroed(recording->thread_count, sizeof *causes->threads);
    causes->processes = alloc_zeroed(processes, sizeof *causes->processes);
    causes->stream_callers = alloc_zeroed(recording->stream_keys.count, sizeof(uint32_t));
    for (size_t i = 0; i < recording->thread_count; i++)
        causes->threads[i] = (struct thread_state){
            .node = NO_ID, .stream = NO_ID, .stall_until = INT64_MIN, .window_until = INT64_MIN};
    for (size_t i = 0; i < processes; i++) {
        causes->processes[i].step = NO_ID;
        causes->processes[i].window_until = INT64_MIN;
    }
}

bool graph_build(struct graph *graph)
{
    struct recording *recording = &graph->recording;
    struct builder *builder = alloc_zeroed(1, sizeof *builder);

    recording_finish(recording);
    handovers_find(recording);
    nodes_init(&graph->nodes, &recording->points.spool, recording->memory);
    graph->trail.memory = recording->memory;
    graph->last_node = NO_ID;
    graph->first_ns = TIME_LIMIT;
    graph->last_ns = -TIME_LIMIT;
    builder->graph = graph;
    builder->node = alloc_zeroed(1, node_size(EDGE_LIMIT));
    builder->recording = recording;
    builder->stall_ns = shortest_stall(recording);
    builder->window_until = INT64_MIN;
    builder->step = NO_ID;
    causes_init(&builder->causes, graph);
    take_all(builder, recording);
    flush_trail(builder);
    histories_free(builder->causes.histories);
    free(builder->causes.threads);
    free(builder->causes.processes);
    free(builder->causes.stream_callers);
    free(builder->node);
    free(builder);
    return graph->last_node != NO_ID;
}

void graph_free(struct graph *graph)
{
    nodes_free(&graph->nodes);
    spill_buffer_free(&graph->trail);
    recording_free(&graph->recording);
}
