/*
 * The critical path: the walk back from the end of the run, along the edges that were ready last.
 *
 * Its time is measured twice: in the whole recording, and in the part that is judged. That part is
 * the ordinary steps of the scope or, without steps, the time from the first launch to the last
 * work. It leaves out waits for work from before the recording, and the capture of graphs.
 */
#ifndef GRAPH_PATH_H
#define GRAPH_PATH_H

#include "graph/blocking_calls.h"
#include "graph/graph.h"

extern const char *const cause_names[CAUSE_COUNT];

/* A member for a view, so that a cause has one colour in all of them. */
#define CAUSE_COLOURS                                                                              \
    "\"colours\":[\"kernel\",\"host\",\"copy\",\"collective\",\"launch\","                         \
    "\"queue\",\"wake\",\"unrecorded\"]"

struct path_time {
    int64_t ns, judged_ns;
};

static inline void path_time_add(struct path_time *total, struct path_time time)
{
    total->ns += time.ns;
    total->judged_ns += time.judged_ns;
}

struct span_time {
    struct path_time self, under;       /* as the innermost span, and at any depth */
    int64_t stall_ns;                   /* under it, in the judged part */
    int64_t launches;                   /* under it, in the whole recording */
    int64_t slow_call_ns;               /* the part of the stalls that lies in calls */
    int64_t longest_ns;                 /* the most judged time under one of its instances */
    int64_t longest_from_ns;            /* how much of the judged time came before that instance */
    int64_t first_from_ns, first_to_ns; /* its first instance, counted in judged time */
    uint32_t parent;                    /* around that instance; or NO_ID */
};

struct work_time {
    struct path_time time;
    int64_t count, judged_count;
    enum cause cause;
};

enum step_state { STEP_OFF_PATH, STEP_JUDGED, STEP_ODD, STEP_LOST_WORK, STEP_CAPTURES };

struct step_time {
    int64_t causes[CAUSE_COUNT];
    int64_t scope_ns; /* in the scope */
    uint32_t launches;
    uint32_t holder; /* 1 + the later step that has its time, if the path passed it by; or 0 */
    uint32_t held;   /* how many steps it is the holder of */
    uint8_t state;
    bool has_work, has_capture;
};

/* A stretch of the path that has one cause. */
struct path_piece {
    int64_t start_ns, ns;
    enum cause cause;
    uint32_t thread; /* of the host's time; or NO_ID */
    uint32_t work;   /* the name of the work that runs; or NO_ID */
    bool is_judged;
};

struct path {
    struct graph graph;
    int64_t start_ns, end_ns; /* of the recording */
    struct path_time causes[CAUSE_COUNT], inferred;
    int64_t judged_ns, judged_steps;   /* there are no steps to go by if the second is 0 */
    int64_t stall_ns, launches, waits; /* in the judged part */
    int64_t all_launches;
    int64_t backlog_ns;
    int64_t backlog_from_ns, backlog_to_ns; /* the wait for work from before the recording */

    /* By the recording's `span_names`. The range of a step names no cause, and counts as none. */
    struct span_time *spans, no_span;
    struct work_time *work, *classes; /* by its `work_names`, and by its `labels` */
    struct step_time *steps, no_step; /* by its `steps` */
    uint64_t *nodes_on_path, *events_on_path;
    struct blocking_calls blocking_calls; /* in the scope, on the path or not */

    /* For a caller to set: it gets every piece in order of time, while the path is measured. */
    void (*on_piece)(void *context, struct path_piece piece);
    void *context;
};

/* Give the records of a source to recording_add(&path->graph.recording, ...) in between. */
void path_init(struct path *path, struct scope *scope, size_t memory);

/* Returns NULL, or else the reason why there is no path, with its remedy. */
const char *path_find(struct path *path);

/*
 * The two halves of that, for a caller that chooses the steps itself: it sets their `state`, and
 * `judged_steps`, in between. The first returns false if there is no path.
 */
bool path_walk(struct path *path);
void path_measure(struct path *path);

void path_free(struct path *path);

/* Graphs were captured and none was replayed, so there is no run to judge. */
static inline bool path_is_of_capture(const struct path *path)
{
    const struct recording_counts *counts = &path->graph.recording.counts;

    return counts->captured > counts->work / 4 && counts->replayed == 0;
}

static inline void bit_set(uint64_t *bits, uint32_t place)
{
    bits[place / 64] |= UINT64_C(1) << place % 64;
}

static inline bool bit_is_set(const uint64_t *bits, uint32_t place)
{
    return bits[place / 64] >> place % 64 & 1;
}

/* Whether the node lies in a step that is judged or, without steps, in the judged stretch. */
static inline bool path_covers(const struct path *path, const struct node *node)
{
    const struct graph *graph = &path->graph;
    const struct recording *recording = &graph->recording;

    if (path->judged_steps)
        return node->step != NO_ID && path->steps[node->step].state == STEP_JUDGED;
    if (scope_is_part(recording->scope) || recording->to_ns < TIME_LIMIT)
        return true;
    return node_is_work(node) ||
           (node->ns > graph->first_launch_ns && node->ns <= graph->last_work_ns);
}

/* Judged time, as the mean of a step if there are steps. */
static inline int64_t path_typical(const struct path *path, int64_t judged_ns)
{
    return judged_ns / number_max(path->judged_steps, 1);
}

/* The heading of a column of such times. */
static inline const char *path_typical_title(const struct path *path)
{
    return path->judged_steps ? "Typical step" : "Judged";
}

#endif
