/* The parts of the report, in its order. fuse-diff(1) describes each table. */
#ifndef TABLES_H
#define TABLES_H

#include "comparison.h"
#include "diff/tables.h"

/* The warnings. Returns whether the sides seem to have run the same model and input. */
bool caveats_write(const struct comparison *comparison, struct writer *writer);

/* `verdict`. */
void sentences_write(const struct comparison *comparison, bool alike, struct writer *writer);

/* `fusions` and `differences`. */
void fusions_table_write(const struct comparison *comparison, struct writer *writer);
void differences_table_write(const struct comparison *comparison, struct writer *writer);

/* `opportunities` and `launches`. */
void class_tables_write(const struct comparison *comparison, struct writer *writer);

/* `compared`. */
void compared_table_write(const struct comparison *comparison, struct writer *writer);

/* `alignment`, and the views. */
void alignment_table_write(const struct comparison *comparison, struct writer *writer);

#endif
