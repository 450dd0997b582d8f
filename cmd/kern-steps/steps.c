#include "steps.h"

#include "base/alloc.h"
#include "table/write.h"
#include "tail.h"

struct kernel_time {
    int64_t kernels, ns;
};

struct step {
    int64_t number, ts_ns, dur_ns;
    struct kernel_time time;
    struct reading reading;
};

struct process {
    enum json_type pid_type;
    uint32_t place;   /* among the processes, by their first steps */
    struct step step; /* the one that it is in; its number may be NO_STEP */
    struct buffer name;
    struct tail tail;
    struct kernel_time doubtful;
    struct {
        uint32_t thread, name; /* as hashes */
        int64_t end;
    } lead; /* the latest range that marks or names a step */
};

/* An item of the sorter. */
struct ended_step {
    struct step step;
    uint64_t process;
    char name[];
};

enum {
    PID,
    STEP,
    NAME,
    PHASE,
    START,
    DURATION,
    REQUESTS,
    TOKENS,
    KERNELS,
    KERNEL,
    INFERRED,
    COLUMN_COUNT
};

static const char table_id[] = "steps";

static const struct column all_columns[COLUMN_COUNT] = {
    [PID] = {"pid", "Process", .key = true},
    [STEP] = {"step", "Step", .key = true, .event = "step",
              .help = "counted from 0 in the recording"},
    [NAME] = {"name", "Name"},
    [PHASE] = {"phase", "Phase"},
    [START] = {"ts_ns", "Start", "ns", .detail = true, .event = "ts_ns"},
    [DURATION] = {"dur_ns", "Host", "ns", "sum", .spread = true, .event = "dur_ns",
                  .help = "length of the range that marks the step, or of the iteration"},
    [REQUESTS] = {"requests", "Requests", .merge = "sum"},
    [TOKENS] = {"tokens", "Tokens", .merge = "sum"},
    [KERNELS] = {"kernels", "Kernels", .merge = "sum"},
    [KERNEL] = {"kernel_ns", "GPU", "ns", "sum",
                .help = "run time of the kernels that were launched in the step"},
    [INFERRED] = {"inferred", "Inferred", .detail = true,
                  .help = "the step was found by repetition, since no range marks it"},
};

void steps_init(struct steps *steps, size_t memory)
{
    *steps = (struct steps){.ended = sorter_new(memory)};
}

uint32_t steps_look_up_process(struct steps *steps, const struct record *event)
{
    size_t known = steps->pids.count;
    uint32_t id =
        intern_add_guessed(&steps->pids, 0, record_text(event, FIELD_PID), &steps->pid_guess);

    if (id == known) {
        ALLOC_GROW(steps->processes, steps->capacity, id + 1);
        steps->processes[id].pid_type =
            record_has(event, FIELD_PID) ? event->values[FIELD_PID].type : JSON_STRING;
        steps->processes[id].step.number = NO_STEP;
    }
    return id;
}

bool steps_runs_beside(struct steps *steps, const struct record *event,
                       const struct reading *reading)
{
    if (!reading && steps->side_threads.count == 0)
        return false;

    uint32_t id = steps_process(steps, event);
    struct process *process = &steps->processes[id];
    struct text tid = record_text(event, FIELD_TID);

    if (reading && process->lead.thread != intern_hash(0, tid) &&
        process->lead.name == reading->hash_without_digits &&
        record_time(event, FIELD_TS) < process->lead.end)
        intern_add(&steps->side_threads, id, tid);
    if (intern_find(&steps->side_threads, id, tid) != INTERN_NONE)
        return true;
    if (reading) {
        process->lead.thread = intern_hash(0, tid);
        process->lead.name = reading->hash_without_digits;
        process->lead.end = record_end(event);
    }
    return false;
}

static void end_step(struct steps *steps, uint32_t id)
{
    const struct process *process = &steps->processes[id];
    struct text name = buffer_text(&process->name);
    struct sort_key key = {process->place, process->step.number};
    struct ended_step *ended = sorter_add(steps->ended, key, sizeof *ended + name.size);

    ended->step = process->step;
    ended->process = id;
    memcpy(ended->name, name.data, name.size);
}

static bool lies_within(const struct record *range, const struct step *step)
{
    int64_t end = step->ts_ns + step->dur_ns;

    return record_time(range, FIELD_TS) < end && record_end(range) <= end;
}

static void begin_step(struct steps *steps, uint32_t id, struct step step, struct text name)
{
    struct process *process = &steps->processes[id];

    if (process->step.number == NO_STEP) {
        process->place = steps->stepping++;
    } else {
        process->step.time.kernels += process->doubtful.kernels;
        number_add(&process->step.time.ns, process->doubtful.ns);
        process->doubtful = (struct kernel_time){0};
        steps->doubting -= process->tail.is_unusual;
        tail_next_step(&process->tail);
        end_step(steps, id);
    }
    step.number = process->step.number + 1;
    process->step = step;
    steps->latest_process = id;
    process->name.size = 0;
    buffer_add(&process->name, name);
}

void steps_mark(struct steps *steps, const struct record *range, struct reading reading)
{
    uint32_t id = steps_process(steps, range);
    const struct step *last = &steps->processes[id].step;
    struct step step = {.ts_ns = record_time(range, FIELD_TS),
                        .dur_ns = record_time(range, FIELD_DUR),
                        .reading = reading};

    if (last->number == NO_STEP || !lies_within(range, last))
        begin_step(steps, id, step, record_text(range, FIELD_NAME));
}

void steps_infer(struct steps *steps, uint32_t process, int64_t ts_ns, int64_t dur_ns,
                 struct text name)
{
    struct process *owner = &steps->processes[process];
    struct reading reading = {.requests = NOT_STATED, .tokens = NOT_STATED};

    steps->are_inferred = true;
    begin_step(steps, process, (struct step){0, ts_ns, dur_ns, .reading = reading}, name);
    if (name.size == 0)
        buffer_printf(&owner->name, "iteration %lld", (long long)owner->step.number);
}

struct work steps_read_work(struct steps *steps, const struct record *record)
{
    bool is_launched = record_has(record, FIELD_LAUNCH);

    return (struct work){.ts_ns = record_time(record, is_launched ? FIELD_LAUNCH : FIELD_TS),
                         .dur_ns = record_time(record, FIELD_DUR),
                         .process = steps_process(steps, record),
                         .is_kernel = kind_is_kernel(record->kind),
                         .is_launched = is_launched,
                         .is_migration = !is_launched && !record_lost_launch(record),
                         .has_time = is_launched || record_has(record, FIELD_TS),
                         .tag.step = NO_STEP};
}

struct tag steps_add_work(struct steps *steps, const struct work *work, struct text name)
{
    /* A migration names no process, so it goes to the step that began last. */
    struct process *process =
        &steps->processes[work->is_migration ? steps->latest_process : work->process];
    struct step *step = &process->step;
    bool is_placed =
        work->is_launched || work->is_migration || (steps->go_by_start && work->has_time);
    bool is_after = work->ts_ns - step->ts_ns >= step->dur_ns;

    if (step->number == NO_STEP || !is_placed || (is_after && steps->are_inferred))
        return (struct tag){NO_STEP};
    if (is_after && work->is_launched) {
        steps->doubting -= process->tail.is_unusual;
        tail_add(&process->tail, intern_hash(0, name));
        steps->doubting += process->tail.is_unusual;
    }

    struct kernel_time *time = process->tail.is_unusual ? &process->doubtful : &step->time;

    if (work->is_kernel) {
        time->kernels++;
        number_add(&time->ns, work->dur_ns);
    }
    return (struct tag){step->number, step->reading.phase,
                        process->tail.is_unusual && work->is_launched};
}

struct tag steps_settle(const struct steps *steps, const struct work *work)
{
    if (work->tag.is_doubtful && work->tag.step == steps->processes[work->process].step.number)
        return (struct tag){NO_STEP};
    return work->tag;
}

bool steps_replace(const struct record *record)
{
    return text_is(record_table(record), table_id) || record_is_note(record, "no_steps") ||
           record_is_note(record, "inferred_steps");
}

static void write_row(struct table *table, const struct steps *steps,
                      const struct sorted_item *item)
{
    const struct ended_step *ended = (const void *)item->bytes;
    const struct step *step = &ended->step;
    uint32_t id = (uint32_t)ended->process;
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
    table_int(table, KERNELS, step->time.kernels);
    table_int(table, KERNEL, step->time.ns);
    table_value(table, INFERRED, &(struct value){TEXT("true"), JSON_TRUE});
    table_row(table);
}

void steps_write(struct steps *steps, struct writer *writer)
{
    struct column columns[COLUMN_COUNT];
    struct table_spec spec = {table_id, "Steps", columns, COLUMN_COUNT};
    struct table table;

    memcpy(columns, all_columns, sizeof columns);
    if (steps->stepping == 1)
        columns[PID].name = NULL;
    if (!steps->are_inferred)
        columns[INFERRED].name = NULL;
    for (uint32_t id = 0; id < steps->pids.count; id++)
        if (steps->processes[id].step.number != NO_STEP)
            end_step(steps, id);
    table_open(&table, &spec, writer);
    for (const struct sorted_item *item; (item = sorter_next(steps->ended));)
        write_row(&table, steps, item);
    table_finish(&table);
}

void steps_free(struct steps *steps)
{
    for (size_t id = 0; id < steps->pids.count; id++) {
        buffer_free(&steps->processes[id].name);
        tail_free(&steps->processes[id].tail);
    }
    free(steps->processes);
    intern_free(&steps->pids);
    intern_free(&steps->side_threads);
    sorter_free(steps->ended);
}
