#include "ranks/lateness.h"

#include <math.h>

#include "base/alloc.h"
#include "base/median.h"
#include "text/shorten.h"
#include "text/words.h"

enum { NAME_WIDTH = 70, CAUSES_SHOWN = 2 };

/* The share of the delay that a cause must explain to be named. */
static const double worth_naming = 0.15;

struct comparison {
    const struct straggler *straggler;
    const struct job *job;
    const struct member *late;
    double *values; /* room for one of each peer */
    struct buffer *links;
};

struct excess {
    const struct activity *activity;
    double usual_ns, ns;
};

const char *lateness_period(const struct member *member)
{
    return member->steps ? "a step" : "over the run";
}

struct place lateness_place(const struct job *job, const struct member *member, struct place place,
                            bool is_work)
{
    place.has_rank = member->rank != JOB_UNKNOWN;
    place.rank = member->rank;
    if (!place.has_rank && job->members[job->count - 1]->source_number > 0)
        place.source = member->source;
    if (is_work && job_shares_sources(job))
        place.device = member->device;
    return place;
}

static int64_t time_in(const struct member *member, const struct activity *wanted)
{
    if (!wanted)
        return member->own_step_ns;
    for (size_t i = 0; i < member->activity_count; i++)
        if (member->activities[i].name.data == wanted->name.data &&
            member->activities[i].is_range == wanted->is_range)
            return member->activities[i].ns;
    return wanted->is_range ? member->unlisted_ns : 0;
}

/* The median peer's time in an activity, or for NULL its own step. Recordings differ in length. */
static double usual_time(const struct comparison *comparison, const struct activity *activity)
{
    size_t count = 0;

    for (size_t i = 0; i < comparison->straggler->peer_count; i++) {
        const struct member *peer = comparison->job->members[comparison->straggler->peers[i]];
        int64_t ns = time_in(peer, activity);
        bool have_steps = peer->steps && comparison->late->steps;

        if (ns >= 0 && peer->step_calls > 0)
            comparison->values[count++] =
                (double)ns *
                (have_steps ? 1 : (double)comparison->late->step_calls / (double)peer->step_calls);
    }
    return median_of(comparison->values, count);
}

/* Time that it spends beyond its peers delays it only as far as that lies on its critical path. */
static struct excess excess_of(const struct comparison *comparison, const struct activity *activity)
{
    double usual_ns = usual_time(comparison, activity), ns = (double)activity->ns - usual_ns;

    if (isnan(ns))
        return (struct excess){0};
    return (struct excess){activity, usual_ns,
                           activity->path_ns < 0 ? ns : fmin(ns, (double)activity->path_ns)};
}

static int compare_excesses(const void *first, const void *second)
{
    const struct excess *a = first, *b = second;

    return a->ns != b->ns ? COMPARE(b->ns, a->ns) : COMPARE(a->activity, b->activity);
}

/* Ranges nest. Of those that hold most of the largest excess, the shortest says most. */
static const struct excess *narrowest_range(const struct excess *excesses, size_t count)
{
    const struct excess *best = excesses;

    for (const struct excess *other = excesses + 1; other < excesses + count; other++)
        if (other->activity && other->activity->is_range && other->ns >= 0.8 * excesses->ns &&
            (double)other->activity->ns < 0.9 * (double)best->activity->ns)
            best = other;
    return best;
}

static void say_excess(struct buffer *out, const struct excess *excess,
                       const struct comparison *comparison)
{
    const struct member *late = comparison->late;
    const struct activity *activity = excess->activity;
    struct place place =
        place_of_label(activity->is_range ? "name" : "class", activity->name, false);

    buffer_add_string(out, out->size ? " " : "");
    buffer_add_string(out, activity->is_range ? "Its host is in '" : "Its ");

    size_t start = out->size;

    place.is_judged = true;
    shorten_for_sentence(out, activity->name, NAME_WIDTH);
    links_add(comparison->links, text_after(buffer_text(out), start),
              lateness_place(comparison->job, late, place, !activity->is_range));
    buffer_printf(out, "%s %s %s, against %s on the median rank.",
                  activity->is_range                         ? "' for"
                  : text_starts(activity->name, TEXT("mem")) ? " calls take"
                                                             : " kernels take",
                  words_time((double)activity->ns).text, lateness_period(late),
                  words_time(excess->usual_ns).text);
}

static void say_excesses(struct buffer *out, const struct comparison *comparison, double delay_ns)
{
    const struct member *late = comparison->late;
    struct excess *excesses = alloc_zeroed(late->activity_count + 1, sizeof *excesses);
    bool has_range = false;

    for (size_t i = 0; i < late->activity_count; i++)
        excesses[i] = excess_of(comparison, &late->activities[i]);
    qsort(excesses, late->activity_count, sizeof *excesses, compare_excesses);
    for (size_t i = 0, shown = 0; shown < CAUSES_SHOWN && i < late->activity_count &&
                                  excesses[i].ns > worth_naming * delay_ns;
         i++) {
        bool is_range = excesses[i].activity->is_range;

        if (is_range && has_range)
            continue;
        say_excess(
            out, is_range ? narrowest_range(excesses + i, late->activity_count - i) : excesses + i,
            comparison);
        has_range |= is_range;
        shown++;
    }
    free(excesses);
}

double lateness_explain(const struct straggler *straggler, const struct job *job,
                        struct buffer *cost, struct buffer *cause, struct buffer *cause_links)
{
    const struct member *late = job->members[straggler->member];
    struct comparison comparison = {
        straggler, job, late, alloc_zeroed(straggler->peer_count, sizeof(double)), cause_links};
    double own_ns = late->own_step_ns < 0 ? (double)NAN : (double)late->own_step_ns;
    double usual_ns = usual_time(&comparison, NULL);
    double cost_ns =
        isnan(own_ns - usual_ns) ? (double)NAN : fmin(own_ns - usual_ns, straggler->wait_ns);
    bool is_no_slower =
        cost_ns < worth_naming * straggler->wait_ns && cost_ns < 0.01 * straggler->step_ns;
    bool began_late = straggler->periods == 1 && straggler->start_ns > straggler->wait_ns / 2;
    struct place path = lateness_place(job, late, (struct place){.is_critical = true}, false);

    if (cost_ns > 0 && !is_no_slower)
        buffer_printf(cost, "%s %s (%s)%s. ", words_time(cost_ns).text, lateness_period(late),
                      words_share(cost_ns / straggler->step_ns).text,
                      straggler->has_pipeline ? " at most, since its stage may have time to spare"
                                              : "");
    if (!is_no_slower)
        say_excesses(cause, &comparison, isnan(cost_ns) ? straggler->wait_ns : cost_ns);
    if (began_late) {
        links_add(cause_links, TEXT("It began"), path);
        buffer_printf(cause,
                      "%sIt began %s %s after the median rank, so what delayed it lies before the "
                      "recording; record several steps.",
                      cause->size ? " " : "", late->steps ? "the step" : "its work",
                      words_time(straggler->start_ns).text);
    }
    if (is_no_slower) {
        links_add(cause_links, TEXT("Its own work"), path);
        buffer_printf(cause, "%sIts own work is no slower. ", cause->size ? " " : "");
    }
    if (!isnan(cost_ns))
        buffer_printf(is_no_slower ? cause : cost,
                      "Without collectives it would need %s, and the median rank %s.",
                      words_time(own_ns).text, words_time(usual_ns).text);
    if (!cause->size)
        buffer_add_string(cause, isnan(cost_ns)
                                     ? "No class of its kernels takes much longer than on the "
                                       "median rank, so look at its host, in its own summary."
                                     : "No one class of kernels or host range takes much longer "
                                       "than on the median rank; compare the two profiles.");
    free(comparison.values);
    return is_no_slower ? (double)NAN : cost_ns;
}
