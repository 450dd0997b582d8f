/* Looks at the start of a file or folder, to tell what must be done before a diff can read it. */
#ifndef STREAM_OPERAND_KIND_H
#define STREAM_OPERAND_KIND_H

#include "io/input.h"
#include "stream/record.h"

/* Neither is true of a missing file or an unknown format, which a decoder will explain. */
struct contents {
    bool is_msop;      /* an msOpProf result, or the stream that was made of one */
    bool is_annotated; /* a stream whose first kernel, if it has one, has a class */
};

/* Standard input counts as a pipe. */
bool contents_is_pipe(const char *path);
bool contents_is_folder(const char *path);

/* A pipe is left open in `pipe`, for child_feed(). For any other path that may be NULL. */
struct contents contents_of(const char *path, struct input *pipe);

/* Whether it is the `profile` record of an msOpProf result. */
bool contents_names_msop(const struct record *record);

#endif
