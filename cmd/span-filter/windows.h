/* Stretches of host time, and whether an interval touches any of them. */
#ifndef SPAN_FILTER_WINDOWS_H
#define SPAN_FILTER_WINDOWS_H

#include "ranges/cover.h"
#include "stream/table.h"

#define WINDOWS_TABLE "windows"

struct stretch {
    int64_t start, end;
};

/* An instant, or an empty range, overlaps if it lies at the start or within. */
static inline bool stretch_overlaps(struct stretch stretch, int64_t start, int64_t end)
{
    return start < stretch.end && (end > stretch.start || start >= stretch.start);
}

/* All zero to begin with. */
struct windows {
    struct cover cover;
    struct stretch *stretches; /* their union, in order */
    size_t count, capacity;
    size_t passed; /* stretches that lie before the latest question */
    struct intern names;
    struct window_tally *tallies;
    size_t tally_capacity;
};

/* Ranges must come in stream order. */
void windows_add(struct windows *windows, const struct record *range);

/* After all are added. Questions must come in order of `start`. */
bool windows_overlap(struct windows *windows, int64_t start, int64_t end);

/* Writes the table `windows`: a row for each name. */
void windows_write(const struct windows *windows, struct writer *writer);

void windows_free(struct windows *windows);

#endif
