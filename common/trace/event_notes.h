/* Lexes sound events into notes, from which the same thread or another sets them up later. */
#ifndef TRACE_EVENT_NOTES_H
#define TRACE_EVENT_NOTES_H

#include "trace/templates.h"

/* For one thread. It must outlast every event that is set from its notes. */
struct event_noter {
    struct event_keys keys;
    struct templates templates;
};

struct event_noter *event_noter_new(void);

/* It may be NULL. */
void event_noter_free(struct event_noter *noter);

/*
 * Appends a note of the event at `at`, and returns the opening brace of the next. If the event is
 * in any way unusual, or the last before `end`, it returns NULL instead. The text is as in lexer.h.
 */
const char *event_note_add(struct event_noter *noter, const char *at, const char *end,
                           struct buffer *notes);

/* Sets the event that begins at `*at` from `*note`, and moves both on. The two must last as long.
 */
void event_note_take(const char **note, const char **at, struct trace_event *event);

#endif
