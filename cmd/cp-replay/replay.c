#include "replay.h"

#include <math.h>

#include "base/error.h"

struct thread {
    uint32_t *bits; /* at each depth, the changes that apply to the open spans */
    size_t capacity;
    uint32_t depth;
};

struct replay {
    struct path *path;
    const struct changes *changes;
    size_t count;   /* of outcomes */
    int64_t *slots; /* a time for each outcome */
    struct thread *threads;
    uint32_t *span_bits, *work_bits; /* by name */
    double work_factors[CHANGE_LIMIT], host_factors[CHANGE_LIMIT];
    uint32_t stall_bits, launching_bits, collective_bits;
    uint32_t roof_bits;
    bool changes_spans;
    size_t without_waits;                                      /* that outcome, or 0 */
    int64_t ready_ns[OUTCOME_LIMIT], latest_ns[OUTCOME_LIMIT]; /* of one edge, and of all so far */
    int64_t never_ns[OUTCOME_LIMIT];                           /* of none */

    /* How far the process that the path runs through has come, and any other. */
    int64_t reached_ns[OUTCOME_LIMIT], others_ns[OUTCOME_LIMIT];
    bool is_judged; /* the latest node of that process */
    struct outcome *outcomes;
};

static void mark_work(struct replay *replay, const struct change *change, uint32_t bit)
{
    const struct intern *names = &replay->path->graph.recording.work_names;

    for (uint32_t id = 0; id < names->count; id++)
        if (change->kind == CHANGE_GPU || change->kind == CHANGE_BOTH ||
            (change->kind == CHANGE_KERNEL && change->id == id) ||
            (change->kind == CHANGE_CLASS && change->id == intern_scope(names, id)))
            replay->work_bits[id] |= bit;
}

static void mark_changes(struct replay *replay)
{
    const struct recording *recording = &replay->path->graph.recording;
    for (size_t i = 0; i < replay->changes->count; i++) {
        const struct change *change = &replay->changes->items[i];
        uint32_t bit = UINT32_C(1) << i;

        replay->work_factors[i] = change->factor;
        replay->host_factors[i] = change->kind == CHANGE_BOTH ? 0 : change->factor;
        mark_work(replay, change, bit);
        replay->changes_spans |= change_is_of_span(change);
        for (uint32_t id = 0; change_is_of_span(change) && id < recording->span_names.count; id++)
            if (change_names_span(change, recording, id))
                replay->span_bits[id] |= bit;
        if (change->kind == CHANGE_ROOF || change->kind == CHANGE_ROOFS)
            replay->roof_bits |= bit;
        else if (change->kind == CHANGE_WAITS)
            replay->without_waits = 1 + i;
        else if (change->kind == CHANGE_STALLS)
            replay->stall_bits |= bit;
        else if (change->kind == CHANGE_LAUNCHES || change->kind == CHANGE_BOTH)
            replay->launching_bits |= bit;
        else if (change->kind == CHANGE_COMMUNICATION)
            replay->collective_bits |= bit;
    }
}

/* As llround(), which is a call. The number is the largest below a half. */
static inline int64_t rounded(double value)
{
    return (int64_t)(value + copysign(0.49999999999999994, value));
}

/* Corrects times that include a duration, for the changes in `bits` that scale it. */
static inline void scale(const struct replay *replay, int64_t *times, int64_t ns, uint32_t bits,
                         const double *factors)
{
    double together = 1;

    for (; bits && ns; bits &= bits - 1) {
        int place = __builtin_ctz(bits);
        double factor = factors[place];

        if (replay->changes->are_given)
            together *= factor;
        else if (factor == 0)
            times[1 + place] -= ns;
        else
            times[1 + place] += rounded((double)ns * (factor - 1));
    }
    if (together == 1)
        return;
    if ((double)times[1] + (double)ns * together > (double)TIME_LIMIT)
        die("the changed run would last over 126 years; give smaller factors");
    times[1] += rounded((double)ns * (together - 1));
}

static inline void advance_host(const struct replay *replay, int64_t *times, int64_t ns,
                                uint32_t bits)
{
    for (size_t i = 0, count = replay->count; i < count; i++)
        times[i] += ns;
    scale(replay, times, ns, bits, replay->host_factors);
}

static uint32_t open_bits(const struct thread *thread)
{
    return thread->depth ? thread->bits[thread->depth] : 0;
}

/* What an autograd thread does also lies under the spans of the thread that called it. */
static inline uint32_t outer_bits(const struct replay *replay, const struct node *node)
{
    uint32_t caller = replay->path->graph.recording.threads[node->thread].caller;

    return (caller == node->thread ? 0 : open_bits(&replay->threads[caller])) |
           (node->in_stall ? replay->stall_bits : replay->launching_bits);
}

static inline uint32_t host_bits(const struct replay *replay, const struct node *node)
{
    if (node->thread == NO_ID || !node->is_in_scope)
        return 0;
    return open_bits(&replay->threads[node->thread]) | outer_bits(replay, node);
}

/* The change of all roofs has another factor for each row, which this sets. */
static uint32_t roof_bits(struct replay *replay, const struct node *node)
{
    const struct roof_row *row = roofs_find(&replay->changes->roofs, node);
    uint32_t bits = 0;

    for (uint32_t rest = row && row->has_cost ? replay->roof_bits : 0; rest; rest &= rest - 1) {
        int place = __builtin_ctz(rest);
        const struct change *change = &replay->changes->items[place];

        if (change->kind == CHANGE_ROOFS || row == &replay->changes->roofs.rows[change->id]) {
            replay->work_factors[place] = row->share;
            bits |= UINT32_C(1) << place;
        }
    }
    return bits;
}

static uint32_t work_bits(struct replay *replay, const struct node *node)
{
    if (!node->is_in_scope)
        return 0;
    return (replay->changes->are_given ? node->choices : roof_bits(replay, node)) |
           replay->work_bits[node->name] |
           (node->cause == CAUSE_COLLECTIVE ? replay->collective_bits : 0);
}

/* Returns the changes that apply to the spans that are open afterwards. */
static inline uint32_t follow_spans(const struct replay *replay, struct thread *thread,
                                    uint32_t depth, uint32_t name)
{
    thread->depth = kept_depth(depth, name);
    if (name == NO_ID)
        return open_bits(thread);

    uint32_t bits = open_bits(thread) | replay->span_bits[name];

    ALLOC_GROW(thread->bits, thread->capacity, depth + 1);
    return thread->bits[++thread->depth] = bits;
}

/* The times at which the edge is ready, but for its own `ns`. */
static inline const int64_t *times_of_cause(struct replay *replay, const struct node *node,
                                            const struct edge *edge)
{
    const int64_t *cause = &replay->slots[edge->slot * replay->count];
    bool is_dropped =
        replay->without_waits && node->has_blocked && node->is_in_scope && edge->slot != node->slot;

    if (edge->host_ns == 0 && !is_dropped)
        return cause;
    memcpy(replay->ready_ns, cause, replay->count * sizeof *cause);
    advance_host(replay, replay->ready_ns, edge->host_ns, host_bits(replay, node));
    if (is_dropped)
        replay->ready_ns[replay->without_waits] = -TIME_LIMIT - edge->ns;
    return replay->ready_ns;
}

static void replay_node(struct replay *replay, const struct node *node, int64_t *times)
{
    const int64_t *latest = replay->never_ns;
    size_t count = replay->count;

    for (size_t left = node->edge_count; left-- > 0;) {
        const int64_t *cause = times_of_cause(replay, node, &node->edges[left]);
        int64_t ns = node->edges[left].ns + node->dur_ns;
        int64_t *result = left ? replay->latest_ns : times; /* An edge may name the node's slot. */

        for (size_t i = 0; i < count; i++)
            result[i] = number_max(latest[i], cause[i] + ns);
        latest = result;
    }
    if (node_is_work(node))
        scale(replay, times, node->dur_ns, work_bits(replay, node), replay->work_factors);
    else if (replay->changes_spans)
        follow_spans(replay, &replay->threads[node->thread], node->depth, node->name);
}

/* A given factor is rounded for each instant. The others are 0 on the host, and need no rounding,
 * so instants under the same changes are replayed as one. */
static void replay_row(struct replay *replay, const struct node *row, int64_t *times)
{
    const struct follower *followers =
        replay->changes_spans ? nodes_followers(&replay->path->graph.nodes) : NULL;
    struct thread *thread = &replay->threads[row->thread];
    uint32_t in_scope = row->is_in_scope ? UINT32_MAX : 0, outer = outer_bits(replay, row);
    uint32_t bits = host_bits(replay, row);
    int64_t ns = followers ? 0 : row->edges[0].host_ns;

    for (size_t i = 0, count = followers ? row->follower_count : 0; i < count; i++) {
        const struct follower *next = &followers[i];
        uint32_t after = (follow_spans(replay, thread, next->depth, next->name) | outer) & in_scope;

        ns += next->delay_ns;
        if (after != bits || (bits && replay->changes->are_given)) {
            advance_host(replay, times, ns, bits);
            ns = 0;
            bits = after;
        }
    }
    advance_host(replay, times, ns, bits);
}

/* The judged time is what `reached_ns` grows by while this is on. */
static void set_judged(struct replay *replay, bool is_judged)
{
    for (size_t i = 0; is_judged != replay->is_judged && i < replay->count; i++) {
        int64_t ns = replay->reached_ns[i] - replay->path->graph.first_ns;

        replay->outcomes[i].judged_ns += is_judged ? -ns : ns;
    }
    replay->is_judged = is_judged;
}

/* Steps are those of the process that the path runs through. */
static void measure(struct replay *replay, const struct node *node, const int64_t *times)
{
    bool is_followed = node->process == replay->path->graph.last_process;
    int64_t *reached_ns = is_followed ? replay->reached_ns : replay->others_ns;

    if (is_followed)
        set_judged(replay, path_covers(replay->path, node));
    for (size_t i = 0, count = replay->count; i < count; i++)
        reached_ns[i] = number_max(reached_ns[i], times[i]);
}

void replay_run(struct path *path, const struct changes *changes,
                struct outcome outcomes[OUTCOME_LIMIT])
{
    struct graph *graph = &path->graph;
    const struct recording *recording = &graph->recording;
    size_t count = 1 + (changes->are_given ? 1 : changes->count);
    struct replay replay = {path,
                            changes,
                            count,
                            alloc_zeroed(graph->slot_count, count * sizeof *replay.slots),
                            alloc_zeroed(recording->thread_count, sizeof *replay.threads),
                            alloc_zeroed(recording->span_names.count, sizeof *replay.span_bits),
                            alloc_zeroed(recording->work_names.count, sizeof *replay.work_bits),
                            .outcomes = outcomes};

    mark_changes(&replay);
    for (size_t i = 0; i < count; i++) {
        replay.others_ns[i] = replay.reached_ns[i] = graph->first_ns;
        replay.never_ns[i] = INT64_MIN;
        outcomes[i].judged_ns = 0;
    }
    nodes_rewind(&graph->nodes);
    for (const struct node *node; (node = nodes_next(&graph->nodes));) {
        int64_t *times = &replay.slots[node->slot * count];

        if (node->follower_count)
            replay_row(&replay, node, times);
        else
            replay_node(&replay, node, times);
        if (node->is_end)
            measure(&replay, node, times);
    }
    set_judged(&replay, false);
    for (size_t i = 0; i < count; i++)
        outcomes[i].ns = number_max(replay.reached_ns[i], replay.others_ns[i]) +
                         (path->end_ns - graph->last_ns) - path->start_ns;
    for (size_t i = 0; i < recording->thread_count; i++)
        free(replay.threads[i].bits);
    free(replay.slots);
    free(replay.threads);
    free(replay.span_bits);
    free(replay.work_bits);
}
