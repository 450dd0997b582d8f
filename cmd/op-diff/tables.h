/* The tables that follow the verdict, and the views. */
#ifndef TABLES_H
#define TABLES_H

#include "match.h"

void tables_write(const struct match *match, struct writer *writer);

#endif
