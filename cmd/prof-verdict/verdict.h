/* The table `verdict`: one row of sentences, each left out where there is nothing to say. */
#ifndef VERDICT_H
#define VERDICT_H

#include "facts.h"
#include "stream/writer.h"

/* It sorts the steps. */
void verdict_write(struct facts *facts, struct writer *writer);

#endif
