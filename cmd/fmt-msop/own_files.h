/* Tells the files of a report from other files that have the same names. */
#ifndef OWN_FILES_H
#define OWN_FILES_H

#include "base/text.h"

#define INDEX_NAME "report_index.json"
#define PAYLOAD_NAME "report_payload.json"
#define PAYLOAD_SCHEMA "profpipe-msop-report/v1"
#define TIMING_NAME "_internal/visualization_timing.json"

/* `head` is the file's first bytes. */
bool is_report_file(struct text path, struct text head);

#endif
