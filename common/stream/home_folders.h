/*
 * Takes home folders out of records. Profiles hold them in stacks, names and source paths, and
 * reports are mailed. Decoders do it as they write, and formatters as they read.
 */
#ifndef STREAM_HOME_FOLDERS_H
#define STREAM_HOME_FOLDERS_H

#include "base/buffer.h"

/*
 * If the line of JSON names a home folder, sets `out` to a copy with ~ in its place and returns
 * true. The names of the files that the user gave stay, since scripts open them.
 */
bool home_folders_hide(struct text line, struct buffer *out);

#endif
