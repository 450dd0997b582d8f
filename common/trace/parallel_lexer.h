/*
 * Lexes a trace on several threads. Each thread takes a block, guesses where an event begins, and
 * notes the tokens of the valid events from there on. The scanner uses the notes only if it reaches
 * that very byte between two events, so a wrong guess costs only time. The scanner itself reads
 * anything unusual, such as a fault, a repair or an event that crosses blocks.
 */
#ifndef TRACE_PARALLEL_LEXER_H
#define TRACE_PARALLEL_LEXER_H

#include "io/input.h"
#include "trace/event.h"

/* The input must be closed before the result is freed. */
struct parallel_lexer *parallel_lexer_start(struct input *input, size_t threads);

/*
 * If the event at the front of the window has been lexed, this sets `event` and consumes all up to
 * the next event, which is sure to follow.
 */
bool parallel_lexer_take(struct parallel_lexer *parallel, struct trace_event *event);

void parallel_lexer_free(struct parallel_lexer *parallel);

#endif
