#include "diff/gap.h"

#include <math.h>

#include "text/words.h"

enum { GAPS_NAMED = 3, STEPS_TO_SHOW_NOISE = 3, STEPS_TO_SHOW_AN_OUTLIER = 4 };

static const double least_share_of_step = 0.005;

const char *const status_names[] = {"slower", "faster", "similar", "a_only", "b_only"};

/* An extreme step is an outlier if it lies further from the next than the rest do from each other.
 */
static struct spread without_outliers(struct spread spread)
{
    if (spread.count < STEPS_TO_SHOW_AN_OUTLIER)
        return spread;

    int64_t rest = number_max(spread.second_most - spread.second_least, spread.second_least / 10);

    if (spread.second_least - spread.least > rest)
        spread.least = spread.second_least;
    if (spread.most - spread.second_most > rest)
        spread.most = spread.second_most;
    return spread;
}

bool spreads_overlap(const struct spread *a, const struct spread *b)
{
    bool b_is_longer = spread_mean(b) > spread_mean(a);

    return a->count >= STEPS_TO_SHOW_NOISE && b->count >= STEPS_TO_SHOW_NOISE &&
           without_outliers(b_is_longer ? *b : *a).least <=
               without_outliers(b_is_longer ? *a : *b).most;
}

static enum status status_of(const struct gap_row *row)
{
    const struct gap_side *a = &row->of[SIDE_A], *b = &row->of[SIDE_B];

    if (!a->amount.count || !b->amount.count)
        return a->amount.count ? A_ONLY : B_ONLY;
    if (fmax(a->ns_per_step, b->ns_per_step) <=
            GAP_LEAST_RATIO * fmin(a->ns_per_step, b->ns_per_step) ||
        !row->matters || spreads_overlap(&a->steps, &b->steps))
        return SIMILAR;
    return row->gap > 0 ? SLOWER : FASTER;
}

void gap_judge(struct gap_row *row, double whole_ns)
{
    row->gap = row->of[SIDE_B].ns_per_step - row->of[SIDE_A].ns_per_step;
    row->matters = fabs(row->gap) > least_share_of_step * whole_ns;
    row->status = status_of(row);
}

int gaps_compare(const void *first, const void *second)
{
    const struct gap_row *a = first, *b = second;

    if (fabs(a->gap) != fabs(b->gap))
        return fabs(a->gap) > fabs(b->gap) ? -1 : 1;
    if (a->of[SIDE_A].amount.ns != b->of[SIDE_A].amount.ns)
        return a->of[SIDE_A].amount.ns > b->of[SIDE_A].amount.ns ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

static void add_gap(struct buffer *text, const struct gap_row *row, const struct sides *sides)
{
    double a = row->of[SIDE_A].ns_per_step, b = row->of[SIDE_B].ns_per_step;

    buffer_printf(text, "%.*s %s", TEXT_BRIEF(row->key), words_gap(row->gap).text);
    if (gap_is_one_sided(row))
        buffer_printf(text, " (only %s)", sides->of[row->status == A_ONLY ? SIDE_A : SIDE_B].label);
    else if (a > 0)
        buffer_printf(text, " (%s×)", words_count(b / a).text);
}

void gaps_add_sentence(struct buffer *text, const void *rows, size_t count, size_t size,
                       const struct sides *sides)
{
    size_t named = 0;

    for (size_t i = 0; i < count && named < GAPS_NAMED; i++) {
        const struct gap_row *row = (const void *)((const char *)rows + i * size);

        if (gap_is_notable(row)) {
            buffer_add_string(text, named++ ? ", " : "");
            add_gap(text, row, sides);
        }
    }
    buffer_add_string(text, named ? "." : "None is beyond noise.");
}
