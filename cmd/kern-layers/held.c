#include "held.h"

enum { PIECE_SIZE = 64 << 10 };

enum ending { ENDS_WITH_LINE, ENDS_IN_WORK, ENDS_WITH_UNWRITTEN_WORK };

struct piece {
    struct work work;
    enum ending ending;
    char text[];
};

void held_init(struct held *held, size_t memory)
{
    *held = (struct held){0};
    spool_init(&held->pieces, memory);
}

static void end_piece(struct held *held, enum ending ending, struct work work)
{
    struct text text = buffer_text(&held->pending.output.buffer);
    struct piece *piece = spool_add(&held->pieces, offsetof(struct piece, text) + text.size);

    piece->work = work;
    piece->ending = ending;
    memcpy(piece->text, text.data, text.size);
    held->pending.output.buffer.size = 0;
}

void held_add_line(struct held *held, struct text line)
{
    struct buffer *pending = &held->pending.output.buffer;

    buffer_add(pending, line);
    buffer_add_char(pending, '\n');
    if (pending->size >= PIECE_SIZE)
        end_piece(held, ENDS_WITH_LINE, (struct work){0});
}

void held_add_work(struct held *held, struct work work, const struct record *record)
{
    if (record)
        writer_amend(&held->pending, record, FIELD_BIT(FIELD_LAYER));
    end_piece(held, record ? ENDS_IN_WORK : ENDS_WITH_UNWRITTEN_WORK, work);
}

void held_replay(struct held *held, struct layering *layering, struct writer *writer)
{
    end_piece(held, ENDS_WITH_LINE, (struct work){0});
    spool_rewind(&held->pieces);
    for (const struct spool_item *item; (item = spool_next(&held->pieces));) {
        const struct piece *piece = (const void *)item->bytes;
        uint32_t layer =
            piece->ending == ENDS_WITH_LINE ? NO_LAYER : layering_place(layering, &piece->work);

        output_write(&writer->output, text_between(piece->text, item->bytes + item->size));
        if (piece->ending != ENDS_IN_WORK)
            continue;
        if (layer != NO_LAYER)
            writer_int(writer, "layer", layer);
        writer_finish(writer);
    }
    spool_free(&held->pieces);
    buffer_free(&held->pending.output.buffer);
}
