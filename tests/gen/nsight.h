/* Writes a workload as the SQLite export of an Nsight Systems report. */
#ifndef GEN_NSIGHT_H
#define GEN_NSIGHT_H

#include "base/buffer.h"
#include "base/intern.h"
#include "nsight_tables.h"
#include "workload.h"

struct nsight {
    struct nsight_tables tables;
    const struct scenario *scenario;
    struct intern strings;
    struct buffer label;
    int64_t range_id, last_ns;
};

void nsight_open(struct nsight *file, const struct scenario *scenario, const char *path, int year);
void nsight_add_step(struct nsight *file, const struct workload *run);
void nsight_close(struct nsight *file);

#endif
