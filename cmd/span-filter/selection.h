/* Applies the criteria to one source. */
#ifndef SPAN_FILTER_SELECTION_H
#define SPAN_FILTER_SELECTION_H

#include "criteria.h"

void select_source(struct filter *filter, struct criteria *criteria, size_t memory);

#endif
