#include "usage_tables.h"

static const char host_help[] = "the idle time that passed before the next launch began";
static const char exposed_help[] = "time in which a collective ran, and no other kernel";
static const char latency_help[] = "median time from launch to start, when the GPU was idle";

enum {
    DEVICE,
    BEFORE,
    FIRST_KERNEL,
    SPAN,
    BUSY,
    BUSY_SHARE,
    IDLE,
    HOST,
    COMPUTE,
    KERNELS,
    COLLECTIVES,
    EXPOSED,
    LATENCY,
    LAUNCHES,
    WAIT,
    MEAN_WAIT,
    DEVICE_COLUMN_COUNT
};

/* The unions of two profiles do not add up to that of both, so few of these merge. */
static const struct column device_columns[DEVICE_COLUMN_COUNT] = {
    [DEVICE] = {"device", "Device", .key = true},
    [BEFORE] = {"before_ns", "Before", "ns",
                .help = "from the start of the recording to the first work"},
    [FIRST_KERNEL] = {"first_kernel_ns", "First kernel", "ns", .detail = true},
    [SPAN] = {"span_ns", "Span", "ns", .help = "from the first work to the end of the last"},
    [BUSY] = {"busy_ns", "Busy", "ns"},
    [BUSY_SHARE] = {"busy_share", "Of span", "share"},
    [IDLE] = {"idle_ns", "Idle", "ns"},
    [HOST] = {"host_ns", "Host late", "ns", .help = host_help, .detail = true},
    [COMPUTE] = {"compute_ns", "Compute", "ns", .help = "busy time without collectives",
                 .straggles = true},
    [KERNELS] = {"kernel_busy_ns", "Kernels", "ns", .help = "busy time without copies and fills",
                 .detail = true},
    [COLLECTIVES] = {"collective_ns", "Collectives", "ns", .detail = true},
    [EXPOSED] = {"exposed_ns", "Exposed", "ns", .help = exposed_help},
    [LATENCY] = {"latency_ns", "Latency", "ns", .help = latency_help},
    [LAUNCHES] = {"launches", "Launches", .merge = "sum", .detail = true},
    [WAIT] = {"wait_ns", "Total wait", "ns", "sum", .detail = true},
    [MEAN_WAIT] = {"mean_wait_ns",
                   "Mean wait",
                   "ns",
                   "ratio",
                   {"wait_ns", "launches"},
                   .help = "from launch to start, the time in the queue included",
                   .detail = true},
};

void usage_set_device(struct table *table, size_t column, const struct activity *activity,
                      uint32_t device)
{
    struct value id = {intern_text(&activity->sweep.devices, device),
                       activity->devices[device].id_type};

    if (id.type != JSON_NULL)
        table_value(table, column, &id);
}

static bool has_collectives(const struct activity *activity)
{
    for (size_t i = 0; i < activity->sweep.devices.count; i++)
        if (activity->devices[i].busy[BUSY_COLLECTIVES].count)
            return true;
    return false;
}

/* Leaves the column out if work has no classes, and hides it if there are no collectives. */
static void fit_to_collectives(struct column *column, const struct activity *activity)
{
    if (!activity->has_classes)
        column->name = NULL;
    column->detail |= !has_collectives(activity);
}

static void write_device(struct table *table, const struct device *device)
{
    int64_t span_ns = cover_span(&device->busy[BUSY_ANY]);

    table_int(table, BEFORE, number_max(device->busy[BUSY_ANY].start, 0));
    if (device->busy[BUSY_KERNELS].count)
        table_int(table, FIRST_KERNEL, device->busy[BUSY_KERNELS].start);
    table_int(table, SPAN, span_ns);
    table_int(table, BUSY, device->usage.busy_ns);
    table_quotient(table, BUSY_SHARE, (double)device->usage.busy_ns, (double)span_ns);
    table_int(table, IDLE, device->usage.idle_ns);
    table_int(table, COMPUTE, device->busy[BUSY_COMPUTE].union_ns);
    table_int(table, KERNELS, device->busy[BUSY_KERNELS].union_ns);
    table_int(table, COLLECTIVES, device->busy[BUSY_COLLECTIVES].union_ns);
    table_int(table, EXPOSED, device->usage.exposed_ns);
    if (device->usage.cold_launches)
        table_int(table, LATENCY, device->usage.latency_ns);
    table_int(table, LAUNCHES, device->launches);
    if (device->launches) {
        table_int(table, HOST, device->usage.host_ns);
        table_int(table, WAIT, device->wait_ns);
        table_real(table, MEAN_WAIT, (double)device->wait_ns / (double)device->launches);
    }
    table_row(table);
}

void usage_write_devices(const struct activity *activity, struct writer *writer)
{
    static const struct table_spec spec = {"gpu", "Busy and idle time", device_columns,
                                           DEVICE_COLUMN_COUNT, .optional = true};
    struct table table;
    struct column *columns = table_open_copy(&table, &spec, writer);

    fit_to_collectives(&columns[COMPUTE], activity);
    fit_to_collectives(&columns[COLLECTIVES], activity);
    fit_to_collectives(&columns[EXPOSED], activity);
    for (uint32_t i = 0; i < activity->sweep.devices.count; i++) {
        usage_set_device(&table, DEVICE, activity, i);
        write_device(&table, &activity->devices[i]);
    }
    table_finish(&table);
}

enum { STEP_PID, STEP_NUMBER, STEP_BUSY, STEP_IDLE, STEP_HOST, STEP_EXPOSED, STEP_LATENCY };

static const struct column step_columns[STEP_COLUMN_COUNT] = {
    [STEP_PID] = {"pid", "Process", .key = true},
    [STEP_NUMBER] = {"step", "Step", .key = true, .event = "step"},
    [STEP_BUSY] = {"busy_ns", "Busy", "ns"},
    [STEP_IDLE] = {"idle_ns", "Idle", "ns", .help = "the gaps that work of this step ended"},
    [STEP_HOST] = {"host_ns", "Host late", "ns", .help = host_help, .detail = true},
    [STEP_EXPOSED] = {"exposed_ns", "Exposed", "ns", .help = exposed_help},
    [STEP_LATENCY] = {"latency_ns", "Latency", "ns", .help = latency_help, .detail = true},
};

void step_table_init(struct step_table *steps)
{
    *steps = (struct step_table){.spec = {"steps", "Steps", steps->columns, STEP_COLUMN_COUNT,
                                          .remedy = "let kern-steps write it"}};
    memcpy(steps->columns, step_columns, sizeof steps->columns);
    table_init(&steps->table, &steps->spec);
}

bool step_table_absorb(struct step_table *steps, const struct reader *reader,
                       const struct record *record)
{
    if (record_is_table(record, steps->spec.id)) {
        const struct json *key = json_member(record_json(record), "key");

        /* The process is part of the key only where several have steps. */
        steps->columns[STEP_PID].name = key && key->count == 1 ? NULL : step_columns[STEP_PID].name;
        steps->is_upstream = true;
    }
    return table_absorb(&steps->table, reader, record);
}

static void write_step(struct table *table, const struct activity *activity,
                       const struct step *step)
{
    struct value pid = {intern_text(&activity->pids, step->process),
                        intern_scope(&activity->pids, step->process)};

    table_value(table, STEP_PID, &pid);
    table_int(table, STEP_NUMBER, step->number);
    table_int(table, STEP_BUSY, step->usage.busy_ns);
    table_int(table, STEP_IDLE, step->usage.idle_ns);
    table_int(table, STEP_HOST, step->usage.host_ns);
    table_int(table, STEP_EXPOSED, step->usage.exposed_ns);
    if (step->usage.cold_launches)
        table_int(table, STEP_LATENCY, step->usage.latency_ns);
    table_row(table);
}

static int compare_steps(const void *left, const void *right)
{
    const struct step *a = left, *b = right;

    if (a->process != b->process)
        return a->process < b->process ? -1 : 1;
    return COMPARE(a->number, b->number);
}

void step_table_finish(struct step_table *steps, const struct activity *activity,
                       struct writer *writer)
{
    size_t count = activity->step_ids.count;

    if (!steps->is_upstream && activity->pids.count == 1)
        steps->columns[STEP_PID].name = NULL;
    fit_to_collectives(&steps->columns[STEP_EXPOSED], activity);
    if (count || steps->is_upstream)
        table_start(&steps->table, writer);
    if (count)
        qsort(activity->steps, count, sizeof *activity->steps, compare_steps);
    for (size_t i = 0; i < count; i++)
        write_step(&steps->table, activity, &activity->steps[i]);
    table_finish(&steps->table);
}
