#include "lane_packing.h"

#include "base/alloc.h"
#include "base/number.h"

enum {
    NEAR_LANES = 8,    /* are tried in turn, so that slices gather at the top */
    DEPTH_LIMIT = 250, /* some versions of Perfetto count the depth in a byte */
    REMEMBERED = 1024, /* pieces of work on a lane, in whose gaps later ones may go */
};

/* Adds the slice to the lane if it fits there. */
typedef bool fitter(struct lane *lane, struct span span);

static void insert(struct lane *lane, size_t at, struct span span)
{
    ALLOC_GROW(lane->spans, lane->capacity, lane->count + 1);
    memmove(lane->spans + at + 1, lane->spans + at, (lane->count - at) * sizeof span);
    lane->spans[at] = span;
    lane->count++;
    lane->end = number_max(lane->end, span.end);
}

static bool fit_nested(struct lane *lane, struct span span)
{
    while (lane->count > 0 && lane->spans[lane->count - 1].end <= span.start)
        lane->count--;
    if (lane->count == DEPTH_LIMIT ||
        (lane->count > 0 && lane->spans[lane->count - 1].end < span.end))
        return false;
    insert(lane, lane->count, span);
    return true;
}

/* The older half counts as one slice from now on. */
static void forget_gaps(struct lane *lane)
{
    size_t half = lane->count / 2;

    lane->spans[half].start = lane->spans[0].start;
    lane->count -= half;
    memmove(lane->spans, lane->spans + half, lane->count * sizeof *lane->spans);
}

static bool fit_apart(struct lane *lane, struct span span)
{
    if (lane->count == REMEMBERED)
        forget_gaps(lane);

    size_t at = lane->count;

    while (at > 0 && lane->spans[at - 1].start >= span.end)
        at--;
    if (at > 0 && lane->spans[at - 1].end > span.start)
        return false;
    insert(lane, at, span);
    return true;
}

static struct lane *add_lane(struct packing *packing)
{
    ALLOC_GROW(packing->lanes, packing->capacity, packing->count + 1);
    packing->lanes[packing->count].end = INT64_MIN;
    return &packing->lanes[packing->count++];
}

/* Within the lane that was used last; or on the one that fell idle first; or on a new one. */
static struct lane *add_far(struct packing *packing, struct span span, fitter *fit)
{
    struct lane *lane = &packing->lanes[packing->latest_far];

    if (packing->far.count > 0 && span.end <= lane->end && fit(lane, span))
        return lane;

    bool has_idle = heap_is_due(&packing->far, span.start);

    lane = has_idle ? &packing->lanes[packing->far.items[0].value] : add_lane(packing);
    packing->latest_far = (size_t)(lane - packing->lanes);
    fit(lane, span);

    struct heap_item item = {lane->end, packing->latest_far};

    if (has_idle)
        heap_replace_first(&packing->far, item);
    else
        heap_push(&packing->far, item);
    return lane;
}

static struct lane *add(struct packing *packing, struct span span, fitter *fit)
{
    for (size_t i = 0; i < NEAR_LANES; i++) {
        struct lane *lane = i < packing->count ? &packing->lanes[i] : add_lane(packing);

        if (fit(lane, span))
            return lane;
    }
    return add_far(packing, span, fit);
}

struct lane *packing_add_range(struct packing *packing, struct span span)
{
    return add(packing, span, fit_nested);
}

/* An arrow finds its slice by time, so even work of zero length occupies a nanosecond. */
struct lane *packing_add_work(struct packing *packing, struct span span)
{
    return add(packing, (struct span){span.start, number_max(span.end, span.start + 1)}, fit_apart);
}

struct lane *packing_first_lane(struct packing *packing)
{
    return packing->count ? packing->lanes : add_lane(packing);
}

void packing_free(struct packing *packing)
{
    for (size_t i = 0; i < packing->count; i++)
        free(packing->lanes[i].spans);
    free(packing->lanes);
    heap_free(&packing->far);
}
