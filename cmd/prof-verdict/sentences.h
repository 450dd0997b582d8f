/* The findings on what limits a run. Each is left out where there is nothing to say. */
#ifndef SENTENCES_H
#define SENTENCES_H

#include "evidence.h"
#include "table/verdict.h"

void sentences_add(struct verdict *verdict, const struct facts *facts);

#endif
