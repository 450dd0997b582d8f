/*
 * Chooses and declares the models of a stream that is being written. A model is declared just
 * before the first line that needs it, so a filter may drop any event.
 */
#ifndef STREAM_ABBREVIATOR_H
#define STREAM_ABBREVIATOR_H

#include "base/buffer.h"
#include "base/intern.h"
#include "stream/models.h"

/* All zero to begin with. */
struct abbreviator {
    uint32_t declared[MODEL_LIMIT]; /* by number: the serial of the model that has it, or 0 */
    struct intern endings;
    struct intern_guesses guesses; /* by the model that the tags are added to */
    struct own_model {
        uint32_t serial, number;
    } * own; /* by ending */
    size_t capacity;
    uint32_t next_number;
};

/* Appends the declaration of a model that came with the input, under its own number. */
void abbreviator_declare(struct abbreviator *abbreviator, const struct event_model *model,
                         struct buffer *out);

/* Whether a record's line needs a declaration in front. */
static inline bool abbreviator_lacks(const struct abbreviator *abbreviator,
                                     const struct record *record)
{
    return record->is_abbreviated &&
           abbreviator->declared[record->model->number] != record->model->serial;
}

/*
 * These return the number of a model, and append its declaration if it needs one. The first time
 * that they meet a model they return INTERN_NONE instead, since many never come again.
 *
 * One is for an event that has those times and members, which must not lie in `out`. The other is
 * for an abbreviated event, with tags added at its end.
 */
uint32_t abbreviator_number(struct abbreviator *abbreviator, enum kind kind, uint64_t times,
                            struct text members, struct buffer *out);
uint32_t abbreviator_number_tagged(struct abbreviator *abbreviator, const struct record *event,
                                   struct text tags, struct buffer *out);

/* A decoder's numbers hold until this is true. */
bool abbreviator_is_full(const struct abbreviator *abbreviator);

void abbreviator_free(struct abbreviator *abbreviator);

#endif
