#include "sentences.h"

#include <math.h>

#include "bug_reports.h"
#include "cause.h"
#include "gap_table.h"
#include "layers.h"
#include "text/words.h"

enum { GAPS_NAMED = 3 };

static const double mostly_idle_below = 0.5, real_change = 0.02, notable_backlog = 0.05;

/* Between the ratio of the mean steps and that of the typical ones. */
static const double notable_disagreement = 1.05;

struct verdict {
    const struct analysis *analysis;
    const struct comparison *comparison;
    const struct side *a, *b;
    int64_t statuses[STATUS_COUNT];
    struct buffer text;
};

static bool has_both_sides(const struct verdict *verdict)
{
    return verdict->a->kernels.count && verdict->b->kernels.count;
}

/* Whether a difference in time says which side is quicker. */
static bool can_rank(const struct verdict *verdict)
{
    return has_both_sides(verdict) && !comparison_differs_in_workers(verdict->comparison);
}

static void say_compared(struct verdict *verdict)
{
    const struct sides *sides = &verdict->comparison->sides;
    const char *a = verdict->a->label;

    buffer_printf(&verdict->text, "%s against %s%s, ", verdict->b->label,
                  strcmp(a, "baseline") == 0 ? "" : "the baseline ", a);
    if (sides->phase != PHASE_ALL)
        buffer_printf(&verdict->text, "per %s step.", phase_names[sides->phase]);
    else
        buffer_printf(&verdict->text, "%s, all phases.", sides->by_step ? "per step" : "in total");
    if (comparison_differs_in_workers(verdict->comparison)) {
        buffer_add_string(&verdict->text, " The times do not tell which is quicker, since ");
        comparability_add_workers(&verdict->text, verdict->comparison);
        buffer_add_char(&verdict->text, '.');
    }
}

static void add_change(struct verdict *verdict, double a, double b)
{
    buffer_printf(&verdict->text, "%s takes ", verdict->b->label);
    if (can_rank(verdict))
        buffer_printf(&verdict->text, "%s: ", words_change(a, b).text);
    buffer_printf(&verdict->text, "%s against %s", words_time(b).text, words_time(a).text);
}

static bool phase_mix_differs(const struct verdict *verdict)
{
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        if (verdict->a->steps_in[phase] * verdict->b->steps !=
            verdict->b->steps_in[phase] * verdict->a->steps)
            return true;
    return false;
}

/* `a` and `b` are the means that have just been stated. */
static void add_typical_step(struct verdict *verdict, enum step_measure measure, double a, double b)
{
    struct growth typical = comparison_growth(verdict->comparison, measure);
    double by_means = b * typical.ns[SIDE_A], by_typical = a * typical.ns[SIDE_B];

    if (fmax(by_means, by_typical) <= notable_disagreement * fmin(by_means, by_typical))
        return;
    buffer_add_string(&verdict->text, phase_mix_differs(verdict)
                                          ? " But the mix of phases differs, and in an equal mix "
                                          : " In the typical step, ");
    add_change(verdict, typical.ns[SIDE_A], typical.ns[SIDE_B]);
    buffer_add_char(&verdict->text, '.');
}

static void end_with_noise(struct verdict *verdict, const struct spread *a, const struct spread *b)
{
    bool differs = fabs(spread_mean(b) - spread_mean(a)) > real_change * spread_mean(a);

    buffer_add_string(&verdict->text, differs && spreads_overlap(a, b)
                                          ? ", but the ranges of the steps overlap."
                                          : ".");
}

static bool host_runs_ahead(const struct verdict *verdict)
{
    return totals_host_runs_ahead(verdict->comparison, SIDE_A) ||
           totals_host_runs_ahead(verdict->comparison, SIDE_B);
}

static bool has_step_times(const struct verdict *verdict)
{
    return verdict->comparison->sides.by_step && verdict->a->wall_ns.count &&
           verdict->b->wall_ns.count;
}

static double step_time(const struct verdict *verdict, size_t side)
{
    return mean_ns(totals_wall(verdict->comparison, side));
}

static void say_step(struct verdict *verdict)
{
    const struct spread *a = &verdict->a->wall_ns, *b = &verdict->b->wall_ns;

    if (!has_step_times(verdict))
        return;
    add_change(verdict, step_time(verdict, SIDE_A), step_time(verdict, SIDE_B));
    if (host_runs_ahead(verdict))
        buffer_printf(&verdict->text,
                      ", by the span of the GPU's work. The wall times (%s against %s) mislead, "
                      "as the host runs ahead or works between the steps.",
                      words_time(spread_mean(b)).text, words_time(spread_mean(a)).text);
    else
        end_with_noise(verdict, a, b);
    add_typical_step(verdict, STEP_WALL, step_time(verdict, SIDE_A), step_time(verdict, SIDE_B));
}

static void say_cause(struct verdict *verdict)
{
    struct growth wall = comparison_growth(verdict->comparison, STEP_WALL);

    if (!can_rank(verdict) || wall.ns[SIDE_A] <= 0 ||
        growth_gap(wall) <= fmax(wall.noise_ns, real_change * wall.ns[SIDE_A]))
        return;
    buffer_printf(&verdict->text, "The %s grows by %s",
                  verdict->comparison->sides.by_step ? "typical step" : "span of the GPU's work",
                  words_time(growth_gap(wall)).text);
    cause_add(&verdict->text, cause_of_longer_step(verdict->comparison), verdict->comparison,
              &verdict->analysis->operations);
    buffer_add_char(&verdict->text, '.');
}

static void say_kernels(struct verdict *verdict)
{
    const struct totals *totals = &verdict->analysis->totals;
    const struct gap_side *a = &totals->kernels.of[SIDE_A], *b = &totals->kernels.of[SIDE_B];

    if (!verdict->a->kernels.count && !verdict->b->kernels.count) {
        buffer_add_string(&verdict->text, "Neither side has a kernel to compare.");
    } else if (!has_both_sides(verdict)) {
        buffer_printf(&verdict->text, "%s has no kernel to compare.",
                      (verdict->a->kernels.count ? verdict->b : verdict->a)->label);
    } else {
        add_change(verdict, a->ns_per_step, b->ns_per_step);
        if (totals->collectives.of[SIDE_A].amount.count ||
            totals->collectives.of[SIDE_B].amount.count)
            buffer_add_string(&verdict->text, " without collectives");
        if (comparison_shows_net(verdict->comparison))
            buffer_add_string(&verdict->text, ", in net time");
        end_with_noise(verdict, &a->steps, &b->steps);
        add_typical_step(verdict, STEP_KERNELS, a->ns_per_step, b->ns_per_step);
    }
}

static int direction(double a, double b)
{
    return (b > a * (1 + real_change)) - (b < a * (1 - real_change));
}

/* A host that runs ahead of its GPU is not what keeps it idle. */
static bool waits_for_host(const struct verdict *verdict, size_t side)
{
    return busy_share(&verdict->comparison->runs[side].busy) < mostly_idle_below &&
           !totals_host_runs_ahead(verdict->comparison, side);
}

static void explain_kernel_time(struct verdict *verdict)
{
    bool a_waits = waits_for_host(verdict, SIDE_A), b_waits = waits_for_host(verdict, SIDE_B);
    const struct gap_row *kernels = &verdict->analysis->totals.kernels;
    int by_kernels = direction(kernels->of[SIDE_A].ns_per_step, kernels->of[SIDE_B].ns_per_step);
    int by_step = direction(step_time(verdict, SIDE_A), step_time(verdict, SIDE_B));
    bool misleads = can_rank(verdict) && has_step_times(verdict) && by_kernels != by_step &&
                    !spreads_overlap(&verdict->a->wall_ns, &verdict->b->wall_ns);
    struct buffer *text = &verdict->text;

    if (a_waits && b_waits)
        buffer_printf(text, " Both are mostly idle, so %sthe host sets the pace.",
                      misleads ? "kernel time misleads: " : "");
    else if (a_waits || b_waits)
        buffer_printf(text, " %s is mostly idle, so %sits host sets the pace.",
                      (a_waits ? verdict->a : verdict->b)->label,
                      misleads ? "kernel time misleads: " : "");
    else if (misleads)
        buffer_add_string(text, " Kernel time misleads: the step follows idle time, overlap, "
                                "copies and collectives too.");
}

static void say_gpu(struct verdict *verdict)
{
    const struct gpu_time *a = &verdict->comparison->runs[SIDE_A].busy;
    const struct gpu_time *b = &verdict->comparison->runs[SIDE_B].busy;

    if (!a->span_ns || !b->span_ns)
        return;
    buffer_printf(&verdict->text, "%s is busy %s of the time against %s%s.", verdict->b->label,
                  words_share(busy_share(b)).text, words_share(busy_share(a)).text,
                  a->gpus > 1 || b->gpus > 1 ? ", on the average GPU" : "");
    explain_kernel_time(verdict);
}

static int64_t backlog_of(const struct side *side)
{
    return side->counts[SCOPE_NO_LAUNCH] ? 0 : side->kernels_in[SCOPE_NO_LAUNCH].ns;
}

static void say_backlog(struct verdict *verdict)
{
    double a = (double)backlog_of(verdict->a), b = (double)backlog_of(verdict->b);

    if (a <= notable_backlog * (double)verdict->a->kernels.ns &&
        b <= notable_backlog * (double)verdict->b->kernels.ns)
        return;
    buffer_printf(&verdict->text,
                  "Kernels queued before the recording are left out: %s on %s and %s on %s.%s",
                  words_time(b).text, verdict->b->label, words_time(a).text, verdict->a->label,
                  has_step_times(verdict) ? " The steps may have waited for them." : "");
}

static void say_collectives(struct verdict *verdict)
{
    const struct gap_row *row = &verdict->analysis->totals.collectives;
    const struct gap_side *a = &row->of[SIDE_A], *b = &row->of[SIDE_B];

    if (a->amount.count && b->amount.count) {
        add_change(verdict, a->ns_per_step, b->ns_per_step);
        buffer_add_string(&verdict->text, " with the wait for other ranks");
        end_with_noise(verdict, &a->steps, &b->steps);
    } else if (a->amount.count || b->amount.count) {
        buffer_printf(&verdict->text, "Only %s has any: %s.",
                      (a->amount.count ? verdict->a : verdict->b)->label,
                      words_time(fabs(row->gap)).text);
    }
}

static void say_gaps(struct verdict *verdict)
{
    const struct breakdown *operations = &verdict->analysis->operations;
    size_t named = 0;

    if (!can_rank(verdict))
        return;
    for (size_t i = 0; i < operations->count && named < GAPS_NAMED; i++) {
        const struct gap_row *row = &operations->rows[i];

        if (gap_is_notable(row)) {
            buffer_add_string(&verdict->text, named++ ? ", " : "");
            gap_add_phrase(&verdict->text, row, &verdict->comparison->sides);
        }
    }
    buffer_add_string(&verdict->text, named ? "." : "None is beyond noise.");
}

static void say_lead(struct verdict *verdict)
{
    if (can_rank(verdict))
        bug_reports_add_sentence(&verdict->text, &verdict->analysis->groups, verdict->comparison);
}

static void say_operations(struct verdict *verdict)
{
    for (enum status status = 0; status < STATUS_COUNT && can_rank(verdict); status++) {
        long long count = verdict->statuses[status];

        if (status < A_ONLY)
            buffer_printf(&verdict->text, "%s%lld %s", status ? ", " : "", count,
                          status_names[status]);
        else if (count)
            buffer_printf(&verdict->text, ", %lld only in %s", count,
                          (status == A_ONLY ? verdict->a : verdict->b)->label);
    }
    if (verdict->text.size)
        buffer_add_char(&verdict->text, '.');
}

static void say_layers(struct verdict *verdict)
{
    if (verdict->comparison->layers)
        layers_add_sentence(&verdict->text, &verdict->analysis->layers, verdict->comparison);
}

static void say_gate(struct verdict *verdict)
{
    gate_add_sentence(&verdict->text, &verdict->analysis->gate);
}

static const struct sentence {
    const char *name, *title;
    void (*say)(struct verdict *verdict);
} sentences[] = {
    {"compared", "Compared", say_compared},
    {"gate", "Gate", say_gate},
    {"step", "Step", say_step},
    {"cause", "Cause", say_cause},
    {"kernels", "Kernels", say_kernels},
    {"collectives", "Collectives", say_collectives},
    {"gpu", "GPU", say_gpu},
    {"backlog", "Backlog", say_backlog},
    {"gaps", "Largest gaps", say_gaps},
    {"lead", "Look first at", say_lead},
    {"operations", "Operations", say_operations},
    {"layers", "Layers", say_layers},
};

enum { RATIO = COUNT_OF(sentences), STATUSES, NET_RATIO = STATUSES + STATUS_COUNT, COLUMN_COUNT };

static void start(struct sheet *sheet, struct comparison *comparison)
{
    struct column columns[COLUMN_COUNT] = {
        [RATIO] = {"ratio", "Ratio", .detail = true},
        [NET_RATIO] = {"net_ratio", "Net ratio", .detail = true}};

    for (size_t i = 0; i < COUNT_OF(sentences); i++)
        columns[i] = (struct column){sentences[i].name, sentences[i].title};
    for (size_t i = 0; i < STATUS_COUNT; i++)
        columns[STATUSES + i] = (struct column){status_names[i], .detail = true};
    columns[STATUSES + A_ONLY].title = columns[STATUSES + B_ONLY].title = "only";
    sheet_init(sheet, comparison,
               (struct table_spec){"verdict", "Verdict", columns, COLUMN_COUNT, .layout = "card"});
    sheet_start(sheet);
}

void sentences_write(const struct analysis *analysis, struct comparison *comparison)
{
    const struct side *a = &comparison->sides.of[SIDE_A], *b = &comparison->sides.of[SIDE_B];
    struct verdict verdict = {analysis, comparison, a, b};
    struct sheet sheet;

    for (size_t i = 0; i < analysis->operations.count; i++)
        verdict.statuses[analysis->operations.rows[i].status]++;
    start(&sheet, comparison);
    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        sentences[i].say(&verdict);
        table_say(&sheet.table, i, &verdict.text);
    }
    if (a->kernels.ns || b->kernels.ns)
        table_real(&sheet.table, RATIO,
                   a->kernels.ns ? (double)b->kernels.ns / (double)a->kernels.ns : INFINITY);
    table_quotient(&sheet.table, NET_RATIO, (double)amount_net(comparison->runs[SIDE_B].kernels),
                   (double)amount_net(comparison->runs[SIDE_A].kernels));
    for (size_t i = 0; i < STATUS_COUNT; i++)
        table_int(&sheet.table, STATUSES + i, verdict.statuses[i]);
    table_row(&sheet.table);
    sheet_finish(&sheet);
    buffer_free(&verdict.text);
}
