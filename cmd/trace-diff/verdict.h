/* The sentences with which the report opens. Each is computed from a table that follows. */
#ifndef VERDICT_H
#define VERDICT_H

#include "gate.h"
#include "groups.h"

struct findings {
    struct totals totals;
    struct breakdown operations, layers;
    struct groups groups;
    struct likeness likeness;
    struct gate gate;
};

void verdict_write(const struct findings *findings, struct comparison *comparison);

/* Adds a row as in "attention +1.2 ms (2.5×)". */
void verdict_add_gap(struct buffer *text, const struct row *row, const char *a_label,
                     const char *b_label);

#endif
