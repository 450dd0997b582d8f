/*
 * Finds the models of an ordinary stream, so that what follows an event's times is parsed only the
 * first two times that it comes. Kinds whose endings seldom recur are left alone.
 */
#ifndef STREAM_ENDINGS_H
#define STREAM_ENDINGS_H

#include "base/intern.h"
#include "stream/models.h"

/* All zero is empty. */
struct endings {
    struct intern texts;
    struct event_model **models; /* by text; NULL until it has come twice */
    size_t capacity;
    int32_t debts[KIND_FLOW + 1]; /* each rises with a miss, and falls with a hit */
    uint32_t lines;
    uint32_t awaited; /* the text of the latest line plus one, if it is to have a model; or 0 */
};

struct record_parser;

/* True if the line is an event of a known model. Otherwise parse it, and call endings_learn(). */
bool endings_recall(struct record_parser *parser, struct text line, struct record *record);
void endings_learn(struct record_parser *parser, const struct record *record);

void endings_free(struct endings *endings);

#endif
