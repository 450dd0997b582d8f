/* What one side has in each row of a breakdown: its kernels, say, with the most time first. */
#ifndef RANKING_H
#define RANKING_H

#include "breakdown.h"

struct entry {
    uint32_t row;
    struct text name;
    struct amount amount;
    const struct bucket *costliest;
};

struct ranking {
    struct entry *entries;
    size_t count, capacity;
    size_t *starts; /* of each row's entries, and then the end of the last */
    struct intern names;
};

struct entries {
    const struct entry *items;
    size_t count;
};

/* Cells that lack the trait are left out. With `by_stem`, the trait is a kernel's name. */
void ranking_make(struct ranking *ranking, const struct breakdown *breakdown,
                  const struct comparison *comparison, size_t side, enum trait trait, bool by_stem);
void ranking_free(struct ranking *ranking);

static inline struct entries ranking_of(const struct ranking *ranking, size_t row)
{
    size_t start = ranking->starts[row], count = ranking->starts[row + 1] - start;

    return (struct entries){count ? ranking->entries + start : NULL, count};
}

/* The name with the most launches in a row; empty if there is none. */
struct text ranking_commonest(const struct ranking *ranking, size_t row);

#endif
