/* The gap by kernel class, and the tables that look inside the classes. */
#ifndef OPERATIONS_H
#define OPERATIONS_H

#include "breakdown.h"

/* Each row's key is the name of its class. */
void operations_make(struct breakdown *operations, struct comparison *comparison);

/* `operations`, `slower`, `faster` and `similar`. */
void operations_write(const struct breakdown *operations, struct comparison *comparison);

void operations_write_cpu_ops(const struct breakdown *operations, struct comparison *comparison);
void operations_write_collectives(struct comparison *comparison);

#endif
