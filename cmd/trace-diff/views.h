/* The `view` records, by which fmt-html draws the tables. */
#ifndef VIEWS_H
#define VIEWS_H

#include "verdict.h"

void views_write(const struct findings *findings, struct comparison *comparison);

#endif
