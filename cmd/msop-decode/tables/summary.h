/* What every report opens with, after the verdict: the operator and its pipes. */
#ifndef MSOP_DECODE_SUMMARY_H
#define MSOP_DECODE_SUMMARY_H

#include "../read/operation.h"
#include "timelines.h"

struct summary {
    struct section section;
    const struct replay *replay; /* of the operation; it may be NULL */
    struct operation operation;
    struct activity activity; /* sorted */
};

/* Set `section` first. For a simulated run this writes the timelines' events. */
void summary_read(struct summary *summary, struct timelines *timelines);

/* Writes the tables `op` and `pipes`, and frees the summary. */
void summary_write(struct summary *summary);

#endif
