/* Tells by content what an operand is, and finds the launches in it. No large file is read. */
#ifndef MSOP_DECODE_DISCOVER_H
#define MSOP_DECODE_DISCOVER_H

#include "launch.h"

/* Finds at least one launch, or dies. */
void discover(struct discovery *discovery, const char *operand);

#endif
