/* The loop over a decoder's operands. */
#ifndef DECODE_OPERANDS_H
#define DECODE_OPERANDS_H

#include "cli/list.h"
#include "stream/writer.h"

/* Writes one stream, with home folders hidden. No paths means standard input, as "-". */
void decode_operands(struct list paths, const char *output,
                     void (*decode)(const char *path, struct writer *writer));

#endif
