/* The sentences of the verdict. */
#ifndef SENTENCES_H
#define SENTENCES_H

#include "diff/gate.h"
#include "match.h"

void sentences_write(const struct match *match, const struct gate *gate, struct writer *writer);

#endif
