/* What a source of msop-decode holds, less its events. */
#ifndef LAUNCH_H
#define LAUNCH_H

#include "html/page.h"
#include "table/row.h"
#include "json/list.h"

struct launch {
    struct buffer source;
    struct json_list profiles, notes, views;
    struct store store;
    struct table_set tables;  /* each id once, so `ids` numbers them */
    struct json_list headers; /* the `table` record of each */
};

/*
 * Reads the current source, and adds it to `page` too unless that is NULL. The launch must not move
 * while it has tables.
 */
void launch_read(struct launch *launch, struct reader *reader, struct html_page *page);

/* Frees all but what the index needs. */
void launch_drop_tables(struct launch *launch);

#endif
