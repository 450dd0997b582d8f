/*
 * The trace that is being written. An event is document_start(), its members, and
 * document_finish(). The closing brackets come last of all, so a failure never leaves sound JSON.
 */
#ifndef FMT_TRACE_DOCUMENT_H
#define FMT_TRACE_DOCUMENT_H

#include "io/output.h"
#include "json/escape.h"

/* A track, by the numbers that the trace gives it. */
struct place {
    int64_t pid, tid;
};

struct document {
    struct output output;
    bool has_events;
    int64_t sources, places, arrows; /* how many of each have been numbered */
};

void document_open(struct document *document, const char *path);
void document_close(struct document *document);

void document_start(struct document *document, char phase, struct place place);
void document_finish(struct document *document);

/* Writes a key that needs no escapes, and returns the buffer to which the caller adds its value. */
static inline struct buffer *document_key(struct document *document, const char *key)
{
    buffer_add(&document->output.buffer, TEXT(",\""));
    buffer_add_string(&document->output.buffer, key);
    buffer_add(&document->output.buffer, TEXT("\":"));
    return &document->output.buffer;
}

static inline void document_text(struct document *document, const char *key, struct text value)
{
    json_add_string(document_key(document, key), value);
}

/* As microseconds with three decimals. */
void document_time(struct document *document, const char *key, int64_t nanos);

/* A whole metadata event, whose arguments are JSON already. */
void document_metadata(struct document *document, struct place place, const char *name,
                       struct text arguments);

#endif
