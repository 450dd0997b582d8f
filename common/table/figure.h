/* A cell's number, in the form that its column calls for. */
#ifndef TABLE_FIGURE_H
#define TABLE_FIGURE_H

#include "table/schema.h"

/* A unit, where there is one, follows the first space. */
void figure_write(struct buffer *out, struct cell number, const struct schema_column *column,
                  bool exact);

#endif
