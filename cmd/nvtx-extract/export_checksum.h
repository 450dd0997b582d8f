/*
 * Ties an export to its report. Nothing that nsys writes can serve: dates survive copying, and all
 * the reports of a session share one UUID. So an export that is made here gets two checksums, in
 * the fields of SQLite's header that are left to applications. Both also cover the header and the
 * export's size, so an export that was edited or cut short counts as somebody else's file.
 */
#ifndef NVTX_EXTRACT_EXPORT_CHECKSUM_H
#define NVTX_EXTRACT_EXPORT_CHECKSUM_H

#include "io/input.h"

/* Checksums of a report. */
struct stamp {
    uint32_t content, name;
};

enum stamp_match {
    STAMP_FOREIGN,
    STAMP_ABSENT,   /* a database with no stamp, such as nsys exports when it is run by hand */
    STAMP_OUTDATED, /* made from an earlier report with the same file name */
    STAMP_CURRENT,  /* made from a report with the same content */
};

/* Reads the report to its end. */
struct stamp stamp_of_report(struct input *report);

/* `path` names a regular file. One that cannot be read is foreign. */
enum stamp_match stamp_check(struct stamp stamp, const char *path);

void stamp_write(struct stamp stamp, const char *path);

#endif
