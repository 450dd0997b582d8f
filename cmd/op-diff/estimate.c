#include "estimate.h"

#include <math.h>

static double task_ns(const struct kernel *kernel)
{
    return kernel->dur_ns.count ? (double)kernel->dur_ns.sum / (double)kernel->dur_ns.count : NAN;
}

/* A block's time on the sub-cores of one kind, as "vector" has vector0; failing that, the task's.
 */
static double block_ns(const struct kernel *kernel, struct text core)
{
    const struct figure *first = kernel->first[TOPIC_BLOCKS];
    double sum = 0, count = 0;

    for (const struct figure *row = first; row; row = row->next) {
        if (!first->next || text_starts(row->keys[0], core)) {
            sum += figure_mean(row, BLOCK_MEDIAN);
            count++;
        }
    }
    return count > 0 ? sum / count : task_ns(kernel);
}

static double busy_ns(const struct kernel *kernel, const struct figure *pipe)
{
    bool is_of_task = text_is(kernel->settings[SETTING_SHARE_OF], "the task's time");

    /* A simulator's share without a busy time is one of cycles, which overlap. */
    if (kernel_is_simulated(kernel))
        return NAN;
    return round(figure_mean(pipe, PIPE_SHARE) *
                 (is_of_task ? task_ns(kernel) : block_ns(kernel, pipe->keys[0])));
}

/* A bandwidth is over the task's time for a mix kernel, and otherwise over the block's. */
static double bytes(const struct kernel *kernel, const struct figure *path)
{
    const double gib = 1 << 30;
    struct text type = kernel->settings[SETTING_TYPE];
    double over_ns = text_take_start(&type, "mix") ? task_ns(kernel) : block_ns(kernel, TEXT(""));
    double blocks;

    if (!kernel->settings[SETTING_BLOCKS].size ||
        !number_parse_real(kernel->settings[SETTING_BLOCKS], &blocks))
        return NAN;
    return round(figure_mean(path, PATH_BANDWIDTH) * gib * over_ns / 1e9 * blocks);
}

double estimate_of(const struct kernel *kernel, enum topic_id topic, const struct figure *figure)
{
    if (topic == TOPIC_PIPES)
        return busy_ns(kernel, figure);
    return topic == TOPIC_PATHS ? bytes(kernel, figure) : NAN;
}
