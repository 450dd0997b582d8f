#include "stream/held.h"

#include "base/word.h"

/* About what a tail takes besides its text. */
enum { TAIL_SIZE = 64 };

/* An item of the spool. The note, if any, and then the head of the line follow it. */
struct piece {
    uint32_t tail; /* or INTERN_NONE */
    uint16_t note_size;
    uint8_t kind, shared; /* so many bytes at the start of the line are left out */
    char bytes[];
};

void held_init(struct held *held, struct writer *writer, size_t memory)
{
    *held = (struct held){writer, .tail_memory = memory / 2};
    spool_init(&held->pieces, memory / 2);
}

/* Cuts the tail off `line`, which may be the record's own, if it can be kept. */
static uint32_t take_tail(struct held *held, const struct record *record, struct text *line)
{
    struct intern *tails = &held->tails;
    size_t head_size = record->model
                           ? record->line.size - 1 - record->model->members.size
                           : (uintptr_t)record_text(record, FIELD_PID).data - (uintptr_t)line->data;

    if (record->is_abbreviated || head_size >= line->size)
        return INTERN_NONE;

    struct text tail = text_after(*line, head_size);
    uint32_t id = tails->strings.size + tails->count * TAIL_SIZE + tail.size < held->tail_memory
                      ? intern_add(tails, 0, tail)
                      : intern_find(tails, 0, tail);

    if (id != INTERN_NONE)
        line->size = head_size;
    return id;
}

/* How many bytes a line has in common with `latest`, which then becomes its start. */
static size_t share_start(char *latest, struct text line)
{
    uint64_t difference = 0;
    size_t at = 0;

    if (line.size < HELD_START_SIZE)
        return 0;
    while (at < HELD_START_SIZE &&
           !(difference = word_load(latest + at) ^ word_load(line.data + at)))
        at += 8;
    memcpy(latest, line.data, HELD_START_SIZE);
    return difference ? at + word_first(difference) : at;
}

static void *add_piece(struct held *held, const struct record *record, struct text line,
                       size_t note_size)
{
    uint32_t tail = record ? take_tail(held, record, &line) : INTERN_NONE;
    enum kind kind = record ? record->kind : KIND_UNKNOWN;
    size_t shared = share_start(held->starts[kind], line);
    struct text rest = text_after(line, shared);
    struct piece *piece = spool_add(&held->pieces, sizeof *piece + note_size + rest.size);

    *piece = (struct piece){tail, (uint16_t)note_size, (uint8_t)kind, (uint8_t)shared};
    memcpy(piece->bytes + note_size, rest.data, rest.size);
    return piece->bytes;
}

static void declare_model(struct held *held, const struct record *record)
{
    struct buffer *line = &held->scratch;

    if (!record || !abbreviator_lacks(&held->writer->abbreviator, record))
        return;
    line->size = 0;
    abbreviator_declare(&held->writer->abbreviator, record->model, line);
    add_piece(held, NULL, (struct text){line->data, line->size - 1}, 0);
}

void held_add(struct held *held, const struct record *record)
{
    declare_model(held, record);
    add_piece(held, record, record->line, 0);
}

void *held_add_open(struct held *held, const struct record *record, uint64_t replaced,
                    size_t note_size)
{
    declare_model(held, record);
    return add_piece(held, record,
                     record ? record_reopen(record, replaced, &held->scratch) : TEXT(""),
                     note_size);
}

const void *held_replay(struct held *held)
{
    struct writer *writer = held->writer;
    struct buffer *out = &writer->output.buffer;

    if (!held->is_replaying) {
        writer_settle(writer);
        spool_rewind(&held->pieces);
        memset(held->starts, 0, sizeof held->starts);
        held->is_replaying = true;
    }
    for (const struct spool_item *item; (item = spool_next(&held->pieces));) {
        const struct piece *piece = (const void *)item->bytes;
        size_t start = out->size;

        memcpy(buffer_reserve(out, HELD_START_SIZE), held->starts[piece->kind], HELD_START_SIZE);
        out->size += piece->shared;
        buffer_add(out, text_between(piece->bytes + piece->note_size, item->bytes + item->size));
        if (out->size - start >= HELD_START_SIZE)
            memcpy(held->starts[piece->kind], out->data + start, HELD_START_SIZE);
        if (piece->tail != INTERN_NONE)
            buffer_add(out, intern_text(&held->tails, piece->tail));
        if (piece->note_size)
            return piece->bytes;
        buffer_add_char(out, '\n');
        output_drain(&writer->output);
    }
    spool_free(&held->pieces);
    intern_free(&held->tails);
    buffer_free(&held->scratch);
    return NULL;
}
