/*
 * Most events of a trace are an earlier one with other numbers. That text is kept as a template,
 * with a hole for each number that may change. A model runs the same operators in the same order
 * again and again, so the last few templates predict the next, and comparing is quicker than
 * lexing.
 */
#ifndef TRACE_TEMPLATES_H
#define TRACE_TEMPLATES_H

#include "base/intern.h"
#include "trace/event.h"

enum { TEMPLATE_GUESSES = 1 << 16 };

/* The text runs up to the opening brace of the next event, and has a NUL in each hole. */
struct event_template {
    const char *text;
    uint32_t size, hole_count;
    struct hole {
        uint32_t offset;
        uint8_t key;
        uint8_t digits; /* of the latest number, before any point; never 0 */
    } holes[EVENT_NUMBER_LIMIT];
    struct text_place {
        uint32_t holes, offset; /* so many holes come before that offset */
    } args_start, args_end;
    uint16_t successor; /* the id of what followed it last */

    /* Only the reader of the trace touches this, while other threads may match the rest. */
    _Alignas(CACHE_LINE) struct trace_event event;
};

/* For one thread. All zero to begin with. A template lasts until templates_free(). */
struct templates {
    struct intern texts;
    struct event_template **items; /* by id, from 1 */
    size_t capacity;
    uint64_t history; /* a few bits for each of the latest */
    uint16_t latest;
    uint16_t guesses[TEMPLATE_GUESSES]; /* by history */
    uint32_t seen[TEMPLATE_GUESSES];    /* the hashes of texts that have come once */
    struct buffer scratch;
};

/* A copy, with the byte that ends it, since the text may lie in another core's cache. */
struct matched_number {
    char text[2 * WIDE_SIZE - 2];
    uint8_t size, key;
};

/* Positions count from the start of the event. */
struct template_match {
    struct event_template *template;
    uint32_t size, args_start, args_end;
    uint32_t count;
    struct matched_number numbers[]; /* those that have a key */
};

/*
 * False unless a template can be guessed that the text at `at` fits. The match needs room for
 * EVENT_NUMBER_LIMIT numbers.
 */
bool templates_match(struct templates *templates, const char *at, struct template_match *match);

/* Takes an event that could not be guessed, which lex_event() has just read from `text` with no
 * repair. */
void templates_learn(struct templates *templates, struct text text, const struct event_keys *keys,
                     const struct trace_event *event);

void templates_free(struct templates *templates);

#endif
