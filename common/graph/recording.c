#include "graph/recording.h"

#include "base/error.h"
#include "graph/durations.h"
#include "graph/host_points.h"
#include "graph/work_order.h"
#include "stream/notes.h"
#include "stream/selection.h"
#include "table/row.h"

/* A thread or process with less than this part of the busiest one's GPU time only assists. */
enum { ASSISTING_PART = 50 };

void recording_init(struct recording *recording, struct scope *scope, size_t memory)
{
    /* Small, since a temporary file is as quick as fresh memory. */
    memory /= 64;
    *recording = (struct recording){.scope = scope,
                                    .from_ns = scope->from_ns,
                                    .to_ns = scope->to_ns,
                                    .memory = memory,
                                    .items = sorter_new(SORTING_TIMES * memory),
                                    .silences = sorter_new(memory),
                                    .points = {.ns = INT64_MIN, .thread = NO_ID},
                                    .last_tagged_ns = -TIME_LIMIT};
    bare_spool_init(&recording->points.spool, memory);
    timed_rows_init(&recording->work_by_start, memory);
    timed_rows_init(&recording->work_by_issue, memory);
}

static uint32_t label_of(struct recording *recording, const struct record *record, enum field field)
{
    if (!record_has(record, field))
        return NO_ID;
    return intern_add_guessed(&recording->labels, 0, record_text(record, field),
                              &recording->label_guesses[field]);
}

static uint32_t add_span_name(struct recording *recording, struct text name, enum kind kind,
                              struct text domain)
{
    size_t known = recording->span_names.count;
    uint32_t id = intern_add(&recording->span_names, 0, name);

    if (id == known) {
        ALLOC_GROW(recording->spans, recording->span_capacity, known + 1);
        recording->spans[id] = (struct span_name){
            intern_add(&recording->labels, 0, domain), NO_ID, (uint8_t)kind,
            kind != KIND_CALL && name_choice_has(&recording->scope->windows, name)};
    }
    return id;
}

static struct host_process *process_of(struct recording *recording, uint32_t thread)
{
    return &recording->processes[recording->threads[thread].process];
}

static void meet_thread(struct recording *recording, struct origin origin)
{
    const struct threads *ids = &recording->backward.ids;

    for (uint32_t id = (uint32_t)recording->thread_count; id < ids->threads.count; id++) {
        ALLOC_GROW(recording->threads, recording->thread_capacity, id + 1);
        ALLOC_GROW(recording->processes, recording->process_capacity, ids->processes.count);
        recording->process_count = ids->processes.count;
        recording->threads[recording->thread_count++] = (struct host_thread){
            threads_process(ids, id), id, .evident_ns = -TIME_LIMIT, .launch_ns = INT64_MIN};
    }
    if (origin.caller != NO_CALLER)
        recording->threads[origin.thread].caller = origin.caller;
}

/* The recording went on, so the launches before this should have had their work. */
static void count_as_lost(struct recording *recording, struct host_process *process)
{
    recording->counts.lost += process->unanswered;
    process->unanswered = 0;
}

/* It is an item of its own, since a launch at the very start of a step lies in that step. */
static void add_loss(struct recording *recording, uint32_t thread, int64_t launch_ns)
{
    *(uint32_t *)sorter_add(recording->items, item_key(launch_ns, ITEM_LOSS), sizeof thread) =
        thread;
}

static void follow_role(struct recording *recording, struct point_item *call, int64_t start)
{
    struct host_process *process = process_of(recording, call->thread);

    if (call_role_blocks(call->role))
        recording->has_waits = recording->threads[call->thread].is_in_graph = true;
    if (call->role == CALL_SYNC_DEVICE || call->role == CALL_SYNC_STREAM)
        count_as_lost(recording, process);
    if (call->role == CALL_CAPTURE_END && !process->is_capturing) {
        recording->counts.captured += process->unanswered; /* It began before the recording. */
        process->unanswered = 0;
    }
    if (call->role == CALL_CAPTURE_BEGIN || call->role == CALL_CAPTURE_END)
        process->is_capturing = call->role == CALL_CAPTURE_BEGIN;
    call->is_captured = process->is_capturing;
    if (call->role != CALL_LAUNCH)
        return;
    recording->threads[call->thread].is_in_graph = true;
    recording->counts.captured += call->is_captured;
    if (!call->is_captured)
        add_loss(recording, call->thread, start);
    if (!call->is_captured && process->unanswered++ == 0)
        process->first_unanswered_ns = start;
    process->last_unanswered_ns = start;
}

static uint32_t name_of_span(struct recording *recording, const struct record *span, enum kind kind)
{
    uint32_t *name = model_memo_find(&recording->known_names, span, FIELD_BIT(FIELD_NAME));

    if (*name == MEMO_NONE)
        *name = add_span_name(recording, record_text(span, FIELD_NAME), kind,
                              kind == KIND_CALL    ? TEXT("api")
                              : kind == KIND_FRAME ? TEXT("python")
                                                   : record_domain(span));
    return *name;
}

static void add_span(struct recording *recording, const struct record *record, uint32_t id)
{
    struct host_thread *thread = &recording->threads[id];
    int64_t start = record_time(record, FIELD_TS);
    enum kind kind = text_is(record_domain(record), "python") ? KIND_FRAME : record->kind;
    struct point_item span = {id, .name = name_of_span(recording, record, kind), recording->events,
                              record_end(record), .is_call = kind == KIND_CALL};
    struct call_target target;

    if (recording->spans[span.name].first_thread == NO_ID)
        recording->spans[span.name].first_thread = id;
    if (recording->spans[span.name].is_window)
        thread->has_windows = process_of(recording, id)->has_windows = true;
    if (kind != KIND_FRAME && !record_has(record, FIELD_UNCLOSED))
        thread->evident_ns = number_max(thread->evident_ns, span.end);
    if (span.is_call)
        span.role = (uint8_t)call_role_named(record_text(record, FIELD_ROLE));
    if (span.role) {
        follow_role(recording, &span, start);
        durations_check_wait(recording, &span, start);
        target = (struct call_target){
            label_of(recording, record, FIELD_DEVICE), label_of(recording, record, FIELD_STREAM),
            label_of(recording, record, FIELD_EVENT_STREAM),
            record_has(record, FIELD_EVENT_NS) ? record_time(record, FIELD_EVENT_NS) : start};
    }
    host_points_open(recording, start, &span, span.role ? &target : NULL);
}

/* One call may launch much work, as that of a graph does. */
static void add_launch(struct recording *recording, const struct record *record,
                       const struct work_item *work)
{
    struct host_thread *thread = &recording->threads[work->thread];
    uint32_t *name = model_memo_find(&recording->known_names, record, FIELD_BIT(FIELD_CALL));

    if (thread->launch_ns == work->launch_ns)
        return;
    if (*name == MEMO_NONE)
        *name = add_span_name(recording,
                              record_has(record, FIELD_CALL) ? record_text(record, FIELD_CALL)
                                                             : TEXT("(launch call)"),
                              KIND_CALL, TEXT("api"));
    thread->is_in_graph = true;
    thread->launch_ns = work->launch_ns;
    thread->evident_ns = number_max(thread->evident_ns, work->launch_ns + work->call_ns);
    count_as_lost(recording, process_of(recording, work->thread));
    host_points_open(recording, work->launch_ns,
                     &(struct point_item){work->thread, .name = *name, NO_ID,
                                          work->launch_ns + work->call_ns, .is_call = true,
                                          .has_work = true},
                     NULL);
}

static uint32_t find_stream(struct recording *recording, const struct record *record,
                            uint32_t thread)
{
    uint32_t key[] = {thread == NO_ID ? NO_ID : recording->threads[thread].process,
                      label_of(recording, record, FIELD_DEVICE),
                      label_of(recording, record, FIELD_STREAM)};
    uint32_t id = intern_add(&recording->stream_keys, 0, (struct text){(char *)key, sizeof key});

    ALLOC_GROW(recording->streams, recording->stream_capacity, id + 1);
    if (recording->streams[id].count == 0)
        recording->streams[id] = (struct gpu_stream){key[0], key[1], key[2], 0, {.end = INT64_MIN}};
    return id;
}

static enum cause cause_of(const struct record *work)
{
    if (kind_is_copy(work->kind))
        return CAUSE_COPY;
    return text_is(record_text(work, FIELD_CLASS), "collective") ||
                   record_has(work, FIELD_COLLECTIVE)
               ? CAUSE_COLLECTIVE
               : CAUSE_KERNEL;
}

/* Takes work that has its thread, choices, `has_step` and `is_fresh`. Returns its traits. */
static uint32_t add_traits(struct recording *recording, const struct record *record,
                           struct work_item work)
{
    const struct list *devices = &recording->scope->devices;
    uint32_t class = intern_add(&recording->labels, 0,
                                record_has(record, FIELD_CLASS) ? record_text(record, FIELD_CLASS)
                                                                : kind_names[record->kind]);

    work.name =
        intern_add(&recording->work_names, class,
                   recording->ignores_work_names ? TEXT("") : record_text(record, FIELD_NAME));
    work.stream = find_stream(recording, record, work.thread);
    work.cause = (uint8_t)cause_of(record);
    work.is_end = devices->count == 0 || list_has(devices, record_text(record, FIELD_DEVICE));
    return intern_add(&recording->work_traits, 0, (struct text){(char *)&work, WORK_TRAITS_SIZE});
}

static void find_traits(struct recording *recording, const struct record *record, uint32_t thread,
                        uint32_t choices, struct work_item *work)
{
    uint32_t *known = model_memo_find(&recording->known_traits, record,
                                      FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_CLASS) |
                                          FIELD_BIT(FIELD_COLLECTIVE) | FIELD_BIT(FIELD_DEVICE) |
                                          FIELD_BIT(FIELD_STREAM));
    bool has_step = record_has(record, FIELD_STEP);
    bool is_fresh = thread == NO_ID && !record_lost_launch(record);

    if (*known != MEMO_NONE) {
        work_take_traits(work, recording, *known);
        if (work->thread == thread && work->choices == choices && work->has_step == has_step &&
            work->is_fresh == is_fresh)
            return;
    }
    *known = add_traits(
        recording, record,
        (struct work_item){thread, .choices = choices, .has_step = has_step, .is_fresh = is_fresh});
    work_take_traits(work, recording, *known);
}

static void add_work(struct recording *recording, const struct record *record, uint32_t thread,
                     uint32_t choices)
{
    struct work_item work;

    find_traits(recording, record, thread, choices, &work);
    work.event = recording->events;
    work.start = record_time(record, FIELD_TS);
    work.end = record_end(record);
    work.launch_ns = record_time(record, FIELD_LAUNCH);
    work.call_ns =
        number_min(number_max(record_time(record, FIELD_CALL_NS), 0), TIME_LIMIT - work.launch_ns);
    recording->streams[work.stream].count++;
    recording->counts.work++;
    recording->counts.replayed += record_has(record, FIELD_GRAPH);
    durations_check_work(recording, &work);
    work_order_add(recording, &work);
    if (thread == NO_ID)
        return;

    struct host_process *process = process_of(recording, thread);

    recording->counts.launched++;
    add_launch(recording, record, &work);
    if (work.has_step)
        recording->last_tagged_ns = work.launch_ns + work.call_ns;
    process->last_work_ns = number_max(process->last_work_ns, work.end);
    if (work.cause == CAUSE_COLLECTIVE)
        number_add(&process->collective_ns, work.end - work.start);
    if (work.is_end) {
        number_add(&recording->threads[thread].gpu_ns, work.end - work.start + 1);
        number_add(&process->gpu_ns, work.end - work.start + 1);
    }
}

/* Work whose time the recorder lost is as good as missing. */
static void add_untimed_work(struct recording *recording, const struct record *record,
                             uint32_t thread)
{
    int64_t launch_ns = record_time(record, FIELD_LAUNCH);
    uint32_t name = add_span_name(recording, TEXT("(launch call)"), KIND_CALL, TEXT("api"));

    recording->counts.untimed++;
    if (thread == NO_ID)
        return;
    add_loss(recording, thread, launch_ns);
    host_points_open(recording, launch_ns,
                     &(struct point_item){thread, 0, name, NO_ID, launch_ns, CALL_LAUNCH, true},
                     &(struct call_target){NO_ID, NO_ID, NO_ID});
}

static int64_t time_in(struct row row, const char *column)
{
    return number_max(number_min(row_int(row, column, 0), TIME_LIMIT), -TIME_LIMIT);
}

/* Steps are of one sort if they have the same phase, and tokens within a factor of two. */
static void add_step(struct recording *recording, const struct record *record)
{
    struct row row = row_of_record(record, &recording->scratch);
    const char *phase = recording->scope->phase;
    uint32_t magnitude = 0;

    for (int64_t tokens = row_int(row, "tokens", 0); tokens > 0; tokens /= 2)
        magnitude++;
    ALLOC_GROW(recording->steps, recording->step_capacity, recording->step_count + 1);
    recording->steps[recording->step_count++] = (struct run_step){
        row_int(row, "step", 0),
        time_in(row, "ts_ns"),
        time_in(row, "ts_ns") + time_in(row, "dur_ns"),
        add_span_name(recording, record_text(record, FIELD_NAME), KIND_RANGE, TEXT("")),
        label_of(recording, record, FIELD_PID),
        intern_add(&recording->labels, 1 + magnitude, record_text(record, FIELD_PHASE)),
        row_is(row, "inferred", "true"),
        !phase || text_is(record_text(record, FIELD_PHASE), phase)};
}

/* One window of an earlier selection only narrows the scope. More leave holes in the graph. */
static void add_selection(struct recording *recording, const struct record *record)
{
    struct row row = row_of_record(record, &recording->scratch);

    if (record_is_row(record, SELECTION_TABLE)) {
        int64_t windows = row_int(row, "windows", 0);

        recording->has_holes |=
            windows > 1 || (windows == 0 && row_int(row, "dropped_between_ns", 0) > 0);
    } else {
        int64_t start = time_in(row, "ts_ns");

        recording->from_ns = number_max(recording->from_ns, start);
        recording->to_ns = number_min(recording->to_ns, start + time_in(row, "dur_ns"));
    }
}

static void add_other(struct recording *recording, const struct record *record)
{
    if (record->kind == KIND_PROFILE)
        recording->dur_ns = time_in(row_of_record(record, &recording->scratch), "dur_ns");
    else if (record_is_note(record, NOTE_UNKNOWN_LANES))
        recording->has_unknown_lanes = true;
    else if (record_is_table(record, "steps"))
        recording->step_count = 0;
    else if (record_is_row(record, "steps"))
        add_step(recording, record);
    else if (record->kind == KIND_ROW && table_describes_selection(record_table(record)))
        add_selection(recording, record);
}

uint32_t recording_add(struct recording *recording, const struct record *record, uint32_t choices)
{
    struct origin origin = backward_follow(&recording->backward, record);
    bool is_work = kind_is_gpu_work(record->kind);
    uint32_t thread = !is_work || record_has_launch_time(record) ? origin.thread : NO_ID;

    if (!kind_is_event(record->kind))
        add_other(recording, record);
    /* The ranges of the domain `api` repeat the calls. */
    if (!is_work && (!kind_is_span(record->kind) || text_is(record_domain(record), "api")))
        return NO_ID;
    if (thread != NO_ID)
        meet_thread(recording, origin);
    if (!is_work)
        add_span(recording, record, thread);
    else if (record_has(record, FIELD_TS))
        add_work(recording, record, thread, choices);
    else
        add_untimed_work(recording, record, thread);
    if (recording->events == NO_ID / 4)
        die("more than the limit of %u events for a critical path; select some with span-filter",
            NO_ID / 4);
    return recording->events++;
}

/* A recording that stops with work queued has launches without work at its end, and is whole. */
static void judge_last_launches(struct recording *recording)
{
    for (size_t i = 0; i < recording->thread_count; i++) {
        struct host_thread *thread = &recording->threads[i];
        struct host_process *process = &recording->processes[thread->process];

        if (process->unanswered)
            thread->evident_ns = number_min(thread->evident_ns, process->first_unanswered_ns);
    }
    for (size_t i = 0; i < recording->process_count; i++) {
        struct host_process *process = &recording->processes[i];

        if (process->last_unanswered_ns - process->last_work_ns > 10 * (int64_t)STALL_NS)
            count_as_lost(recording, process);
        recording->counts.unfinished += process->unanswered;
    }
}

/* A step lasts until the next of its process begins, unless it was inferred. */
static void add_step_items(struct recording *recording)
{
    for (uint32_t i = 0; i < recording->step_count; i++) {
        struct run_step *step = &recording->steps[i];
        struct span_name *mark = &recording->spans[step->name];
        bool is_last = i + 1 == recording->step_count || step[1].pid != step->pid;

        if (!step->is_inferred)
            step->end = number_max(step->end, is_last ? recording->last_tagged_ns : step[1].start);
        mark->marks_step = true;
        *(uint32_t *)sorter_add(recording->items, item_key(step->start, ITEM_STEP), sizeof i) = i;
    }
}

/* A logger or a launcher may outlast the run that it assists, and does not decide its length. */
static void choose_ending_threads(struct recording *recording)
{
    int64_t most_ns = 0;

    for (size_t i = 0; i < recording->process_count; i++)
        most_ns = number_max(most_ns, recording->processes[i].gpu_ns);
    for (size_t i = 0; i < recording->thread_count; i++) {
        struct host_thread *thread = &recording->threads[i];
        int64_t process_ns = recording->processes[thread->process].gpu_ns;

        if (process_ns > most_ns / ASSISTING_PART && thread->gpu_ns > process_ns / ASSISTING_PART)
            thread->may_end = recording->threads[thread->caller].may_end =
                recording->processes[thread->process].may_end = true;
    }
    for (size_t i = 0; i < recording->step_count; i++) {
        uint32_t id = recording->spans[recording->steps[i].name].first_thread;

        if (id != NO_ID && process_of(recording, id)->gpu_ns > most_ns / ASSISTING_PART)
            recording->threads[id].is_in_graph = recording->threads[id].may_end = true;
    }
}

/* The ranks of a job wait in their collectives for the one that spends least time there. */
static void end_with_slowest_rank(struct recording *recording)
{
    int64_t least_ns = INT64_MAX;

    for (uint32_t i = 0; i < recording->thread_count; i++)
        if (recording->threads[i].may_end && process_of(recording, i)->collective_ns)
            least_ns = number_min(least_ns, process_of(recording, i)->collective_ns);
    for (uint32_t i = 0; i < recording->thread_count; i++)
        recording->threads[i].may_end &= process_of(recording, i)->collective_ns <= least_ns;
}

void recording_finish(struct recording *recording)
{
    host_points_finish(recording);
    judge_last_launches(recording);
    add_step_items(recording);
    choose_ending_threads(recording);
    if (recording->scope->follows_slowest_rank)
        end_with_slowest_rank(recording);
}

void recording_free(struct recording *recording)
{
    for (size_t i = 0; i < recording->thread_count; i++)
        nest_free(&recording->threads[i].nest);
    bare_spool_free(&recording->points.spool);
    sorter_free(recording->items);
    timed_rows_free(&recording->work_by_start);
    timed_rows_free(&recording->work_by_issue);
    sorter_free(recording->silences);
    intern_free(&recording->labels);
    intern_free(&recording->work_names);
    intern_free(&recording->span_names);
    intern_free(&recording->stream_keys);
    intern_free(&recording->work_traits);
    intmap_free(&recording->true_ends);
    backward_free(&recording->backward);
    buffer_free(&recording->scratch);
    free(recording->spans);
    free(recording->threads);
    free(recording->processes);
    free(recording->streams);
    free(recording->steps);
}
