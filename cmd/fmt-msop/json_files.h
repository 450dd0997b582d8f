/* The report's payload, index, timing and summary. The folder must be open. */
#ifndef JSON_FILES_H
#define JSON_FILES_H

#include "page_status.h"
#include "payload_views.h"

enum phase { PHASE_READ, PHASE_PAYLOAD, PHASE_DEBUG, PHASE_HTML, PHASE_COUNT };

struct report {
    /* The caller sets these. */
    const char *html_name; /* NULL if there is no page */
    const char *policy;
    bool pretty, compact, compress;
    int64_t html_bytes;

    struct payload payload;
    int64_t payload_bytes;
    struct pages pages;
    struct listed_launch *launches;
    size_t launch_count, launch_capacity;
    int64_t clock_ns, phase_ns[PHASE_COUNT];
};

void report_start(struct report *report);

/* Charges the time since the last call to a phase. */
void report_charge(struct report *report, enum phase phase);

/* Adds to the payload, and drafts the CSV files. The report takes over the launch. */
void report_add(struct report *report, struct launch *launch, bool more_follow);

/* Ends the payload, and drafts the timing and the index. */
void report_finish(struct report *report);

void report_print_summary(const struct report *report);

#endif
