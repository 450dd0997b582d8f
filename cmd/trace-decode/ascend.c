#include "ascend.h"

#include <stdio.h>

#include "base/alloc.h"
#include "decode/ascend.h"
#include "gpu.h"
#include "trace/members.h"

/* The pid of a lane is that of the process, then five bits for the lane and five for the device. */
enum { PROCESS_SHIFT = 10, DEVICE_MASK = 31 };

/* The sorts of flow, best first. The ids of the runtime's flows are unique only in a process. */
enum { FROM_OPERATOR, FROM_RUNTIME, FROM_ANY_RUNTIME };

/* The kinds of item in the trace's `collective_parts`, in their order at equal times. */
enum { COLLECTIVE_START, STEP_END, TASK_END };

/* Its `minor` is negative, so it never equals the key of a correlation id. */
static struct sort_key key_of_task(uint32_t lane, int64_t start)
{
    return (struct sort_key){start, -1 - (int64_t)lane};
}

struct text ascend_process_of(struct text lane_pid, struct buffer *scratch)
{
    struct split_pid pid = ranks_split_pid(lane_pid);

    scratch->size = 0;
    buffer_add(scratch, pid.label);
    buffer_add_int(scratch, number_max(pid.number, 0) >> PROCESS_SHIFT);
    return buffer_text(scratch);
}

/* That of the current event, in the trace's `spare`. */
static struct text process_of_lane(struct trace *trace)
{
    return ascend_process_of(event_raw(trace->event, KEY_PID), &trace->spare);
}

static uint32_t device_of_lane(struct trace *trace)
{
    int64_t pid = ranks_split_pid(event_raw(trace->event, KEY_PID)).number;
    char number[NUMBER_SIZE];
    size_t size = pid < 0 ? 0 : number_format_int(number, pid & DEVICE_MASK);
    uint32_t lane = lanes_add(&trace->lanes, process_of_lane(trace), TEXT(""));

    return devices_add(&trace->devices, intern_scope(&trace->lanes.tids, lane),
                       (struct text){number, size});
}

/* Only its times and its device matter. */
static void add_part(struct trace *trace, struct sort_key key, struct interval interval)
{
    struct attributes *part =
        event_store(trace->collective_parts, key, gpu_event(KIND_KERNEL, interval), sizeof *part);

    *part = (struct attributes){device_of_lane(trace)};
}

static void add_collective(struct trace *trace, struct interval interval)
{
    struct text name = event_raw(trace->event, KEY_NAME), args = event_raw(trace->event, KEY_ARGS);
    struct sort_key key = key_of_task(lanes_find(&trace->lanes, trace->event), interval.start);
    int64_t count, group_size = 0;

    trace->metadata.vendor = VENDOR_ASCEND;
    if (!trace->settings->raw_names)
        trace->scanner.event.tokens[KEY_NAME].text = ascend_without_call_numbers(name);
    gpu_describe(trace, device_of_lane(trace), TEXT("HCCL"));
    trace->scanner.event.tokens[KEY_NAME].text = name; /* Later events may share the token. */
    number_parse_int(members_find(args, "rank_size"), &group_size);
    if (!number_parse_int(members_find(args, "count"), &count))
        count = -1;
    ascend_add_collective(&trace->members, name, members_find(args, "data_type"), count,
                          group_size);
    gpu_store(trace, trace->events.join.work, key, gpu_event(KIND_KERNEL, interval));
    add_part(trace, (struct sort_key){interval.start, COLLECTIVE_START}, interval);
}

static void add_task(struct trace *trace, struct interval interval)
{
    struct text type = event_raw(trace->event, ARG_TASK_TYPE);
    enum task task = task_of(type, event_raw(trace->event, KEY_NAME));

    trace->metadata.vendor = VENDOR_ASCEND;
    if (task == TASK_NO_WORK) {
        trace->not_work++;
        metadata_count_skipped(&trace->metadata, type);
        return;
    }

    enum kind kind = task == TASK_COPY   ? KIND_MEMCPY
                     : task == TASK_FILL ? KIND_MEMSET
                                         : KIND_KERNEL;
    struct event work = gpu_event(kind, interval);

    gpu_describe(trace, device_of_lane(trace), event_raw(trace->event, KEY_TID));
    work.thread = lanes_find(&trace->lanes, trace->event);
    if (task == TASK_COLLECTIVE_KERNEL || task == TASK_COPY)
        gpu_store(trace, trace->collective_parts,
                  (struct sort_key){interval.start + interval.dur, TASK_END}, work);
    else
        gpu_store(trace, trace->events.join.work, key_of_task(work.thread, interval.start), work);
}

bool ascend_add_task(struct trace *trace, struct interval interval)
{
    struct text name = event_raw(trace->event, KEY_NAME);
    bool has_category = event_find(trace->event, KEY_CATEGORY);

    if (event_find(trace->event, ARG_TASK_TYPE)) {
        add_task(trace, interval);
        return true;
    }
    if (event_find(trace->event, ARG_ALGORITHM) ||
        (!has_category && text_starts(name, TEXT("hcom_")) &&
         ascend_without_call_numbers(name).size < name.size)) {
        add_collective(trace, interval);
        return true;
    }
    if (!has_category && text_is(name, "Memcpy"))
        add_part(trace, (struct sort_key){interval.start + interval.dur, STEP_END}, interval);
    return false;
}

/* What a device's collectives have shown so far. */
struct collectives {
    bool have_begun, have_copied;
    int64_t end;
    struct interval copy;
};

/* A copy is a duplicate if a collective has a step with its times; a kernel, if it overlaps one. */
static bool is_duplicate(const struct event *task, const struct collectives *seen)
{
    if (task->kind == KIND_MEMCPY)
        return seen->have_copied && seen->copy.start == task->start && seen->copy.dur == task->dur;
    return seen->have_begun && seen->end > task->start;
}

void ascend_drop_duplicates(struct trace *trace)
{
    struct collectives *devices = alloc_zeroed(trace->devices.numbers.count, sizeof *devices);

    for (const struct sorted_item *item; (item = sorter_next(trace->collective_parts));) {
        const struct event *task = (const void *)item->bytes;
        const struct attributes *attributes = (const void *)(task + 1);
        struct collectives *seen = &devices[attributes->device];
        struct text bytes = sorted_text(item);

        if (item->key.minor == COLLECTIVE_START) {
            int64_t end = task->start + task->dur;

            seen->end = seen->have_begun ? number_max(seen->end, end) : end;
            seen->have_begun = true;
        } else if (item->key.minor == STEP_END) {
            seen->copy = (struct interval){task->start, task->dur};
            seen->have_copied = true;
        } else if (is_duplicate(task, seen)) {
            trace->not_work++;
            metadata_count_skipped(&trace->metadata, TEXT("step of a collective"));
        } else {
            memcpy(sorter_add(trace->events.join.work, key_of_task(task->thread, task->start),
                              bytes.size),
                   bytes.data, bytes.size);
        }
    }
    free(devices);
}

/* Flows are joined by their id within a scope. */
static void add_flow_end(struct trace *trace, bool is_start, uint8_t sort, int64_t scope)
{
    struct sort_key id = {event_id_number(event_raw(trace->event, KEY_ID)), scope};
    uint32_t lane = lanes_find(&trace->lanes, trace->event);
    int64_t time = trace_instant(trace);

    if (is_start)
        join_add_launch(&trace->flows, id, (struct launch){time, -1, lane, .rank = sort});
    else
        *(struct sort_key *)sorter_add(trace->flows.work, id, sizeof(struct sort_key)) =
            key_of_task(lane, time);
}

/* A tool that merges traces may have rewritten the pids, so an id is tried in any process too. */
bool ascend_add_flow(struct trace *trace, bool is_start)
{
    struct text category = event_raw(trace->event, KEY_CATEGORY);

    if (text_is(category, "async_npu")) {
        add_flow_end(trace, is_start, FROM_OPERATOR, -1);
    } else if (text_is(category, "HostToDevice")) {
        add_flow_end(trace, is_start, FROM_RUNTIME, event_id_number(process_of_lane(trace)));
        add_flow_end(trace, is_start, FROM_ANY_RUNTIME, -2);
    } else {
        return false;
    }
    return true;
}

void ascend_join_flows(struct trace *trace)
{
    const struct launch *start;

    for (const struct sorted_item *end; (end = join_next(&trace->flows, &start));)
        if (start && !trace->flows.rivalled)
            join_add_launch(&trace->events.join, *(const struct sort_key *)(const void *)end->bytes,
                            *start);
}

enum ascend_process ascend_process_named(struct text name)
{
    if (text_is(name, "CANN"))
        return ASCEND_API;
    if (text_is(name, "HCCL") || text_is(name, "Communication") ||
        text_is(name, "Overlap Analysis") || text_is(name, "Ascend Hardware"))
        return ASCEND_DERIVED;
    return ASCEND_OTHER;
}
