/* The `view` records, by which fmt-html draws the tables. */
#ifndef VIEWS_H
#define VIEWS_H

#include "sentences.h"

void views_write(const struct analysis *analysis, struct comparison *comparison);

#endif
