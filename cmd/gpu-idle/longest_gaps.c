#include "longest_gaps.h"

#include "base/alloc.h"

static int compare_gaps(const void *left, const void *right)
{
    const struct gap *a = &((const struct listed_gap *)left)->gap;
    const struct gap *b = &((const struct listed_gap *)right)->gap;

    if (gap_length(a) != gap_length(b))
        return gap_length(a) > gap_length(b) ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return COMPARE(a->device, b->device);
}

void longest_settle(struct longest *longest)
{
    if (longest->count == 0)
        return;
    qsort(longest->gaps, longest->count, sizeof *longest->gaps, compare_gaps);
    if (longest->count >= longest->wanted) {
        longest->count = longest->wanted;
        longest->floor_ns = gap_length(&longest->gaps[longest->count - 1].gap);
    }
}

void longest_add(struct longest *longest, struct listed_gap gap)
{
    ALLOC_GROW(longest->gaps, longest->capacity, longest->count + 1);
    longest->gaps[longest->count++] = gap;
    if (longest->count / 2 > longest->wanted)
        longest_settle(longest);
}
