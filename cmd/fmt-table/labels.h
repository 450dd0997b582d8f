/*
 * The names of one column, shortened together, so that names that differ still look different.
 * All zero is empty.
 */
#ifndef LABELS_H
#define LABELS_H

#include "base/intern.h"

/* The widest name where there is no page to fit. */
enum { LABEL_CAP = 80 };

struct labels {
    struct intern names; /* those that are too wide, each in the scope of its width */
    struct text *shortened;
    struct arena memory;
};

/* First add every name, then call labels_shorten(), and then look them up. */
void labels_add(struct labels *labels, struct text name, size_t width);
void labels_shorten(struct labels *labels);
struct text labels_get(const struct labels *labels, struct text name, size_t width);

void labels_free(struct labels *labels);

#endif
