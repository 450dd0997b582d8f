/*
 * Where a source's events are drawn. A group is a process or a device, and a row is one of its
 * threads or streams. Viewers want small numbers, and mix up the threads of two processes that
 * share a tid, so every group and lane gets a number of its own and the real ids go in the names.
 */
#ifndef FMT_TRACE_LAYOUT_H
#define FMT_TRACE_LAYOUT_H

#include "base/intern.h"
#include "document.h"
#include "packing.h"
#include "stream/record.h"

struct group {
    struct text name;
    int64_t pid; /* 0 until something is drawn in it */
};

struct row {
    struct text name;
    uint32_t group;
    struct packing packing;
    bool has_launch;
    int64_t launch_ns; /* the latest */
};

/* All zero but for `document` to begin with. */
struct layout {
    struct document *document;
    struct intern tracks, group_ids, row_ids; /* each in the scope of the one before */
    struct group *groups;
    struct row *rows;
    size_t group_capacity, row_capacity;
    struct arena names;
};

/* A row lasts until the next of these calls. */
struct row *layout_thread(struct layout *layout, struct text track, struct text pid,
                          struct text tid);
struct row *layout_thread_of(struct layout *layout, const struct record *record);
struct row *layout_stream_of(struct layout *layout, const struct record *work);
struct row *layout_notes(struct layout *layout);

struct place layout_place(struct layout *layout, const struct row *row, struct lane *lane);

static inline struct place layout_first_place(struct layout *layout, struct row *row)
{
    return layout_place(layout, row, packing_first_lane(&row->packing));
}

/* Takes the name from a `process`, `thread` or `device` record. */
void layout_take_name(struct layout *layout, const struct record *record);

/* Names the groups and lanes that were drawn in, each group after its `source`, and frees. */
void layout_finish(struct layout *layout, struct text source);

#endif
