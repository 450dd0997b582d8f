#include "gpu_time.h"

#include "ranges/cover.h"

struct interval {
    int64_t dur_ns, launch_ns, step;
    uint32_t scope, role;
};

struct gpu {
    int64_t id;
    struct cover cover;
    struct cover kernels, compute; /* with the collectives, and without */
    struct cover transfers;        /* collectives and copies */
    struct cover backlog;          /* work without a launch, which ran before any that counts */
    int64_t idle_ns;
    bool ran_kernel;
    bool interrupted; /* by a kernel that does not count, so the present gap is not ours */
    int64_t step;
    struct step stretch; /* the time since the work of that step began */
};

void gpu_time_init(struct gpu_time *busy, size_t memory)
{
    *busy = (struct gpu_time){.intervals = sorter_new(memory)};
}

void gpu_time_add(struct gpu_time *busy, const struct record *work, enum scope scope,
                  enum role role)
{
    if (!record_has(work, FIELD_TS))
        return;

    struct sort_key key = {intern_add(&busy->devices, 0, record_text(work, FIELD_DEVICE)),
                           record_time(work, FIELD_TS)};
    struct interval *interval = sorter_add(busy->intervals, key, sizeof *interval);

    *interval = (struct interval){
        record_time(work, FIELD_DUR),
        record_time(work, record_has(work, FIELD_LAUNCH) ? FIELD_LAUNCH : FIELD_TS), 0, scope,
        role};
    record_int(work, FIELD_STEP, &interval->step);
}

static void close_stretch(struct gpu *gpu, struct steps *steps)
{
    if (gpu->stretch.of[STEP_ELAPSED] > 0)
        steps_add_stretch(steps, gpu->step, gpu->id, &gpu->stretch);
    gpu->stretch = (struct step){0};
}

/* Returns the time that the cover gains. */
static double extend(struct cover *cover, int64_t start, int64_t end)
{
    int64_t before = cover->union_ns;

    cover_add(cover, start, end);
    return (double)(cover->union_ns - before);
}

static void add_gap(struct gpu *gpu, int64_t end, int64_t launch_ns)
{
    int64_t start = gpu->cover.end;

    gpu->idle_ns += end - start;
    gpu->stretch.of[STEP_ELAPSED] += (double)(end - start);
    gpu->stretch.of[STEP_QUEUED] += (double)number_max(end - number_max(start, launch_ns), 0);
}

static void run_on(struct gpu *gpu, int64_t start, const struct interval *work, struct steps *steps)
{
    int64_t end = start + work->dur_ns;
    double *of = gpu->stretch.of;

    if (work->step != gpu->step)
        close_stretch(gpu, steps);
    gpu->step = work->step;
    if (gpu->cover.count && !gpu->interrupted && start > gpu->cover.end)
        add_gap(gpu, start, work->launch_ns);

    double any = extend(&gpu->cover, start, end);
    double kernel = work->role == ROLE_COPY ? 0 : extend(&gpu->kernels, start, end);
    double compute = work->role == ROLE_KERNEL ? extend(&gpu->compute, start, end) : 0;
    double transfer = work->role == ROLE_KERNEL ? 0 : extend(&gpu->transfers, start, end);

    of[STEP_OPERATIONS]++;
    of[STEP_ELAPSED] += any;
    of[STEP_COMPUTING] += compute;
    of[STEP_COMMUNICATING] += kernel - compute;
    of[STEP_COPYING] += any - kernel;
    of[STEP_HIDDEN] += compute + transfer - any;
    gpu->ran_kernel |= work->role != ROLE_COPY;
    gpu->interrupted = false;
}

static void close_gpu(struct gpu_time *busy, struct gpu *gpu, int64_t wall_ns, struct steps *steps)
{
    close_stretch(gpu, steps);
    if (gpu->ran_kernel) {
        busy->gpus++;
        number_add(&busy->busy_ns, gpu->cover.union_ns);
        /* The steps waited for the backlog, and the GPU was not idle meanwhile. */
        number_add(&busy->span_ns,
                   number_max(wall_ns - gpu->backlog.union_ns, gpu->cover.union_ns + gpu->idle_ns));
    }
    *gpu = (struct gpu){0};
}

void gpu_time_finish(struct gpu_time *busy, const struct side *side, int64_t wall_ns,
                     struct steps *steps)
{
    struct gpu gpu = {0};

    for (const struct sorted_item *item; (item = sorter_next(busy->intervals));) {
        const struct interval *interval = (const void *)item->bytes;

        if (item->key.major != gpu.id)
            close_gpu(busy, &gpu, wall_ns, steps);
        gpu.id = item->key.major;
        /* The last step has no successor to end it, so a wait after its annotation is not its own.
         */
        gpu.interrupted |= steps->are_marked && interval->launch_ns >= side->steps_end_ns &&
                           side->steps_end_ns > 0;
        if (side->counts[interval->scope])
            run_on(&gpu, item->key.minor, interval, steps);
        else if (interval->scope == SCOPE_NO_LAUNCH && gpu.cover.count == 0)
            cover_add(&gpu.backlog, item->key.minor, item->key.minor + interval->dur_ns);
        else if (interval->role != ROLE_COPY)
            gpu.interrupted = true;
    }
    close_gpu(busy, &gpu, wall_ns, steps);
    sorter_free(busy->intervals);
    intern_free(&busy->devices);
}
