/*
 * Estimates a pipe's busy time or a path's bytes, which older streams and some CSV files lack. It
 * multiplies medians or means, and so is only near the true figure.
 */
#include <math.h>

#include "result.h"

/*
 * The time that a share or a bandwidth is relative to. A block's time is the mean over its
 * sub-cores of that kind, or over all of them for "". The task's time stands in if it is unknown.
 */
static double basis_ns(const struct kernel *kernel, struct text basis, struct text core)
{
    const struct figure *first = text_is(basis, "task") ? NULL : kernel->first[TOPIC_BLOCKS];
    double sum = 0, count = 0;

    for (const struct figure *row = first; row; row = row->next) {
        if (!first->next || !core.size || text_equal(row->core, core)) {
            sum += figure_mean(row, BLOCK_MEDIAN);
            count++;
        }
    }
    if (count > 0)
        return sum / count;
    return kernel->dur_ns.count ? spread_mean(&kernel->dur_ns) : NAN;
}

double estimate_of(const struct kernel *kernel, enum topic_id topic, const struct figure *figure)
{
    const double gib = 1 << 30;
    double blocks;

    /* A simulator's share without a busy time is one of cycles, which overlap. */
    if (topic == TOPIC_PIPES && !kernel_is_simulated(kernel))
        return round(figure_mean(figure, PIPE_SHARE) *
                     basis_ns(kernel, figure->basis, figure->keys[0]));
    if (topic == TOPIC_PATHS && kernel->settings[SETTING_BLOCKS].size &&
        number_parse_real(kernel->settings[SETTING_BLOCKS], &blocks))
        return round(figure_mean(figure, PATH_BANDWIDTH) * gib *
                     basis_ns(kernel, figure->basis, TEXT("")) / 1e9 * blocks);
    return NAN;
}
