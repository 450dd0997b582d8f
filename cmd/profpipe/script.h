/* A plan as a line of bash. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include "plan.h"

/* The line is printable UTF-8, whatever bytes the words hold. */
void script_write(const struct plan *plan, struct buffer *out);

#endif
