/* Chooses the inputs that count, so that each source counts once. */
#ifndef REPEATED_SOURCES_H
#define REPEATED_SOURCES_H

#include "inputs.h"

/*
 * Sets `is_counted`, and dies if no choice would do. If the merge `adds_up`, two measurements of
 * one recording are refused as well.
 */
void repeats_resolve(struct inputs *inputs, bool adds_up);

#endif
