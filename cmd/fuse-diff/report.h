/* The parts of the report, in its order. fuse-diff(1) describes each table. */
#ifndef REPORT_H
#define REPORT_H

#include "study.h"

/* doubts.c: the warnings. Returns whether the sides seem to have run the same model and input. */
bool report_doubts(const struct study *study, struct writer *writer);

/* verdict.c: the tables `verdict` and `compared`. */
void report_verdict(const struct study *study, bool alike, struct writer *writer);
void report_compared(const struct study *study, struct writer *writer);

/* findings.c: `fusions` and `differences`. */
void report_findings(const struct study *study, struct writer *writer);

/* classes.c: `opportunities` and `launches`. */
void report_classes(const struct study *study, struct writer *writer);

/* listing.c: `alignment`. */
void report_alignment(const struct study *study, struct writer *writer);

/* views.c: no table, but how to draw them. */
void report_views(const struct sides *sides, struct writer *writer);

#endif
