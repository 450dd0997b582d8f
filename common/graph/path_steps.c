#include "graph/path_steps.h"

#include "base/median.h"
#include "kernels/odd_steps.h"

static int64_t length_of(const struct step_time *step)
{
    int64_t ns = 0;

    for (size_t i = 0; i < CAUSE_COUNT; i++)
        ns += step->causes[i];
    return ns;
}

/* A selection by time cuts the steps at its ends, which count only if there are no others. */
static void leave_out_cut_steps(struct path *path)
{
    size_t count = path->graph.recording.step_count, whole = 0;

    for (size_t i = 0; i < count; i++)
        whole += path->steps[i].state == STEP_JUDGED &&
                 path->steps[i].scope_ns == length_of(&path->steps[i]);
    for (size_t i = 0; whole && i < count; i++)
        if (path->steps[i].scope_ns < length_of(&path->steps[i]))
            path->steps[i].state = STEP_OFF_PATH;
}

/*
 * The path may stay on a thread or stream that does nothing in some step. That step's time is then
 * in the next one on the path, which so stands for both.
 */
static void find_passed_steps(struct path *path)
{
    const struct run_step *facts = path->graph.recording.steps;
    size_t count = path->graph.recording.step_count, before = count;

    for (size_t next = 0; next < count; next++) {
        if (length_of(&path->steps[next]) == 0)
            continue;
        for (size_t i = before + 1; i < next && path->steps[next].state == STEP_JUDGED; i++) {
            if (path->steps[i].launches && facts[i].pid == facts[next].pid &&
                facts[i].start >= facts[before].end && facts[i].end <= facts[next].start) {
                path->steps[i].holder = (uint32_t)next + 1;
                path->steps[next].held++;
            }
        }
        before = next;
    }
}

/* A server's step lasts until the next request comes, which may happen any number of times. */
static void find_idle_steps(const struct path *path, struct step_length *lengths,
                            const uint32_t *numbers, size_t count)
{
    enum { TIMES_THE_MEDIAN = 5 };
    double *sorted = alloc_zeroed(count, sizeof *sorted);

    for (size_t i = 0; i < count; i++)
        sorted[i] = lengths[i].ns;

    double limit_ns = TIMES_THE_MEDIAN * median_of(sorted, count);

    for (size_t i = 0; i < count; i++)
        lengths[i].is_odd |= lengths[i].ns > limit_ns &&
                             (double)path->steps[numbers[i]].causes[CAUSE_HOST] > limit_ns;
    free(sorted);
}

/* Compares the judged steps of each sort with each other. */
static void set_odd_steps_aside(struct path *path)
{
    const struct recording *recording = &path->graph.recording;
    struct step_length *lengths = alloc_zeroed(recording->step_count, sizeof *lengths);
    uint32_t *numbers = alloc_zeroed(recording->step_count, sizeof *numbers);
    struct sorter *by_sort = sorter_new(recording->memory);

    for (uint32_t i = 0; i < recording->step_count; i++)
        if (path->steps[i].state == STEP_JUDGED)
            sorter_add(by_sort, (struct sort_key){recording->steps[i].sort, i}, 0);
    for (const struct sorted_item *item = sorter_next(by_sort); item;) {
        size_t count = 0;

        for (int64_t sort = item->key.major; item && item->key.major == sort;
             item = sorter_next(by_sort)) {
            const struct step_time *step = &path->steps[item->key.minor];

            numbers[count] = (uint32_t)item->key.minor;
            lengths[count++] =
                (struct step_length){(double)step->scope_ns / (step->held + 1), step->launches};
        }
        odd_steps_find(lengths, count);
        if (intern_text(&recording->labels, recording->steps[numbers[0]].sort).size)
            find_idle_steps(path, lengths, numbers, count);
        for (size_t i = 0; i < count; i++) {
            path->steps[numbers[i]].state = lengths[i].is_odd ? STEP_ODD : STEP_JUDGED;
            path->judged_steps += lengths[i].is_odd ? 0 : path->steps[numbers[i]].held + 1;
        }
    }
    for (struct step_time *step = path->steps; step < path->steps + recording->step_count; step++)
        if (step->holder && path->steps[step->holder - 1].state == STEP_JUDGED)
            step->state = STEP_JUDGED;
    sorter_free(by_sort);
    free(lengths);
    free(numbers);
}

/* The steps of one thread say nothing of another that runs beside it at its own pace. */
static bool runs_beside_steps(const struct graph *graph)
{
    const struct recording *recording = &graph->recording;
    uint32_t marking =
        recording->step_count ? recording->spans[recording->steps[0].name].first_thread : NO_ID;

    if (marking == NO_ID || graph->last_thread == NO_ID)
        return false;

    const struct host_thread *last = &recording->threads[graph->last_thread];

    return last->process == recording->threads[marking].process && last->caller != marking &&
           recording->threads[marking].gpu_ns && !last->has_handovers;
}

/* Steps that lost work, or capture a graph, are judged only if there are no others. */
void path_steps_choose(struct path *path)
{
    size_t count = path->graph.recording.step_count;
    int64_t scope_ns = 0;
    bool has_work = false, has_whole = false;

    for (size_t i = 0; i < count; i++) {
        const struct run_step *facts = &path->graph.recording.steps[i];
        struct step_time *step = &path->steps[i];

        scope_ns += step->scope_ns;
        has_work |= step->has_work;
        if (step->scope_ns > 0)
            step->state = step->has_capture                              ? STEP_CAPTURES
                          : facts->has_lost_work || facts->is_unfinished ? STEP_LOST_WORK
                                                                         : STEP_JUDGED;
        has_whole |= step->state == STEP_JUDGED && step->has_work;
    }

    /* A selection may lie mostly outside the steps, and is then judged as a whole. */
    bool are_used =
        has_work && !runs_beside_steps(&path->graph) &&
        (!scope_is_part(path->graph.recording.scope) || scope_ns >= path->no_step.scope_ns);
    for (size_t i = 0; i < count; i++) {
        struct step_time *step = &path->steps[i];

        if (!are_used)
            step->state = STEP_OFF_PATH;
        else if (!has_whole && step->state != STEP_OFF_PATH)
            step->state = STEP_JUDGED;
    }
    if (scope_is_part(path->graph.recording.scope))
        leave_out_cut_steps(path);
    find_passed_steps(path);
    set_odd_steps_aside(path);
}
