/*
 * A pull scanner for Chrome-format traces of any size: an array of events, or an object that holds
 * one under "traceEvents", with other members on either side of it.
 *
 * It reads one piece at a time, such as an event, from the input's window. If the window ends
 * within the piece, it extends the window and starts the piece again. If the piece is malformed, it
 * tries once more on the guess that a string holds unescaped quotes. Any other fault is fatal.
 */
#ifndef TRACE_SCANNER_H
#define TRACE_SCANNER_H

#include "io/input.h"
#include "trace/event.h"

enum { TRACE_PIECE_LIMIT = 64 << 20 };

enum trace_item {
    TRACE_EVENT,  /* in `event` */
    TRACE_MEMBER, /* the document's member `key`, whose value is skipped unless it is taken */
    TRACE_END,
    TRACE_CUT, /* the input ended inside the document */
};

struct scanner {
    /* These last until the next call. */
    struct trace_event event;
    struct buffer key;
    int64_t offset; /* of the event */

    bool has_events;      /* the array of events has been found */
    unsigned repairs;     /* the kinds, as in enum repair */
    int64_t repaired;     /* the number of pieces */
    int64_t first_repair; /* the offset of the first */

    struct input *input;
    enum { AT_START, IN_DOCUMENT, BEFORE_VALUE, IN_EVENTS, AT_END, CUT } state;
    bool is_bare, is_first;
    struct parallel_lexer *parallel; /* NULL on one thread */
    bool is_at_event;                /* the comma before the next has been passed */
    struct event_noter *noter;
    struct buffer note;
    struct token token;
    char close;
};

/* Any number of threads gives the same. With several, close the input before scanner_free(). */
void scanner_init(struct scanner *scanner, struct input *input, size_t threads);
void scanner_free(struct scanner *scanner);

enum trace_item scanner_next(struct scanner *scanner);

/* After TRACE_MEMBER: its value, until the next call; or NULL if the input is cut. */
const struct token *scanner_take_value(struct scanner *scanner);

/* Dies, with the file and the offset of the latest event in front of the message. */
_Noreturn void scanner_die(const struct scanner *scanner, const char *format, ...) PRINTF_LIKE(2);

#endif
