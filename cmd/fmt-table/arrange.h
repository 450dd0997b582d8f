/* Chooses the columns, the rows and the totals of each table that is shown. */
#ifndef ARRANGE_H
#define ARRANGE_H

#include "sources.h"

/* Gives each source its listings. Whatever can fail does so here, before anything is written. */
void arrange_tables(struct sources *sources);

#endif
