/* Charges the time of the path to causes, spans and work. */
#include "graph/path_pieces.h"

/* The parts of a `span_time` that the spans around a span get too. */
struct span_total {
    struct path_time under;
    int64_t stall_ns, launches, slow_call_ns;
};

struct open_span {
    uint32_t name, event;
    struct path_time *self; /* gets the time in which it is innermost */
    bool is_call, marks_step, has_site;
    int64_t judged_before_ns;
    struct path_time thread_before;
    struct span_total lead; /* of its name's total over its thread's, when it opened */
    struct site site;       /* worked out only once a call within it blocks */
};

/* A span's time is what its thread's total grows by while it is open. */
struct thread_time {
    struct span_total total;
    struct thread_time *caller; /* as in a `host_thread` */
    struct open_span *spans;
    size_t depth, capacity;
    uint32_t event; /* the latest that opened a span */
};

static inline void add_under(struct span_total *total, const struct span_total *more)
{
    path_time_add(&total->under, more->under);
    total->stall_ns += more->stall_ns;
    total->launches += more->launches;
    total->slow_call_ns += more->slow_call_ns;
}

/* An instance within another of the same name has been counted already. */
static void count_once(int64_t *total, int64_t lead, int64_t thread_total)
{
    *total = number_max(*total, lead + thread_total);
}

static ALWAYS_INLINE void close_span(struct path *path, struct thread_time *thread)
{
    const struct open_span *span = &thread->spans[--thread->depth];
    const struct span_total *now = &thread->total, *lead = &span->lead;
    struct span_time *time = &path->spans[span->name];
    int64_t judged_ns = now->under.judged_ns - span->thread_before.judged_ns;

    if (now->under.ns > span->thread_before.ns && span->event != NO_ID)
        bit_set(path->events_on_path, span->event);
    if (span->marks_step)
        return;
    count_once(&time->under.ns, lead->under.ns, now->under.ns);
    count_once(&time->under.judged_ns, lead->under.judged_ns, now->under.judged_ns);
    count_once(&time->stall_ns, lead->stall_ns, now->stall_ns);
    count_once(&time->launches, lead->launches, now->launches);
    count_once(&time->slow_call_ns, lead->slow_call_ns, now->slow_call_ns);
    if (judged_ns > 0 && (time->longest_ns == 0 || span->judged_before_ns <= time->first_from_ns)) {
        time->first_from_ns = span->judged_before_ns;
        time->first_to_ns = path->judged_ns;
    }
    if (judged_ns > 0 && judged_ns >= time->longest_ns) {
        time->longest_ns = judged_ns;
        time->longest_from_ns = span->judged_before_ns;
        time->parent = thread->depth ? span[-1].name : NO_ID;
    }
}

/* What an autograd thread does also lies under the spans of the thread that called it. */
static ALWAYS_INLINE void charge_thread(struct path *path, struct thread_time *thread,
                                        struct path_time under, bool in_stall)
{
    const struct thread_time *inner = thread->depth ? thread : thread->caller;
    const struct open_span *innermost = inner->depth ? &inner->spans[inner->depth - 1] : NULL;
    struct span_total time = {under, in_stall ? under.judged_ns : 0};

    time.slow_call_ns = innermost && innermost->is_call ? time.stall_ns : 0;
    add_under(&thread->total, &time);
    if (thread->caller != thread)
        add_under(&thread->caller->total, &time);
    path_time_add(innermost ? innermost->self : &path->no_span.self, under);
    path->stall_ns += time.stall_ns;
}

static void charge(struct path *path, struct thread_time *threads, const struct node *node,
                   struct piece pieces[PIECES])
{
    bool is_judged = path_covers(path, node) && !node->is_captured;
    struct path_time times[PIECES];

    for (size_t i = 0; i < PIECES; i++) {
        bool is_backlog = i == ON_EDGE && node->is_backlog;

        times[i] =
            (struct path_time){pieces[i].ns, is_judged && !is_backlog ? pieces[i].scope_ns : 0};
        path_time_add(&path->causes[pieces[i].cause], times[i]);
        path->judged_ns += times[i].judged_ns;
        pieces[i].is_judged = times[i].judged_ns > 0;
        path->backlog_ns += is_backlog ? pieces[i].scope_ns : 0;
    }
    path->waits +=
        is_judged && node->is_in_scope && node->has_blocked && node->edges[0].cause == CAUSE_WAKE;
    if (times[ON_HOST].ns)
        charge_thread(path, &threads[node->thread], times[ON_HOST], node->in_stall);
    if (!node_is_work(node))
        return;

    struct work_time *totals[] = {
        &path->work[node->name],
        &path->classes[intern_scope(&path->graph.recording.work_names, node->name)]};

    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        path_time_add(&totals[i]->time, times[IN_WORK]);
        totals[i]->cause = node->cause;
        totals[i]->count++;
        totals[i]->judged_count += is_judged && node->is_in_scope;
    }
    bit_set(path->events_on_path, node->event);
}

static ALWAYS_INLINE void follow_spans(struct path *path, struct thread_time *thread,
                                       uint32_t depth, uint32_t name, uint32_t event)
{
    while (thread->depth > kept_depth(depth, name))
        close_span(path, thread);
    if (name == NO_ID)
        return;
    ALLOC_GROW(thread->spans, thread->capacity, depth);

    const struct span_name *facts = &path->graph.recording.spans[name];
    const struct span_total *now = &thread->total;
    struct open_span *span = &thread->spans[thread->depth++];
    struct span_time *time = &path->spans[name];

    span->name = name;
    span->event = event;
    span->self = facts->marks_step ? &path->no_span.self : &time->self;
    span->is_call = facts->kind == KIND_CALL && !facts->marks_step;
    span->marks_step = facts->marks_step;
    span->has_site = false;
    span->judged_before_ns = path->judged_ns;
    span->thread_before = now->under;
    span->lead = (struct span_total){
        {time->under.ns - now->under.ns, time->under.judged_ns - now->under.judged_ns},
        time->stall_ns - now->stall_ns,
        time->launches - now->launches,
        time->slow_call_ns - now->slow_call_ns};
}

static inline void count_launch(struct path *path, struct thread_time *thread,
                                const struct node *node)
{
    thread->total.launches++;
    thread->caller->total.launches += thread->caller != thread;
    path->all_launches++;
    path->launches += node->is_in_scope && (path->judged_steps == 0 || path_covers(path, node));
}

static void follow_instant(struct path *path, struct thread_time *thread, const struct node *node)
{
    if (node->event != NO_ID)
        thread->event = node->event;
    follow_spans(path, thread, node->depth, node->name, node->event);
    if (node->is_launch)
        count_launch(path, thread, node);
}

static struct site innermost_site(const struct recording *recording, struct thread_time *thread)
{
    size_t known = thread->depth;

    while (known && !thread->spans[known - 1].has_site)
        known--;

    struct site site = known ? thread->spans[known - 1].site : NO_SITE;

    for (; known < thread->depth; known++) {
        struct open_span *span = &thread->spans[known];

        site = span->site = site_within(recording, site, span->name);
        span->has_site = true;
    }
    return site;
}

/*
 * An inferred edge takes the path away from the thread or stream of its node, where it would
 * otherwise have stayed. So the stretch that the edge bridges rests on inference. Returns its
 * start.
 */
static int64_t bridged_since(const struct node *node, const int64_t *slot_ns)
{
    int64_t since_ns = node->ns - node->edges[0].ns - node->edges[0].host_ns;
    int64_t recorded_ns = INT64_MIN;

    for (size_t i = 1; i < node->edge_count; i++)
        if (!node->edges[i].is_inferred)
            recorded_ns = number_max(recorded_ns, slot_ns[node->edges[i].slot]);
    return recorded_ns == INT64_MIN ? since_ns : number_min(recorded_ns, since_ns);
}

static inline void hand_over(const struct path *path, struct path_piece piece)
{
    if (path->on_piece && piece.ns > 0)
        path->on_piece(path->context, piece);
}

static void hand_over_pieces(const struct path *path, const struct node *node,
                             const struct piece pieces[PIECES], int64_t end_ns)
{
    int64_t start_ns = end_ns - pieces[ON_HOST].ns - pieces[ON_EDGE].ns - pieces[IN_WORK].ns;

    for (size_t i = 0; path->on_piece && i < PIECES; start_ns += pieces[i++].ns)
        hand_over(path,
                  (struct path_piece){start_ns, pieces[i].ns, pieces[i].cause,
                                      pieces[i].cause == CAUSE_HOST ? node->thread : NO_ID,
                                      i == IN_WORK ? node->name : NO_ID, pieces[i].is_judged});
}

/* `reached_ns` is NULL if the row is not on the path. */
static void follow_row(struct path *path, struct thread_time *thread, const struct node *row,
                       int64_t *reached_ns)
{
    const struct follower *next = nodes_followers(&path->graph.nodes),
                          *end = next + row->follower_count;
    bool is_judged = row->is_in_scope && path_covers(path, row) && !row->is_captured;
    int64_t now = row->ns - row->edges[0].host_ns;

    for (; next < end; next++) {
        if (reached_ns) {
            int64_t ns = reach(reached_ns, now += next->delay_ns);
            struct path_time time = {ns, is_judged ? ns : 0};

            path_time_add(&path->causes[CAUSE_HOST], time);
            path->judged_ns += time.judged_ns;
            charge_thread(path, thread, time, row->in_stall);
            if (path->on_piece)
                hand_over(path, (struct path_piece){now - ns, ns, CAUSE_HOST, row->thread, NO_ID,
                                                    is_judged});
        }
        follow_spans(path, thread, next->depth, next->name, follower_event(*next, &thread->event));
        if (next->has_work)
            count_launch(path, thread, row);
    }
}

void path_measure(struct path *path)
{
    struct graph *graph = &path->graph;
    struct thread_time *threads = alloc_zeroed(graph->recording.thread_count, sizeof *threads);
    int64_t *slot_ns = alloc_zeroed(graph->slot_count, sizeof *slot_ns);
    int64_t reached_ns = path->start_ns;
    int64_t inferred_until = path->start_ns;
    const struct node *node;

    for (size_t i = 0; i < graph->recording.thread_count; i++)
        threads[i].caller = &threads[graph->recording.threads[i].caller];
    nodes_rewind(&graph->nodes);
    for (uint32_t number = 0; (node = nodes_next(&graph->nodes)); number++) {
        bool is_on_path = bit_is_set(path->nodes_on_path, number);

        if (node->follower_count) {
            follow_row(path, &threads[node->thread], node, is_on_path ? &reached_ns : NULL);
        } else if (is_on_path) {
            struct piece pieces[PIECES];

            cut_into_pieces(path, node, &reached_ns, pieces);
            charge(path, threads, node, pieces);
            hand_over_pieces(path, node, pieces, reached_ns);
            if (node->edges[0].is_inferred && node->ns > inferred_until) {
                int64_t ns = node->ns - number_max(bridged_since(node, slot_ns), inferred_until);
                bool is_judged = node->is_in_scope && path_covers(path, node);

                path_time_add(&path->inferred, (struct path_time){ns, is_judged ? ns : 0});
                inferred_until = node->ns;
            }
        }
        if (node->has_blocked && node->is_in_scope)
            blocking_calls_add(
                &path->blocking_calls, innermost_site(&graph->recording, &threads[node->thread]),
                node->ns - slot_ns[node->slot], is_on_path && node->edges[0].cause == CAUSE_WAKE);
        if (!node_is_work(node) && !node->follower_count)
            follow_instant(path, &threads[node->thread], node);
        slot_ns[node->slot] = node->ns + node->dur_ns;
    }
    path->causes[CAUSE_UNRECORDED].ns += path->end_ns - reached_ns;
    hand_over(path, (struct path_piece){reached_ns, path->end_ns - reached_ns, CAUSE_UNRECORDED,
                                        NO_ID, NO_ID});
    path->inferred.judged_ns = number_min(path->inferred.judged_ns, path->judged_ns);
    for (size_t i = 0; i < graph->recording.thread_count; i++)
        free(threads[i].spans);
    free(threads);
    free(slot_ns);
}
