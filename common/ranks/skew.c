#include "ranks/skew.h"

#include <math.h>

#include "base/alloc.h"
#include "base/median.h"
#include "ranks/pairing.h"

enum {
    OFFSET_SAMPLES = 255,
    PATIENCE = 16, /* members in a row that fit no unnamed group, after which it is complete */
};

/* The fit that shows two series to be of one group, and that which a group's name still needs. */
static const double convincing_fit = 0.3, plausible_fit = 0.1, near_best = 0.8;

/* Sources that have no rank are one job only if they were recorded within this time. */
static const double same_job_ns = 60e9;

/* A series, with its place in the job. */
struct entry {
    const struct series *series;
    size_t member, number;
    bool is_taken;
    struct alignment alignment; /* with the leader of its group */
};

/* One call of a group's leader, and what its partners add. */
struct meeting {
    int64_t least_ns, sum_ns;
    uint32_t count, last; /* the entry that came last, or TIE */
};

#define TIE UINT32_MAX

struct matcher {
    struct skew *skew;
    struct entry *entries, **joined; /* the first that joined is the leader */
    size_t count, joined_count;
    struct calls leader, other;
    struct meeting *meetings; /* by the leader's calls */
};

static int64_t bounded(double ns)
{
    return (int64_t)fmax(fmin(ns, (double)CALL_LIMIT), -(double)CALL_LIMIT);
}

static int64_t bounded_difference(int64_t a, int64_t b)
{
    double rough = (double)a - (double)b;

    return fabs(rough) < (double)CALL_LIMIT ? a - b : bounded(rough);
}

int64_t skew_shift_ns(const struct skew *skew, size_t member)
{
    set_first(skew->clocks, member);
    return bounded_difference(skew->clocks[member].offset_ns, 0);
}

bool skew_clock_offset(const struct skew *skew, size_t member, int64_t *offset_ns)
{
    struct member **members = skew->job->members;
    int64_t origin_ns = members[set_first(skew->clocks, member)]->origin_ns;

    return skew->waits[member].calls &&
           !__builtin_sub_overflow(members[member]->origin_ns, origin_ns, offset_ns) &&
           !__builtin_add_overflow(*offset_ns, skew_shift_ns(skew, member), offset_ns);
}

static int64_t expected_offset(const struct skew *skew, size_t a, size_t b)
{
    if (set_first(skew->clocks, a) == set_first(skew->clocks, b))
        return skew_shift_ns(skew, b) - skew_shift_ns(skew, a);
    return bounded_difference(skew->job->members[a]->origin_ns, skew->job->members[b]->origin_ns);
}

static void start_group(struct matcher *matcher, struct entry *leader)
{
    job_load(matcher->skew->job, leader->series, &matcher->leader);
    matcher->meetings =
        alloc_resize(matcher->meetings, matcher->leader.count, sizeof *matcher->meetings);
    for (size_t i = 0; i < matcher->leader.count; i++) {
        int64_t ns = matcher->leader.items[i].dur_ns;

        matcher->meetings[i] = (struct meeting){ns, ns, 1, 0};
    }
    leader->is_taken = true;
    matcher->joined[0] = leader;
    matcher->joined_count = 1;
}

/* Adds the calls in `other` to the meetings, and returns the median offset of their ends. */
static int64_t meet(struct matcher *matcher, struct alignment alignment)
{
    struct pairing pairing = {&matcher->leader, &matcher->other, alignment};
    size_t stride = matcher->other.count / OFFSET_SAMPLES + 1, pairs = 0, count = 0;
    double samples[OFFSET_SAMPLES + 1];

    while (pairing_next(&pairing)) {
        const struct call *call = &matcher->other.items[pairing.j - 1];
        struct meeting *meeting = &matcher->meetings[pairing.i - 1];

        if (call->dur_ns <= meeting->least_ns)
            meeting->last =
                call->dur_ns < meeting->least_ns ? (uint32_t)matcher->joined_count : TIE;
        meeting->least_ns = number_min(meeting->least_ns, call->dur_ns);
        number_add(&meeting->sum_ns, call->dur_ns);
        meeting->count++;
        if (pairs++ % stride == 0)
            samples[count++] = (double)(call->end_ns - alignment.offset_ns -
                                        matcher->leader.items[pairing.i - 1].end_ns);
    }
    return alignment.offset_ns + (count ? bounded(median_of(samples, count)) : 0);
}

/* Whether the entry may belong to the leader's group. */
static bool fits(struct matcher *matcher, struct entry *entry)
{
    struct skew *skew = matcher->skew;
    size_t leader = matcher->joined[0]->member;
    const struct member *a = skew->job->members[leader], *b = skew->job->members[entry->member];
    bool shares_clock = a->source_number == b->source_number;
    bool is_vouched = entry->series->group.size && (shares_clock || a->rank != JOB_UNKNOWN);
    int64_t expected_ns = expected_offset(skew, leader, entry->member);

    if (!shares_clock && !skew->is_one_job)
        return false;
    job_load(skew->job, entry->series, &matcher->other);
    entry->alignment = alignment_find(&matcher->leader, &matcher->other, expected_ns, shares_clock);

    /* One or two calls can show nothing, so the name of their group is enough. */
    if (entry->alignment.fit < (is_vouched ? plausible_fit : convincing_fit) &&
        !(is_vouched && matcher->other.count < 3 && matcher->other.count == matcher->leader.count))
        return false;
    return a->rank != JOB_UNKNOWN ||
           fabs((double)entry->alignment.offset_ns - (double)expected_ns) <= same_job_ns;
}

static void join(struct matcher *matcher, struct entry *entry)
{
    job_load(matcher->skew->job, entry->series, &matcher->other);
    set_join(matcher->skew->clocks, matcher->joined[0]->member, entry->member,
             meet(matcher, entry->alignment));
    matcher->joined[matcher->joined_count++] = entry;
    entry->is_taken = true;
}

static void credit(struct matcher *matcher, size_t place, const struct meeting *meeting,
                   const struct call *call)
{
    struct waits *waits = &matcher->skew->waits[matcher->joined[place]->member];

    if (meeting->count < matcher->joined_count)
        return;
    waits->calls++;
    waits->unmatched_ns -= call->dur_ns;
    waits->transfer_ns += meeting->least_ns;
    waits->wait_ns += call->dur_ns - meeting->least_ns;
    if (meeting->last == place) {
        int64_t wait_ns =
            (meeting->sum_ns - meeting->count * meeting->least_ns) / (meeting->count - 1);

        waits->arrived_last++;
        number_add(&waits->waited_for_ns, wait_ns);
        if (wait_ns > waits->longest_wait_ns) {
            waits->longest_wait_ns = wait_ns;
            waits->longest_start_ns = call->end_ns - call->dur_ns - wait_ns;
            waits->longest_end_ns = call->end_ns;
        }
    }
    waits->last_end_ns = number_max(waits->last_end_ns, call->end_ns);
    if (call->end_ns < waits->first_end_ns) {
        waits->first_end_ns = call->end_ns;
        waits->first_wait_ns = call->dur_ns - meeting->least_ns;
    }
}

static struct group *add_group(struct matcher *matcher, bool is_point_to_point)
{
    struct skew *skew = matcher->skew;
    size_t *members = alloc_zeroed(matcher->joined_count, sizeof *members);
    int64_t size = matcher->joined[0]->series->group_size;
    int64_t world_size = skew->job->members[0]->world_size;
    bool is_whole_job =
        size > 0 && world_size > 0 ? size >= world_size : matcher->joined_count == skew->job->count;

    for (size_t i = 0; i < matcher->joined_count; i++)
        members[i] = matcher->joined[i]->member;
    ALLOC_GROW(skew->groups, skew->group_capacity, skew->group_count + 1);
    skew->groups[skew->group_count] =
        (struct group){members, matcher->joined_count, 0, 0, is_point_to_point, is_whole_job};
    return &skew->groups[skew->group_count++];
}

/* The size of an unnamed group is known only if no rank of the job is missing. */
static int64_t size_of_group(const struct matcher *matcher)
{
    const struct job *job = matcher->skew->job;

    if (matcher->joined[0]->series->group_size > 0)
        return matcher->joined[0]->series->group_size;
    return job->members[0]->world_size > (int64_t)job->count ? JOB_UNKNOWN
                                                             : (int64_t)matcher->joined_count;
}

/*
 * The sends of several pipelines can end together too, since the pipelines run in step. But they
 * leave some members out, or cross from one member's busiest group to another's.
 */
static bool may_be_all_to_all(const struct matcher *matcher)
{
    const struct waits *waits = matcher->skew->waits;

    for (size_t i = 1; i < matcher->joined_count; i++)
        if (waits[matcher->joined[i]->member].busiest != waits[matcher->joined[0]->member].busiest)
            return false;
    return matcher->joined_count == matcher->skew->job->count ||
           matcher->joined[0]->series->group.size;
}

/* Only the calls that every member recorded count, so that their waits compare. */
static void finish_group(struct matcher *matcher)
{
    struct skew *skew = matcher->skew;
    int64_t count = (int64_t)matcher->joined_count, size = size_of_group(matcher);
    bool is_exchange = matcher->joined[0]->series->sort == SERIES_EXCHANGE;
    bool is_matched = count > 1 && (!is_exchange || may_be_all_to_all(matcher));

    /* On two ranks, nothing tells an all-to-all from a send and a receive. */
    for (size_t i = 0; is_exchange && (!is_matched || count == 2) && i < matcher->joined_count; i++)
        skew->waits[matcher->joined[i]->member].sends = true;
    if (!is_matched)
        return;

    struct group *group = add_group(matcher, false);

    for (size_t i = 0; i < matcher->leader.count; i++) {
        const struct meeting *meeting = &matcher->meetings[i];
        struct call transfer = {.dur_ns = meeting->least_ns, matcher->leader.items[i].kind};

        credit(matcher, 0, meeting, &matcher->leader.items[i]);
        if (meeting->count == count) {
            int64_t wait_ns = meeting->sum_ns / count - meeting->least_ns;

            rates_add(&skew->rates, &transfer, size, wait_ns);
            number_add(&group->wait_ns, wait_ns);
            group->calls++;
        }
    }
    skew->calls += group->calls;
    skew->rates.lacks_ranks |= size == JOB_UNKNOWN || size > count;
    for (size_t i = 0; !group->is_whole_job && i < group->count; i++) {
        struct waits *waits = &skew->waits[group->members[i]];

        if (group->calls > waits->most_calls) {
            waits->most_calls = group->calls;
            waits->busiest = skew->group_count;
        }
    }
    for (size_t place = 1; place < matcher->joined_count; place++) {
        struct pairing pairing = {&matcher->leader, &matcher->other,
                                  matcher->joined[place]->alignment};

        job_load(skew->job, matcher->joined[place]->series, &matcher->other);
        while (pairing_next(&pairing))
            credit(matcher, place, &matcher->meetings[pairing.i - 1],
                   &matcher->other.items[pairing.j - 1]);
    }
}

/* Sends and receives are not matched, but they show which ranks form a pipeline. */
static void note_pipeline(struct matcher *matcher, struct entry *first, struct entry *end)
{
    const struct member *member = matcher->skew->job->members[first->member];

    if (!first->series->group.size || first->series->group_size >= member->world_size)
        return;
    for (matcher->joined_count = 0; first < end; first++)
        matcher->joined[matcher->joined_count++] = first;
    add_group(matcher, true);
}

/* The longest series leads, since it overlaps most others. Those that it misses try again. */
static void match_named(struct matcher *matcher, struct entry *first, struct entry *end)
{
    for (int round = 0; round < PATIENCE; round++) {
        struct entry *leader = NULL;

        for (struct entry *entry = first; entry < end; entry++)
            if (!entry->is_taken && (!leader || entry->series->count > leader->series->count))
                leader = entry;
        if (!leader)
            return;
        start_group(matcher, leader);
        for (struct entry *entry = first; entry < end; entry++)
            if (!entry->is_taken && entry->member != leader->member && fits(matcher, entry))
                join(matcher, entry);
        finish_group(matcher);
    }
}

/*
 * Groups that run side by side end nearly together, so a series must fit about as well as the best.
 * A clock that was not expected costs the fit of one call.
 */
static bool is_near_best(const struct entry *entry, double best)
{
    return entry->alignment.fit + 1 / (double)(entry->series->count + 1) >= near_best * best;
}

/* Without names, only the ends of the calls show which series of which members belong together. */
static void match_unnamed(struct matcher *matcher, struct entry *leader, struct entry *end)
{
    size_t tried = leader->member, misses = 0, count = 1;
    struct entry **found = matcher->joined; /* each member's best; join() overwrites them */
    double best = 0;

    start_group(matcher, leader);
    for (struct entry *entry = leader + 1; entry < end && misses <= PATIENCE; entry++) {
        const struct entry *rival =
            found[count - 1]->member == entry->member ? found[count - 1] : NULL;

        if (entry->is_taken || rival == leader || (rival && rival->alignment.fit > near_best))
            continue;
        misses += entry->member != tried;
        tried = entry->member;
        if (entry->series->count > 8 * leader->series->count ||
            leader->series->count > 8 * entry->series->count || !fits(matcher, entry) ||
            !is_near_best(entry, best) || (rival && rival->alignment.fit >= entry->alignment.fit))
            continue;
        found[rival ? count - 1 : count++] = entry;
        best = fmax(best, entry->alignment.fit);
        misses = 0;
    }
    for (size_t i = 1; i < count; i++)
        if (is_near_best(found[i], best))
            join(matcher, found[i]);
    finish_group(matcher);
}

/* Named groups come first, so that the clocks are known when the others need them. */
static int compare_groups(const struct series *a, const struct series *b)
{
    int order = text_compare(b->group, a->group);

    return order ? order : COMPARE(a->sort, b->sort);
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    int order = compare_groups(a->series, b->series);

    return order                                  ? order
           : a->member != b->member               ? COMPARE(a->member, b->member)
           : a->series->count != b->series->count ? COMPARE(b->series->count, a->series->count)
                                                  : COMPARE(a->number, b->number);
}

static void list_entries(struct matcher *matcher)
{
    struct skew *skew = matcher->skew;
    size_t capacity = 0;

    for (size_t i = 0; i < skew->job->count; i++) {
        const struct member *member = skew->job->members[i];
        struct waits *waits = &skew->waits[i];
        int64_t total_ns = 0;

        *waits = (struct waits){.first_end_ns = INT64_MAX, .last_end_ns = INT64_MIN};
        if (i > 0 && member->source_number == skew->job->members[i - 1]->source_number)
            set_join(skew->clocks, i - 1, i, 0);
        for (size_t j = 0; j < member->series_count; j++) {
            const struct series *series = &member->series[j];

            ALLOC_GROW(matcher->entries, capacity, matcher->count + 1);
            matcher->entries[matcher->count++] = (struct entry){series, i, j};
            job_load(skew->job, series, &matcher->other);
            for (size_t k = 0; k < matcher->other.count; k++) {
                number_add(&total_ns, matcher->other.items[k].dur_ns);
                if (series->sort == SERIES_POINT_TO_POINT)
                    waits->point_to_point_ns += matcher->other.items[k].dur_ns;
            }
        }
        waits->sends = waits->point_to_point_ns > 0;
        waits->unmatched_ns = total_ns - waits->point_to_point_ns;
    }
    if (matcher->count)
        qsort(matcher->entries, matcher->count, sizeof *matcher->entries, compare_entries);
}

/* Sources with no rank at all may well be one job, since not every profiler records ranks. */
static bool may_be_one_job(const struct job *job)
{
    for (size_t i = 1; i < job->count; i++) {
        const struct member *a = job->members[i - 1], *b = job->members[i];

        if (a->source_number == b->source_number || b->rank == JOB_UNKNOWN)
            continue;
        if (a->rank == b->rank || a->rank == JOB_UNKNOWN ||
            (a->world_size != b->world_size && a->world_size > 0 && b->world_size > 0))
            return false;
    }
    return true;
}

void skew_measure(struct skew *skew, struct job *job)
{
    struct matcher matcher = {skew};

    *skew =
        (struct skew){job, may_be_one_job(job), alloc_zeroed(job->count + 1, sizeof *skew->waits),
                      alloc_zeroed(job->count + 1, sizeof *skew->clocks)};
    if (job->count < 2)
        return;
    list_entries(&matcher);
    matcher.joined = alloc_zeroed(matcher.count + 1, sizeof(struct entry *));
    for (size_t from = 0, to = 0; from < matcher.count; from = to) {
        struct entry *first = &matcher.entries[from];

        while (to < matcher.count && compare_groups(first->series, matcher.entries[to].series) == 0)
            to++;
        if (first->series->sort == SERIES_POINT_TO_POINT)
            note_pipeline(&matcher, first, matcher.entries + to);
        else if (first->series->group.size)
            match_named(&matcher, first, matcher.entries + to);
        else
            for (struct entry *leader = first; leader < matcher.entries + to; leader++)
                if (!leader->is_taken)
                    match_unnamed(&matcher, leader, matcher.entries + to);
    }
    free(matcher.entries);
    free(matcher.joined);
    free(matcher.leader.items);
    free(matcher.other.items);
    free(matcher.meetings);
}

void skew_free(struct skew *skew)
{
    for (size_t i = 0; i < skew->group_count; i++)
        free(skew->groups[i].members);
    free(skew->groups);
    free(skew->waits);
    free(skew->clocks);
    rates_free(&skew->rates);
}
