#include "comparability.h"

#include <math.h>

#include "text/words.h"

static const double size_tolerance = 1.1, phase_tolerance = 0.25, most_unmatched = 0.5;

enum measure { BY_TIME, BY_COUNT };

struct check {
    struct comparison *comparison;
    const struct side *a, *b;
    struct comparability result;
};

static PRINTF_LIKE(2) void differ(struct check *check, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    writer_warning(&check->comparison->writer, "unlike_runs", "the runs are not alike: %s",
                   buffer_string(&text));
    if (check->result.difference.size == 0)
        buffer_add(&check->result.difference, buffer_text(&text));
    buffer_free(&text);
}

/* A stray kernel on one more GPU, as when a library starts up, makes no difference. */
void comparability_count_workers(struct comparison *comparison)
{
    for (enum worker_level level = GPUS; level < WORKER_LEVELS; level++) {
        struct worker_count a = workers_count(&comparison->runs[SIDE_A].workers, level);
        struct worker_count b = workers_count(&comparison->runs[SIDE_B].workers, level);

        if (a.all && b.all && a.all != b.all && a.loaded != b.loaded) {
            comparison->workers[SIDE_A] = a.loaded;
            comparison->workers[SIDE_B] = b.loaded;
            comparison->worker_level = level;
            return;
        }
    }
}

void comparability_add_workers(struct buffer *out, const struct comparison *comparison)
{
    long long a = comparison->workers[SIDE_A], b = comparison->workers[SIDE_B];

    if (a == b)
        return;
    buffer_printf(out, "%s ran kernels ", comparison_label(comparison, SIDE_A));
    if (comparison->worker_level == GPUS)
        buffer_printf(out, "on %lld GPU%s and %s on %lld", a, number_plural(a),
                      comparison_label(comparison, SIDE_B), b);
    else
        buffer_printf(out, "in %lld process%s and %s in %lld", a, a == 1 ? "" : "es",
                      comparison_label(comparison, SIDE_B), b);
}

static void check_workers(struct check *check)
{
    struct buffer workers = {0};

    comparability_add_workers(&workers, check->comparison);
    if (workers.size)
        differ(check, "%s", buffer_string(&workers));
    buffer_free(&workers);
}

static void check_steps(struct check *check)
{
    const struct side *a = check->a, *b = check->b, *with = a->steps ? a : b;

    if (a->steps == b->steps)
        return;
    if (a->steps && b->steps)
        writer_warning(&check->comparison->writer, "step_counts_differ",
                       "%s has %lld step%s and %s %lld, so go by the figures per step", a->label,
                       (long long)a->steps, number_plural(a->steps), b->label, (long long)b->steps);
    else
        differ(check, "%s has %lld step%s and %s has none, so totals are compared", with->label,
               (long long)with->steps, number_plural(with->steps), (with == a ? b : a)->label);
}

static void add_phases(struct buffer *out, const struct side *side)
{
    const char *separator = " has ";

    buffer_add_string(out, side->label);
    for (size_t phase = PHASE_PREFILL; phase < PHASE_COUNT; phase++) {
        if (side->steps_in[phase]) {
            buffer_printf(out, "%s%lld %s", separator, (long long)side->steps_in[phase],
                          phase_names[phase]);
            separator = ", ";
        }
    }
    buffer_printf(out, " step%s", number_plural(side->steps - side->steps_in[PHASE_ALL]));
}

static void check_phases(struct check *check)
{
    const struct side *a = check->a, *b = check->b;
    double a_known = (double)(a->steps - a->steps_in[PHASE_ALL]);
    double b_known = (double)(b->steps - b->steps_in[PHASE_ALL]), moved = 0;
    struct buffer phases = {0};

    if (a_known == 0 || b_known == 0)
        return;
    for (size_t phase = PHASE_PREFILL; phase < PHASE_COUNT; phase++)
        moved +=
            fmax(0, (double)a->steps_in[phase] / a_known - (double)b->steps_in[phase] / b_known);
    if (moved <= phase_tolerance)
        return;
    add_phases(&phases, a);
    buffer_add_string(&phases, " and ");
    add_phases(&phases, b);
    differ(check, "%s", buffer_string(&phases));
    buffer_free(&phases);
}

static bool sizes_differ(const struct spread *a, const struct spread *b)
{
    return a->count && b->count &&
           fmax(spread_mean(a), spread_mean(b)) >
               size_tolerance * fmin(spread_mean(a), spread_mean(b));
}

static void add_batch(struct buffer *out, const struct side *side)
{
    double requests = spread_mean(&side->requests), tokens = spread_mean(&side->tokens);

    if (side->requests.count)
        buffer_printf(out, "%s request%s%s", words_count(requests).text, requests == 1 ? "" : "s",
                      side->tokens.count ? " and " : "");
    if (side->tokens.count)
        buffer_printf(out, "%s token%s", words_count(tokens).text, tokens == 1 ? "" : "s");
    buffer_printf(out, " on %s", side->label);
}

static void check_batches(struct check *check)
{
    const struct side *a = check->a, *b = check->b;
    struct buffer batches = {0};

    if (!sizes_differ(&a->requests, &b->requests) && !sizes_differ(&a->tokens, &b->tokens))
        return;
    add_batch(&batches, a);
    buffer_add_string(&batches, ", but ");
    add_batch(&batches, b);
    differ(check, "a step has %s", buffer_string(&batches));
    buffer_free(&batches);
}

/* The share of a side's kernels, or of their time, that is in one-sided rows. */
static double unmatched_share(const struct breakdown *breakdown, size_t side, enum measure measure)
{
    double all = 0, unmatched = 0;

    for (size_t i = 0; i < breakdown->count; i++) {
        const struct gap_row *row = &breakdown->rows[i];
        struct amount amount = row->role == ROLE_KERNEL ? row->of[side].amount : (struct amount){0};
        double size = (double)(measure == BY_TIME ? amount_net(amount) : amount.count);

        all += size;
        unmatched += gap_is_one_sided(row) ? size : 0;
    }
    return all > 0 ? unmatched / all : 0;
}

static bool check_overlap(struct check *check, const struct breakdown *breakdown,
                          enum measure measure, const char *finding)
{
    double a = unmatched_share(breakdown, SIDE_A, measure);
    double b = unmatched_share(breakdown, SIDE_B, measure);

    if (fmax(a, b) <= most_unmatched)
        return false;
    differ(check, "%s of %s's %s that %s lacks", words_share(fmax(a, b)).text,
           (a > b ? check->a : check->b)->label, finding, (a > b ? check->b : check->a)->label);
    return true;
}

/* The share of a side's kernel time that is in launches beyond the other's number, by class. */
static double surplus_share(const struct check *check, const struct breakdown *classes, size_t side)
{
    size_t other = side == SIDE_A ? SIDE_B : SIDE_A;
    double all = 0, surplus = 0;

    for (size_t i = 0; i < classes->count; i++) {
        const struct gap_row *row = &classes->rows[i];
        double ours = comparison_per_step(check->comparison, side, row->of[side].amount.count);
        double theirs = comparison_per_step(check->comparison, other, row->of[other].amount.count);

        if (row->role != ROLE_KERNEL)
            continue;
        all += (double)amount_net(row->of[side].amount);
        if (ours > theirs)
            surplus += (double)amount_net(row->of[side].amount) * (ours - theirs) / ours;
    }
    return all > 0 ? surplus / all : 0;
}

/*
 * This tells models apart where there are no shapes. It goes by time, so that the many small
 * kernels of a lost fusion are a regression and not another model.
 */
static void check_launches(struct check *check, const struct breakdown *classes)
{
    double a = surplus_share(check, classes, SIDE_A), b = surplus_share(check, classes, SIDE_B);

    if (fmax(a, b) > most_unmatched)
        differ(check, "%s of %s's kernel time is in launches beyond %s's number in their class",
               words_share(fmax(a, b)).text, (a > b ? check->a : check->b)->label,
               (a > b ? check->b : check->a)->label);
}

/* Then more launches are a regression too, however many. */
static bool runs_the_same_kernels(struct check *check)
{
    struct breakdown names;

    breakdown_make(&names, check->comparison, (struct grouping){BY_KERNEL, TRAIT_NAME});

    double unmatched =
        fmax(unmatched_share(&names, SIDE_A, BY_TIME), unmatched_share(&names, SIDE_B, BY_TIME));

    breakdown_free(&names);
    return unmatched < 0.1;
}

static bool add_shaped_op(struct buffer *key, const struct run *run, const struct bucket *bucket,
                          const void *unused)
{
    (void)unused;
    buffer_add(key, run_text(run, bucket, TRAIT_OP));
    return bucket->traits.of[TRAIT_ROLE] == ROLE_KERNEL && bucket->traits.of[TRAIT_SHAPE];
}

static bool add_shared_op_and_shape(struct buffer *key, const struct run *run,
                                    const struct bucket *bucket, const void *shared_ops)
{
    if (!add_shaped_op(key, run, bucket, NULL) ||
        intern_find(shared_ops, 0, buffer_text(key)) == INTERN_NONE)
        return false;
    buffer_add(key, run_text(run, bucket, TRAIT_SHAPE));
    return true;
}

/*
 * Only operators that both sides have can tell, since vendors name some of them differently. The
 * warning goes by count, since a few costly shapes, as of embedding lookups, follow the data.
 */
static void check_shapes(struct check *check)
{
    struct breakdown ops, shapes;
    struct intern shared = {0};

    breakdown_make(&ops, check->comparison, (struct grouping){BY_KERNEL, .add_key = add_shaped_op});
    for (size_t i = 0; i < ops.count; i++)
        if (!gap_is_one_sided(&ops.rows[i]))
            intern_add(&shared, 0, ops.rows[i].key);
    breakdown_free(&ops);
    breakdown_make(
        &shapes, check->comparison,
        (struct grouping){BY_KERNEL, .add_key = add_shared_op_and_shape, .context = &shared});
    check->result.shapes_differ =
        check_overlap(check, &shapes, BY_COUNT, "kernels in shared operators have shapes") ||
        unmatched_share(&shapes, SIDE_A, BY_TIME) > most_unmatched ||
        unmatched_share(&shapes, SIDE_B, BY_TIME) > most_unmatched;
    breakdown_free(&shapes);
    intern_free(&shared);
}

struct comparability comparability_check(const struct breakdown *operations,
                                         struct comparison *comparison)
{
    struct check check = {comparison, &comparison->sides.of[SIDE_A], &comparison->sides.of[SIDE_B]};

    if (check.a->kernels.count && check.b->kernels.count) {
        check_workers(&check);
        check_steps(&check);
        check_phases(&check);
        check_batches(&check);
        check_overlap(&check, operations, BY_TIME, "kernel time is in classes");
        check_shapes(&check);
        if (check.result.difference.size == 0 && !runs_the_same_kernels(&check))
            check_launches(&check, operations);
    }
    return check.result;
}
