#include "cause.h"

#include "text/words.h"

static double gap_in(const struct comparison *comparison, enum step_measure measure)
{
    return growth_gap(comparison_growth(comparison, measure));
}

enum step_measure cause_of_longer_step(const struct comparison *comparison)
{
    enum step_measure cause = STEP_COMPUTING;
    double largest = gap_in(comparison, cause);

    for (enum step_measure part = cause + 1; part <= STEP_IDLE; part++) {
        double gap = gap_in(comparison, part);

        if (gap > largest) {
            cause = part;
            largest = gap;
        }
    }
    return cause;
}

static void add_class(struct buffer *out, const struct breakdown *operations)
{
    for (size_t i = 0; i < operations->count; i++) {
        const struct gap_row *row = &operations->rows[i];

        if (row->role == ROLE_KERNEL && row->gap > 0 && !row->is_ambiguous) {
            buffer_printf(out, ", most of all in %.*s", TEXT_BRIEF(row->key));
            return;
        }
    }
}

/* NULL if it is the kernels themselves. */
static const char *name_of(enum step_measure part, double gap, const struct comparison *comparison)
{
    if (part == STEP_COMMUNICATING)
        return "collectives that compute does not hide";
    if (part == STEP_COPYING)
        return "copies that no kernel hides";
    if (part == STEP_IDLE)
        return gap_in(comparison, STEP_QUEUED) > gap / 2 ? "idle time with work queued"
                                                         : "the host, for which the GPU waits";
    return -gap_in(comparison, STEP_SHARED) > gap / 2 ? "less overlap between streams" : NULL;
}

void cause_add(struct buffer *out, enum step_measure part, const struct comparison *comparison,
               const struct breakdown *operations)
{
    double gap = gap_in(comparison, part);

    if (gap <= 0)
        return;

    const char *name = name_of(part, gap, comparison);

    buffer_printf(out, "; the main cause is %s (%s)", name ? name : "kernel time",
                  words_gap(gap).text);
    if (!name)
        add_class(out, operations);
}
