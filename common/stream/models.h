/*
 * After its times, an event's line is mostly that of an earlier one. What they share is their
 * model, which is parsed once. An abbreviated stream declares its models, and a parser finds those
 * of an ordinary stream for itself. See profpipe-stream(5).
 */
#ifndef STREAM_MODELS_H
#define STREAM_MODELS_H

#include "stream/record.h"

enum { MODEL_LIMIT = 1 << 14 };

#define ABBREVIATED_START "{\"_\":["

/* The times that an event's line begins with, as far as it has them. They follow FIELD_TS. */
enum { MODEL_TIMES = 4 };
#define TIME_FIELDS (FIELD_BIT(FIELD_TS + MODEL_TIMES) - FIELD_BIT(FIELD_TS))

enum { MODEL_GAPS = 7 };

/* Where the first of an abbreviated line's own members belong among those of its model. */
struct model_gaps {
    size_t count, offsets[MODEL_GAPS];
};

struct event_model {
    uint32_t serial; /* from 1; no other model of this process has it */
    uint32_t number; /* in an abbreviated stream */
    enum kind kind;
    uint32_t skipping; /* these two are reader_skip_like()'s */
    bool is_passed;
    uint64_t present, written; /* as in a record, with the times */
    struct text members;       /* those after the times, each with a comma in front */
    struct model_gaps gaps;
    struct value values[FIELD_UNKNOWN + 1]; /* of the latest event that had this model */
    char text[];
};

/* Copies an event, of which `members` is the text. Free it with free(). */
struct event_model *model_new(const struct record *event, struct text members);

uint32_t model_new_serial(void);

/* Makes the record an event of this model. The caller fills in its times. */
static inline void model_apply(struct event_model *model, struct record *record)
{
    record->kind = model->kind;
    record->present = model->present;
    record->written = model->written;
    record->values = model->values;
    record->model = model;
}

/* Appends the ordinary line that an abbreviated one stands for. False if its times do not fit. */
bool model_expand(const struct event_model *model, struct text line, struct buffer *out);

#define MEMO_NONE UINT32_MAX

/* For each recent model, a number that a program has worked out. All zero is empty. */
struct model_memo {
    struct memo_slot {
        uint32_t serial, value;
    } slots[1 << 12], spare;
};

/*
 * The place for a number that depends only on the event's kind and on these fields, which are not
 * times. It holds MEMO_NONE unless it was filled for an event of the same model.
 */
static inline uint32_t *model_memo_find(struct model_memo *memo, const struct record *event,
                                        uint64_t fields)
{
    const struct event_model *model = event->model;

    if (!model || event->written & ~model->written & fields) {
        memo->spare.value = MEMO_NONE;
        return &memo->spare.value;
    }

    struct memo_slot *slot = &memo->slots[model->serial % COUNT_OF(memo->slots)];

    if (slot->serial != model->serial)
        *slot = (struct memo_slot){model->serial, MEMO_NONE};
    return &slot->value;
}

#endif
