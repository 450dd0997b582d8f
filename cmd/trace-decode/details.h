/* An operator's shapes, types and call stack, in one form whichever writer recorded them. */
#ifndef TRACE_DECODE_DETAILS_H
#define TRACE_DECODE_DETAILS_H

#include "trace.h"

/* Adds to the trace's `members` those that were asked for. */
void details_add(struct trace *trace);

enum { DETAIL_SOURCES = 3 };

/* Lists the tokens that details_add() would read, and returns their number. */
size_t details_find(struct trace *trace, const struct token *sources[DETAIL_SOURCES]);

#endif
