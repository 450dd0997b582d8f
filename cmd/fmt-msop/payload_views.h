/* A launch's views and tables, as JSON. */
#ifndef PAYLOAD_VIEWS_H
#define PAYLOAD_VIEWS_H

#include "io/output.h"
#include "launch.h"
#include "table/document.h"

struct payload {
    struct output output;
    struct document json; /* writes to `output` */
    bool compact;         /* a row is an array in the order of the columns, and not an object */
};

/* Writes `views`, by page and each with its tables, and then the `other_tables`. */
void payload_write_views(struct payload *payload, const struct launch *launch);

#endif
