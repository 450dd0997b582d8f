/* Writes a ledger as tables from which a later merge can make it again. */
#ifndef PARTS_H
#define PARTS_H

#include "ledger.h"

void parts_write(const struct ledger *ledger, struct writer *writer);

#endif
