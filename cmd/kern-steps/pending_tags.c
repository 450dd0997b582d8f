#include "pending_tags.h"

/* Tags from an earlier run go, even where this one has none to give. */
static const uint64_t TAGS = FIELD_BIT(FIELD_STEP) | FIELD_BIT(FIELD_PHASE);

static void finish_with(struct writer *writer, struct tag tag)
{
    if (tag.step != NO_STEP)
        writer_int(writer, "step", tag.step);
    if (tag.phase != PHASE_UNKNOWN)
        writer_string(writer, "phase", phase_names[tag.phase]);
    writer_finish(writer);
}

void pending_hold(struct pending *pending, size_t memory)
{
    pending->holding = !pending->filter->no_events;
    if (pending->holding)
        held_init(&pending->held, memory);
}

void pending_add(struct pending *pending, const struct record *record, struct tag tag)
{
    struct filter *filter = pending->filter;
    bool is_work = kind_is_gpu_work(record->kind);

    if (pending->holding && is_work) {
        *(struct tag *)held_add_open(&pending->held, record, TAGS, sizeof tag) = tag;
    } else if (pending->holding) {
        held_add(&pending->held, record);
    } else if (is_work && !filter->no_events && (tag.step != NO_STEP || record->written & TAGS)) {
        writer_amend(&filter->writer, record, TAGS);
        finish_with(&filter->writer, tag);
    } else {
        filter_pass(filter, record);
    }
}

void pending_release(struct pending *pending, bool keep_tags)
{
    struct writer *writer = &pending->filter->writer;

    if (!pending->holding)
        return;
    for (const struct tag *tag; (tag = held_replay(&pending->held, writer));)
        finish_with(writer, keep_tags ? *tag : (struct tag){NO_STEP});
    pending->holding = false;
}
