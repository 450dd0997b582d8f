#include "gpu_time.h"

#include <math.h>

#include "base/alloc.h"

struct note {
    int64_t step;
    enum scope scope;
};

struct gpu {
    struct cover busy[BUSY_SORTS];
    struct cover backlog; /* work without a launch, which ran before any that counts */
    int64_t idle_ns;
    bool interrupted; /* by a kernel that does not count, so the present gap does not either */
    int64_t step;
    struct step stretch; /* the time since the work of that step began */
};

void gpu_time_add(struct gpu_time *time, const struct record *work, enum scope scope)
{
    if (!record_has(work, FIELD_TS))
        return;

    uint32_t device;
    struct note *note = busy_add(&time->sweep, work, sizeof *note, &device);

    note->scope = scope;
    record_int(work, FIELD_STEP, &note->step);
}

static void close_stretch(struct gpu *gpu, uint32_t device, struct steps *steps)
{
    if (gpu->stretch.of[STEP_ELAPSED] > 0)
        steps_add_part(steps, gpu->step, device, (struct step_part){gpu->stretch});
    gpu->stretch = (struct step){0};
}

static void add_work(struct gpu *gpu, const struct busy_work *work)
{
    const struct cover *any = &gpu->busy[BUSY_ANY];
    double *of = gpu->stretch.of;
    int64_t gained[BUSY_SORTS];

    if (any->count && !gpu->interrupted && work->start > any->end) {
        gpu->idle_ns += work->start - any->end;
        of[STEP_ELAPSED] += (double)(work->start - any->end);
        of[STEP_QUEUED] += (double)number_max(work->start - number_max(any->end, work->launch), 0);
    }
    busy_cover(gpu->busy, work, gained);
    of[STEP_OPERATIONS]++;
    of[STEP_ELAPSED] += (double)gained[BUSY_ANY];
    of[STEP_COMPUTING] += (double)gained[BUSY_COMPUTE_KERNELS];
    of[STEP_COMMUNICATING] += (double)(gained[BUSY_KERNELS] - gained[BUSY_COMPUTE_KERNELS]);
    of[STEP_COPYING] += (double)(gained[BUSY_ANY] - gained[BUSY_KERNELS]);
    of[STEP_HIDDEN] +=
        (double)(gained[BUSY_COMPUTE_KERNELS] + gained[BUSY_TRANSFERS] - gained[BUSY_ANY]);
    gpu->interrupted = false;
}

static void add_gpu(struct gpu_time *time, const struct gpu *gpu, const struct side *side)
{
    int64_t wall_ns =
        llround(fmin(spread_mean(&side->wall_ns) * (double)side->steps, (double)TIME_LIMIT));
    int64_t busy_ns = gpu->busy[BUSY_ANY].union_ns;

    time->gpus++;
    number_add(&time->busy_ns, busy_ns);
    /* The steps waited for the backlog, and the GPU was not idle meanwhile. */
    number_add(&time->span_ns, number_max(wall_ns - gpu->backlog.union_ns, busy_ns + gpu->idle_ns));
}

void gpu_time_finish(struct gpu_time *time, const struct side *side, struct steps *steps)
{
    struct gpu *gpus = alloc_zeroed(time->sweep.devices.count, sizeof *gpus);
    struct busy_work work;

    for (const struct note *note; (note = busy_next(&time->sweep, &work));) {
        struct gpu *gpu = &gpus[work.device];

        if (work.launch == NO_LAUNCH)
            work.launch = work.start;
        /* No step follows the last one, and a wait after its annotation is no part of it. */
        gpu->interrupted |=
            steps->are_marked && side->steps_end_ns > 0 && work.launch >= side->steps_end_ns;
        if (side->counts[note->scope]) {
            if (note->step != gpu->step)
                close_stretch(gpu, work.device, steps);
            gpu->step = note->step;
            add_work(gpu, &work);
        } else if (note->scope == SCOPE_NO_LAUNCH && gpu->busy[BUSY_ANY].count == 0) {
            cover_add(&gpu->backlog, work.start, work.end);
        } else if (busy_is(&work, BUSY_KERNELS)) {
            gpu->interrupted = true;
        }
    }
    for (uint32_t i = 0; i < time->sweep.devices.count; i++) {
        close_stretch(&gpus[i], i, steps);
        if (gpus[i].busy[BUSY_KERNELS].count)
            add_gpu(time, &gpus[i], side);
    }
    free(gpus);
    sorter_free(time->sweep.work);
    intern_free(&time->sweep.devices);
}
