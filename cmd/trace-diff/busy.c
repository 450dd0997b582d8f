#include "busy.h"

#include "ranges/cover.h"

struct interval {
    int64_t dur_ns;
    uint32_t scope, is_kernel;
};

struct gpu {
    struct cover cover;
    struct cover backlog; /* work without a launch, which ran before any that counts */
    int64_t idle_ns;
    bool ran_kernel;
    bool interrupted; /* by a kernel that does not count, so the present gap is not ours */
};

void busy_init(struct busy *busy, size_t memory)
{
    *busy = (struct busy){.intervals = sorter_new(memory)};
}

void busy_add(struct busy *busy, const struct record *work, enum scope scope, bool is_kernel)
{
    if (!record_has(work, FIELD_TS))
        return;

    struct sort_key key = {intern_add(&busy->devices, 0, record_text(work, FIELD_DEVICE)),
                           record_time(work, FIELD_TS)};
    struct interval *interval = sorter_add(busy->intervals, key, sizeof *interval);

    *interval = (struct interval){record_time(work, FIELD_DUR), scope, is_kernel};
}

static void run_on(struct gpu *gpu, int64_t start, const struct interval *interval)
{
    if (gpu->cover.count && !gpu->interrupted && start > gpu->cover.end)
        gpu->idle_ns += start - gpu->cover.end;
    cover_add(&gpu->cover, start, start + interval->dur_ns);
    gpu->ran_kernel |= interval->is_kernel != 0;
    gpu->interrupted = false;
}

static void close_gpu(struct busy *busy, struct gpu *gpu, int64_t wall_ns)
{
    if (gpu->ran_kernel) {
        busy->gpus++;
        number_add(&busy->busy_ns, gpu->cover.union_ns);
        /* The steps waited for the backlog, and the GPU was not idle meanwhile. */
        number_add(&busy->span_ns,
                   number_max(wall_ns - gpu->backlog.union_ns, gpu->cover.union_ns + gpu->idle_ns));
    }
    *gpu = (struct gpu){0};
}

void busy_finish(struct busy *busy, const struct side *side, int64_t wall_ns)
{
    struct gpu gpu = {0};
    int64_t device = 0;

    for (const struct sorted_item *item; (item = sorter_next(busy->intervals));) {
        const struct interval *interval = (const void *)item->bytes;

        if (item->key.major != device)
            close_gpu(busy, &gpu, wall_ns);
        device = item->key.major;
        if (side->counts[interval->scope])
            run_on(&gpu, item->key.minor, interval);
        else if (interval->scope == SCOPE_NO_LAUNCH && gpu.cover.count == 0)
            cover_add(&gpu.backlog, item->key.minor, item->key.minor + interval->dur_ns);
        else if (interval->is_kernel)
            gpu.interrupted = true;
    }
    close_gpu(busy, &gpu, wall_ns);
    sorter_free(busy->intervals);
    intern_free(&busy->devices);
}
