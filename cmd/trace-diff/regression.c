#include "regression.h"

#include "base/error.h"
#include "cause.h"

/* Kernels slow down when collectives or copies run beside them, yet the step can be shorter. */
static bool overlap_pays(const struct comparison *comparison, struct growth kernels,
                         struct growth wall)
{
    return growth_gap(wall) < 0 &&
           growth_gap(comparison_growth(comparison, STEP_HIDDEN)) > growth_gap(kernels);
}

/* Wall time decides if it alone fails, if it explains more, or if it is nearer to failing. */
static bool wall_decides(const struct gate *gate, struct growth kernels, struct growth wall,
                         enum step_measure cause)
{
    if (gate_is_exceeded(gate, kernels))
        return gate_is_exceeded(gate, wall) && cause != STEP_COMPUTING;
    return gate_is_exceeded(gate, wall) ||
           wall.ns[SIDE_B] * kernels.ns[SIDE_A] > kernels.ns[SIDE_B] * wall.ns[SIDE_A];
}

void regression_judge(struct gate *gate, const struct comparison *comparison,
                      const struct totals *totals, const struct breakdown *operations,
                      const struct comparability *comparability)
{
    const struct gap_side *computing = totals->kernels.of;

    if (!gate->limit)
        return;
    gate_check_sides(gate, &comparison->sides,
                     (int64_t[]){computing[SIDE_A].amount.ns, computing[SIDE_B].amount.ns},
                     comparability->difference);

    struct growth kernels = comparison_growth(comparison, STEP_KERNELS);
    struct growth wall = comparison_growth(comparison, STEP_WALL);
    enum step_measure cause = cause_of_longer_step(comparison);
    bool has_wall = wall.ns[SIDE_A] > 0 && wall.ns[SIDE_B] > 0;
    bool judges_both = gate->metric == METRIC_UNSET && has_wall;
    bool is_excused =
        judges_both && gate_is_exceeded(gate, kernels) && overlap_pays(comparison, kernels, wall);

    if (gate->metric == METRIC_WALL && !has_wall)
        die("%s: has no wall time to judge; try --metric kernel",
            input_name_of(comparison->sides.of[wall.ns[SIDE_A] > 0 ? SIDE_B : SIDE_A].path));
    if (gate->metric == METRIC_WALL || is_excused ||
        (judges_both && wall_decides(gate, kernels, wall, cause)))
        gate_decide(gate, &comparison->sides, METRIC_WALL, wall);
    else
        gate_decide(gate, &comparison->sides, METRIC_KERNEL, kernels);
    if (gate->failed)
        cause_add(&gate->outcome, gate->decider == METRIC_WALL ? cause : STEP_KERNELS, comparison,
                  operations);
    if (is_excused)
        buffer_add_string(&gate->outcome,
                          "; its kernels stretch, but hide more of the collectives and copies");
}
