/* A report (.nsys-rep) is in a private format, so nsys is run to export it. */
#ifndef NVTX_EXTRACT_EXPORT_H
#define NVTX_EXTRACT_EXPORT_H

#include "io/input.h"

struct export_options {
    const char *path; /* NULL for beside the report */
    bool never, always;
};

struct export
{
    char *path;
    bool temporary;  /* there is no place to keep it */
    bool unverified; /* it was made elsewhere, and --no-export says to use it */
};

/* Finds the export that was made from this report, or makes one. It consumes the report. */
struct export export_obtain(struct input *input, const struct export_options *options);

/* Removes it, if it is temporary. */
void export_release(struct export *export);

#endif
