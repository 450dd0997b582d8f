/* The few lines that open a merge: what was seen, what is missing, and who straggles. */
#ifndef VERDICT_H
#define VERDICT_H

#include "ledger.h"

/* `straggling` is the table with the column that straggles, or NULL. */
void verdict_write(const struct roster *roster, const struct ledger *straggling,
                   struct writer *writer);

#endif
