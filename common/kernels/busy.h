/* Sweeps GPU work in the order in which it ran, and finds when each device was busy with what. */
#ifndef KERNELS_BUSY_H
#define KERNELS_BUSY_H

#include "base/intern.h"
#include "io/sorter.h"
#include "ranges/cover.h"
#include "stream/record.h"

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

/* Set `work` to a new sorter, and leave the rest zero. */
struct busy_sweep {
    struct sorter *work;
    struct intern devices;
};

/* The work must have a start. Returns zeroed room for a note on it, and sets its device's number.
 */
void *busy_add(struct busy_sweep *sweep, const struct record *work, size_t note_size,
               uint32_t *device);

/* Returns the note on the work that ran next, which lasts until the call after, or NULL. */
const void *busy_next(struct busy_sweep *sweep, struct busy_work *work);

static inline bool busy_is(const struct busy_work *work, enum busy_sort sort)
{
    return work->sorts >> sort & 1;
}

/* Adds the work to its device's covers, one for each sort, and gives the time that each gains. */
void busy_cover(struct cover *covers, const struct busy_work *work, int64_t gained[BUSY_SORTS]);

#endif
