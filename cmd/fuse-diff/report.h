/* The parts of the report, in its order. fuse-diff(1) describes each table. */
#ifndef REPORT_H
#define REPORT_H

#include "comparison.h"

/* doubts.c: the warnings. Returns whether the sides seem to have run the same model and input. */
bool report_doubts(const struct comparison *comparison, struct writer *writer);

/* verdict.c: the tables `verdict` and `compared`. */
void report_verdict(const struct comparison *comparison, bool alike, struct writer *writer);
void report_compared(const struct comparison *comparison, struct writer *writer);

/* differences.c: `fusions` and `differences`. */
void report_mismatches(const struct comparison *comparison, struct writer *writer);

/* classes.c: `opportunities` and `launches`. */
void report_classes(const struct comparison *comparison, struct writer *writer);

/* listing.c: `alignment`. */
void report_alignment(const struct comparison *comparison, struct writer *writer);

/* views.c: no table, but how to draw them. */
void report_views(const struct sides *sides, struct writer *writer);

#endif
