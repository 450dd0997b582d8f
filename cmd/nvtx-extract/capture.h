/* What an export says about its own clock. Times in a stream count from the capture's start. */
#ifndef NVTX_EXTRACT_CAPTURE_H
#define NVTX_EXTRACT_CAPTURE_H

#include "decode/database.h"
#include "stream/record.h"

struct capture {
    char exporter[32];
    int64_t shift_ns;  /* what the exporter added to every timestamp */
    int64_t origin_ns; /* Unix time; 0 if unknown */
    int64_t dur_ns;    /* 0 if unknown */
    /* The start and stop on the recorder's own clock, which is not the events'. */
    int64_t raw_start_ns, raw_stop_ns;
};

void capture_read(struct capture *capture, struct database *database);

/* A row's timestamp, as stream time. */
static inline int64_t capture_time(const struct capture *capture, const struct sql_row *row,
                                   size_t column)
{
    int64_t time;

    if (__builtin_sub_overflow(sql_int(row, column), capture->shift_ns, &time) ||
        time > TIME_LIMIT || time < -TIME_LIMIT)
        sql_die(row, column, "is more than 126 years from the capture");
    return time;
}

#endif
