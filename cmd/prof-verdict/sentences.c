#include "sentences.h"

#include "advice.h"
#include "base/median.h"
#include "kernels/stem.h"
#include "text/words.h"

/* A share of the span. */
static const double notable = 0.1;

/* A ratio between steps, or between devices. */
static const double standing_out = 1.5;

static bool has_namesake(const struct ranking *ranking, const struct entry *entry)
{
    for (const struct entry *other = ranking->leaders; other < ranking->leaders + ranking->count;
         other++)
        if (other != entry && text_equal(buffer_text(&other->name), buffer_text(&entry->name)))
            return true;
    return false;
}

static void say_leaders(struct draft *draft, const struct ranking *ranking, const char *quote)
{
    for (size_t i = 0; i < ranking->count; i++) {
        const struct entry *entry = &ranking->leaders[i];
        double share = share_of(entry->ns, ranking->total_ns);

        if (i > 0 && share < 0.05)
            break;
        buffer_printf(draft->text, "%s%s", i ? ", " : "", quote);
        say_name(draft, buffer_text(&entry->name));
        say(draft, quote);
        if (entry->domain.size && has_namesake(ranking, entry)) {
            say(draft, " in ");
            say_name(draft, buffer_text(&entry->domain));
        }
        buffer_printf(draft->text, " %s", words_share(share).text);
    }
}

static const struct {
    const char *heading, *state;
} wordings[LIMIT_COUNT] = {
    [LIMIT_KERNELS] = {"The kernels", "computes"},
    [LIMIT_COMMUNICATION] = {"Communication", "runs collectives and no other kernel"},
    [LIMIT_COPIES] = {"Copies", "copies and runs no kernel"},
    [LIMIT_LAUNCHES] = {"Launching", "waits for the host's next launch"},
    [LIMIT_HOST] = {"The host", "waits for the host's next launch"},
    [LIMIT_QUEUE] = {"Waits after launch", "is idle with work queued"},
    [LIMIT_UNRECORDED] = {"Idle time", "is idle before work that has no launch record"},
};

static void say_limit(struct draft *draft)
{
    struct part first = draft->diagnosis.first, second = draft->diagnosis.second;

    if (first.limit == LIMIT_NO_GPU) {
        buffer_printf(draft->text, "%s GPU work was recorded, so only the host can be judged.",
                      draft->gpus->count ? "Next to no" : "No");
        return;
    }
    buffer_printf(draft->text, "%s. The %s %s for %s of the %stime", wordings[first.limit].heading,
                  draft->gpus->count > 1 ? "average GPU" : "GPU", wordings[first.limit].state,
                  words_share(of_span(draft, first.ns)).text,
                  draft->facts->idle_is_unknown ? "selected work's " : "");
    if (is_a_limit(draft, second.limit))
        buffer_printf(draft->text, ", and %s for %s", wordings[second.limit].state,
                      words_share(of_span(draft, second.ns)).text);
    say(draft, ".");
}

static void say_gpu(struct draft *draft)
{
    const struct gpus *gpus = draft->gpus;

    if (gpus->count == 0 || draft->facts->idle_is_unknown)
        return;
    buffer_printf(draft->text, "Busy for %s of %s (%s)",
                  words_time((double)gpus->busy_ns / (double)gpus->count).text,
                  words_time((double)gpus->span_ns / (double)gpus->count).text,
                  words_share(of_span(draft, gpus->busy_ns)).text);
    if (gpus->count > 1)
        buffer_printf(draft->text, " on the average of %lld, from %s to %s", (long long)gpus->count,
                      words_share(gpus->least_busy).text, words_share(gpus->most_busy).text);
    if (gpus->span_ns / gpus->count < draft->facts->recording_ns / 2)
        buffer_printf(draft->text, ". The rest of the %s recorded is not judged",
                      words_time((double)draft->facts->recording_ns).text);
    say(draft, ".");
    if (gpus->first_kernel_ns)
        buffer_printf(draft->text, " The first kernel starts %s into the recording.",
                      words_time((double)gpus->first_kernel_ns).text);
    if ((double)gpus->heaviest.compute_ns > standing_out * (double)gpus->lightest.compute_ns)
        buffer_printf(
            draft->text, " The load is uneven: device %lld works for %s and device %lld for %s.",
            (long long)gpus->heaviest.device, words_time((double)gpus->heaviest.compute_ns).text,
            (long long)gpus->lightest.device, words_time((double)gpus->lightest.compute_ns).text);
}

static void say_cause(struct draft *draft, const struct cause *cause, const char *when)
{
    buffer_printf(draft->text, "%s passes %s, ", words_time((double)cause->idle_ns).text, when);
    if (cause->gaps == 1)
        say(draft, "in one gap");
    else if (share_of(cause->stall_ns, cause->idle_ns) > 0.5)
        buffer_printf(draft->text, "mostly in stalls of up to %s",
                      words_time((double)cause->longest_ns).text);
    else
        buffer_printf(draft->text, "in %s gaps of %s on average",
                      words_count((double)cause->gaps).text,
                      words_time(share_of(cause->idle_ns, cause->gaps)).text);
    say(draft, ".");
}

static bool is_notably_idle(const struct draft *draft)
{
    return of_span(draft, draft->gpus->idle_ns) >= notable;
}

static void say_idle(struct draft *draft)
{
    const struct cause *late = &draft->facts->late, *queued = &draft->facts->queued;

    if (!is_notably_idle(draft))
        return;
    if (late->idle_ns > queued->idle_ns / 3)
        say_cause(draft, late, "before the next launch begins");
    if (queued->idle_ns > late->idle_ns / 3) {
        say(draft, draft->text->size ? " " : "");
        say_cause(draft, queued, "between launch and start");
    }
}

static void say_own_time(struct draft *draft)
{
    const struct ranking *ranges = &draft->facts->host_ranges;

    if (ranges->count == 0)
        return;
    say(draft, "Its time goes to ");
    say_leaders(draft, ranges, "'");
    buffer_printf(draft->text, " of %s.", words_time((double)ranges->total_ns).text);
}

static void say_host(struct draft *draft)
{
    const struct ranking *ranges = &draft->facts->idle_ranges;
    const struct entry *holder = facts_holder(draft->facts);
    double unranged = share_of(draft->facts->unranged_ns, ranges->total_ns);

    if (draft->diagnosis.first.limit == LIMIT_NO_GPU) {
        say_own_time(draft);
        return;
    }
    if (!is_notably_idle(draft) || ranges->count == 0)
        return;
    if (holder->ns) {
        buffer_printf(draft->text, "%s of the idle time (%s) lies under ",
                      words_time((double)holder->ns).text,
                      words_share(share_of(holder->ns, ranges->total_ns)).text);
        say_range(draft, holder);
        say(draft, ".");
        if (text_equal(buffer_text(&holder->name), buffer_text(&ranges->leaders[0].name)))
            return;
    }
    say(draft, holder->ns ? " Innermost are " : "The idle time passes in ");
    say_leaders(draft, ranges, "'");
    if (unranged >= 0.25)
        buffer_printf(draft->text, "; %s is in no range", words_share(unranged).text);
    say(draft, ".");
}

static void say_communication(struct draft *draft)
{
    const struct gpus *gpus = draft->gpus;

    if (gpus->collective_ns)
        buffer_printf(draft->text, "They run for %s of the time, and compute hides %s of that.",
                      words_share(of_span(draft, gpus->collective_ns)).text,
                      words_share(1 - share_of(gpus->exposed_ns, gpus->collective_ns)).text);
}

static void say_classes(struct draft *draft)
{
    const struct ranking *classes = &draft->facts->classes;

    if (classes->count == 0)
        return;
    say_leaders(draft, classes, "");
    buffer_printf(draft->text, " of %s.", words_time((double)classes->total_ns).text);
}

static void say_kernel(struct draft *draft)
{
    const struct ranking *kernels = &draft->facts->kernels;
    const struct entry *top = &kernels->leaders[0];

    if (kernels->count == 0 ||
        text_is(buffer_text(&draft->facts->classes.leaders[0].name), "graph"))
        return;
    kernel_add_short_name(draft->text, buffer_text(&top->name), NAME_WIDTH);
    buffer_printf(draft->text, ": %s of kernel time, in %s call%s.",
                  words_share(share_of(top->ns, kernels->total_ns)).text,
                  words_count((double)top->count).text, number_plural(top->count));
}

static void say_steps(struct draft *draft)
{
    const struct facts *facts = draft->facts;

    if (facts->step_count < 2)
        return;

    double median = median_of(facts->step_ns, facts->step_count);
    double longest = facts->step_ns[facts->step_count - 1];

    buffer_printf(draft->text, "%s take a median %s of GPU time, busy and idle.",
                  words_count((double)facts->step_count).text, words_time(median).text);
    if (longest > standing_out * median)
        buffer_printf(draft->text, " Step %lld stands out, with %s.",
                      (long long)facts->longest_step, words_time(longest).text);
}

/* False if the wait is not worth a word. */
static bool say_outer_wait(struct draft *draft, const struct entry *wait, const char *when)
{
    if (wait->ns <= draft->gpus->span_ns / draft->gpus->count)
        return false;
    buffer_printf(draft->text, "The GPU %s waits %s, longer than all that is judged, in ", when,
                  words_time((double)wait->ns).text);
    say_range(draft, wait);
    say(draft, ". If that recurs, the host is the limit; record more steps to see.");
    return true;
}

static void say_caution(struct draft *draft)
{
    const struct facts *facts = draft->facts;
    const struct gpus *gpus = draft->gpus;
    bool is_judged = draft->diagnosis.first.limit != LIMIT_NO_GPU;
    bool waits_outside = is_judged && (facts->lead_in.ns >= facts->lead_out.ns
                                           ? say_outer_wait(draft, &facts->lead_in, "first")
                                           : say_outer_wait(draft, &facts->lead_out, "finally"));

    if (facts->idle_is_unknown)
        buffer_printf(draft->text,
                      "The selection left out %s of work in between, which the tables below show "
                      "as idle time. To judge the host too, keep all the work of one stretch of "
                      "time.",
                      words_time((double)facts->dropped_ns).text);
    if (!facts->python_frames || facts->idle_is_unknown)
        return;
    say(draft, waits_outside ? " " : "");
    say(draft, "Python stacks were recorded, which inflates host time");
    if (!is_judged || waits_outside || of_span(draft, gpus->host_ns) >= notable)
        buffer_printf(draft->text, "%s. Record again without with_stack before you act on it.",
                      is_judged ? ", and with it the GPU's idle time" : "");
    else
        say(draft, ". The GPU hardly waits for the host, so that matters little here.");
}

static const struct sentence {
    const char *name, *title;
    void (*say)(struct draft *draft);
} sentences[] = {
    {"finding", "Limit", say_limit},
    {"advice", "Try", say_advice},
    {"caution", "Caution", say_caution},
    {"gpu", "GPU", say_gpu},
    {"idle", "Idle", say_idle},
    {"host", "Host", say_host},
    {"collectives", "Collectives", say_communication},
    {"classes", "GPU work", say_classes},
    {"kernel", "Top kernel", say_kernel},
    {"steps", "Steps", say_steps},
};

void sentences_add(struct verdict *verdict, const struct facts *facts)
{
    struct draft draft = {facts, facts_gpus(facts), limit_diagnose(facts)};

    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        draft.text = verdict_say(verdict, sentences[i].name, sentences[i].title);
        sentences[i].say(&draft);
    }
    verdict_set(verdict, (struct column){"limit", "In a word", .detail = true},
                cell_of_text(text_of(limit_names[draft.diagnosis.first.limit])));
}
