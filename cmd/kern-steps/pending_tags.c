#include "pending_tags.h"

/* Tags from an earlier run go, even where this one has none to give. */
static const uint64_t TAGS = FIELD_BIT(FIELD_STEP) | FIELD_BIT(FIELD_PHASE);

void pending_hold(struct pending *pending)
{
    if (!pending->holding)
        held_init(&pending->held, &pending->filter->writer, sizeof(struct work), pending->memory);
    pending->holding = true;
}

void pending_add(struct pending *pending, const struct record *record)
{
    if (pending->holding && !pending->filter->no_events)
        held_add(&pending->held, record);
    else
        filter_pass(pending->filter, record);
}

void pending_add_work(struct pending *pending, const struct record *record, const struct work *work)
{
    struct filter *filter = pending->filter;

    if (pending->holding) {
        held_add_open(&pending->held, filter->no_events ? NULL : record, TAGS, work);
    } else if (!filter->no_events && (work->tag.step != NO_STEP || record->written & TAGS)) {
        writer_amend(&filter->writer, record, TAGS);
        pending_finish(pending, work->tag);
    } else {
        filter_pass(filter, record);
    }
}

const struct work *pending_next(struct pending *pending)
{
    const struct work *work = pending->holding ? held_replay(&pending->held) : NULL;

    pending->holding = work != NULL;
    return work;
}

void pending_finish(struct pending *pending, struct tag tag)
{
    struct writer *writer = &pending->filter->writer;

    if (pending->filter->no_events)
        return;
    if (tag.step != NO_STEP)
        writer_int(writer, "step", tag.step);
    if (tag.phase != PHASE_UNKNOWN)
        writer_string(writer, "phase", phase_names[tag.phase]);
    writer_finish(writer);
}
