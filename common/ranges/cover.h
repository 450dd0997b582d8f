/* The time that intervals cover. They must be added in order of their starts. All zero is empty. */
#ifndef RANGES_COVER_H
#define RANGES_COVER_H

#include "base/number.h"

struct cover {
    int64_t count;
    int64_t start, end; /* the first start and the last end */
    int64_t union_ns;   /* the time within at least one interval */
};

static inline void cover_add(struct cover *cover, int64_t start, int64_t end)
{
    if (cover->count++ == 0)
        cover->start = cover->end = start;
    if (end > cover->end) {
        cover->union_ns += end - number_max(start, cover->end);
        cover->end = end;
    }
}

static inline int64_t cover_span(const struct cover *cover)
{
    return cover->end - cover->start;
}

#endif
