/*
 * Points that came in order of time, as most do. They need no sorting, and one that closely follows
 * another of its thread takes eight bytes.
 */
#ifndef GRAPH_POINTS_H
#define GRAPH_POINTS_H

#include "io/bare_spool.h"

#define NO_ID UINT32_MAX

/* It is for a call that has a role. Ids are of `labels`, or NO_ID. */
struct call_target {
    uint32_t device, stream, event_stream;
    int64_t event_ns;
};

/* A span opens or closes on a thread. */
struct point_item {
    uint32_t thread, depth; /* how many spans are open after it */
    uint32_t name, event;   /* of the span that opens; or NO_ID */
    int64_t end;            /* of that span */
    uint8_t role;
    bool is_call, has_work, is_captured, is_window;
    bool follows_polls; /* the thread polled again and again since its last point */
};

enum { DELAY_BITS = 17, DEPTH_BITS = 8, EVENT_BITS = 4 };

/* A point with no role, window or polls, as it differs from the one before it on its thread. */
struct follower {
    unsigned delay_ns : DELAY_BITS, depth : DEPTH_BITS;
    unsigned events_on : EVENT_BITS; /* from the thread's latest event to its own; 0 without one */
    unsigned is_call : 1, has_work : 1;
    unsigned is_whole : 1; /* it is no follower, but the start of a `whole_point` */
    uint32_t name;
};

struct whole_point {
    struct follower mark;
    int64_t ns;
    struct point_item point;
    struct call_target target; /* if the point has a role */
};

/* Moves the thread's latest event on, and returns that of the follower or NO_ID. */
static inline uint32_t follower_event(struct follower follower, uint32_t *latest)
{
    *latest += follower.events_on;
    return follower.events_on ? *latest : NO_ID;
}

struct points {
    struct bare_spool spool; /* of followers and whole points */
    int64_t ns;              /* of the latest */
    uint32_t thread;
};

#endif
