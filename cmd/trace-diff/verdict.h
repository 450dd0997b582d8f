/* The sentences with which the report opens. Each is computed from a table that follows. */
#ifndef VERDICT_H
#define VERDICT_H

#include "groups.h"
#include "regression.h"

struct findings {
    struct totals totals;
    struct breakdown operations, layers;
    struct groups groups;
    struct likeness likeness;
    struct gate gate;
};

void verdict_write(const struct findings *findings, struct comparison *comparison);

#endif
