/* JSON from a printf format that can be read. */
#ifndef GEN_EMIT_H
#define GEN_EMIT_H

#include <inttypes.h>

#include "base/buffer.h"

/*
 * In the format, ' stands for ". One that starts with ] or } takes back the comma before it, so
 * every item of a list may end in one. The arguments must need no escapes.
 */
void emit(struct buffer *out, const char *format, ...) PRINTF_LIKE(2);

#endif
