/* What the sides have in each row of a breakdown, such as its kernels, with the most time first. */
#ifndef RANKING_H
#define RANKING_H

#include "breakdown.h"

struct entry {
    uint32_t list; /* of which it is part: there is one for each side of each row */
    struct text name;
    struct amount amount;
    const struct bucket *costliest;
};

struct ranking {
    struct entry *entries;
    size_t count, capacity;
    size_t *starts; /* of each list, and then the end of the last */
    struct intern names;
};

struct entries {
    const struct entry *items;
    size_t count;
};

/* Buckets that lack the trait are left out. With `by_stem`, the trait is a kernel's name. */
struct ranking ranking_make(const struct breakdown *breakdown, const struct comparison *comparison,
                            enum trait trait, bool by_stem);
void ranking_free(struct ranking *ranking);

static inline struct entries ranking_of(const struct ranking *ranking, size_t row, size_t side)
{
    size_t list = row * SIDE_COUNT + side, start = ranking->starts[list];
    size_t count = ranking->starts[list + 1] - start;

    return (struct entries){count ? ranking->entries + start : NULL, count};
}

/* The name with the most launches; empty if there is none. */
struct text ranking_commonest(const struct ranking *ranking, size_t row, size_t side);

#endif
