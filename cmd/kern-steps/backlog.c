#include "backlog.h"

#include "base/alloc.h"
#include "base/error.h"

static const uint64_t TAGS = FIELD_BIT(FIELD_STEP) | FIELD_BIT(FIELD_PHASE);

/* An item of the spool. The line of GPU work is parsed again, and so has padding after it. */
struct held {
    int64_t step;
    enum phase phase;
    bool is_work;
    char line[];
};

/* Tags from an earlier run go, even where this one has none to give. */
static void write_tagged(struct writer *writer, const struct record *work, struct tag tag)
{
    writer_amend(writer, work, TAGS);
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
        spool_init(&backlog->spool, memory);
}

static void hold(struct spool *spool, const struct record *record, struct tag tag)
{
    bool is_work = kind_is_gpu_work(record->kind);
    size_t size = record->line.size;
    struct held *held = spool_add(spool, sizeof *held + size + (is_work ? INPUT_PADDING : 0));

    *held = (struct held){tag.step, tag.phase, is_work};
    memcpy(held->line, record->line.data, size);
    if (is_work)
        memset(held->line + size, 0, INPUT_PADDING);
}

void backlog_add(struct backlog *backlog, const struct record *record, struct tag tag)
{
    struct filter *filter = backlog->filter;

    if (backlog->holding)
        hold(&backlog->spool, record, tag);
    else if (kind_is_gpu_work(record->kind) && !filter->no_events &&
             (tag.step != NO_STEP || record->written & TAGS))
        write_tagged(&filter->writer, record, tag);
    else
        filter_pass(filter, record);
}

static void replay(struct spool *spool, struct writer *writer, bool keep_tags)
{
    struct record_parser *parser = alloc_zeroed(1, sizeof *parser);
    struct json_error error;
    struct record work;

    spool_rewind(spool);
    for (const struct spool_item *item; (item = spool_next(spool));) {
        const struct held *held = (const void *)item->bytes;
        struct text line = {held->line, item->size - sizeof *held};

        if (!held->is_work) {
            writer_line(writer, line);
            continue;
        }
        line.size -= INPUT_PADDING;
        if (!record_parse(parser, line, &work, &error))
            BUG("a record that was held back is malformed");
        write_tagged(writer, &work,
                     keep_tags ? (struct tag){held->step, held->phase} : (struct tag){NO_STEP});
    }
    record_parser_free(parser);
    free(parser);
}

void backlog_release(struct backlog *backlog, bool keep_tags)
{
    if (!backlog->holding)
        return;
    replay(&backlog->spool, &backlog->filter->writer, keep_tags);
    spool_free(&backlog->spool);
    backlog->holding = false;
}
