/* Writes `view` records, which tell a report how to draw tables. See fmt-html(1). */
#ifndef TABLE_VIEW_H
#define TABLE_VIEW_H

#include "stream/writer.h"

/*
 * Starts a view, which follows the tables that it names, with spaces between. A NULL title leaves
 * it that of its first table. The caller may add fields, and then calls writer_finish().
 */
void writer_start_view(struct writer *writer, const char *page, const char *type, const char *title,
                       const char *tables);

/* Whether the record is a view whose first table is this one. */
bool record_is_view_of(const struct record *record, const char *table);

#endif
