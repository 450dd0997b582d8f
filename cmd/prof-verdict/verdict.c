#include "verdict.h"

#include "advice.h"
#include "kernels/stem.h"
#include "stream/table.h"
#include "stream/view.h"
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

static void say_leaders(struct verdict *verdict, const struct ranking *ranking, const char *quote)
{
    for (size_t i = 0; i < ranking->count; i++) {
        const struct entry *entry = &ranking->leaders[i];
        double share = share_of(entry->ns, ranking->total_ns);

        if (i > 0 && share < 0.05)
            break;
        buffer_printf(&verdict->text, "%s%s", i ? ", " : "", quote);
        say_name(verdict, buffer_text(&entry->name));
        say(verdict, quote);
        if (entry->domain.size && has_namesake(ranking, entry)) {
            say(verdict, " in ");
            say_name(verdict, buffer_text(&entry->domain));
        }
        buffer_printf(&verdict->text, " %s", words_share(share).text);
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

static void say_limit(struct verdict *verdict)
{
    struct part first = verdict->diagnosis.first, second = verdict->diagnosis.second;

    if (first.limit == LIMIT_NO_GPU) {
        buffer_printf(&verdict->text, "%s GPU work was recorded, so only the host can be judged.",
                      verdict->gpus->count ? "Next to no" : "No");
        return;
    }
    buffer_printf(&verdict->text, "%s. The %s %s for %s of the %stime",
                  wordings[first.limit].heading, verdict->gpus->count > 1 ? "average GPU" : "GPU",
                  wordings[first.limit].state, words_share(of_span(verdict, first.ns)).text,
                  verdict->facts->idle_is_unknown ? "selected work's " : "");
    if (is_a_limit(verdict, second.limit))
        buffer_printf(&verdict->text, ", and %s for %s", wordings[second.limit].state,
                      words_share(of_span(verdict, second.ns)).text);
    say(verdict, ".");
}

static void say_gpu(struct verdict *verdict)
{
    const struct gpus *gpus = verdict->gpus;

    if (gpus->count == 0 || verdict->facts->idle_is_unknown)
        return;
    buffer_printf(&verdict->text, "Busy for %s of %s (%s)",
                  words_time((double)gpus->busy_ns / (double)gpus->count).text,
                  words_time((double)gpus->span_ns / (double)gpus->count).text,
                  words_share(of_span(verdict, gpus->busy_ns)).text);
    if (gpus->count > 1)
        buffer_printf(&verdict->text, " on the average of %lld, from %s to %s",
                      (long long)gpus->count, words_share(gpus->least_busy).text,
                      words_share(gpus->most_busy).text);
    if (gpus->span_ns / gpus->count < verdict->facts->recording_ns / 2)
        buffer_printf(&verdict->text, ". The rest of the %s recorded is not judged",
                      words_time((double)verdict->facts->recording_ns).text);
    say(verdict, ".");
    if (gpus->first_kernel_ns)
        buffer_printf(&verdict->text, " The first kernel starts %s into the recording.",
                      words_time((double)gpus->first_kernel_ns).text);
    if ((double)gpus->heaviest.compute_ns > standing_out * (double)gpus->lightest.compute_ns)
        buffer_printf(
            &verdict->text, " The load is uneven: device %lld works for %s and device %lld for %s.",
            (long long)gpus->heaviest.device, words_time((double)gpus->heaviest.compute_ns).text,
            (long long)gpus->lightest.device, words_time((double)gpus->lightest.compute_ns).text);
}

static void say_cause(struct verdict *verdict, const struct cause *cause, const char *when)
{
    buffer_printf(&verdict->text, "%s passes %s, ", words_time((double)cause->idle_ns).text, when);
    if (cause->gaps == 1)
        say(verdict, "in one gap");
    else if (share_of(cause->stall_ns, cause->idle_ns) > 0.5)
        buffer_printf(&verdict->text, "mostly in stalls of up to %s",
                      words_time((double)cause->longest_ns).text);
    else
        buffer_printf(&verdict->text, "in %s gaps of %s on average",
                      words_count((double)cause->gaps).text,
                      words_time(share_of(cause->idle_ns, cause->gaps)).text);
    say(verdict, ".");
}

static bool is_notably_idle(const struct verdict *verdict)
{
    return of_span(verdict, verdict->gpus->idle_ns) >= notable;
}

static void say_idle(struct verdict *verdict)
{
    const struct cause *late = &verdict->facts->late, *queued = &verdict->facts->queued;

    if (!is_notably_idle(verdict))
        return;
    if (late->idle_ns > queued->idle_ns / 3)
        say_cause(verdict, late, "before the next launch begins");
    if (queued->idle_ns > late->idle_ns / 3) {
        say(verdict, verdict->text.size ? " " : "");
        say_cause(verdict, queued, "between launch and start");
    }
}

static void say_own_time(struct verdict *verdict)
{
    const struct ranking *ranges = &verdict->facts->host_ranges;

    if (ranges->count == 0)
        return;
    say(verdict, "Its time goes to ");
    say_leaders(verdict, ranges, "'");
    buffer_printf(&verdict->text, " of %s.", words_time((double)ranges->total_ns).text);
}

static void say_host(struct verdict *verdict)
{
    const struct ranking *ranges = &verdict->facts->idle_ranges;
    const struct entry *holder = facts_holder(verdict->facts);
    double unranged = share_of(verdict->facts->unranged_ns, ranges->total_ns);

    if (verdict->diagnosis.first.limit == LIMIT_NO_GPU) {
        say_own_time(verdict);
        return;
    }
    if (!is_notably_idle(verdict) || ranges->count == 0)
        return;
    if (holder->ns) {
        buffer_printf(&verdict->text, "%s of the idle time (%s) lies under ",
                      words_time((double)holder->ns).text,
                      words_share(share_of(holder->ns, ranges->total_ns)).text);
        say_range(verdict, holder);
        say(verdict, ".");
        if (text_equal(buffer_text(&holder->name), buffer_text(&ranges->leaders[0].name)))
            return;
    }
    say(verdict, holder->ns ? " Innermost are " : "The idle time passes in ");
    say_leaders(verdict, ranges, "'");
    if (unranged >= 0.25)
        buffer_printf(&verdict->text, "; %s is in no range", words_share(unranged).text);
    say(verdict, ".");
}

static void say_communication(struct verdict *verdict)
{
    const struct gpus *gpus = verdict->gpus;

    if (gpus->collective_ns)
        buffer_printf(&verdict->text, "They run for %s of the time, and compute hides %s of that.",
                      words_share(of_span(verdict, gpus->collective_ns)).text,
                      words_share(1 - share_of(gpus->exposed_ns, gpus->collective_ns)).text);
}

static void say_classes(struct verdict *verdict)
{
    const struct ranking *classes = &verdict->facts->classes;

    if (classes->count == 0)
        return;
    say_leaders(verdict, classes, "");
    buffer_printf(&verdict->text, " of %s.", words_time((double)classes->total_ns).text);
}

static void say_kernel(struct verdict *verdict)
{
    const struct ranking *kernels = &verdict->facts->kernels;
    const struct entry *top = &kernels->leaders[0];

    if (kernels->count == 0 ||
        text_is(buffer_text(&verdict->facts->classes.leaders[0].name), "graph"))
        return;

    struct text stem = kernel_stem(buffer_text(&top->name), &verdict->scratch);

    text_take(&stem, TEXT("void "));
    say_name(verdict, stem);
    buffer_printf(&verdict->text, ": %s of kernel time, in %s call%s.",
                  words_share(share_of(top->ns, kernels->total_ns)).text,
                  words_count((double)top->count).text, number_plural(top->count));
}

static int compare_steps(const void *left, const void *right)
{
    const struct step *a = left, *b = right;

    if (a->elapsed_ns != b->elapsed_ns)
        return a->elapsed_ns < b->elapsed_ns ? -1 : 1;
    return COMPARE(b->number, a->number);
}

static void say_steps(struct verdict *verdict)
{
    size_t count = verdict->facts->step_count;

    if (count < 2)
        return;

    const struct step *steps = verdict->facts->steps, *longest = &steps[count - 1];
    const struct step *lower = &steps[(count - 1) / 2], *upper = &steps[count / 2];
    double median = ((double)lower->elapsed_ns + (double)upper->elapsed_ns) / 2;

    buffer_printf(&verdict->text, "%s take a median %s of GPU time, busy and idle.",
                  words_count((double)count).text, words_time(median).text);
    if ((double)longest->elapsed_ns > standing_out * median)
        buffer_printf(&verdict->text, " Step %lld stands out, with %s.", (long long)longest->number,
                      words_time((double)longest->elapsed_ns).text);
}

/* False if the wait is not worth a word. */
static bool say_outer_wait(struct verdict *verdict, const struct entry *wait, const char *when)
{
    if (wait->ns <= verdict->gpus->span_ns / verdict->gpus->count)
        return false;
    buffer_printf(&verdict->text, "The GPU %s waits %s, longer than all that is judged, in ", when,
                  words_time((double)wait->ns).text);
    say_range(verdict, wait);
    say(verdict, ". If that recurs, the host is the limit; record more steps to see.");
    return true;
}

static void say_caution(struct verdict *verdict)
{
    const struct facts *facts = verdict->facts;
    const struct gpus *gpus = verdict->gpus;
    bool is_judged = verdict->diagnosis.first.limit != LIMIT_NO_GPU;
    bool waits_outside = is_judged && (facts->lead_in.ns >= facts->lead_out.ns
                                           ? say_outer_wait(verdict, &facts->lead_in, "first")
                                           : say_outer_wait(verdict, &facts->lead_out, "finally"));

    if (facts->idle_is_unknown)
        buffer_printf(&verdict->text,
                      "The selection left out %s of work in between, which the tables below show "
                      "as idle time. To judge the host too, keep all the work of one stretch of "
                      "time.",
                      words_time((double)facts->dropped_ns).text);
    if (!facts->python_frames || facts->idle_is_unknown)
        return;
    say(verdict, waits_outside ? " " : "");
    say(verdict, "Python stacks were recorded, which inflates host time");
    if (!is_judged || waits_outside || of_span(verdict, gpus->host_ns) >= notable)
        buffer_printf(&verdict->text, "%s. Record again without with_stack before you act on it.",
                      is_judged ? ", and with it the GPU's idle time" : "");
    else
        say(verdict, ". The GPU hardly waits for the host, so that matters little here.");
}

static const struct sentence {
    const char *name, *title;
    void (*say)(struct verdict *verdict);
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

enum { LIMIT_COLUMN = COUNT_OF(sentences), COLUMN_COUNT };

void verdict_write(struct facts *facts, struct writer *writer)
{
    struct verdict verdict = {facts, facts_gpus(facts), limit_diagnose(facts)};
    struct column columns[COLUMN_COUNT] = {[LIMIT_COLUMN] = {"limit", "In a word", .detail = true}};
    struct table_spec spec = {"verdict", "Verdict", columns, COLUMN_COUNT, .layout = "card"};
    struct table table;

    if (facts->step_count)
        qsort(facts->steps, facts->step_count, sizeof *facts->steps, compare_steps);
    for (size_t i = 0; i < COUNT_OF(sentences); i++)
        columns[i] = (struct column){sentences[i].name, sentences[i].title};
    table_open(&table, &spec, writer);
    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        sentences[i].say(&verdict);
        table_say(&table, i, &verdict.text);
    }
    table_text(&table, LIMIT_COLUMN, text_of(limit_names[verdict.diagnosis.first.limit]));
    table_row(&table);
    table_finish(&table);
    writer_start_view(writer, "summary", "cards", NULL, "verdict");
    writer_finish(writer);
    buffer_free(&verdict.text);
    buffer_free(&verdict.scratch);
}
