/* Writes a merged table as one or two tables, from which a later merge can rebuild it. */
#ifndef WRITE_TABLES_H
#define WRITE_TABLES_H

#include "merged_table.h"

void write_tables(const struct merged_table *table, struct writer *writer);

#endif
