#include "backlog.h"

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

void backlog_hold(struct backlog *backlog, size_t memory)
{
    backlog->holding = !backlog->filter->no_events;
    if (backlog->holding)
        held_init(&backlog->held, memory);
}

void backlog_add(struct backlog *backlog, const struct record *record, struct tag tag)
{
    struct filter *filter = backlog->filter;
    bool is_work = kind_is_gpu_work(record->kind);

    if (backlog->holding && is_work) {
        *(struct tag *)held_add_open(&backlog->held, record, TAGS, sizeof tag) = tag;
    } else if (backlog->holding) {
        held_add(&backlog->held, record);
    } else if (is_work && !filter->no_events && (tag.step != NO_STEP || record->written & TAGS)) {
        writer_amend(&filter->writer, record, TAGS);
        finish_with(&filter->writer, tag);
    } else {
        filter_pass(filter, record);
    }
}

void backlog_release(struct backlog *backlog, bool keep_tags)
{
    struct writer *writer = &backlog->filter->writer;

    if (!backlog->holding)
        return;
    for (const struct tag *tag; (tag = held_replay(&backlog->held, writer));)
        finish_with(writer, keep_tags ? *tag : (struct tag){NO_STEP});
    backlog->holding = false;
}
