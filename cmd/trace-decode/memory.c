#include "memory.h"

#include "base/alloc.h"

enum { MOST_PAIRED = 1024 };

/*
 * Empty for the host's memory. Of PyTorch's types of device, 0 is the CPU, and the host's other
 * allocators have the id -1.
 */
static struct text device_of(const struct trace_event *event)
{
    struct text device = event_raw(event, ARG_MEMORY_DEVICE);
    int64_t type = 0, id;

    number_parse_int(event_raw(event, ARG_MEMORY_TYPE), &type);
    return type != 0 && number_parse_int(device, &id) && id >= 0 ? device : TEXT("");
}

static bool parse_level(struct text text, int64_t *level)
{
    return number_parse_int(text, level) && *level >= 0;
}

/* The device's id will stand in JSON, so it is spelled afresh. */
static uint32_t pool_of(struct trace *trace, uint32_t lane, struct text device)
{
    trace->scratch.size = 0;
    lanes_format_id(&trace->scratch, device);
    return allocations_pool(&trace->allocations, intern_scope(&trace->lanes.tids, lane),
                            buffer_text(&trace->scratch));
}

/* These events do not extend the trace, so its origin does not depend on profile_memory. */
bool memory_add(struct trace *trace)
{
    const struct trace_event *event = trace->event;
    uint32_t *pool = &event->memos[MEMO_POOL];
    struct allocation change = {0};

    if ((!*pool && device_of(event).size == 0) ||
        !number_parse_int(event_raw(event, ARG_MEMORY_BYTES), &change.bytes))
        return false;

    uint32_t lane = lanes_find(&trace->lanes, event);
    struct event counter = {lane, KIND_COUNTER, .start = trace_time(&trace->scanner, KEY_TS)};
    struct attributes *payload =
        event_writer_add(&trace->events, counter, sizeof *payload + sizeof change);

    trace->metadata.has_memory = true;
    if (!*pool)
        *pool = pool_of(trace, lane, device_of(event)) + 1;
    change.pool = *pool - 1;
    change.has_level = parse_level(event_raw(event, ARG_ALLOCATED), &change.level);
    change.has_address = event_raw(event, ARG_MEMORY_ADDRESS).size > 0;
    change.address = (uint64_t)event_id_number(event_raw(event, ARG_MEMORY_ADDRESS));
    if (!parse_level(event_raw(event, ARG_RESERVED), &change.reserved))
        change.reserved = -1;
    *payload = (struct attributes){change.pool, .is_of_pool = true};
    memcpy(payload + 1, &change, sizeof change);
    return true;
}

void memory_add_failure(struct trace *trace)
{
    const struct trace_event *event = trace->event;
    struct text device = device_of(event);
    int64_t bytes;

    if (device.size == 0 || !parse_level(event_raw(event, ARG_MEMORY_BYTES), &bytes))
        return;
    trace->metadata.has_memory = true;
    trace->attributes.is_of_pool = true;
    trace->attributes.device = pool_of(trace, lanes_find(&trace->lanes, event), device);
    buffer_add(&trace->members, TEXT(",\"bytes\":"));
    json_add_int(&trace->members, bytes);
}

static bool is_lower_number(struct text a, struct text b)
{
    return a.size != b.size ? a.size < b.size : text_compare(a, b) < 0;
}

/* How many of the scope's entries have a lower number. With `devices`, those with work count. */
static size_t count_below(const struct intern *set, const struct device *devices, uint32_t scope,
                          struct text number)
{
    size_t count = 0;

    for (uint32_t i = 0; i < set->count; i++)
        count += intern_scope(set, i) == scope && (!devices || devices[i].has_work) &&
                 is_lower_number(intern_text(set, i), number);
    return count;
}

/*
 * On ROCm an allocation has HIP's number for its GPU, and a kernel has one that counts the CPUs
 * too. If a process has memory on as many GPUs as it has work on, the two are paired in order.
 */
static uint32_t find_device(const struct trace *trace, uint32_t pool)
{
    const struct text beyond = TEXT("99999999999999999999");
    const struct intern *pools = &trace->allocations.devices, *numbers = &trace->devices.numbers;
    const struct device *devices = trace->devices.items;
    uint32_t process = intern_scope(pools, pool), rank = trace->ranks.count > 1 ? process : NO_RANK;

    if (metadata_vendor(&trace->metadata) != VENDOR_AMD ||
        pools->count + numbers->count > MOST_PAIRED ||
        count_below(pools, NULL, process, beyond) != count_below(numbers, devices, rank, beyond))
        return intern_find(numbers, rank, intern_text(pools, pool));

    size_t place = count_below(pools, NULL, process, intern_text(pools, pool));

    for (uint32_t i = 0; i < numbers->count; i++)
        if (intern_scope(numbers, i) == rank && devices[i].has_work &&
            count_below(numbers, devices, rank, intern_text(numbers, i)) == place)
            return i;
    return INTERN_NONE;
}

void memory_name_devices(struct trace *trace)
{
    const struct intern *pools = &trace->allocations.devices;

    trace->pool_devices = alloc_zeroed(pools->count, sizeof *trace->pool_devices);
    for (uint32_t pool = 0; pool < pools->count; pool++) {
        uint32_t device = find_device(trace, pool);

        trace->pool_devices[pool] = device != INTERN_NONE && trace->devices.items[device].id.size
                                        ? trace->devices.items[device].id
                                        : intern_text(pools, pool);
    }
}

void memory_admit(struct trace *trace, struct outgoing_event *counter, struct writer *writer)
{
    const struct attributes *attributes = (const void *)counter->payload.data;
    int64_t reserved =
        attributes->is_of_pool ? allocations_admit(&trace->allocations, counter) : -1;

    if (reserved < 0)
        return;
    writer_start(writer, KIND_COUNTER);
    writer_int(writer, "ts_ns", counter->event.start - trace->events.origin_ns);
    writer_members(writer, trace->lanes.threads[counter->event.thread].members);
    allocations_describe("reserved", trace->pool_devices[attributes->device], writer);
    writer_int(writer, "value", reserved);
    writer_finish(writer);
}
