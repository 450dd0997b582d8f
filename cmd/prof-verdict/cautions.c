#include "cautions.h"

#include "text/words.h"

/* A share of the judged time. */
static const double notable = 0.1;

static void say_no_path(struct draft *draft)
{
    if (draft->facts->idle_is_unknown)
        buffer_printf(draft->text,
                      "The selection left out %s in between, which the tables below show "
                      "as idle time. To judge the host too, select with the options of summary.",
                      words_time((double)draft->facts->dropped_ns).text);
    else
        say(draft, "This only divides up the GPU's time. To judge what waited for what, put "
                   "cp-replay and cp-walk earlier in the pipeline.");
}

static void say_unrecorded(struct draft *draft)
{
    const struct path_facts *path = &draft->facts->path;

    if (path->unlaunched == path->work) {
        say(draft, "No launches were recorded, so the recording cannot tell why the GPU is idle, "
                   "nor whether the host could keep up with faster kernels. Record the runtime's "
                   "calls too.");
    } else if (of_whole(draft, path->unrecorded_ns) >= notable) {
        buffer_printf(draft->text, "No record explains %s of the path",
                      words_share(of_whole(draft, path->unrecorded_ns)).text);
        say(draft, path->lost ? ", since kernels were lost."
                              : ": the GPU may have run another process, or work that was not "
                                "recorded.");
    }
    if (!path->has_waits && path->unlaunched < path->work &&
        of_whole(draft, path->inferred_ns) >= notable && facts_host_matters(draft->facts)) {
        begin_sentence(draft);
        say(draft, "No blocking calls were recorded, so the recording cannot tell the host's work "
                   "from its waiting.");
        if (!draft->facts->is_xla)
            say(draft, " Record all calls to the runtime or, for a saved stream, decode the "
                       "profile again.");
    }
    if (draft->facts->is_xla && facts_host_matters(draft->facts) &&
        facts_host_is_unranged(draft->facts)) {
        begin_sentence(draft);
        say(draft, "XLA's trace does not link its threads, so it cannot tell whether time in no "
                   "range is a wait for another thread or untraced work. The table ranges shows "
                   "what all threads did; mark your own code with TraceAnnotation.");
    }
}

/* Without steps, nothing tells a stall that recurs from start-up. */
static void say_start_up(struct draft *draft)
{
    const struct path_facts *path = &draft->facts->path;
    const struct ranking *outside = &path->unjudged_ranges;

    if (path->steps || draft->facts->is_selection)
        return;
    if (draft->diagnosis.first.limit == LIMIT_HOST) {
        begin_sentence(draft);
        say(draft, "Without steps, the recording cannot tell whether the stalls recur or are "
                   "start-up. Record more iterations, or skip the start with --from.");
    } else if (outside->leaders[0].ns > path->step_ns) {
        begin_sentence(draft);
        buffer_printf(draft->text,
                      "Before the first launch or after the last work, the host spends %s in ",
                      words_time((double)outside->leaders[0].ns).text);
        say_quoted_unjudged(draft, &outside->leaders[0].name);
        say(draft, ". If that recurs, the host is the limit; record more iterations to see.");
    }
}

/* Inferred steps may be many short ones beside a few long launches, as decode is beside prefill. */
static void say_outside_steps(struct draft *draft)
{
    const struct path_facts *path = &draft->facts->path;
    double outside_ns = (double)path->all_kernel_ns - (double)path->kernel_ns * (double)path->steps;

    if (path->steps == 0 || !draft->facts->has_inferred_steps || draft->facts->is_selection ||
        outside_ns <= (double)path->step_ns * (double)path->steps)
        return;
    begin_sentence(draft);
    buffer_printf(
        draft->text,
        "Kernels outside the judged steps take %s of the path, more than all those steps. "
        "Judge them with --from and --to.",
        words_time(outside_ns).text);
}

static void say_waiting_for_input(struct draft *draft)
{
    const struct path_facts *path = &draft->facts->path;

    if (path->steps == 0 || draft->diagnosis.first.limit != LIMIT_HOST ||
        path->unranged_ns < path->step_ns * 3 / 4)
        return;
    begin_sentence(draft);
    say(draft,
        "If the host only waits for requests in its stalls, judge the requests with --window.");
}

/* The stacks slow the host, which matters if it is on the path or close behind. */
static void say_python(struct draft *draft)
{
    const struct facts *facts = draft->facts;
    bool gpu_limits = draft->diagnosis.first.limit <= LIMIT_COPIES;

    if (!facts->python_frames || draft->diagnosis.is_capture ||
        (gpu_limits && !facts_host_matters(facts) && !other_side_is_close(draft)))
        return;
    begin_sentence(draft);
    say(draft, "Python stacks were recorded, which inflates host time. Record again ");
    say(draft, facts->is_xla ? "with python_tracer_level=0" : "without with_stack");
    say(draft, " before you act on it.");
}

void say_cautions(struct draft *draft)
{
    bool is_judged = draft->diagnosis.first.limit != LIMIT_NO_GPU;

    if (is_judged && !draft->facts->path.is_found) {
        say_no_path(draft);
    } else if (is_judged) {
        say_unrecorded(draft);
        say_start_up(draft);
        say_outside_steps(draft);
        say_waiting_for_input(draft);
    }
    say_python(draft);
}
