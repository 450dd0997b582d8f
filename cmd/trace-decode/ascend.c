#include "ascend.h"

#include "gpu.h"

/* The low bits of a device lane's pid are the device's number. */
enum { DEVICE_MASK = 31 };

/* An arrow from the operator is better than one from the runtime's own thread. */
static const char *const arrow_categories[] = {"async_npu", "HostToDevice"};

/* Correlation ids have a minor of 0. */
static struct sort_key key_of_task(struct trace *trace, int64_t start)
{
    return (struct sort_key){start, (int64_t)lanes_find(&trace->lanes, trace->event) + 1};
}

/* KIND_UNKNOWN for waits, signals, and the steps of a collective, which has a span of its own. */
static enum kind kind_of_task(struct text type, struct text name)
{
    static const char *const computing[] = {"AI_", "MIX_", "KERNEL_", "DSA", "DVPP", "FFTS"};

    for (size_t i = 0; i < COUNT_OF(computing); i++)
        if (text_starts(type, text_of(computing[i])))
            return KIND_KERNEL;
    if (text_starts(name, TEXT("MEMCPY")) || text_starts(type, TEXT("MEMCPY")))
        return KIND_MEMCPY;
    return text_starts(name, TEXT("MEMSET")) ? KIND_MEMSET : KIND_UNKNOWN;
}

/* hcom_allReduce__586_0_1 ends in the numbers of its group and its call. */
static struct text without_call_numbers(struct text name)
{
    const char *numbers = text_find(name, TEXT("__"));

    return numbers ? text_between(name.data, numbers) : name;
}

bool ascend_add_task(struct trace *trace, struct interval interval)
{
    struct trace_event *event = &trace->scanner.event;
    struct text name = event_raw(event, KEY_NAME);
    bool is_collective = !event_find(event, ARG_TASK_TYPE) && event_find(event, ARG_ALGORITHM);

    if (!is_collective && !event_find(event, ARG_TASK_TYPE))
        return false;
    trace->metadata.vendor = VENDOR_ASCEND;

    enum kind kind =
        is_collective ? KIND_KERNEL : kind_of_task(event_raw(event, ARG_TASK_TYPE), name);

    if (kind == KIND_UNKNOWN) {
        trace->not_work++;
        metadata_count_skipped(&trace->metadata, event_raw(event, ARG_TASK_TYPE));
        return true;
    }

    char device[NUMBER_SIZE];
    int64_t pid;
    size_t size = number_parse_int(event_raw(event, KEY_PID), &pid)
                      ? number_format_int(device, pid & DEVICE_MASK)
                      : 0;
    struct sort_key key = key_of_task(trace, interval.start);

    if (is_collective && !trace->settings->raw_names)
        event->tokens[KEY_NAME].text = without_call_numbers(name);
    gpu_describe(trace, (struct text){device, size},
                 is_collective ? TEXT("HCCL") : event_raw(event, KEY_TID));
    if (is_collective) {
        text_take(&name, TEXT("hcom_"));
        trace_add_text(trace, "collective", without_call_numbers(name));
    }
    gpu_hold(trace, kind, interval, &key);
    return true;
}

bool ascend_add_arrow(struct trace *trace, bool is_start)
{
    uint16_t rank = 0;

    while (!text_is(event_raw(trace->event, KEY_CATEGORY), arrow_categories[rank]))
        if (++rank == COUNT_OF(arrow_categories))
            return false;

    struct sort_key id = {event_id_number(event_raw(trace->event, KEY_ID)), rank};
    int64_t time = trace_instant(trace);

    if (is_start)
        join_add_launch(
            &trace->flows, id,
            (struct launch){time, lanes_find(&trace->lanes, trace->event), rank, CALL_OTHER});
    else
        *(struct sort_key *)sorter_add(trace->flows.work, id, sizeof(struct sort_key)) =
            key_of_task(trace, time);
    return true;
}

void ascend_join_arrows(struct trace *trace)
{
    const struct launch *start;

    for (const struct sorted_item *end; (end = join_next(&trace->flows, &start));)
        if (start)
            join_add_launch(&trace->launches, *(const struct sort_key *)(const void *)end->bytes,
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
