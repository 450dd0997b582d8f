/* The sentences with which the report opens. Each is computed from a table that follows. */
#include <math.h>

#include "analysis.h"
#include "stream/device_word.h"
#include "table/verdict.h"
#include "text/words.h"

static const double most = 2.0 / 3, real_change = 0.02, notable_backlog = 0.05, notable_rest = 0.1;

/* What the sentences are about. */
struct subject {
    const struct analysis *analysis;
    const struct comparison *comparison;
    const struct side *a, *b;
    int64_t statuses[STATUS_COUNT]; /* of the operations */
    bool can_rank;                  /* a difference in time says which side is quicker */
    bool has_step_times;
};

/* Without marked steps, nothing tells whether that time recurs or is start-up. */
static void add_start_up(struct buffer *text, const struct comparison *comparison)
{
    double ns[SIDE_COUNT];

    for (size_t side = 0; side < SIDE_COUNT; side++) {
        const struct path *path = &comparison->runs[side].critical.path;

        if ((comparison->sides.by_step && !comparison->sides.of[side].infers_steps) ||
            !comparison->runs[side].critical.is_found || !path->graph.recording.counts.launched)
            return;
        ns[side] = (double)(path->graph.first_launch_ns - path->graph.first_ns);
    }
    if (fabs(ns[SIDE_B] - ns[SIDE_A]) >
        notable_rest * (double)comparison->runs[SIDE_A].critical.path.judged_ns)
        buffer_printf(text,
                      " The time before the first launch is not compared: %s on %s and %s on %s.",
                      words_time(ns[SIDE_B]).text, comparison_label(comparison, SIDE_B),
                      words_time(ns[SIDE_A]).text, comparison_label(comparison, SIDE_A));
}

static void say_compared(struct buffer *text, const struct subject *subject)
{
    const struct sides *sides = &subject->comparison->sides;
    const char *a = subject->a->label;

    buffer_printf(text, "%s against %s%s, ", subject->b->label,
                  strcmp(a, "baseline") == 0 ? "" : "the baseline ", a);
    if (sides->phase != PHASE_ALL)
        buffer_printf(text, "per %s step.", phase_names[sides->phase]);
    else
        buffer_printf(text, "%s, all phases.", sides->by_step ? "per step" : "in total");
    if (sides->by_step && (subject->a->infers_steps || subject->b->infers_steps))
        buffer_printf(text, " The steps of %s are inferred from repetition.",
                      !subject->a->infers_steps  ? subject->b->label
                      : subject->b->infers_steps ? "both"
                                                 : a);
    add_start_up(text, subject->comparison);
    if (comparison_has_several_gpus(subject->comparison))
        buffer_add_string(text, device_reword(" Gaps are sums over the GPUs."));
    if (subject->comparison->unranked)
        buffer_printf(text, " The times do not tell which is quicker, since %s.",
                      subject->comparison->unranked);
}

static void add_change(struct buffer *text, const struct subject *subject, double a, double b)
{
    buffer_printf(text, "%s takes ", subject->b->label);
    if (subject->can_rank)
        buffer_printf(text, "%s: ", words_change(a, b).text);
    buffer_printf(text, "%s against %s", words_time(b).text, words_time(a).text);
}

static bool phase_mix_differs(const struct subject *subject)
{
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        if (subject->a->steps_in[phase] * subject->b->steps !=
            subject->b->steps_in[phase] * subject->a->steps)
            return true;
    return false;
}

static void add_summed(struct buffer *text, const struct subject *subject)
{
    if (comparison_has_several_gpus(subject->comparison))
        buffer_add_string(text, device_reword(", summed over the GPUs"));
}

/* The noise is that of a growth, so a step that shrinks is judged from the other side. */
static bool really_differs(const struct comparison *comparison, enum step_measure measure)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        struct growth growth =
            growth_of(&comparison->runs[side].steps, &comparison->runs[!side].steps, measure);

        if (growth.ns[SIDE_A] > 0 &&
            growth_gap(growth) > fmax(growth.noise_ns, real_change * growth.ns[SIDE_A]))
            return true;
    }
    return false;
}

static void end_with_noise(struct buffer *text, double a, double b, bool may_be_chance)
{
    buffer_add_string(text, fabs(b - a) > real_change * a && may_be_chance
                                ? ", but the ranges of the steps overlap."
                                : ".");
}

/* `a` and `b` are the means that have just been stated. The gate goes by the same figures. */
static void end_as_judged(struct buffer *text, const struct subject *subject,
                          enum step_measure measure, double a, double b)
{
    struct growth judged = comparison_growth(subject->comparison, measure);
    double by_means = b * judged.ns[SIDE_A], by_phase = a * judged.ns[SIDE_B];
    bool mix_matters =
        phase_mix_differs(subject) && fabs(by_means - by_phase) > real_change * by_phase;

    end_with_noise(text, a, b,
                   !mix_matters && subject->comparison->sides.by_step &&
                       !really_differs(subject->comparison, measure));
    if (!mix_matters)
        return;
    buffer_add_string(text, " But the mix of phases differs, and in an equal mix ");
    add_change(text, subject, judged.ns[SIDE_A], judged.ns[SIDE_B]);
    buffer_add_char(text, '.');
}

static double mean_step(const struct subject *subject, size_t side)
{
    return steps_mean(&subject->comparison->runs[side].steps, STEP_WALL);
}

static void say_step(struct buffer *text, const struct subject *subject)
{
    const struct run *runs = subject->comparison->runs;
    double a = mean_step(subject, SIDE_A), b = mean_step(subject, SIDE_B);
    double a_marked = steps_mean(&runs[SIDE_A].steps, STEP_ANNOTATION);
    double b_marked = steps_mean(&runs[SIDE_B].steps, STEP_ANNOTATION);
    bool runs_ahead = a > RUNS_AHEAD_RATIO * a_marked || b > RUNS_AHEAD_RATIO * b_marked;

    if (!subject->has_step_times)
        return;
    add_change(text, subject, a, b);
    if (runs[SIDE_A].steps.has_processes || runs[SIDE_B].steps.has_processes)
        buffer_add_string(text, ", in the slowest process");
    if (runs_ahead)
        buffer_printf(text, device_reword(", by the span of the %sGPU's work"),
                      comparison_has_several_gpus(subject->comparison) ? "slowest " : "");
    end_as_judged(text, subject, STEP_WALL, a, b);
    if (runs_ahead)
        buffer_printf(text,
                      " The wall times (%s against %s) mislead, as the host runs ahead or "
                      "works between the steps.",
                      words_time(b_marked).text, words_time(a_marked).text);
}

/* 0 without a path. */
static double host_share(const struct path_gaps *paths, size_t side)
{
    return path_gaps_of(paths, CAUSE_HOST)->time.ns[side] / fmax(paths->whole.ns[side], 1);
}

/* Kernels that are off the path cost nothing, so their gap can differ from that on the path. */
static void add_pace(struct buffer *text, const struct subject *subject)
{
    const struct path_gaps *paths = &subject->analysis->paths;
    double a = host_share(paths, SIDE_A), b = host_share(paths, SIDE_B);
    double on_path = growth_gap(path_gaps_of(paths, CAUSE_KERNEL)->time);

    if (fmax(a, b) > most && fmin(a, b) < 1 - most && text->size)
        buffer_printf(text, " The host sets the pace only on %s.",
                      (a > b ? subject->a : subject->b)->label);
    else if (fmin(a, b) > most && really_differs(subject->comparison, STEP_KERNELS) &&
             on_path / subject->analysis->totals.kernels.gap < 0.5)
        buffer_printf(text, "%sThe host sets the pace of both, and hides %s gap in kernel time.",
                      text->size ? " " : "", on_path == 0 ? "the" : "most of the");
}

static void add_rest(struct buffer *text, const struct subject *subject)
{
    double gap = mean_step(subject, SIDE_B) - mean_step(subject, SIDE_A);
    double rest = gap - growth_gap(subject->analysis->paths.whole);

    if (subject->has_step_times && fabs(rest) > notable_rest * fabs(gap))
        buffer_printf(text,
                      " The gap in a step is %s %s, since the path leaves out the wait for work "
                      "that does not count, and its steps end at other moments.",
                      words_time(fabs(rest)).text, rest * gap > 0 ? "larger" : "smaller");
}

static void say_cause(struct buffer *text, const struct subject *subject)
{
    const struct comparison *comparison = subject->comparison;
    const struct path_gaps *paths = &subject->analysis->paths;

    if (!subject->can_rank)
        return;
    if (really_differs(comparison, STEP_WALL) &&
        path_gaps_explain(paths, comparison_growth(comparison, STEP_WALL))) {
        buffer_add_string(text, "The ");
        path_gaps_add_clause(text, paths, comparison);
        buffer_add_char(text, '.');
        add_rest(text, subject);
    }
    add_pace(text, subject);
}

static void say_kernels(struct buffer *text, const struct subject *subject)
{
    const struct totals *totals = &subject->analysis->totals;
    const struct gap_side *a = &totals->kernels.of[SIDE_A], *b = &totals->kernels.of[SIDE_B];

    if (!subject->a->kernels.count && !subject->b->kernels.count) {
        buffer_add_string(text, "Neither side has a kernel to compare.");
    } else if (!subject->a->kernels.count || !subject->b->kernels.count) {
        buffer_printf(text, "%s has no kernel to compare.",
                      (subject->a->kernels.count ? subject->b : subject->a)->label);
    } else {
        add_change(text, subject, a->ns_per_step, b->ns_per_step);
        if (totals->collectives.of[SIDE_A].amount.count ||
            totals->collectives.of[SIDE_B].amount.count)
            buffer_add_string(text, " without collectives");
        if (comparison_shows_net(subject->comparison))
            buffer_add_string(text, ", in net time");
        add_summed(text, subject);
        end_as_judged(text, subject, STEP_KERNELS, a->ns_per_step, b->ns_per_step);
    }
}

static void say_gpu(struct buffer *text, const struct subject *subject)
{
    const struct gpu_time *a = &subject->comparison->runs[SIDE_A].busy;
    const struct gpu_time *b = &subject->comparison->runs[SIDE_B].busy;

    if (!a->span_ns || !b->span_ns)
        return;
    buffer_printf(text, "%s is busy %s of the time against %s%s.", subject->b->label,
                  words_share(busy_share(b)).text, words_share(busy_share(a)).text,
                  comparison_has_several_gpus(subject->comparison)
                      ? device_reword(", on the average GPU")
                      : "");
}

static int64_t backlog_of(const struct side *side)
{
    return side->has_launches ? side->kernels_in[SCOPE_NO_LAUNCH].ns : 0;
}

static void say_backlog(struct buffer *text, const struct subject *subject)
{
    double a = (double)backlog_of(subject->a), b = (double)backlog_of(subject->b);

    double a_wait = (double)(subject->a->backlog_to_ns - subject->a->backlog_from_ns);
    double b_wait = (double)(subject->b->backlog_to_ns - subject->b->backlog_from_ns);
    double a_notable = notable_backlog * (double)subject->a->kernels.ns;
    double b_notable = notable_backlog * (double)subject->b->kernels.ns;

    if (a > a_notable || b > b_notable)
        buffer_printf(text,
                      "Kernels queued before the recording are left out: %s on %s and %s on %s.",
                      words_time(b).text, subject->b->label, words_time(a).text, subject->a->label);
    if (a_wait > a_notable || b_wait > b_notable)
        buffer_printf(text, "%s: %s on %s and %s on %s.",
                      text->size ? " So is the wait for such work"
                                 : "The wait for work from before the recording is left out",
                      words_time(b_wait).text, subject->b->label, words_time(a_wait).text,
                      subject->a->label);
    else if (text->size && subject->has_step_times)
        buffer_add_string(text, " The steps may have waited for them.");
}

static void say_collectives(struct buffer *text, const struct subject *subject)
{
    const struct gap_row *row = &subject->analysis->totals.collectives;
    const struct gap_side *a = &row->of[SIDE_A], *b = &row->of[SIDE_B];

    if (a->amount.count && b->amount.count) {
        add_change(text, subject, a->ns_per_step, b->ns_per_step);
        buffer_add_string(text, " with the wait for other ranks");
        add_summed(text, subject);
        end_with_noise(text, a->ns_per_step, b->ns_per_step, spreads_overlap(&a->steps, &b->steps));
    } else if (a->amount.count || b->amount.count) {
        buffer_printf(text, "Only %s has any: %s",
                      (a->amount.count ? subject->a : subject->b)->label,
                      words_time(fabs(row->gap)).text);
        add_summed(text, subject);
        buffer_add_char(text, '.');
    }
}

static void say_operations(struct buffer *text, const struct subject *subject)
{
    for (enum status status = 0; status < STATUS_COUNT && subject->can_rank; status++) {
        long long count = subject->statuses[status];

        if (status < A_ONLY)
            buffer_printf(text, "%s%lld %s", status ? ", " : "", count, status_names[status]);
        else if (count)
            buffer_printf(text, ", %lld only in %s", count,
                          (status == A_ONLY ? subject->a : subject->b)->label);
    }
    if (text->size)
        buffer_add_char(text, '.');
}

static void set_figures(struct verdict *verdict, const struct subject *subject)
{
    const struct run *runs = subject->comparison->runs;
    double a = (double)subject->a->kernels.ns, b = (double)subject->b->kernels.ns;
    double a_net = (double)amount_net(runs[SIDE_A].kernels),
           b_net = (double)amount_net(runs[SIDE_B].kernels);

    verdict_set(verdict, (struct column){"ratio", "Ratio", .detail = true},
                a > 0 || b > 0 ? cell_of_real(a > 0 ? b / a : INFINITY) : (struct cell){0});
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        struct column column = {status_names[status], .detail = true, .verbatim = true};

        if (status >= A_ONLY)
            column.title = arena_printf(&verdict->memory, "%s only",
                                        (status == A_ONLY ? subject->a : subject->b)->label);
        verdict_set(verdict, column, cell_of_int(subject->statuses[status]));
    }
    verdict_set(verdict, (struct column){"net_ratio", "Net ratio", .detail = true},
                cell_of_quotient(b_net, a_net));
}

void sentences_write(const struct analysis *analysis, struct comparison *comparison)
{
    const struct side *a = &comparison->sides.of[SIDE_A], *b = &comparison->sides.of[SIDE_B];
    const struct breakdown *operations = &analysis->operations;
    struct subject subject = {analysis, comparison, a, b};
    struct verdict verdict = {0};

    subject.can_rank = a->kernels.count && b->kernels.count && !comparison->unranked;
    subject.has_step_times = comparison->sides.by_step && a->wall_ns.count && b->wall_ns.count;
    for (size_t i = 0; i < operations->count; i++)
        subject.statuses[operations->rows[i].status]++;
    say_compared(verdict_say(&verdict, "compared", "Compared"), &subject);
    gate_add_sentence(verdict_say(&verdict, "gate", "Gate"), &analysis->gate);

    struct buffer *aside = verdict_say(&verdict, "set_aside", "Set aside");

    aside_add_sentence(aside, &comparison->runs[SIDE_B].aside, &comparison->sides.of[SIDE_B]);
    aside_add_sentence(aside, &comparison->runs[SIDE_A].aside, &comparison->sides.of[SIDE_A]);
    say_step(verdict_say(&verdict, "step", "Step"), &subject);
    say_cause(verdict_say(&verdict, "cause", "Cause"), &subject);
    say_kernels(verdict_say(&verdict, "kernels", "Kernels"), &subject);
    say_collectives(verdict_say(&verdict, "collectives", "Collectives"), &subject);
    say_gpu(verdict_say(&verdict, "gpu", "GPU"), &subject);
    say_backlog(verdict_say(&verdict, "backlog", "Backlog"), &subject);

    struct buffer *gaps = verdict_say(&verdict, "gaps", "Largest gaps");
    struct buffer *lead = verdict_say(&verdict, "lead", "Look first at");

    if (subject.can_rank) {
        gaps_add_sentence(gaps, operations->rows, operations->count, sizeof *operations->rows,
                          &comparison->sides);
        bug_reports_add_sentence(lead, verdict_links(&verdict), &analysis->groups, comparison);
    }
    say_operations(verdict_say(&verdict, "operations", "Operations"), &subject);
    layers_add_sentence(verdict_say(&verdict, "layers", "Layers"), &analysis->layers, comparison);
    set_figures(&verdict, &subject);
    verdict_write(&verdict, &comparison->writer);
}
