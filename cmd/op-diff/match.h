/* Two msOpProf results side by side: which kernel is which, and what changed in each. */
#ifndef MATCH_H
#define MATCH_H

#include "diff/gap.h"
#include "result.h"

/* A row of a topic. Values are means over the launches, and NAN where there is none. */
struct change {
    const struct text *keys;
    double of[SIDE_COUNT][QUANTITY_LIMIT];
    double gap[QUANTITY_LIMIT], ratio[QUANTITY_LIMIT];
    double weight; /* what it is ranked by; below 0 if the sides have nothing to compare */
    size_t place;  /* in the decoder's order */
};

struct pair {
    struct gap_row row; /* first, for gaps_compare(). A launch stands for a step. */
    const struct kernel *of[SIDE_COUNT]; /* one is NULL if only the other side ran it */
    bool is_guess;                       /* their names differ, but each side has no other */

    /* The largest first. None unless both sides ran the kernel. */
    struct change *changes[TOPIC_COUNT];
    size_t change_counts[TOPIC_COUNT];
};

struct match {
    struct sides sides;
    struct result results[SIDE_COUNT];
    struct pair *pairs; /* the largest gap first */
    size_t count, shared;

    /* Of one launch of each kernel. `is_timed` unless a kernel's duration is unknown. */
    int64_t dur_ns[SIDE_COUNT];
    bool is_timed[SIDE_COUNT];
    bool is_simulated[SIDE_COUNT]; /* some kernel is */

    /* Whether this holds for any kernel that both sides ran. */
    bool differs[SETTING_COUNT], launch_counts_differ, has_estimates;
    bool has_rows[TOPIC_COUNT];
    bool lacks_first[TOPIC_COUNT]; /* neither side has the first quantity of some row */
    struct arena arena;
};

/* Call it when both results have been read. */
void match_make(struct match *match);

static inline bool pair_is_shared(const struct pair *pair)
{
    return pair->of[SIDE_A] && pair->of[SIDE_B];
}

/* Whether its gap is known: each side that ran the kernel says how long that took. */
bool pair_is_timed(const struct pair *pair);

/* Whether both sides know the setting, and differ in it. */
bool pair_differs(const struct pair *pair, enum setting setting);

#endif
