#include "gate.h"

#include "base/error.h"
#include "cause.h"
#include "table/write.h"
#include "text/words.h"

enum { MILLION = 1000000, PERCENT_TO_MILLIONTHS = 4 /* as a power of ten */ };

#define SEE_WHY "; leave out --fail-over to see the report"

void gate_parse(struct gate *gate)
{
    if (!gate->limit && (gate->metric != METRIC_UNSET || gate->floor_ns))
        options_die("--metric and --floor judge nothing without --fail-over, which may be 0%%");
    if (!gate->limit)
        return;

    struct text limit = text_of(gate->limit);

    if (!text_ends(limit, TEXT("%")) ||
        number_parse_scaled((struct text){limit.data, limit.size - 1}, PERCENT_TO_MILLIONTHS,
                            &gate->millionths) > NUMBER_ROUNDED ||
        gate->millionths < 0)
        options_die("--fail-over takes a percentage such as 10%% or 2.5%%, not '%s'", gate->limit);
}

static void refuse_unfit(const struct sides *sides, const int64_t kernel_ns[SIDE_COUNT],
                         struct text difference)
{
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const char *name = input_name_of(sides->of[i].path);

        if (sides->of[i].incomplete)
            die("%s: is cut short, so it cannot be judged" SEE_WHY, name);
        if (kernel_ns[i] == 0 && sides->are_msop)
            die("%s: lacks a kernel's duration, so it cannot be judged" SEE_WHY, name);
        if (kernel_ns[i] == 0)
            die("%s: has no kernel time to judge%s" SEE_WHY, name,
                sides->phase == PHASE_ALL ? "" : " in that phase");
    }
    if (difference.size)
        die("cannot judge runs that are not alike: %.*s" SEE_WHY, TEXT_ARGS(difference));
}

/* The margin is for the rounding of means, so that a gap of exactly the limit passes. */
static bool is_over_limit(const struct gate *gate, struct growth growth)
{
    double gap = growth_gap(growth) - growth.ns[SIDE_B] * 1e-14;

    return gap * MILLION > growth.ns[SIDE_A] * (double)gate->millionths &&
           gap > (double)gate->floor_ns;
}

static bool is_regression(const struct gate *gate, struct growth growth)
{
    return is_over_limit(gate, growth) && growth_gap(growth) > growth.noise_ns;
}

static void decide(struct gate *gate, enum metric metric, struct growth growth)
{
    gate->decider = metric;
    gate->growth = growth;
    gate->failed = is_regression(gate, growth);
}

static void explain(struct gate *gate, const struct comparison *comparison)
{
    struct growth growth = gate->growth;
    bool by_wall = gate->decider == METRIC_WALL;

    buffer_printf(&gate->outcome, "%s%s %s%s%s", comparison_label(comparison, SIDE_B),
                  by_wall || comparison->sides.are_msop ? " takes" : "'s kernels take",
                  words_change(growth.ns[SIDE_A], growth.ns[SIDE_B]).text,
                  comparison->sides.by_step ? " per step" : "", by_wall ? " by wall time" : "");
    if (gate->floor_ns)
        buffer_printf(&gate->outcome, " (%s), and the limit is the larger of %s and %s",
                      words_gap(growth_gap(growth)).text, gate->limit,
                      words_time((double)gate->floor_ns).text);
    else
        buffer_printf(&gate->outcome, ", and the limit is %s longer", gate->limit);
    if (!gate->failed && is_over_limit(gate, growth))
        buffer_printf(&gate->outcome, "; the steps vary so much that a gap of %s may be chance",
                      words_time(growth.noise_ns).text);
}

/* Kernels stretch when collectives or copies come to run beside them, which can still pay. */
static bool overlap_pays(const struct comparison *comparison, struct growth kernels,
                         struct growth wall)
{
    return growth_gap(wall) < 0 &&
           growth_gap(comparison_growth(comparison, STEP_HIDDEN)) > growth_gap(kernels);
}

/* Whether wall time is the metric that fails, or that explains more, or that is nearer to failing.
 */
static bool wall_decides(const struct gate *gate, struct growth kernels, struct growth wall,
                         enum step_measure cause)
{
    if (is_regression(gate, kernels))
        return is_regression(gate, wall) && cause != STEP_COMPUTING;
    return is_regression(gate, wall) ||
           wall.ns[SIDE_B] * kernels.ns[SIDE_A] > kernels.ns[SIDE_B] * wall.ns[SIDE_A];
}

void gate_judge(struct gate *gate, const struct comparison *comparison, const struct totals *totals,
                const struct breakdown *operations, const struct likeness *likeness)
{
    const struct tally *tallies = totals->kernels.of;

    if (!gate->limit)
        return;
    refuse_unfit(&comparison->sides,
                 (int64_t[]){tallies[SIDE_A].amount.ns, tallies[SIDE_B].amount.ns},
                 buffer_text(&likeness->difference));

    struct growth kernels = comparison_growth(comparison, STEP_KERNELS);
    struct growth wall = comparison_growth(comparison, STEP_WALL);
    enum step_measure cause = cause_of_longer_step(comparison);
    bool has_wall = wall.ns[SIDE_A] > 0 && wall.ns[SIDE_B] > 0;
    bool judges_both = gate->metric == METRIC_UNSET && has_wall;
    bool is_excused =
        judges_both && is_regression(gate, kernels) && overlap_pays(comparison, kernels, wall);

    if (gate->metric == METRIC_WALL && !has_wall)
        die("%s: has no wall time to judge; try --metric kernel",
            input_name_of(comparison->sides.of[wall.ns[SIDE_A] > 0 ? SIDE_B : SIDE_A].path));
    if (gate->metric == METRIC_WALL || is_excused ||
        (judges_both && wall_decides(gate, kernels, wall, cause)))
        decide(gate, METRIC_WALL, wall);
    else
        decide(gate, METRIC_KERNEL, kernels);
    explain(gate, comparison);
    if (gate->failed)
        cause_add(&gate->outcome, gate->decider == METRIC_WALL ? cause : STEP_KERNELS, comparison,
                  operations);
    if (is_excused)
        buffer_add_string(&gate->outcome,
                          "; its kernels stretch, but hide more of the collectives and copies");
}

void gate_judge_launches(struct gate *gate, const struct comparison *comparison,
                         const int64_t dur_ns[SIDE_COUNT], struct text difference)
{
    if (!gate->limit)
        return;
    if (gate->metric == METRIC_WALL)
        die("msOpProf results have no wall time to judge; try --metric kernel");
    refuse_unfit(&comparison->sides, dur_ns, difference);
    decide(gate, METRIC_KERNEL, (struct growth){{(double)dur_ns[SIDE_A], (double)dur_ns[SIDE_B]}});
    explain(gate, comparison);
}

void gate_add_sentence(struct buffer *text, const struct gate *gate)
{
    if (gate->limit)
        buffer_printf(text, "%s: %.*s.", gate->failed ? "Failed" : "Passed",
                      TEXT_ARGS(buffer_text(&gate->outcome)));
}

enum {
    BASELINE,
    CANDIDATE,
    METRIC,
    PHASE,
    STATUS,
    A_NS,
    B_NS,
    GAP,
    RATIO,
    PER,
    LIMIT,
    FLOOR,
    FAILED,
    NOISE
};

/* No title names a side, since the rows of many comparisons stand under them. */
static const struct column columns[] = {
    [BASELINE] = {"baseline", "Baseline", .key = true},
    [CANDIDATE] = {"candidate", "Candidate", .key = true},
    [METRIC] = {"metric", "Metric", .key = true},
    [PHASE] = {"phase", "Phase", .key = true, .detail = true},
    [STATUS] = {"status", "Status"},
    [A_NS] = {"a_ns", "Before", "ns"},
    [B_NS] = {"b_ns", "After", "ns"},
    [GAP] = {"gap_ns", "Gap", "ns"},
    [RATIO] = {"ratio", "Ratio"},
    [PER] = {"per", "Per", .help = "what the times are of: a step, a launch, or the whole run",
             .detail = true},
    [LIMIT] = {"limit", "Limit", "share", .detail = true},
    [FLOOR] = {"floor_ns", "Floor", "ns", .detail = true},
    [FAILED] = {"failed", "Failed", NULL, "sum", .detail = true},
    [NOISE] = {"noise_ns", "Noise", "ns", .help = "a gap up to this may be chance", .detail = true},
};

static const struct table_spec spec = {
    "gate",         "Regression gate", columns, COUNT_OF(columns), .sort = {"failed", "ratio"},
    .detail = true,
};

void gate_write(const struct gate *gate, struct comparison *comparison)
{
    const struct sides *sides = &comparison->sides;
    double a = gate->growth.ns[SIDE_A], b = gate->growth.ns[SIDE_B];
    struct table table;

    if (!gate->limit)
        return;
    table_open(&table, &spec, &comparison->writer);
    table_text(&table, BASELINE, text_of(sides->of[SIDE_A].source));
    table_text(&table, CANDIDATE, text_of(sides->of[SIDE_B].source));
    table_text(&table, METRIC, text_of(gate->decider == METRIC_WALL ? "wall" : "kernel"));
    table_text(&table, PHASE, text_of(phase_names[sides->phase]));
    table_text(&table, STATUS, text_of(gate->failed ? "failed" : "passed"));
    table_real(&table, A_NS, a);
    table_real(&table, B_NS, b);
    table_real(&table, GAP, b - a);
    table_quotient(&table, RATIO, b, a);
    table_text(&table, PER, text_of(sides->are_msop ? "launch" : sides->by_step ? "step" : "run"));
    table_real(&table, LIMIT, (double)gate->millionths / MILLION);
    table_int(&table, FLOOR, gate->floor_ns);
    table_int(&table, FAILED, gate->failed);
    table_real(&table, NOISE, gate->growth.noise_ns);
    table_row(&table);
    table_finish(&table);
}
