#include "unclosed.h"

#include "base/alloc.h"

void unclosed_init(struct unclosed *unclosed, const struct capture *capture, size_t memory)
{
    *unclosed = (struct unclosed){.capture = capture, .last = -TIME_LIMIT};
    spool_init(&unclosed->held, memory);
}

void unclosed_free(struct unclosed *unclosed)
{
    spool_free(&unclosed->held);
    intmap_free(&unclosed->last_calls);
    free(unclosed->last_by_lane);
}

void unclosed_note_activity(struct unclosed *unclosed, uint32_t lane, int64_t time)
{
    ALLOC_GROW(unclosed->last_by_lane, unclosed->lane_capacity, lane + 1);
    unclosed->last_by_lane[lane] = number_max(unclosed->last_by_lane[lane], time);
    unclosed->last = number_max(unclosed->last, time);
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

bool unclosed_hold(struct unclosed *unclosed, const struct interval *range, struct text members)
{
    const struct capture *capture = unclosed->capture;
    bool is_raw = looks_raw(capture, range->end);

    if (range->has_end && !is_raw && !ends_with_capture(capture, range)) {
        unclosed_note_activity(unclosed, range->lane, range->end);
        return false;
    }
    if (is_raw && range->is_pushed)
        intmap_add(&unclosed->last_calls, (uint64_t)(range->start - capture->raw_start_ns));
    else if (!looks_raw(capture, range->start))
        unclosed_note_activity(unclosed, range->lane, range->start);

    struct interval *held = spool_add(&unclosed->held, sizeof *held + members.size);

    *held = *range;
    memcpy(held + 1, members.data, members.size);
    return true;
}

void unclosed_rewind(struct unclosed *unclosed)
{
    for (size_t i = 0; i < unclosed->lane_capacity; i++)
        intmap_add(&unclosed->last_calls, (uint64_t)unclosed->last_by_lane[i]);
    spool_rewind(&unclosed->held);
}

/* If the recorder's clock started only just before the capture, a late time may be correct. */
static bool is_really_raw(const struct unclosed *unclosed, const struct interval *range)
{
    const struct capture *capture = unclosed->capture;

    return capture->raw_start_ns > capture->dur_ns || range->end == capture->raw_stop_ns ||
           (range->is_pushed && range->start >= capture->raw_start_ns &&
            intmap_find(&unclosed->last_calls, (uint64_t)(range->end - capture->raw_start_ns)));
}

bool unclosed_mend(const struct unclosed *unclosed, struct interval *range)
{
    const struct capture *capture = unclosed->capture;

    if (range->has_end && !ends_with_capture(capture, range)) {
        if (!is_really_raw(unclosed, range))
            return false;
        range->end -= capture->raw_start_ns;
        if (range->start >= capture->raw_start_ns &&
            (range->is_pushed || range->start > capture->dur_ns))
            range->start -= capture->raw_start_ns;
    }
    /* With several processes the recorded end may be another's last call, and so too early. */
    if (!range->has_end || range->end < capture->dur_ns)
        range->end = number_max(range->end, unclosed->last);
    return true;
}
