/* What every report opens with, after the verdict: the operator and its pipes. */
#ifndef MSOP_DECODE_SUMMARY_H
#define MSOP_DECODE_SUMMARY_H

#include "../read/operation.h"
#include "../read/pipe_activity.h"
#include "section.h"

struct summary {
    struct section section;
    const struct replay *replay; /* of the operation; it may be NULL */
    struct operation operation;
    struct activity activity; /* sorted */
};

/* Writes the tables `op` and `pipes`, and frees the summary. */
void summary_write(struct summary *summary);

#endif
