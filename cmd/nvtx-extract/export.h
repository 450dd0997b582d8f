/* A report (.nsys-rep) is in a private format, so nsys is run to export it. */
#ifndef NVTX_EXTRACT_EXPORT_H
#define NVTX_EXTRACT_EXPORT_H

#include "io/input.h"
#include "stream/writer.h"

struct export_options {
    const char *path; /* NULL for beside the report */
    bool never, always;
};

struct export
{
    char *path;
    bool temporary; /* in TMPDIR, since the report's folder cannot be written */
};

/* Finds an export that is up to date, or makes one. A doubt about it becomes a note. */
struct export export_obtain(const struct input *report, const struct export_options *options,
                            struct writer *writer);

/* Removes it, if it is temporary. */
void export_release(struct export *export);

#endif
