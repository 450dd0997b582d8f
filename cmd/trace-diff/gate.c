#include "gate.h"

#include "base/error.h"
#include "stream/table.h"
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

static struct mean measure(const struct gate *gate, const struct comparison *comparison,
                           const struct totals *totals, size_t side)
{
    const struct sides *sides = &comparison->sides;
    struct mean wall = totals_wall(comparison, side);

    if (gate->metric != METRIC_WALL)
        return (struct mean){totals->kernels.of[side].amount.ns,
                             sides->by_step ? sides->of[side].steps : 1};
    if (mean_ns(wall) <= 0)
        die("%s: has no wall time to judge; try --metric kernel",
            input_name_of(sides->of[side].path));
    return wall;
}

static void explain(struct gate *gate, const struct comparison *comparison)
{
    double a = mean_ns(gate->times[SIDE_A]), b = mean_ns(gate->times[SIDE_B]);
    bool by_step = comparison->sides.by_step;

    buffer_printf(&gate->outcome, "%s%s %s%s", comparison_label(comparison, SIDE_B),
                  gate->metric == METRIC_WALL || comparison->sides.are_msop ? " takes"
                                                                            : "'s kernels take",
                  words_change(a, b).text, by_step ? " per step" : "");
    if (gate->metric == METRIC_WALL)
        buffer_add_string(&gate->outcome, " by wall time");
    if (gate->floor_ns)
        buffer_printf(&gate->outcome, " (%s), and the limit is the larger of %s and %s",
                      words_gap(b - a).text, gate->limit, words_time((double)gate->floor_ns).text);
    else
        buffer_printf(&gate->outcome, ", and the limit is %s longer", gate->limit);
}

static void decide(struct gate *gate, const struct comparison *comparison)
{
    /* No division, so that a gap of exactly the limit passes. */
    struct mean a = gate->times[SIDE_A], b = gate->times[SIDE_B];
    long double baseline = (long double)a.ns * (long double)b.over;
    long double excess = (long double)b.ns * (long double)a.over - baseline;

    gate->failed = excess * MILLION > baseline * (long double)gate->millionths &&
                   excess > (long double)gate->floor_ns * (long double)a.over * (long double)b.over;
    explain(gate, comparison);
}

void gate_judge(struct gate *gate, const struct comparison *comparison, const struct totals *totals,
                const struct likeness *likeness)
{
    const struct tally *kernels = totals->kernels.of;

    if (!gate->limit)
        return;
    refuse_unfit(&comparison->sides,
                 (int64_t[]){kernels[SIDE_A].amount.ns, kernels[SIDE_B].amount.ns},
                 buffer_text(&likeness->difference));
    for (size_t side = 0; side < SIDE_COUNT; side++)
        gate->times[side] = measure(gate, comparison, totals, side);
    decide(gate, comparison);
}

void gate_judge_launches(struct gate *gate, const struct comparison *comparison,
                         const int64_t dur_ns[SIDE_COUNT], struct text difference)
{
    if (!gate->limit)
        return;
    if (gate->metric == METRIC_WALL)
        die("msOpProf results have no wall time to judge; try --metric kernel");
    refuse_unfit(&comparison->sides, dur_ns, difference);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        gate->times[side] = (struct mean){dur_ns[side], 1};
    decide(gate, comparison);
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
    FAILED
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
};

static const struct table_spec spec = {
    "gate",         "Regression gate", columns, COUNT_OF(columns), .sort = {"failed", "ratio"},
    .detail = true,
};

void gate_write(const struct gate *gate, struct comparison *comparison)
{
    const struct sides *sides = &comparison->sides;
    double a = mean_ns(gate->times[SIDE_A]), b = mean_ns(gate->times[SIDE_B]);
    struct table table;

    if (!gate->limit)
        return;
    table_open(&table, &spec, &comparison->writer);
    table_text(&table, BASELINE, text_of(sides->of[SIDE_A].source));
    table_text(&table, CANDIDATE, text_of(sides->of[SIDE_B].source));
    table_text(&table, METRIC, text_of(gate->metric == METRIC_WALL ? "wall" : "kernel"));
    table_text(&table, PHASE, text_of(phase_names[sides->phase]));
    table_text(&table, STATUS, text_of(gate->failed ? "failed" : "passed"));
    table_real(&table, A_NS, a);
    table_real(&table, B_NS, b);
    table_real(&table, GAP, b - a);
    table_real(&table, RATIO, b / a);
    table_text(&table, PER, text_of(sides->are_msop ? "launch" : sides->by_step ? "step" : "run"));
    table_real(&table, LIMIT, (double)gate->millionths / MILLION);
    table_int(&table, FLOOR, gate->floor_ns);
    table_int(&table, FAILED, gate->failed);
    table_row(&table);
    table_finish(&table);
}
