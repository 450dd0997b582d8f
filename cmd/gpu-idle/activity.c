#include "activity.h"

#include "base/median.h"

#define NO_STEP UINT32_MAX

/* An item of the sorter, whose key is the start and then the launch. */
struct work {
    int64_t dur_ns;
    uint32_t device, thread, step;
    bool is_kernel, is_collective, is_migration;
};

void activity_init(struct activity *activity, size_t memory)
{
    *activity = (struct activity){.memory = memory, .work = sorter_new(memory)};
}

static uint32_t find_device(struct activity *activity, const struct record *work)
{
    size_t known = activity->device_ids.count;
    uint32_t id = intern_add(&activity->device_ids, 0, record_text(work, FIELD_DEVICE));

    ALLOC_GROW(activity->devices, activity->device_capacity, id + 1);
    if (id == known)
        activity->devices[id].thread = NO_THREAD;
    if (record_has(work, FIELD_DEVICE))
        activity->devices[id].id_type = work->values[FIELD_DEVICE].type;
    return id;
}

static uint32_t find_step(struct activity *activity, const struct record *work)
{
    int64_t number;

    if (!record_int(work, FIELD_STEP, &number))
        return NO_STEP;

    enum json_type type = record_has(work, FIELD_PID) ? work->values[FIELD_PID].type : JSON_STRING;
    uint32_t process = intern_add(&activity->pids, type, record_text(work, FIELD_PID));
    uint32_t id = intern_add(&activity->step_ids, process, record_text(work, FIELD_STEP));

    ALLOC_GROW(activity->steps, activity->step_capacity, id + 1);
    activity->steps[id].process = process;
    activity->steps[id].number = number;
    return id;
}

void activity_add(struct activity *activity, const struct record *work, uint32_t thread)
{
    if (!record_has(work, FIELD_TS)) {
        activity->untimed++;
        return;
    }

    struct sort_key key = {record_time(work, FIELD_TS),
                           thread == NO_THREAD ? INT64_MIN : record_time(work, FIELD_LAUNCH)};
    struct work *item = sorter_add(activity->work, key, sizeof *item);

    memset(item, 0, sizeof *item); /* The padding may be written to disk. */
    item->dur_ns = record_time(work, FIELD_DUR);
    item->device = find_device(activity, work);
    item->thread = thread;
    item->step = find_step(activity, work);
    item->is_kernel = kind_is_kernel(work->kind);
    item->is_collective = text_is(record_text(work, FIELD_CLASS), "collective");
    item->is_migration = thread == NO_THREAD && !record_lost_launch(work);
    if (activity->devices[item->device].thread == NO_THREAD)
        activity->devices[item->device].thread = thread;
    activity->has_classes |= record_has(work, FIELD_CLASS);
}

static void add_usage(struct usage *total, const struct usage *usage)
{
    number_add(&total->busy_ns, usage->busy_ns);
    number_add(&total->idle_ns, usage->idle_ns);
    number_add(&total->host_ns, usage->host_ns);
    number_add(&total->exposed_ns, usage->exposed_ns);
    total->cold_launches += usage->cold_launches;
}

static void charge(struct activity *activity, struct device *device, uint32_t step,
                   const struct usage *usage)
{
    add_usage(&device->usage, usage);
    if (step != NO_STEP)
        add_usage(&activity->steps[step].usage, usage);
}

/* No kernel starts before `now`, so whatever of the collectives is bare until then stays bare. */
static void expose_until(struct activity *activity, struct device *device, int64_t now)
{
    if (device->collectives.count) {
        int64_t from = device->compute_kernels.count
                           ? number_max(device->now, device->compute_kernels.end)
                           : device->now;
        struct usage bare = {.exposed_ns = number_min(now, device->collectives.end) - from};

        if (bare.exposed_ns > 0)
            charge(activity, device, device->collective_step, &bare);
    }
    device->now = now;
}

static void cover_work(struct device *device, int64_t start, const struct work *work)
{
    int64_t end = start + work->dur_ns;

    cover_add(&device->all, start, end);
    if (work->is_kernel)
        cover_add(&device->kernels, start, end);
    if (work->is_collective) {
        if (device->collectives.count == 0 || end > device->collectives.end)
            device->collective_step = work->step;
        cover_add(&device->collectives, start, end);
        return;
    }
    cover_add(&device->compute, start, end);
    if (work->is_kernel)
        cover_add(&device->compute_kernels, start, end);
}

static void count_causes(struct activity *activity, const struct gap *gap)
{
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        struct cause_total *total = &activity->causes[cause];
        int64_t part = gap_part(gap, cause);

        total->gaps += part > 0;
        number_add(&total->idle_ns, part);
        total->longest_ns = number_max(total->longest_ns, part);
        total->stall_ns += part >= STALL_NS ? part : 0;
    }
}

/* The recording starts at time 0. */
static struct gap gap_before(const struct device *device, struct sort_key when,
                             const struct work *work)
{
    int64_t start = device->all.count ? device->all.end : 0;

    /* Pages move on an idle GPU because the host asks for them, as it touches or prefetches them.
     */
    if (work->is_migration)
        return (struct gap){start, when.major, when.major, work->device, device->thread};
    return (struct gap){start, when.major, number_min(number_max(when.minor, start), when.major),
                        work->device, work->thread};
}

/* Devices and steps share one sorter of latencies. Devices take the negative numbers. */
static int64_t device_group(uint32_t device)
{
    return -1 - (int64_t)device;
}

static void add_latency(struct sorter *latencies, const struct work *work, int64_t latency_ns)
{
    sorter_add(latencies, (struct sort_key){device_group(work->device), latency_ns}, 0);
    if (work->step != NO_STEP)
        sorter_add(latencies, (struct sort_key){work->step, latency_ns}, 0);
}

/* The latencies may not fit in memory, so they come from a sorter. Half a nanosecond is dropped. */
static void take_medians(struct activity *activity, struct sorter *latencies)
{
    int64_t group = INT64_MIN;
    size_t rank = 0;

    for (const struct sorted_item *item; (item = sorter_next(latencies)); rank++) {
        if (item->key.major != group)
            rank = 0;
        group = item->key.major;

        struct usage *usage =
            group < 0 ? &activity->devices[-1 - group].usage : &activity->steps[group].usage;

        if (rank == median_lower_place((size_t)usage->cold_launches))
            usage->latency_ns = item->key.minor;
        if (rank == median_upper_place((size_t)usage->cold_launches))
            usage->latency_ns += (item->key.minor - usage->latency_ns) / 2;
    }
}

struct sweep {
    struct host *host;
    struct longest *longest;
    struct sorter *latencies;
};

static void run_work(struct activity *activity, const struct sweep *sweep, struct sort_key when,
                     const struct work *work)
{
    struct device *device = &activity->devices[work->device];
    struct gap gap = gap_before(device, when, work);
    bool is_first = device->all.count == 0;
    struct usage usage = {.busy_ns = -device->all.union_ns};

    if (gap_length(&gap) > 0)
        longest_offer(sweep->longest, &gap, is_first ? GAP_BEFORE : GAP_BETWEEN);
    if (gap_length(&gap) > 0 && !is_first) {
        usage.idle_ns = gap_length(&gap);
        usage.host_ns = gap_part(&gap, CAUSE_HOST);
        count_causes(activity, &gap);
        host_add_gap(sweep->host, &gap);
    }
    if (work->thread != NO_THREAD) {
        int64_t wait_ns = when.major - when.minor;

        device->launches++;
        number_add(&device->wait_ns, wait_ns);
        activity->early += wait_ns < 0;
        if (usage.idle_ns && when.minor >= gap.start) {
            usage.cold_launches = 1;
            add_latency(sweep->latencies, work, wait_ns);
        }
    }
    expose_until(activity, device, when.major);
    cover_work(device, when.major, work);
    device->thread = gap.thread;
    usage.busy_ns += device->all.union_ns;
    charge(activity, device, work->step, &usage);
}

void activity_sweep(struct activity *activity, struct host *host, struct longest *longest)
{
    struct sweep sweep = {host, longest, sorter_new(activity->memory)};

    for (const struct sorted_item *item; (item = sorter_next(activity->work));)
        run_work(activity, &sweep, item->key, (const void *)item->bytes);
    for (uint32_t i = 0; i < activity->device_ids.count; i++) {
        struct device *device = &activity->devices[i];
        struct gap rest = {device->all.end, host->end, host->end, i, device->thread};

        expose_until(activity, device, device->all.end);
        if (rest.end > rest.start)
            longest_offer(longest, &rest, GAP_AFTER);
    }
    sorter_free(activity->work);
    take_medians(activity, sweep.latencies);
    sorter_free(sweep.latencies);
    longest_settle(longest);
}

void activity_free(struct activity *activity)
{
    intern_free(&activity->device_ids);
    intern_free(&activity->pids);
    intern_free(&activity->step_ids);
    free(activity->devices);
    free(activity->steps);
}
