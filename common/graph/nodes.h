/*
 * The nodes of the graph, written once and read in the same order any number of times.
 *
 * A node is an instant on a host thread, or a piece of GPU work. It happens when the last of its
 * edges is ready, and its first edge is the one that was. Causes come before their effects.
 *
 * Most instants only follow the one before on their thread. A row of them with nothing else in
 * between is one node: it is like the last of them, and its one edge has the host time of them all.
 *
 * An edge names its cause by a slot, which holds the latest node that was put there. There are few
 * slots however long the run is, so a replay keeps one time for each and needs no other memory.
 */
#ifndef GRAPH_NODES_H
#define GRAPH_NODES_H

#include "graph/recording.h"

/* It always holds the time 0. */
enum { ORIGIN_SLOT };

struct edge {
    int64_t ns;      /* of its cause */
    int64_t host_ns; /* before that: the host's own time, in the open spans of the node's thread */
    uint32_t slot;
    uint8_t cause;
    bool is_inferred; /* no record says that this waited for that */
};

struct node {
    uint8_t edge_count; /* at least 1 */
    uint8_t cause;      /* of work; CAUSE_HOST for an instant */
    bool is_end;        /* the run is not over before it */
    bool is_in_scope;   /* by the options */
    bool is_launch;
    bool is_captured;       /* the host is capturing a graph */
    bool is_backlog;        /* it waited for work from before the recording */
    bool in_stall;          /* its host time is part of a long pause between launches */
    bool has_blocked;       /* the return of a call that waits for the GPU */
    uint8_t follower_count; /* if it is a row of instants, which has no name, event or depth */
    uint32_t slot, process, thread, step; /* the last two may be NO_ID */
    uint32_t name, event;                 /* of the work, or of the span that opens; or NO_ID */
    union {
        uint32_t choices; /* of work */
        uint32_t depth;   /* of the thread's open spans, from here on */
    };
    int64_t ns, dur_ns; /* when it happened or started, and how long work ran */
    size_t next_point;  /* of an instant: where the point after its own is stored */
    struct edge edges[];
};

static inline bool node_is_work(const struct node *node)
{
    return node->cause != CAUSE_HOST;
}

/* How many of a thread's spans stay open at an instant. Another may then open. */
static inline uint32_t kept_depth(uint32_t depth, uint32_t name)
{
    return depth - (name != NO_ID);
}

static inline size_t node_size(size_t edge_count)
{
    return sizeof(struct node) + edge_count * sizeof(struct edge);
}

/* Most nodes are stored as what differs. Their first byte is then one that no `edge_count` is. */
enum { ROW_MARK = 0, BRIEF_MARK = UINT8_MAX, FOLLOWER_LIMIT = UINT8_MAX, BRIEF_EDGES = 2 };

/* A row has the step and the flags of the instant before it. Its followers stay among the points.
 */
struct stored_row {
    uint8_t mark, follower_count;
    uint32_t host_ns;
};

/* Work that has the thread, the step and the flags of the work before it, and short times. */
struct brief_work {
    uint8_t mark, edge_count, causes[BRIEF_EDGES];
    uint32_t slot, name, event, choices, slots[BRIEF_EDGES];
    int32_t later_ns, dur_ns, ns[BRIEF_EDGES];
    uint16_t host_ns[BRIEF_EDGES];
};

struct nodes {
    struct bare_spool spool, *points;
    struct node *row, *work;           /* what the next would be, but for what differs */
    size_t next_follower, points_read; /* places among the points */
};

void nodes_init(struct nodes *nodes, struct bare_spool *points, size_t memory);

/* For the functions below. */
void nodes_keep(struct nodes *nodes, const struct node *node);

static inline bool node_is_brief(const struct node *node, const struct node *before)
{
    int64_t later_ns = node->ns - before->ns;
    bool fits = node->edge_count <= BRIEF_EDGES && later_ns == (int32_t)later_ns &&
                node->dur_ns <= INT32_MAX;

    for (const struct edge *edge = node->edges; edge < node->edges + node->edge_count; edge++)
        fits &= edge->ns == (int32_t)edge->ns && edge->host_ns == (uint16_t)edge->host_ns &&
                !edge->is_inferred;
    return fits && node_is_work(node) && node->cause == before->cause &&
           node->thread == before->thread && node->step == before->step &&
           node->is_end == before->is_end && node->process == before->process &&
           node->is_in_scope == before->is_in_scope && node->is_backlog == before->is_backlog &&
           node->in_stall == before->in_stall;
}

static ALWAYS_INLINE void nodes_add(struct nodes *nodes, const struct node *node)
{
    if (!node_is_brief(node, nodes->work)) {
        memcpy(bare_spool_add(&nodes->spool, node_size(node->edge_count)), node,
               node_size(node->edge_count));
        nodes_keep(nodes, node);
        return;
    }

    const struct edge *edges = node->edges;

    *(struct brief_work *)bare_spool_add(&nodes->spool, sizeof(struct brief_work)) =
        (struct brief_work){BRIEF_MARK,
                            node->edge_count,
                            {edges[0].cause, edges[1].cause},
                            node->slot,
                            node->name,
                            node->event,
                            node->choices,
                            {edges[0].slot, edges[1].slot},
                            (int32_t)(node->ns - nodes->work->ns),
                            (int32_t)node->dur_ns,
                            {(int32_t)edges[0].ns, (int32_t)edges[1].ns},
                            {(uint16_t)edges[0].host_ns, (uint16_t)edges[1].host_ns}};
    nodes->work->ns = node->ns;
}

/* Its followers are the points after those of the latest instant or row. */
static inline void nodes_add_row(struct nodes *nodes, size_t count, int64_t host_ns)
{
    *(struct stored_row *)bare_spool_add(&nodes->spool, sizeof(struct stored_row)) =
        (struct stored_row){ROW_MARK, (uint8_t)count, (uint32_t)host_ns};
}

/* Ends the adding, and starts a reading. */
void nodes_rewind(struct nodes *nodes);

/* A node lasts until the next call; NULL is the end. */
static ALWAYS_INLINE const struct node *nodes_next(struct nodes *nodes)
{
    const void *next = bare_spool_peek(&nodes->spool);
    const struct stored_row *row = next;
    const struct brief_work *brief = next;
    const struct node *node = next;
    struct node *work = nodes->work;

    if (!next)
        return NULL;
    switch (*(const uint8_t *)next) {
    case ROW_MARK:
        bare_spool_skip(&nodes->spool, sizeof *row);
        nodes->next_follower += row->follower_count * sizeof(struct follower);
        nodes->row->follower_count = row->follower_count;
        nodes->row->ns += nodes->row->edges[0].host_ns = row->host_ns;
        return nodes->row;
    case BRIEF_MARK:
        bare_spool_skip(&nodes->spool, sizeof *brief);
        work->edge_count = brief->edge_count;
        work->slot = brief->slot;
        work->name = brief->name;
        work->event = brief->event;
        work->choices = brief->choices;
        work->ns += brief->later_ns;
        work->dur_ns = brief->dur_ns;
        for (size_t i = 0; i < BRIEF_EDGES; i++)
            work->edges[i] =
                (struct edge){brief->ns[i], brief->host_ns[i], brief->slots[i], brief->causes[i]};
        return work;
    default:
        bare_spool_skip(&nodes->spool, node_size(node->edge_count));
        nodes_keep(nodes, node);
        return node;
    }
}

/* Those of the row that was read last. */
const struct follower *nodes_followers(struct nodes *nodes);

void nodes_free(struct nodes *nodes);

#endif
