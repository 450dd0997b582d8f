#include "activity.h"

#include "base/median.h"

#define NO_STEP UINT32_MAX
#define MIGRATION (NO_THREAD - 1)

/* What the sweep carries along with each piece of work. */
struct note {
    uint32_t thread; /* or NO_THREAD, or MIGRATION */
    uint32_t step;
};

void activity_init(struct activity *activity, size_t memory)
{
    *activity = (struct activity){.memory = memory};
    busy_init(&activity->sweep, sizeof(struct note), memory);
}

static uint32_t find_step(struct activity *activity, const struct record *work)
{
    int64_t number;

    if (!record_int(work, FIELD_STEP, &number))
        return NO_STEP;

    uint32_t *known = model_memo_find(&activity->known_pids, work, FIELD_BIT(FIELD_PID));

    if (*known == MEMO_NONE)
        *known =
            intern_add(&activity->pids,
                       record_has(work, FIELD_PID) ? work->values[FIELD_PID].type : JSON_STRING,
                       record_text(work, FIELD_PID));

    uint32_t process = *known;
    uint32_t id = intern_add_guessed(&activity->step_ids, process, record_text(work, FIELD_STEP),
                                     &activity->latest_step);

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

    size_t known = activity->sweep.devices.count;
    uint32_t id;
    struct note *note = busy_add(&activity->sweep, work, &id);

    note->thread = thread == NO_THREAD && !record_lost_launch(work) ? MIGRATION : thread;
    note->step = find_step(activity, work);
    ALLOC_GROW(activity->devices, activity->device_capacity, id + 1);
    if (id == known || activity->devices[id].thread == NO_THREAD)
        activity->devices[id].thread = thread;
    if (record_has(work, FIELD_DEVICE))
        activity->devices[id].id_type = work->values[FIELD_DEVICE].type;
    activity->has_classes |= record_has(work, FIELD_CLASS);
}

static inline void add_usage(struct usage *total, const struct usage *usage)
{
    number_add(&total->busy_ns, usage->busy_ns);
    number_add(&total->idle_ns, usage->idle_ns);
    number_add(&total->host_ns, usage->host_ns);
    number_add(&total->exposed_ns, usage->exposed_ns);
    total->cold_launches += usage->cold_launches;
}

static inline void charge(struct activity *activity, struct device *device, uint32_t step,
                          const struct usage *usage)
{
    add_usage(&device->usage, usage);
    if (step != NO_STEP)
        add_usage(&activity->steps[step].usage, usage);
}

/* Counts the exposed time of collectives up to `now`, before which no later kernel starts. */
static void expose_until(struct activity *activity, struct device *device, int64_t now)
{
    const struct cover *collectives = &device->busy[BUSY_COLLECTIVES],
                       *kernels = &device->busy[BUSY_COMPUTE_KERNELS];
    int64_t from = kernels->count ? number_max(device->now, kernels->end) : device->now;
    int64_t until = number_min(now, collectives->end);

    if (collectives->count && until > from)
        charge(activity, device, device->collective_step,
               &(struct usage){.exposed_ns = until - from});
    device->now = now;
}

static void count_causes(struct activity *activity, const struct gap *gap)
{
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        struct cause_total *total = &activity->causes[cause];
        int64_t part = gap_part(gap, cause);

        if (part == 0)
            continue;
        total->gaps++;
        number_add(&total->idle_ns, part);
        total->longest_ns = number_max(total->longest_ns, part);
        total->stall_ns += part >= STALL_NS ? part : 0;
    }
}

/* The recording starts at time 0. */
static struct gap gap_before(const struct device *device, const struct busy_work *work,
                             const struct note *note)
{
    int64_t start = device->busy[BUSY_ANY].end, end = work->start;

    /* Pages move when the host touches or prefetches them, so the host is the cause. */
    if (note->thread == MIGRATION)
        return (struct gap){start, end, end, work->device, device->thread};
    return (struct gap){start, end, number_min(number_max(work->launch, start), end), work->device,
                        note->thread};
}

/* Devices and steps share one sorter of latencies. Devices take the negative numbers. */
static void add_latency(struct sorter *latencies, uint32_t device, uint32_t step,
                        int64_t latency_ns)
{
    sorter_add(latencies, (struct sort_key){-1 - (int64_t)device, latency_ns}, 0);
    if (step != NO_STEP)
        sorter_add(latencies, (struct sort_key){step, latency_ns}, 0);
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

static void run_work(struct activity *activity, struct host *host, struct sorter *latencies,
                     const struct busy_work *work, const struct note *note)
{
    struct device *device = &activity->devices[work->device];
    struct gap gap = gap_before(device, work, note);
    bool is_first = device->busy[BUSY_ANY].count == 0;
    struct usage usage = {0};
    int64_t gained[BUSY_SORTS];

    if (gap_length(&gap) > 0)
        host_add_gap(host, &gap, is_first ? GAP_BEFORE : GAP_BETWEEN);
    if (gap_length(&gap) > 0 && !is_first) {
        usage.idle_ns = gap_length(&gap);
        usage.host_ns = gap_part(&gap, CAUSE_HOST);
        count_causes(activity, &gap);
    }
    if (note->thread != NO_THREAD && note->thread != MIGRATION) {
        int64_t wait_ns = work->start - work->launch;

        device->launches++;
        number_add(&device->wait_ns, wait_ns);
        activity->early += wait_ns < 0;
        if (usage.idle_ns && work->launch >= gap.start) {
            usage.cold_launches = 1;
            add_latency(latencies, work->device, note->step, wait_ns);
        }
    }
    expose_until(activity, device, work->start);
    busy_cover(device->busy, work, gained);
    if (gained[BUSY_COLLECTIVES] > 0)
        device->collective_step = note->step;
    device->thread = gap.thread;
    usage.busy_ns = gained[BUSY_ANY];
    charge(activity, device, note->step, &usage);
}

void activity_sweep(struct activity *activity, struct host *host)
{
    struct sorter *latencies = sorter_new(activity->memory);
    struct busy_work work;

    host_start(host, activity->sweep.devices.count);
    for (const struct note *note; (note = busy_next(&activity->sweep, &work));)
        run_work(activity, host, latencies, &work, note);
    for (uint32_t i = 0; i < activity->sweep.devices.count; i++) {
        struct device *device = &activity->devices[i];
        struct gap rest = {device->busy[BUSY_ANY].end, host->end, host->end, i, device->thread};

        expose_until(activity, device, device->busy[BUSY_ANY].end);
        if (rest.end > rest.start)
            host_add_gap(host, &rest, GAP_AFTER);
    }
    take_medians(activity, latencies);
    sorter_free(latencies);
    host_finish(host);
}

void activity_free(struct activity *activity)
{
    intern_free(&activity->sweep.devices);
    intern_free(&activity->pids);
    intern_free(&activity->step_ids);
    free(activity->devices);
    free(activity->steps);
}
