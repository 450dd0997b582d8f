#include "halves.h"

#include "host.h"
#include "trace/begin_end.h"

/* Only a beginning that is wanted carries anything: a `struct held_event`, and its members. */
void halves_add(struct trace *trace)
{
    enum role role = role_of(event_raw(trace->event, KEY_CATEGORY));
    uint32_t lane = lanes_find(&trace->lanes, trace->event);
    /* PyTorch writes no halves, so a category such as "kernel" is only a word here. */
    bool is_wanted = begin_end_is_beginning(trace->event) &&
                     host_describe(trace, role <= ROLE_QUEUE ? role : ROLE_PLAIN);
    struct held_event *held = begin_end_add(trace->halves, trace->event, lane, trace_instant(trace),
                                            is_wanted ? sizeof *held + trace->members.size : 0);

    if (is_wanted) {
        *held = host_held(trace, KIND_RANGE);
        memcpy(held + 1, buffer_text(&trace->members).data, trace->members.size);
    }
}

void halves_pair(struct trace *trace)
{
    struct sorter *pairs = begin_end_match(trace->halves, trace->extent.last_ns,
                                           (size_t)trace->settings->memory / 8, trace->defects);

    for (const struct sorted_item *item; (item = sorter_next(pairs));) {
        const struct paired_range *pair = (const void *)item->bytes;
        struct text carried = text_after(sorted_text(item), sizeof *pair);

        if (carried.size == 0)
            continue;
        trace->members.size = 0;
        buffer_add(&trace->members, text_after(carried, sizeof(struct held_event)));
        if (pair->is_unclosed)
            buffer_add(&trace->members, TEXT(",\"unclosed\":true"));
        trace_hold(trace->events, order_of_range(pair->interval.start, pair->interval.dur),
                   *(const struct held_event *)(pair + 1), buffer_text(&trace->members));
    }
    sorter_free(pairs);
}
