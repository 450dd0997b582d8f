#include "ranks/straggler.h"

#include <math.h>

#include "base/alloc.h"
#include "base/median.h"
#include "ranks/peers.h"

enum {
    PERIOD_LIMIT = 16,
    CALLS_PER_PERIOD = 16, /* at least, where there are no steps */
    END_SLACK_NS = 100000,
};

/* The share of a step that a wait must take to matter, and that if only one period shows it. */
static const double material = 0.02, material_once = 0.05;

/* One set of peers, over the time that all of them recorded. Times are on the aligned clock. */
struct trial {
    const struct skew *skew;
    const size_t *members;
    size_t count;
    int64_t from_ns, to_ns, cuts_ns[PERIOD_LIMIT];
    size_t periods;
    double calls[PERIOD_LIMIT]; /* of the first member */
    bool is_set_aside[PERIOD_LIMIT];
    double (*times)[PERIOD_LIMIT]; /* by member: in collectives; later, less than the median */
    double *values;                /* room for one of each member */
};

static const struct member *member_at(const struct trial *trial, size_t place)
{
    return trial->skew->job->members[trial->members[place]];
}

static double start_of(const struct trial *trial, size_t place)
{
    return (double)member_at(trial, place)->start_ns -
           (double)skew_shift_ns(trial->skew, trial->members[place]);
}

static void choose_periods(struct trial *trial)
{
    const struct member *first = member_at(trial, 0);
    int64_t shift_ns = skew_shift_ns(trial->skew, trial->members[0]);
    size_t from = 0, to = first->cut_count;

    trial->from_ns = INT64_MIN;
    trial->to_ns = INT64_MAX;
    for (size_t i = 0; i < trial->count; i++) {
        const struct waits *waits = &trial->skew->waits[trial->members[i]];
        int64_t shift = skew_shift_ns(trial->skew, trial->members[i]);

        trial->from_ns = number_max(trial->from_ns, waits->first_end_ns - shift);
        trial->to_ns = number_min(trial->to_ns, waits->last_end_ns - shift);
    }
    while (from < to && first->cuts_ns[from] - shift_ns <= trial->from_ns)
        from++;
    while (from < to && first->cuts_ns[to - 1] - shift_ns >= trial->to_ns)
        to--;

    size_t parts = first->steps
                       ? to - from + 1
                       : (size_t)trial->skew->waits[trial->members[0]].calls / CALLS_PER_PERIOD;

    trial->periods = size_max(size_min(parts, first->steps ? PERIOD_LIMIT : PERIOD_LIMIT / 2), 1);
    for (size_t k = 1; k < trial->periods; k++)
        trial->cuts_ns[k - 1] =
            first->steps ? first->cuts_ns[from + parts * k / trial->periods - 1] - shift_ns
                         : trial->from_ns + (trial->to_ns - trial->from_ns) /
                                                (int64_t)trial->periods * (int64_t)k;
}

/*
 * Groups that run side by side do not end together. So a call just outside the common time counts
 * too, if its own group recorded that far; else its peers would seem to have waited for this
 * member.
 */
static bool is_in_trial(const struct trial *trial, size_t member, const struct call *call)
{
    const struct waits *waits = &trial->skew->waits[member];
    bool is_recorded = call->end_ns >= waits->first_end_ns && call->end_ns <= waits->last_end_ns;
    int64_t end_ns = call->end_ns - skew_shift_ns(trial->skew, member);
    int64_t slack_ns = END_SLACK_NS + (is_recorded ? call->dur_ns : call->dur_ns / 100);

    return end_ns + slack_ns >= trial->from_ns && end_ns - slack_ns <= trial->to_ns;
}

/* A call that was not matched counts too: it may hold a wait for a rank that is missing. */
static void add_times(struct trial *trial, size_t place, struct calls *calls)
{
    const struct member *member = member_at(trial, place);
    int64_t shift_ns = skew_shift_ns(trial->skew, trial->members[place]);

    for (size_t i = 0; i < member->series_count; i++) {
        size_t period = 0;

        job_load(trial->skew->job, &member->series[i], calls);
        for (const struct call *call = calls->items; call < calls->items + calls->count; call++) {
            if (!is_in_trial(trial, trial->members[place], call))
                continue;
            while (period + 1 < trial->periods && call->end_ns - shift_ns > trial->cuts_ns[period])
                period++;
            trial->times[place][period] += (double)call->dur_ns;
            trial->calls[period] += place == 0;
        }
    }
}

/* Profilers start at different moments, and the first collective waits for the last of them. */
static void discount_late_starts(struct trial *trial)
{
    double latest = -INFINITY;

    for (size_t i = 0; i < trial->count; i++)
        latest = fmax(latest, start_of(trial, i));
    for (size_t i = 0; i < trial->count; i++) {
        const struct waits *waits = &trial->skew->waits[trial->members[i]];

        if (waits->first_end_ns - skew_shift_ns(trial->skew, trial->members[i]) + END_SLACK_NS >=
            trial->from_ns)
            trial->times[i][0] -= fmin((double)waits->first_wait_ns, latest - start_of(trial, i));
    }
}

/* How much longer than this member the median of the others spent in collectives. */
static double lead_of_others(struct trial *trial, size_t place, size_t period)
{
    for (size_t i = 0, count = 0; i < trial->count; i++)
        if (i != place)
            trial->values[count++] = trial->times[i][period];
    return median_of(trial->values, trial->count - 1) - trial->times[place][period];
}

static size_t least_in(const struct trial *trial, size_t period)
{
    size_t least = 0;

    for (size_t i = 1; i < trial->count; i++)
        if (trial->times[i][period] < trial->times[least][period])
            least = i;
    return least;
}

/*
 * A period is set aside if its wait is far the longest, and no other such is for the same member.
 * So is the first, if two are left: a late start reaches each group in turn, not only the first.
 */
static void set_lone_waits_aside(struct trial *trial, struct straggler *result)
{
    double waits[PERIOD_LIMIT], sorted[PERIOD_LIMIT];
    size_t culprits[PERIOD_LIMIT];
    bool skips_first = trial->periods > 2;

    for (size_t k = 0; k < trial->periods; k++) {
        culprits[k] = least_in(trial, k);
        sorted[k] = waits[k] = lead_of_others(trial, culprits[k], k);
    }
    median_of(sorted, trial->periods);

    double limit = 3 * sorted[median_lower_place(trial->periods)];

    for (size_t k = 0; k < trial->periods; k++) {
        trial->is_set_aside[k] = waits[k] > limit;
        for (size_t other = skips_first; other < trial->periods; other++)
            if (other != k && waits[other] > limit && culprits[other] == culprits[k] &&
                waits[other] > waits[k] / 10)
                trial->is_set_aside[k] = false;

        /* A pipeline's first period lacks the receives in which the member itself was held up. */
        if (trial->is_set_aside[k] && waits[k] > result->lone_wait_ns &&
            (k > 0 || !trial->skew->waits[trial->members[culprits[k]]].sends)) {
            result->lone_wait_ns = waits[k];
            result->lone_member = trial->members[culprits[k]];
        }
    }
    trial->is_set_aside[0] |= skips_first;
}

/* The standard deviation of the members' sums, by a measure that a few late ones do not move. */
static double scatter_of_members(struct trial *trial)
{
    for (size_t i = 0; i < trial->count; i++)
        trial->values[i] = trial->times[i][0];

    double median = median_of(trial->values, trial->count);

    for (size_t i = 0; i < trial->count; i++)
        trial->values[i] = fabs(trial->values[i] - median);
    return 1.48 * median_of(trial->values, trial->count);
}

/*
 * Leaves each member's sum over the periods that count in its first period. Returns the sum that
 * chance alone would seldom give any member, going by how members vary from period to period.
 * If only one of several periods is left, it goes by how they differ within that one.
 */
static double sum_periods(struct trial *trial, size_t *kept)
{
    double means[PERIOD_LIMIT] = {0}, squares = 0, count = (double)trial->count;

    *kept = 0;
    for (size_t k = 0; k < trial->periods; k++) {
        *kept += !trial->is_set_aside[k];
        for (size_t i = 0; i < trial->count; i++)
            means[k] += trial->times[i][k] / count;
    }
    for (size_t i = 0; i < trial->count; i++) {
        double sum = 0, own_squares = 0, own_sum = 0;

        for (size_t k = 0; k < trial->periods; k++) {
            double apart = trial->is_set_aside[k] ? 0 : trial->times[i][k] - means[k];

            sum += trial->is_set_aside[k] ? 0 : trial->times[i][k];
            own_sum += apart;
            own_squares += apart * apart;
        }
        squares += fmax(own_squares - own_sum * own_sum / (double)*kept, 0);
        trial->times[i][0] = sum;
    }

    double freedom = (count - 1) * (double)size_max(*kept - 1, 1);
    double sigmas = (sqrt(2 * log(count)) + 1.5) * (1 + 3 / freedom);

    if (*kept < 2)
        return trial->periods > 1 && count > 2 ? sigmas * scatter_of_members(trial) : 0;
    return sigmas * sqrt(squares / freedom * (double)*kept * count / (count - 1));
}

/* The steps that the periods hold which count, or 1 if there are no steps. */
static double count_steps(const struct trial *trial)
{
    const struct member *first = member_at(trial, 0);
    double calls = 0;

    for (size_t k = 0; k < trial->periods; k++)
        calls += trial->is_set_aside[k] ? 0 : trial->calls[k];
    return first->steps && first->step_calls ? fmax(calls / (double)first->step_calls, 1) : 1;
}

static double typical_step(struct trial *trial, double steps)
{
    size_t count = 0;

    for (size_t i = 0; i < trial->count; i++)
        if (member_at(trial, i)->step_ns > 0)
            trial->values[count++] = (double)member_at(trial, i)->step_ns;
    return count ? median_of(trial->values, count)
                 : fmax((double)trial->to_ns - start_of(trial, 0), 1) / steps;
}

/* Fills in who the peers are, when they began, and which of them are late as well. */
static void describe_peers(struct trial *trial, size_t late, double least_lead,
                           struct straggler *result)
{
    double median = trial->times[late][0] + lead_of_others(trial, late, 0);

    result->peers = alloc_zeroed(trial->count, sizeof *result->peers);
    result->also_late = alloc_zeroed(trial->count, sizeof *result->also_late);
    for (size_t i = 0; i < trial->count; i++) {
        if (i == late)
            continue;
        trial->values[result->peer_count] = start_of(trial, i);
        result->peers[result->peer_count++] = trial->members[i];
        if (median - trial->times[i][0] > least_lead)
            result->also_late[result->also_late_count++] = trial->members[i];
    }
    result->start_ns = start_of(trial, late) - median_of(trial->values, result->peer_count);
}

/* How much longer than the median peer's its step is without collectives. NAN if unknown. */
static double own_excess(struct trial *trial, size_t late)
{
    const struct member *member = member_at(trial, late);
    size_t count = 0;

    for (size_t i = 0; i < trial->count; i++)
        if (i != late && member_at(trial, i)->steps && member_at(trial, i)->own_step_ns >= 0)
            trial->values[count++] = (double)member_at(trial, i)->own_step_ns;
    return member->steps && member->own_step_ns >= 0
               ? (double)member->own_step_ns - median_of(trial->values, count)
               : (double)NAN;
}

/*
 * It may only pass on a delay from another stage or a missing rank, so its own work must be slower.
 * Its peers may spend longer only because their links are slower, so they must have waited for it.
 * In a pipeline that wait may fall in the group of another stage.
 */
static bool is_to_blame(struct trial *trial, size_t late, double lead,
                        const struct straggler *found)
{
    const struct skew *skew = trial->skew;
    bool sends = skew->waits[found->member].sends;
    bool lacks_ranks = member_at(trial, late)->world_size > (int64_t)skew->job->count;
    int64_t wait_ns = skew->waits[found->member].waited_for_ns;
    double excess_ns = own_excess(trial, late);

    if ((sends || (lacks_ranks && found->periods > 1)) && excess_ns < found->wait_ns / 4)
        return false;
    for (size_t i = 0; sends && !isnan(excess_ns) && i < skew->group_count; i++)
        if (!skew->groups[i].is_whole_job)
            wait_ns = number_max(wait_ns, skew->groups[i].wait_ns);
    return (double)wait_ns * (double)(found->also_late_count + 1) >= lead / 4;
}

static struct straggler judge(struct trial *trial)
{
    struct straggler result = {OUTCOME_BALANCED};
    struct calls calls = {0};

    choose_periods(trial);
    for (size_t i = 0; i < trial->count; i++)
        add_times(trial, i, &calls);
    free(calls.items);
    if (trial->periods > 1) {
        discount_late_starts(trial);
        set_lone_waits_aside(trial, &result);
    }

    double chance = sum_periods(trial, &result.periods), steps = count_steps(trial);
    size_t late = least_in(trial, 0);
    double lead = lead_of_others(trial, late, 0);

    result.member = trial->members[late];
    result.step_ns = typical_step(trial, steps);
    result.wait_ns = lead / steps;

    double enough = (result.periods > 1 ? material : material_once) * result.step_ns * steps;

    describe_peers(trial, late, fmax(fmax(enough, chance), lead * 0.7), &result);
    result.is_unexplained = lead >= enough && !is_to_blame(trial, late, lead, &result);
    if (lead < enough || result.is_unexplained)
        return result;
    result.outcome = lead < chance ? OUTCOME_NOISY : OUTCOME_STRAGGLER;
    if (trial->periods == 1) {
        discount_late_starts(trial);
        if (lead_of_others(trial, late, 0) < enough)
            result.outcome = OUTCOME_LATE_START;
    }
    return result;
}

static void keep_stronger(struct straggler *best, struct straggler other)
{
    struct straggler lone = other.lone_wait_ns > best->lone_wait_ns ? other : *best;

    if (other.outcome > best->outcome ||
        (other.outcome == best->outcome && other.wait_ns > best->wait_ns)) {
        straggler_free(best);
        *best = other;
    } else {
        straggler_free(&other);
    }
    best->lone_wait_ns = lone.lone_wait_ns;
    best->lone_member = lone.lone_member;
}

void straggler_find(struct straggler *straggler, const struct skew *skew)
{
    size_t count = skew->job->count;
    bool has_pipeline = false;
    struct set_link *peers = peers_find(skew, &has_pipeline);
    size_t *members = alloc_zeroed(count, sizeof *members);
    size_t *next = alloc_zeroed(count, sizeof *next); /* in its set; 0 after the last */

    for (size_t i = count; i--;) {
        size_t first = set_first(peers, i);

        if (first != i) {
            next[i] = next[first];
            next[first] = i;
        }
    }
    *straggler = (struct straggler){OUTCOME_NO_PEERS};
    for (size_t first = 0; first < count; first++) {
        struct trial trial = {skew, members, 1};

        if (peers[first].back || !next[first])
            continue;
        for (size_t member = members[0] = first; (member = next[member]);)
            members[trial.count++] = member;
        trial.times = alloc_zeroed(trial.count, sizeof *trial.times);
        trial.values = alloc_zeroed(trial.count, sizeof *trial.values);
        keep_stronger(straggler, judge(&trial));
        free(trial.times);
        free(trial.values);
    }
    straggler->has_pipeline = has_pipeline;
    free(peers);
    free(members);
    free(next);
}

void straggler_free(struct straggler *straggler)
{
    free(straggler->peers);
    free(straggler->also_late);
}
