#include "doubts.h"

#include "base/alloc.h"

void doubts_init(struct doubts *doubts, const struct capture *capture, size_t memory)
{
    *doubts = (struct doubts){.capture = capture, .last = -TIME_LIMIT};
    spool_init(&doubts->held, memory);
}

void doubts_free(struct doubts *doubts)
{
    spool_free(&doubts->held);
    intmap_free(&doubts->last_calls);
    free(doubts->last_by_lane);
}

void doubts_note_activity(struct doubts *doubts, uint32_t lane, int64_t time)
{
    ALLOC_GROW(doubts->last_by_lane, doubts->lane_capacity, lane + 1);
    doubts->last_by_lane[lane] = number_max(doubts->last_by_lane[lane], time);
    doubts->last = number_max(doubts->last, time);
}

/* Whether a time is too late for the capture, yet falls within it on the recorder's clock. */
static bool looks_raw(const struct capture *capture, int64_t time)
{
    return capture->dur_ns > 0 && time > capture->dur_ns && time >= capture->raw_start_ns &&
           time <= capture->raw_stop_ns;
}

static bool ends_with_capture(const struct capture *capture, const struct interval *range)
{
    return capture->dur_ns > 0 && range->end == capture->dur_ns;
}

bool doubts_hold(struct doubts *doubts, const struct interval *range, struct text members)
{
    const struct capture *capture = doubts->capture;
    bool is_raw = looks_raw(capture, range->end);

    if (range->has_end && !is_raw && !ends_with_capture(capture, range)) {
        doubts_note_activity(doubts, range->lane, range->end);
        return false;
    }
    if (is_raw && range->is_pushed)
        intmap_add(&doubts->last_calls, (uint64_t)(range->start - capture->raw_start_ns));
    else if (!looks_raw(capture, range->start))
        doubts_note_activity(doubts, range->lane, range->start);

    struct interval *held = spool_add(&doubts->held, sizeof *held + members.size);

    *held = *range;
    memcpy(held + 1, members.data, members.size);
    return true;
}

void doubts_rewind(struct doubts *doubts)
{
    for (size_t i = 0; i < doubts->lane_capacity; i++)
        intmap_add(&doubts->last_calls, (uint64_t)doubts->last_by_lane[i]);
    spool_rewind(&doubts->held);
}

bool doubts_next(struct doubts *doubts, struct interval *range, struct text *members)
{
    const struct spool_item *item = spool_next(&doubts->held);

    if (!item)
        return false;
    memcpy(range, item->bytes, sizeof *range);
    *members = text_after((struct text){item->bytes, item->size}, sizeof *range);
    return true;
}

/* If the recorder's clock began less than a capture's length earlier, late times can be sound. */
static bool is_really_raw(const struct doubts *doubts, const struct interval *range)
{
    const struct capture *capture = doubts->capture;

    return capture->raw_start_ns > capture->dur_ns || range->end == capture->raw_stop_ns ||
           (range->is_pushed && range->start >= capture->raw_start_ns &&
            intmap_find(&doubts->last_calls, (uint64_t)(range->end - capture->raw_start_ns)));
}

bool doubts_mend(const struct doubts *doubts, struct interval *range)
{
    const struct capture *capture = doubts->capture;

    if (range->has_end && !ends_with_capture(capture, range)) {
        if (!is_really_raw(doubts, range))
            return false;
        range->end -= capture->raw_start_ns;
        if (range->start >= capture->raw_start_ns &&
            (range->is_pushed || range->start > capture->dur_ns))
            range->start -= capture->raw_start_ns;
    }
    /* With several processes the recorded end may be another's last call, and so too early. */
    if (!range->has_end || range->end < capture->dur_ns)
        range->end = number_max(range->end, doubts->last);
    return true;
}
