/* The sentences with which the report opens. Each is computed from a table that follows. */
#ifndef SENTENCES_H
#define SENTENCES_H

#include "groups.h"
#include "regression.h"

struct analysis {
    struct totals totals;
    struct breakdown operations, layers;
    struct groups groups;
    struct comparability comparability;
    struct gate gate;
};

void sentences_write(const struct analysis *analysis, struct comparison *comparison);

#endif
