/* The report as a whole, and its JSON files. The folder must be open. */
#ifndef REPORT_H
#define REPORT_H

#include "pages.h"

#define INDEX_NAME "report_index.json"
#define PAYLOAD_NAME "report_payload.json"
#define PAYLOAD_SCHEMA "profpipe-msop-report/v1"
#define TIMING_NAME "_internal/visualization_timing.json"

enum phase { PHASE_READ, PHASE_PAYLOAD, PHASE_DEBUG, PHASE_HTML, PHASE_COUNT };

struct report {
    /* The caller sets these. */
    const char *html_name; /* NULL if there is no page */
    const char *policy;
    bool pretty, compact, compress;
    int64_t html_bytes;

    struct emitter payload;
    int64_t payload_bytes;
    struct pages pages;
    struct buffer input_schema; /* the first launch's */
    struct listing *launches;
    size_t launch_count, launch_capacity;
    int64_t clock_ns, phase_ns[PHASE_COUNT];
};

void report_start(struct report *report);

/* Charges the time since the last call to a phase. */
void report_charge(struct report *report, enum phase phase);

/* Adds to the payload, and drafts the CSV files. */
void report_add(struct report *report, struct launch *launch, bool more_follow);

/* Ends the payload, and drafts the timing and the index. */
void report_finish(struct report *report);

void report_print_summary(const struct report *report);
void report_free(struct report *report);

#endif
