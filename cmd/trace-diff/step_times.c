#include "step_times.h"

#include <math.h>

#include "base/alloc.h"
#include "base/median.h"

enum { MOST_ITEMS = 50000 };

/* The minor key of a part is its GPU, or one of these. */
enum { OF_KERNELS = -2, OF_ANNOTATION = -1 };

void steps_add_part(struct steps *steps, int64_t number, int64_t source, struct step_part part)
{
    struct sort_key key = {steps->are_marked ? number : 0, source};

    memcpy(sorter_add(steps->parts, key, sizeof part), &part, sizeof part);
}

static void close_kernels(struct steps *steps)
{
    if (steps->open.step.of[STEP_LAUNCHES] > 0)
        steps_add_part(steps, steps->open_number, OF_KERNELS, steps->open);
    steps->open = (struct step_part){0};
}

void steps_add_kernel(struct steps *steps, int64_t number, enum phase phase, struct amount amount)
{
    double *of = steps->open.step.of;

    if (number != steps->open_number)
        close_kernels(steps);
    steps->open_number = number;
    steps->open.phase = steps->are_marked ? phase : PHASE_ALL;
    of[STEP_LAUNCHES]++;
    of[STEP_KERNELS] += (double)amount_net(amount);
    of[STEP_SHARED] += (double)amount.shared_ns;
}

static void add_annotations(struct steps *steps, const struct side *side)
{
    const struct step_row *rows = (const void *)side->step_rows.data;

    for (size_t i = 0; i < side->step_rows.size / sizeof *rows; i++)
        steps_add_part(steps, rows[i].step, OF_ANNOTATION,
                       (struct step_part){
                           .step.of = {[STEP_KERNELS] = (double)number_max(rows[i].kernel_ns, 0),
                                       [STEP_ANNOTATION] = (double)rows[i].dur_ns}});
}

static void add_step(struct step *total, const struct step *step)
{
    for (size_t i = 0; i < STEP_MEASURES; i++)
        total->of[i] += step->of[i];
}

/*
 * Chooses the slowest of several processes or GPUs, without their waits in collectives. Any that
 * has under half of the busiest one's work is passed over. */
static struct step slowest_of(const struct step_list *list, enum step_measure work,
                              enum step_measure time)
{
    struct step chosen = {0};
    double most = 0, longest = -1;

    for (size_t i = 0; i < list->count; i++)
        most = fmax(most, list->items[i].of[work]);
    for (size_t i = 0; i < list->count; i++) {
        const double *of = list->items[i].of;

        if (2 * of[work] >= most && of[time] - of[STEP_COMMUNICATING] > longest) {
            longest = of[time] - of[STEP_COMMUNICATING];
            chosen = list->items[i];
        }
    }
    return chosen;
}

/* Takes the parts of the step that `*item` begins. */
static struct step_part read_step(struct sorter *parts, const struct sorted_item **item)
{
    struct sort_key key = {(*item)->key.major, OF_KERNELS};
    struct step_list processes = {0}, gpus = {0};
    struct step_part whole = {0};

    for (; *item && (*item)->key.major == key.major; *item = sorter_next(parts)) {
        const struct step_part *part = (const void *)(*item)->bytes;
        struct step_list *list = (*item)->key.minor == OF_ANNOTATION ? &processes : &gpus;

        if ((*item)->key.minor == OF_KERNELS) {
            add_step(&whole.step, &part->step);
            whole.phase = part->phase;
            continue;
        }
        list->count += list == &processes || (*item)->key.minor != key.minor;
        ALLOC_GROW(list->items, list->capacity, list->count);
        add_step(&list->items[list->count - 1], &part->step);
        key = (*item)->key;
    }

    struct step gpu = slowest_of(&gpus, STEP_COMPUTING, STEP_ELAPSED);

    add_step(&whole.step, &gpu);
    whole.step.of[STEP_ANNOTATION] =
        slowest_of(&processes, STEP_KERNELS, STEP_ANNOTATION).of[STEP_ANNOTATION];
    free(processes.items);
    free(gpus.items);
    return whole;
}

/* Each item is the mean of up to `stride` steps. */
static void append(struct step_list *list, const struct step *step, int64_t stride)
{
    int64_t earlier = list->steps++ % stride;

    list->count += earlier == 0;
    ALLOC_GROW(list->items, list->capacity, list->count);

    double *mean = list->items[list->count - 1].of;

    for (size_t i = 0; i < STEP_MEASURES; i++)
        mean[i] += (step->of[i] - mean[i]) / (double)(earlier + 1);
}

double *step_list_values(const struct step_list *list, enum step_measure measure)
{
    double *values = alloc_zeroed(list->count, sizeof *values);

    for (size_t i = 0; i < list->count; i++)
        values[i] = list->items[i].of[measure];
    return values;
}

double step_list_median(const struct step_list *list, enum step_measure measure)
{
    double *values = step_list_values(list, measure), median = median_of(values, list->count);

    free(values);
    return median;
}

/* An annotation covers only the launching if the host runs ahead, or works between the steps. */
static void set_wall_times(struct step_list *list)
{
    enum step_measure wall =
        step_list_median(list, STEP_ELAPSED) > step_list_median(list, STEP_ANNOTATION)
            ? STEP_ELAPSED
            : STEP_ANNOTATION;

    for (size_t i = 0; i < list->count; i++) {
        double *of = list->items[i].of;

        of[STEP_IDLE] = of[STEP_WALL] = of[wall];
        for (size_t part = STEP_COMPUTING; part < STEP_IDLE; part++)
            of[STEP_IDLE] -= of[part];
    }
}

void steps_finish(struct steps *steps, const struct side *side)
{
    close_kernels(steps);
    if (steps->are_marked)
        add_annotations(steps, side);
    for (const struct sorted_item *item = sorter_next(steps->parts); item;) {
        struct step_part whole = read_step(steps->parts, &item);

        if (whole.step.of[STEP_LAUNCHES] > 0)
            append(&steps->in_phase[whole.phase], &whole.step, 1 + side->steps / MOST_ITEMS);
    }
    sorter_free(steps->parts);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        if (steps->in_phase[phase].count)
            set_wall_times(&steps->in_phase[phase]);
}
