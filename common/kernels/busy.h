/* Sweeps GPU work in the order in which it ran, and finds when each device was busy with what. */
#ifndef KERNELS_BUSY_H
#define KERNELS_BUSY_H

#include "base/intern.h"
#include "io/bare_spool.h"
#include "io/sorter.h"
#include "ranges/cover.h"
#include "stream/models.h"

#define NO_LAUNCH INT64_MIN

/* A piece of work is of several of these sorts. */
enum busy_sort {
    BUSY_ANY,
    BUSY_KERNELS,
    BUSY_COLLECTIVES,
    BUSY_COMPUTE,         /* all but collectives */
    BUSY_COMPUTE_KERNELS, /* the same without copies and fills */
    BUSY_TRANSFERS,       /* collectives, copies and fills */
    BUSY_SORTS
};

struct busy_work {
    int64_t start, end, launch;
    uint32_t device;
    uint32_t sorts; /* a bit for each */
};

/* Most work starts after all that came before it. That is spooled, and only the rest is sorted. */
struct busy_sweep {
    struct intern devices;
    size_t note_size;
    struct model_memo known; /* a device's number and the sorts */
    struct bare_spool in_order;
    struct sorter *others;
    struct sort_key latest; /* of all work */
    int64_t first_start;    /* of the spooled work... */
    int64_t spooled_start;  /* ...and that of the piece which was last written or read */
    const struct sorted_item *next_other;
    bool is_sweeping, other_is_taken;
};

/* `note_size` is a multiple of eight. */
void busy_init(struct busy_sweep *sweep, size_t note_size, size_t memory);

/* The work must have a start. Returns room for a note on it, and sets its device's number. */
void *busy_add(struct busy_sweep *sweep, const struct record *work, uint32_t *device);

/*
 * Returns the note on the work that ran next, which lasts until the call after. At the end it frees
 * all but `devices`, and returns NULL.
 */
const void *busy_next(struct busy_sweep *sweep, struct busy_work *work);

static inline bool busy_is(const struct busy_work *work, enum busy_sort sort)
{
    return work->sorts >> sort & 1;
}

/* Adds the work to its device's covers, one for each sort, and gives the time that each gains. */
static inline void busy_cover(struct cover *covers, const struct busy_work *work,
                              int64_t gained[BUSY_SORTS])
{
#pragma GCC unroll 8
    for (enum busy_sort sort = 0; sort < BUSY_SORTS; sort++) {
        int64_t before = covers[sort].union_ns;

        if (busy_is(work, sort))
            cover_add(&covers[sort], work->start, work->end);
        gained[sort] = covers[sort].union_ns - before;
    }
}

#endif
