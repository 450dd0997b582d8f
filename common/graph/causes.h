/* Works out the edges of each node: what it may have waited for, and which of those came last. */
#ifndef GRAPH_CAUSES_H
#define GRAPH_CAUSES_H

#include "graph/graph.h"
#include "graph/history.h"
#include "graph/recent.h"
#include "graph/work_order.h"

enum { EDGE_LIMIT = 2 * RECENT_LIMIT, WAIT_LIMIT = 32 };

/* A thread as of its latest node. */
struct thread_state {
    uint32_t node; /* NO_ID before the first */
    int64_t ns;
    uint32_t stream; /* on which it launched last; or NO_ID */
    uint32_t event;  /* the latest that opened a span */
    struct point_item point;
    struct call_target target;    /* if that point opened a call with a role */
    const struct past_work *copy; /* if it opened a call that copies */
    bool has_lost_work;           /* since its last wait, and its last launch that has work */
    bool had_lost_work;           /* before that launch */
    int64_t stall_until, window_until;
    struct recent handovers; /* the threads that its next instant waited for */
};

/* A stream was told to wait, and has had no work since. */
struct stream_wait {
    uint32_t thread;
    struct call_target target;
};

struct process_state {
    struct recent streams, threads;
    struct stream_wait waits[WAIT_LIMIT];
    size_t wait_count;
    uint32_t launches, step;
    int64_t window_until;
    bool is_capturing;
};

/* Something that a node may have waited for. Until it is settled, its edge has the usual delay. */
struct option_edge {
    struct edge edge;
    uint32_t node;
    int64_t ns;
};

struct causes {
    const struct recording *recording;
    struct work_order order;
    int64_t first_ns; /* of any node so far */
    int64_t wake_ns;  /* the shortest so far from the end of work to a call's return; or 0 */
    struct thread_state *threads;
    struct process_state *processes;
    struct history *histories;
    uint32_t *stream_callers; /* the thread that launched last on each, or that thread's caller */

    struct option_edge options[EDGE_LIMIT];
    size_t count;
    bool has_blocked, is_backlog; /* as in a node */
};

static inline uint32_t slot_of_thread(uint32_t thread)
{
    return ORIGIN_SLOT + 1 + thread;
}

/* Whether nothing but the thread's own time can come before its next instant, if that is prompt. */
static inline bool thread_is_unhindered(const struct thread_state *thread)
{
    return thread->node != NO_ID && thread->handovers.count == 0 && !thread->point.role &&
           !thread->has_lost_work && !thread->copy;
}

static inline bool is_prompt(int64_t delay_ns, bool is_in_launch)
{
    return delay_ns < (is_in_launch ? 2 * PLAIN_CALL_NS : SILENCE_NS);
}

/* Each fills `options`, with the one that was ready last in front. */
void causes_of_instant(struct causes *causes, const struct point_item *point, int64_t now);
void causes_of_work(struct causes *causes, const struct work_item *work);

#endif
