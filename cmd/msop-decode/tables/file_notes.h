/* Warns of damaged, unknown or empty content in the files that have been read. */
#ifndef MSOP_DECODE_FILE_NOTES_H
#define MSOP_DECODE_FILE_NOTES_H

#include "../read/launch.h"
#include "stream/writer.h"

void write_file_notes(const struct launch *launch, struct writer *writer);

#endif
