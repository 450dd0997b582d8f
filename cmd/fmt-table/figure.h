/* A cell's number, in the form that its column calls for. */
#ifndef FIGURE_H
#define FIGURE_H

#include "table/stored.h"

/* A unit, where there is one, follows the first space. */
void figure_write(struct buffer *out, struct cell number, const struct schema_column *column,
                  bool exact);

#endif
