#include "steps.h"

#include "base/alloc.h"
#include "table/write.h"

struct step {
    int64_t number, ts_ns, dur_ns, kernels, kernel_ns;
    struct reading reading;
};

struct process {
    enum json_type pid_type;
    struct step step; /* the one that it is in */
    struct buffer name;
};

/* An item of the sorter. */
struct ended_step {
    struct step step;
    char name[];
};

enum { PID, STEP, NAME, PHASE, START, DURATION, REQUESTS, TOKENS, KERNELS, KERNEL, COLUMN_COUNT };

static const char table_id[] = "steps";

static const struct column all_columns[COLUMN_COUNT] = {
    [PID] = {"pid", "Process", .key = true},
    [STEP] = {"step", "Step", .key = true},
    [NAME] = {"name", "Name"},
    [PHASE] = {"phase", "Phase"},
    [START] = {"ts_ns", "Start", "ns", .detail = true},
    [DURATION] = {"dur_ns", "Host", "ns", "sum", .help = "length of the range that marks the step"},
    [REQUESTS] = {"requests", "Requests", .merge = "sum"},
    [TOKENS] = {"tokens", "Tokens", .merge = "sum"},
    [KERNELS] = {"kernels", "Kernels", .merge = "sum"},
    [KERNEL] = {"kernel_ns", "GPU", "ns", "sum",
                .help = "run time of the kernels launched from the start of this step to the "
                        "start of the next"},
};

void steps_init(struct steps *steps, size_t memory)
{
    *steps = (struct steps){.ended = sorter_new(memory)};
}

static void end_step(struct steps *steps, uint32_t id)
{
    const struct process *process = &steps->processes[id];
    struct text name = buffer_text(&process->name);
    struct sort_key key = {id, process->step.number};
    struct ended_step *ended = sorter_add(steps->ended, key, sizeof *ended + name.size);

    ended->step = process->step;
    memcpy(ended->name, name.data, name.size);
}

static bool lies_within(const struct record *range, const struct step *step)
{
    int64_t end = step->ts_ns + step->dur_ns;

    return record_time(range, FIELD_TS) < end && record_end(range) <= end;
}

void steps_mark(struct steps *steps, const struct record *range, struct reading reading)
{
    size_t known = steps->pids.count;
    uint32_t id = intern_add(&steps->pids, 0, record_text(range, FIELD_PID));

    ALLOC_GROW(steps->processes, steps->capacity, id + 1);

    struct process *process = &steps->processes[id];

    if (id == known)
        process->pid_type =
            record_has(range, FIELD_PID) ? range->values[FIELD_PID].type : JSON_STRING;
    else if (lies_within(range, &process->step))
        return;
    else
        end_step(steps, id);
    process->step = (struct step){.number = id == known ? 0 : process->step.number + 1,
                                  .ts_ns = record_time(range, FIELD_TS),
                                  .dur_ns = record_time(range, FIELD_DUR),
                                  .reading = reading};
    steps->latest_process = id;
    process->name.size = 0;
    buffer_add(&process->name, record_text(range, FIELD_NAME));
}

struct tag steps_add_work(struct steps *steps, const struct record *work)
{
    /* A migration names no process, so it goes to the step that began last. */
    uint32_t id = record_has(work, FIELD_LAUNCH)
                      ? intern_find(&steps->pids, 0, record_text(work, FIELD_PID))
                      : steps->latest_process;

    if (id >= steps->pids.count || record_lost_launch(work))
        return (struct tag){NO_STEP};

    struct step *step = &steps->processes[id].step;

    if (kind_is_kernel(work->kind)) {
        step->kernels++;
        number_add(&step->kernel_ns, record_time(work, FIELD_DUR));
    }
    return (struct tag){step->number, step->reading.phase};
}

bool steps_replace(const struct record *record)
{
    return text_is(record_table(record), table_id);
}

static void write_row(struct table *table, const struct steps *steps,
                      const struct sorted_item *item)
{
    const struct ended_step *ended = (const void *)item->bytes;
    const struct step *step = &ended->step;
    uint32_t id = (uint32_t)item->key.major;
    struct value pid = {intern_text(&steps->pids, id), steps->processes[id].pid_type};

    table_value(table, PID, &pid);
    table_int(table, STEP, step->number);
    table_text(table, NAME, text_after(sorted_text(item), sizeof *ended));
    if (step->reading.phase != PHASE_UNKNOWN)
        table_text(table, PHASE, text_of(phase_names[step->reading.phase]));
    table_int(table, START, step->ts_ns);
    table_int(table, DURATION, step->dur_ns);
    if (step->reading.requests != NOT_STATED)
        table_int(table, REQUESTS, step->reading.requests);
    if (step->reading.tokens != NOT_STATED)
        table_int(table, TOKENS, step->reading.tokens);
    table_int(table, KERNELS, step->kernels);
    table_int(table, KERNEL, step->kernel_ns);
    table_row(table);
}

void steps_write(struct steps *steps, struct writer *writer)
{
    struct column columns[COLUMN_COUNT];
    struct table_spec spec = {table_id, "Steps", columns, COLUMN_COUNT};
    struct table table;

    memcpy(columns, all_columns, sizeof columns);
    if (steps->pids.count == 1)
        columns[PID].name = NULL;
    for (uint32_t id = 0; id < steps->pids.count; id++)
        end_step(steps, id);
    table_open(&table, &spec, writer);
    for (const struct sorted_item *item; (item = sorter_next(steps->ended));)
        write_row(&table, steps, item);
    table_finish(&table);
}

void steps_free(struct steps *steps)
{
    for (size_t id = 0; id < steps->pids.count; id++)
        buffer_free(&steps->processes[id].name);
    free(steps->processes);
    intern_free(&steps->pids);
    sorter_free(steps->ended);
}
