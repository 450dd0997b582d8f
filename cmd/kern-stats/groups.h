/*
 * Gathers work into groups by its key, and measures each. Groups come out in order of first
 * appearance, with figures that do not depend on the memory budget.
 *
 * Once the keys fill their share of the budget, work with a new key is put aside. It is gathered in
 * a further round, when the groups before it have been handed out.
 */
#ifndef GROUPS_H
#define GROUPS_H

#include "base/intern.h"
#include "durations.h"
#include "grouping.h"
#include "kernels/overlaps.h"
#include "percentiles.h"

enum { NO_SIZE = -1 };

struct work {
    int64_t dur_ns, bytes; /* or NO_SIZE */
    int64_t waited_ns;     /* known only when all work has been added */
};

struct sums {
    int64_t count, total_ns, waited_ns;
    int64_t bytes, sized_ns; /* of the work that has a size; NO_SIZE and 0 if none has */
};

struct group {
    struct text key;
    struct sums sums;
    struct spread spread;
};

struct groups {
    size_t memory;
    struct intern keys;
    struct model_memo known_groups;
    struct sums *sums;
    size_t sums_capacity;
    struct durations durations;
    struct overlaps overlaps;
    struct spool put_aside;
    bool is_full;
    struct spread_meter meter;
    uint32_t next_group;
};

void groups_init(struct groups *groups, size_t memory);
void groups_free(struct groups *groups);

/* `bytes` may be NO_SIZE. */
void groups_add(struct groups *groups, struct grouping *grouping, const struct record *record,
                int64_t bytes);

/* Ends the adding. Returns whether any kernel waited for an earlier one of its stream. */
bool groups_count_waits(struct groups *groups);

/* False when none is left. The key lasts until the next call. */
bool groups_next(struct groups *groups, struct group *group);

#endif
