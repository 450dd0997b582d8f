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

static inline size_t node_size(const struct node *node)
{
    return sizeof *node + node->edge_count * sizeof *node->edges;
}

enum { FOLLOWER_LIMIT = UINT8_MAX };

/* A row of instants, as it is stored. It has the step and the flags of the instant before it. */
struct follower_row {
    uint8_t no_edges; /* 0, which tells it from a node */
    uint8_t count;
    uint32_t host_ns;
    struct follower followers[];
};

struct nodes {
    struct bare_spool spool;
    struct node *row;                 /* what the next row would be, but for what differs */
    const struct follower *followers; /* of the row that was read last */
};

void nodes_init(struct nodes *nodes, size_t memory);

/* Room for a node, which the caller fills. */
static inline struct node *nodes_add(struct nodes *nodes, size_t edge_count)
{
    return bare_spool_add(&nodes->spool, sizeof(struct node) + edge_count * sizeof(struct edge));
}

void nodes_add_row(struct nodes *nodes, const struct follower *followers, size_t count,
                   int64_t host_ns);

/* Ends the adding, and starts a reading. */
void nodes_rewind(struct nodes *nodes);

/* For the function below. */
void nodes_keep_instant(struct nodes *nodes, const struct node *node);

/* A node lasts until the next call; NULL is the end. */
static inline const struct node *nodes_next(struct nodes *nodes)
{
    const uint8_t *edge_count = bare_spool_peek(&nodes->spool);

    if (!edge_count)
        return NULL;
    if (*edge_count) {
        const struct node *node = (const void *)edge_count;

        bare_spool_skip(&nodes->spool, node_size(node));
        if (!node_is_work(node))
            nodes_keep_instant(nodes, node);
        return node;
    }

    const struct follower_row *row = (const void *)edge_count;

    bare_spool_skip(&nodes->spool, sizeof *row + row->count * sizeof *row->followers);
    nodes->followers = row->followers;
    nodes->row->follower_count = row->count;
    nodes->row->ns += nodes->row->edges[0].host_ns = row->host_ns;
    return nodes->row;
}

void nodes_free(struct nodes *nodes);

#endif
