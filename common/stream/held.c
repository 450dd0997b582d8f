#include "stream/held.h"

#include "base/error.h"
#include "io/changes.h"

/* About what a tail takes besides its text. */
enum { TAIL_SIZE = 64 };

/* A batch ends in zeros, so many that its pieces can be written and read by whole words. */
enum { BATCH_SIZE = 16 << 10, BATCH_PADDING = 16 };

/* A batch is a series of pieces. Each is a byte with these bits, a line, and any note. */
enum form {
    END_OF_BATCH,
    IS_TEXT = 1,  /* a struct text_piece, and its bytes */
    IS_LIST = 2,  /* the count of the list's characters, and their halves */
    HAS_TAGS = 4, /* a list is followed by the latest tags... */
    NEW_TAGS = 8, /* ...which come next, after their size */
    IS_OPEN = 16,
};

struct text_piece {
    uint32_t size, tail;   /* the second may be INTERN_NONE */
    uint16_t kind, shared; /* so many bytes at the start of the line are left out */
};

void held_init(struct held *held, struct writer *writer, size_t note_size, size_t memory)
{
    if (note_size % 8 || note_size > HELD_NOTE_LIMIT)
        BUG("a note on a held record has an unfit size");
    *held = (struct held){writer, note_size, .tail_memory = memory / 2};
    spool_init(&held->batches, memory / 4);
}

static void end_batch(struct held *held)
{
    if (held->room)
        memset(held->room, END_OF_BATCH, (size_t)(held->room_end - held->room));
}

/* Room for a piece with a line of this size. The caller moves `room` past what it writes. */
static inline char *reserve(struct held *held, size_t line_size)
{
    size_t size =
        1 + sizeof(struct text_piece) + line_size + CHANGES_ROOM(HELD_NOTE_LIMIT) + BATCH_PADDING;

    if ((uintptr_t)held->room_end - (uintptr_t)held->room < size) {
        size = size_max(size, BATCH_SIZE);
        end_batch(held);
        held->room = spool_add(&held->batches, size);
        held->room_end = held->room + size;
    }
    return held->room;
}

static char *put(char *to, const void *bytes, size_t size)
{
    return (char *)memcpy(to, bytes, size) + size;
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

static void add_text(struct held *held, const struct record *record, struct text line, int form)
{
    uint32_t tail = record ? take_tail(held, record, &line) : INTERN_NONE;
    enum kind kind = record ? record->kind : KIND_UNKNOWN;
    size_t shared = share_start(held->starts[kind], line);
    struct text_piece piece = {(uint32_t)(line.size - shared), tail, (uint16_t)kind,
                               (uint16_t)shared};
    char *to = reserve(held, piece.size);

    *to = (char)(form | IS_TEXT);
    held->room = put(put(to + 1, &piece, sizeof piece), line.data + shared, piece.size);
}

static const char *replay_text(struct held *held, const char *from, struct buffer *out)
{
    struct text_piece piece;
    size_t start = out->size;

    memcpy(&piece, from, sizeof piece);
    from += sizeof piece;
    memcpy(buffer_reserve(out, HELD_START_SIZE), held->starts[piece.kind], HELD_START_SIZE);
    out->size += piece.shared;
    buffer_add_bytes(out, from, piece.size);
    if (out->size - start >= HELD_START_SIZE)
        memcpy(held->starts[piece.kind], out->data + start, HELD_START_SIZE);
    if (piece.tail != INTERN_NONE)
        buffer_add(out, intern_text(&held->tails, piece.tail));
    return from + piece.size;
}

/* A list has only digits and commas, which differ in the low halves of their bytes. */
static uint64_t halves_of(const char *sixteen)
{
    return (word_load(sixteen) & WORD_OF(0x0f)) | (word_load(sixteen + 8) & WORD_OF(0x0f)) << 4;
}

/* The characters of the low halves. Digits are 0x30 to 0x39, and a comma is 0x2c. */
static uint64_t characters_of(uint64_t halves)
{
    halves &= WORD_OF(0x0f);
    return (halves | WORD_OF(0x30)) ^ ((halves + WORD_OF(6)) & WORD_OF(0x10));
}

static ALWAYS_INLINE void add_list(struct held *held, const struct record *event, int form)
{
    const char *list = event->line.data + strlen(ABBREVIATED_START);
    int last_time = 63 - __builtin_clzll(event->present & TIME_FIELDS);
    size_t size = (size_t)(text_end(event->values[last_time].text) - list);
    struct text tags = text_between(list + size + 1, text_end(event->line) - 1);
    char *piece = reserve(held, event->line.size), *to = piece + 2;

    for (size_t at = 0; at < size; at += 16, to += 8)
        word_store(to, halves_of(list + at));
    if (tags.size)
        form |= text_equal(tags, buffer_text(&held->tags)) ? HAS_TAGS : HAS_TAGS | NEW_TAGS;
    if (form & NEW_TAGS) {
        held->tags.size = 0;
        buffer_add(&held->tags, tags);
        to = put(put(to, &(uint32_t){(uint32_t)tags.size}, sizeof(uint32_t)), tags.data, tags.size);
    }
    piece[0] = (char)(form | IS_LIST);
    piece[1] = (char)size;
    held->room = to;
}

static const char *replay_list(struct held *held, const char *from, int form, struct buffer *out)
{
    size_t size = (uint8_t)*from++;

    buffer_add(out, TEXT(ABBREVIATED_START));

    char *list = buffer_reserve(out, size + 16);

    for (size_t at = 0; at < size; at += 16, from += 8) {
        uint64_t halves = word_load(from);

        word_store(list + at, characters_of(halves));
        word_store(list + at + 8, characters_of(halves >> 4));
    }
    list[size] = ']';
    out->size += size + 1;
    if (form & NEW_TAGS) {
        uint32_t tags_size;

        memcpy(&tags_size, from, sizeof tags_size);
        held->tags.size = 0;
        buffer_add_bytes(&held->tags, from + sizeof tags_size, tags_size);
        from += sizeof tags_size + tags_size;
    }
    if (form & HAS_TAGS)
        buffer_add(out, buffer_text(&held->tags));
    return from;
}

static inline void declare_model(struct held *held, const struct record *record)
{
    struct buffer *line = &held->scratch;

    if (!abbreviator_lacks(&held->writer->abbreviator, record))
        return;
    line->size = 0;
    abbreviator_declare(&held->writer->abbreviator, record->model, line);
    add_text(held, NULL, (struct text){line->data, line->size - 1}, 0);
}

void held_add(struct held *held, const struct record *record)
{
    declare_model(held, record);
    if (record->is_abbreviated)
        add_list(held, record, 0);
    else
        add_text(held, record, record->line, 0);
}

void held_add_open(struct held *held, const struct record *record, uint64_t replaced,
                   const void *note)
{
    if (record)
        declare_model(held, record);
    if (record && record->is_abbreviated && !(record->written & replaced))
        add_list(held, record, IS_OPEN);
    else
        add_text(held, record, record ? record_reopen(record, replaced, &held->scratch) : TEXT(""),
                 IS_OPEN);
    held->room = changes_pack(held->room, held->note, note, held->note_size);
}

static void start_replay(struct held *held)
{
    writer_settle(held->writer);
    end_batch(held);
    spool_rewind(&held->batches);
    memset(held->starts, 0, sizeof held->starts);
    memset(held->note, 0, sizeof held->note);
    held->next = "";
}

const void *held_replay(struct held *held)
{
    struct output *output = &held->writer->output;

    if (!held->next)
        start_replay(held);
    for (const char *from = held->next;;) {
        int form = (uint8_t)*from++;

        if (form == END_OF_BATCH) {
            const struct spool_item *batch = spool_next(&held->batches);

            if (!batch)
                break;
            from = batch->bytes;
            continue;
        }
        from = form & IS_LIST ? replay_list(held, from, form, &output->buffer)
                              : replay_text(held, from, &output->buffer);
        if (form & IS_OPEN) {
            held->next = changes_apply(from, held->note, held->note_size);
            return held->note;
        }
        if (form & IS_LIST)
            buffer_add_char(&output->buffer, '}');
        buffer_add_char(&output->buffer, '\n');
        output_drain(output);
    }
    spool_free(&held->batches);
    intern_free(&held->tails);
    buffer_free(&held->scratch);
    buffer_free(&held->tags);
    return NULL;
}
