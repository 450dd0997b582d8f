/* From an export to the records of one source. */
#ifndef NVTX_EXTRACT_DECODE_H
#define NVTX_EXTRACT_DECODE_H

#include "io/input.h"
#include "settings.h"
#include "stream/writer.h"

/* Closes `input`, which must be an SQLite database. `export` goes in the profile record, if set. */
void decode_export(struct input *input, const char *export, const struct settings *settings,
                   struct writer *writer);

#endif
