#include "sentences.h"

#include "advice.h"
#include "cautions.h"
#include "stream/device_word.h"
#include "text/words.h"

/* A share of the judged time. */
static const double notable = 0.1;

/* A ratio between devices. */
static const double standing_out = 1.5;

static bool has_namesake(const struct ranking *ranking, const struct entry *entry)
{
    for (const struct entry *other = ranking->leaders; other < ranking->leaders + ranking->count;
         other++)
        if (other != entry && text_equal(buffer_text(&other->name), buffer_text(&entry->name)))
            return true;
    return false;
}

static void say_leaders(struct draft *draft, const struct ranking *ranking, int64_t whole_ns,
                        bool are_ranges)
{
    for (size_t i = 0; i < ranking->count; i++) {
        const struct entry *entry = &ranking->leaders[i];
        double share = share_of(entry->ns, whole_ns);

        if (i > 0 && share < 0.05)
            break;
        say(draft, i ? ", " : "");
        if (are_ranges)
            say_quoted(draft, &entry->name);
        else
            say_linked(draft, buffer_text(&entry->name),
                       place_of_work(draft, "class", buffer_text(&entry->name)));
        if (entry->domain.size && has_namesake(ranking, entry)) {
            say(draft, " in ");
            say_name(draft, buffer_text(&entry->domain));
        }
        buffer_printf(draft->text, " %s", words_share(share).text);
    }
}

static const struct {
    const char *as_first, *as_second, *linked;
    size_t piece;
} wordings[LIMIT_COUNT] = {
    [LIMIT_KERNELS] = {"The kernels. They take", "kernels", "kernels", PIECE_KERNEL},
    [LIMIT_COMMUNICATION] = {"Communication. Collectives take", "collectives", "Communication",
                             PIECE_COLLECTIVE},
    [LIMIT_COPIES] = {"Copies. They take", "copies", "Copies", PIECE_COPY},
    [LIMIT_LAUNCHES] = {"Launching. The host and its launches take", "the host", "Launching",
                        PIECE_HOST},
    [LIMIT_HOST] = {"The host. With its launches it takes", "the host", "host", PIECE_HOST},
    [LIMIT_QUEUE] = {"Waits after launch. They take", "waits after launch", "Waits after launch",
                     PIECE_QUEUE},
    [LIMIT_UNRECORDED] = {"The recording cannot tell. Unexplained time takes", "unexplained time",
                          "Unexplained time", PIECE_UNRECORDED},
};

static const char *name_of_whole(const struct draft *draft)
{
    const struct facts *facts = draft->facts;

    if (facts->path.is_found)
        return facts->path.steps > 1 ? "the typical step's critical path"
               : facts->path.steps   ? "the step's critical path"
                                     : "the critical path";
    return facts->idle_is_unknown   ? "the selected work's time"
           : draft->gpus->count > 1 ? device_reword("the mean GPU's time")
                                    : device_reword("the GPU's time");
}

static void say_limit(struct draft *draft)
{
    const struct path_facts *path = &draft->facts->path;
    struct part first = draft->diagnosis.first, second = draft->diagnosis.second;

    if (draft->diagnosis.is_capture) {
        buffer_printf(draft->text,
                      "This is the capture of a graph, and no run to judge: %s launches went into "
                      "graphs, and none was replayed.",
                      words_count((double)path->captured).text);
        return;
    }
    if (first.limit == LIMIT_NO_GPU && draft->facts->has_unknown_lanes) {
        say(draft, "The trace's device lanes were not understood, so the limit is unknown.");
        return;
    }
    if (first.limit == LIMIT_NO_GPU) {
        buffer_printf(draft->text,
                      device_reword("%s GPU work was recorded, so only the host can be judged."),
                      draft->gpus->count ? "Next to no" : "No");
        return;
    }
    buffer_printf(draft->text, "%s %s of %s", wordings[first.limit].as_first,
                  words_share(of_whole(draft, first.ns)).text, name_of_whole(draft));
    links_add(draft->links, text_of(wordings[first.limit].linked),
              path->pieces[wordings[first.limit].piece]);
    if (is_a_limit(draft, second.limit)) {
        say(draft, ", and ");
        say_linked(draft, text_of(wordings[second.limit].as_second),
                   path->pieces[wordings[second.limit].piece]);
        buffer_printf(draft->text, " %s", words_share(of_whole(draft, second.ns)).text);
    }
    say(draft, ".");
}

static bool is_judged(const struct draft *draft)
{
    return draft->diagnosis.first.limit != LIMIT_NO_GPU;
}

static void say_gpu(struct draft *draft)
{
    const struct gpus *gpus = draft->gpus;
    const struct facts *facts = draft->facts;

    if (gpus->count == 0 || facts->idle_is_unknown || facts->path.lost || facts->path.corrupt ||
        facts->path.backlog_ns > gpus->span_ns / 10 || draft->diagnosis.is_capture)
        return;
    buffer_printf(draft->text, "Busy for %s of the %s from its first work to its last (%s)",
                  words_time((double)gpus->busy_ns / (double)gpus->count).text,
                  words_time((double)gpus->span_ns / (double)gpus->count).text,
                  words_share(share_of(gpus->busy_ns, gpus->span_ns)).text);
    if (gpus->count > 1)
        buffer_printf(draft->text, device_reword(", as the mean of %lld GPUs, from %s to %s"),
                      (long long)gpus->count, words_share(gpus->least_busy).text,
                      words_share(gpus->most_busy).text);
    say(draft, ".");
    if ((double)gpus->heaviest.compute_ns > standing_out * (double)gpus->lightest.compute_ns)
        buffer_printf(
            draft->text, " The load is uneven: device %lld works for %s and device %lld for %s.",
            (long long)gpus->heaviest.device, words_time((double)gpus->heaviest.compute_ns).text,
            (long long)gpus->lightest.device, words_time((double)gpus->lightest.compute_ns).text);
}

static void say_host(struct draft *draft)
{
    const struct path_facts *path = &draft->facts->path;
    const struct ranking *own = &draft->facts->host_ranges;

    if (!is_judged(draft) && own->count && !draft->diagnosis.is_capture) {
        say(draft, "Its time goes to ");
        say_leaders(draft, own, own->total_ns, true);
        buffer_printf(draft->text, " of %s.", words_time((double)own->total_ns).text);
    }
    if (!is_judged(draft) || !facts_host_matters(draft->facts))
        return;
    buffer_printf(draft->text, "%s%s on the path, ", words_time((double)path->host_ns).text,
                  per_step(draft));
    if (path->stall_ns > path->host_ns / 2)
        buffer_printf(draft->text, "%s of it in stalls.",
                      words_share(share_of(path->stall_ns, path->host_ns)).text);
    else
        buffer_printf(draft->text, "mostly in short stretches between %s launch calls.",
                      words_count((double)path->launches).text);
    if (facts_host_is_unranged(draft->facts))
        buffer_printf(draft->text, " %s is in no range%s.",
                      words_share(share_of(path->unranged_ns, path->host_ns)).text,
                      draft->facts->is_xla ? " of the thread on the path" : "");
    if (share_of(path->ranges.leaders[0].ns, path->host_ns) < notable / 2)
        return;
    say(draft, " Innermost: ");
    say_leaders(draft, &path->ranges, path->host_ns, true);
    say(draft, ".");
}

static void say_communication(struct draft *draft)
{
    const struct gpus *gpus = draft->gpus;

    if (share_of(gpus->collective_ns, gpus->span_ns) >= notable / 2 && is_judged(draft))
        buffer_printf(
            draft->text,
            device_reword(
                "They run for %s of the %sGPU's time, waits for other ranks included, and "
                "compute hides %s of that."),
            words_share(share_of(gpus->collective_ns, gpus->span_ns)).text,
            gpus->count > 1 ? "mean " : "",
            words_share(1 - share_of(gpus->exposed_ns, gpus->collective_ns)).text);
}

/* Work that hardly touches the path is not worth a word. */
static bool work_matters(const struct draft *draft)
{
    const struct path_facts *path = &draft->facts->path;

    return !path->is_found ||
           (is_judged(draft) && of_whole(draft, path->classes.total_ns) >= notable);
}

static void say_classes(struct draft *draft)
{
    const struct facts *facts = draft->facts;
    const struct ranking *classes = facts->path.is_found ? &facts->path.classes : &facts->classes;

    if (classes->count == 0 || !work_matters(draft))
        return;
    say_leaders(draft, classes, classes->total_ns, false);
    buffer_printf(draft->text, " of %s%s%s.", words_time((double)classes->total_ns).text,
                  per_step(draft),
                  facts->path.is_found     ? " on the path"
                  : draft->gpus->count > 1 ? device_reword(", summed over the GPUs")
                                           : "");
}

static void say_kernel(struct draft *draft)
{
    const struct facts *facts = draft->facts;
    const struct ranking *kernels = facts->path.is_found ? &facts->path.kernels : &facts->kernels;
    const struct entry *top = &kernels->leaders[0];
    double share =
        facts->path.is_found ? of_whole(draft, top->ns) : share_of(top->ns, kernels->total_ns);

    if (share < notable / 2 || !work_matters(draft) ||
        text_is(buffer_text(&facts->classes.leaders[0].name), "graph"))
        return;
    say_kernel_name(draft, &top->name);
    buffer_printf(draft->text, ": %s of %s", words_share(share).text,
                  facts->path.is_found ? "the path" : "kernel time");
    if (top->count)
        buffer_printf(draft->text, ", in %s call%s%s", words_count((double)top->count).text,
                      number_plural(top->count), per_step(draft));
    say(draft, ".");
}

/* A name that does not end in a number may repeat, and so gets its place, counted from 1. */
static void say_set_aside(struct draft *draft, const struct ranking *steps, const char *reason)
{
    if (steps->count == 0)
        return;
    buffer_printf(draft->text, " Set aside %s: ", reason);
    for (size_t i = 0; i < steps->count; i++) {
        const struct entry *step = &steps->leaders[i];
        struct text name = buffer_text(&step->name);

        say(draft, i ? ", " : "");
        say_linked(draft, name, facts_place_of_step(draft->facts, step->count));
        say(draft, " (");
        if (name.size && !text_all_digits(text_after(name, name.size - 1)))
            buffer_printf(draft->text, "no. %lld, ", (long long)step->count + 1);
        buffer_printf(draft->text, "%s)", words_time((double)step->ns).text);
    }
    if (steps->rows > (int64_t)steps->count)
        buffer_printf(draft->text, " and %lld more",
                      (long long)(steps->rows - (int64_t)steps->count));
    say(draft, ".");
}

static void say_steps(struct draft *draft)
{
    const struct facts *facts = draft->facts;
    const struct path_facts *path = &facts->path;
    struct words length = words_time((double)path->step_ns);

    if (!path->is_found || !is_judged(draft))
        return;
    if (path->steps == 0)
        buffer_printf(draft->text, "%s, %s", length.text,
                      facts->is_selection              ? "the selection"
                      : path->unlaunched == path->work ? "from the first work to the last"
                                                       : "from the first launch to the last work");
    else if (path->steps == 1)
        buffer_printf(draft->text, "One step of %s", length.text);
    else
        buffer_printf(draft->text, "%s steps with a mean of %s",
                      words_count((double)path->steps).text, length.text);
    if (path->steps && facts->has_inferred_steps)
        say(draft, ", found by repetition");
    if (path->steps > 1 && facts->phases.count > 1)
        say(draft, ", over all phases (--phase judges one)");
    if (path->processes > 1)
        buffer_printf(draft->text, ", in the last of %lld processes to end",
                      (long long)path->processes);
    say(draft, ".");
    say_set_aside(draft, &path->odd_steps, "as odd");
    if (path->odd_steps.total_ns > facts->recording_ns / 2 &&
        path->unjudged_ranges.leaders[0].ns > path->odd_steps.total_ns / 2) {
        say(draft, " The host spends most of the recording in ");
        say_quoted_unjudged(draft, &path->unjudged_ranges.leaders[0].name);
        say(draft, ".");
    }
    say_set_aside(draft, &path->lost_steps, "for lost work");
    say_set_aside(draft, &path->capturing_steps, "for capturing a graph");
    if (path->backlog_ns)
        buffer_printf(draft->text,
                      " Left out: a wait of %s at the start, which looks like work from before the "
                      "recording.",
                      words_time((double)path->backlog_ns).text);
    if (of_whole(draft, path->inferred_ns) >= notable)
        buffer_printf(draft->text, " %s of the path rests on inferred waits.",
                      words_share(of_whole(draft, path->inferred_ns)).text);
    if (facts->gain_count)
        say(draft, " Gains come from a replay, which knows nothing of contention, other ranks or "
                   "the profiler's overhead.");
}

static const struct sentence {
    const char *name, *title;
    void (*say)(struct draft *draft);
} sentences[] = {
    {"finding", "Limit", say_limit},
    {"advice", "Try", say_advice},
    {"caution", "Caution", say_cautions},
    {"host", "Host", say_host},
    {"classes", "GPU work", say_classes},
    {"kernel", "Top kernel", say_kernel},
    {"collectives", "Collectives", say_communication},
    {"gpu", "GPU", say_gpu},
    {"steps", "Judged", say_steps},
};

void sentences_add(struct verdict *verdict, const struct facts *facts)
{
    struct draft draft = {facts, facts_gpus(facts), limit_diagnose(facts)};

    for (size_t i = 0; i < COUNT_OF(sentences); i++) {
        draft.text = verdict_say(verdict, sentences[i].name, sentences[i].title);
        draft.links = verdict_links(verdict);
        sentences[i].say(&draft);
    }
    verdict_set(verdict, (struct column){"limit", "In a word", .detail = true},
                cell_of_string(limit_word(draft.diagnosis.first.limit, facts)));
}
