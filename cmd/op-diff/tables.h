/* The parts of the report, in its order. op-diff(1) describes each table. */
#ifndef TABLES_H
#define TABLES_H

#include "diff/gate.h"
#include "match.h"

/* The warnings. Returns why the sides are too unlike for the gate to judge, or "". */
const char *caveats_write(const struct match *match, struct writer *writer);

/* `verdict`. */
void sentences_write(const struct match *match, const struct gate *gate, struct writer *writer);

/* The other tables, and the views. */
void tables_write(const struct match *match, struct writer *writer);

#endif
