/* What a source of msop-decode holds, less its events. */
#ifndef LAUNCH_H
#define LAUNCH_H

#include "table/row.h"
#include "json/list.h"

struct launch {
    struct buffer source;
    struct json_list profiles, notes, views;
    struct store store;
    struct table_set tables;  /* each id once, so `ids` numbers them */
    struct json_list headers; /* the `table` record of each */
};

/* It must not move while it has tables. Seal its store after the last record. */
void launch_init(struct launch *launch, struct text source);
void launch_add(struct launch *launch, const struct reader *reader, const struct record *record);

/* The first frees all but what the index needs, and the second frees the rest. */
void launch_drop_tables(struct launch *launch);
void launch_free(struct launch *launch);

#endif
