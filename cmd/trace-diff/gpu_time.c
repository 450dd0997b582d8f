#include "gpu_time.h"

#include <math.h>

#include "base/alloc.h"

struct note {
    int64_t step;
    int64_t scope; /* an enum work_scope */
};

/* A GPU's time from when the work of one step began until that of another did. */
struct stretch {
    int64_t step, device, busy_ns, idle_ns;
};

struct gpu {
    struct cover busy[BUSY_SORTS];
    bool interrupted; /* by a kernel that does not count, so the present gap does not either */
    struct stretch open, total;
    struct step times; /* of the open stretch */
};

void gpu_time_init(struct gpu_time *time, size_t memory)
{
    busy_init(&time->sweep, sizeof(struct note), memory / 2);
    spool_init(&time->stretches, memory / 2);
}

void gpu_time_add(struct gpu_time *time, const struct record *work, enum work_scope scope)
{
    if (!record_has(work, FIELD_TS))
        return;

    uint32_t device;
    struct note *note = busy_add(&time->sweep, work, &device);

    *note = (struct note){.scope = scope};
    record_int(work, FIELD_STEP, &note->step);
}

static void close_stretch(struct gpu_time *time, uint32_t device, struct steps *steps)
{
    struct gpu *gpu = &time->each[device];

    gpu->open.device = device;
    if (gpu->times.of[STEP_ELAPSED] > 0) {
        steps_add_part(steps, gpu->open.step, device, (struct step_part){gpu->times});
        memcpy(spool_add(&time->stretches, sizeof gpu->open), &gpu->open, sizeof gpu->open);
    }
    gpu->open = (struct stretch){0};
    gpu->times = (struct step){0};
}

static void add_work(struct gpu *gpu, const struct busy_work *work, const struct side *side)
{
    const struct cover *any = &gpu->busy[BUSY_ANY];
    double *of = gpu->times.of;
    int64_t gained[BUSY_SORTS];

    if (any->count && !gpu->interrupted && work->start > any->end) {
        int64_t idle_ns = side_without_backlog(side, any->end, work->start - any->end);

        gpu->open.idle_ns += idle_ns;
        of[STEP_ELAPSED] += (double)idle_ns;
        of[STEP_LEAD] += of[STEP_OPERATIONS] == 0 ? (double)idle_ns : 0;
    }
    busy_cover(gpu->busy, work, gained);
    gpu->open.busy_ns += gained[BUSY_ANY];
    of[STEP_OPERATIONS]++;
    of[STEP_ELAPSED] += (double)gained[BUSY_ANY];
    of[STEP_COMPUTING] += (double)gained[BUSY_COMPUTE_KERNELS];
    of[STEP_COMMUNICATING] += (double)(gained[BUSY_KERNELS] - gained[BUSY_COMPUTE_KERNELS]);
    of[STEP_HIDDEN] +=
        (double)(gained[BUSY_COMPUTE_KERNELS] + gained[BUSY_TRANSFERS] - gained[BUSY_ANY]);
    gpu->interrupted = false;
}

void gpu_time_sweep(struct gpu_time *time, const struct side *side, const struct set_aside *damaged,
                    struct steps *steps)
{
    struct gpu *gpus = time->each = alloc_zeroed(time->sweep.devices.count, sizeof *gpus);
    struct busy_work work;

    for (const struct note *note; (note = busy_next(&time->sweep, &work));) {
        struct gpu *gpu = &gpus[work.device];

        if (work.launch == NO_LAUNCH)
            work.launch = work.start;
        /* No step follows the last one, and a wait after its annotation is no part of it. */
        gpu->interrupted |=
            steps->are_marked && side->steps_end_ns > 0 && work.launch >= side->steps_end_ns;
        if (side->counts[note->scope]) {
            if (note->step != gpu->open.step) {
                close_stretch(time, work.device, steps);
                /* The gap in front of this step may be the lost kernels of the one before. */
                gpu->interrupted |= note->step > 0 && aside_reason_of(damaged, note->step - 1);
            }
            gpu->open.step = note->step;
            add_work(gpu, &work, side);
        } else if (busy_is(&work, BUSY_KERNELS)) {
            gpu->interrupted = true;
        }
    }
    for (uint32_t i = 0; i < time->sweep.devices.count; i++)
        close_stretch(time, i, steps);
}

static void add_gpu(struct gpu_time *time, struct stretch total, const struct side *side)
{
    int64_t wall_ns =
        llround(fmin(spread_mean(&side->wall_ns) * (double)side->steps, (double)TIME_LIMIT));

    time->gpus++;
    number_add(&time->busy_ns, total.busy_ns);
    number_add(&time->span_ns, number_max(wall_ns, total.busy_ns + total.idle_ns));
}

void gpu_time_finish(struct gpu_time *time, const struct side *side, const struct set_aside *aside)
{
    spool_rewind(&time->stretches);
    for (const struct spool_item *item; (item = spool_next(&time->stretches));) {
        const struct stretch *stretch = (const void *)item->bytes;
        struct stretch *total = &time->each[stretch->device].total;

        if (aside_reason_of(aside, stretch->step))
            continue;
        total->busy_ns += stretch->busy_ns;
        total->idle_ns += stretch->idle_ns;
    }
    for (uint32_t i = 0; i < time->sweep.devices.count; i++)
        if (time->each[i].busy[BUSY_KERNELS].count)
            add_gpu(time, time->each[i].total, side);
    free(time->each);
    spool_free(&time->stretches);
    intern_free(&time->sweep.devices);
}
