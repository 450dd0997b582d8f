/* A few sentences on what limits the operator. Each rests on one replay, and on a later table. */
#ifndef MSOP_DECODE_VERDICT_H
#define MSOP_DECODE_VERDICT_H

#include "activity.h"
#include "section.h"

/* Writes the table `verdict` and its view, if there is anything to say. `basics` may be NULL. */
void verdict_write(struct section *section, const struct replay *basics,
                   const struct activity *activity);

#endif
