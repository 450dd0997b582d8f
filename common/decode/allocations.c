#include "decode/allocations.h"

#include "base/alloc.h"

struct allocation_pool {
    struct intmap live; /* the serial number of each address */
    int64_t change;     /* since the recording began */
    int64_t reserved;
    bool has_reserved;
};

uint32_t allocations_pool(struct allocations *allocations, uint32_t process, struct text device)
{
    uint32_t pool = intern_add(&allocations->devices, process, device);

    ALLOC_GROW(allocations->pools, allocations->capacity, pool + 1);
    return pool;
}

/* Returns 0 for the release of what was allocated before the recording. */
static int64_t serial_number(struct allocations *allocations, const struct allocation *allocation)
{
    struct intmap *live = &allocations->pools[allocation->pool].live;
    int64_t *stored = intmap_add(live, allocation->address);

    /* An address whose release went unrecorded keeps its number, which tells that it is reused. */
    if (allocation->bytes > 0 && *stored == 0)
        *stored = ++allocations->count;

    int64_t number = *stored;

    if (allocation->bytes <= 0)
        intmap_remove(live, allocation->address);
    return number;
}

int64_t allocations_admit(struct allocations *allocations, struct outgoing_event *counter)
{
    const struct allocation *allocation =
        (const void *)(text_end(counter->payload) - sizeof *allocation);
    struct allocation_pool *pool = &allocations->pools[allocation->pool];
    struct buffer *out = counter->readings;

    counter->payload.size -= sizeof *allocation - sizeof allocation->pool;
    counter->varies = false;
    number_add(&pool->change, allocation->bytes);
    buffer_add(out, TEXT(",\"value\":"));
    json_add_int(out, allocation->has_level ? allocation->level : pool->change);
    buffer_add(out, TEXT(",\"bytes\":"));
    json_add_int(out, allocation->bytes);
    if (allocation->has_address) {
        buffer_add(out, TEXT(",\"id\":"));
        json_add_int(out, serial_number(allocations, allocation));
    }
    if (!allocation->has_level)
        buffer_add(out, TEXT(",\"relative\":true"));
    if (allocation->reserved < 0 || (pool->has_reserved && pool->reserved == allocation->reserved))
        return -1;
    pool->has_reserved = true;
    return pool->reserved = allocation->reserved;
}

void allocations_describe(const char *series, struct text device, struct writer *writer)
{
    struct text bare = device;

    /* Viewers tell the counters of a process apart by name and series alone. */
    if (text_take(&bare, TEXT("\"")))
        bare.size--;

    struct buffer *name = writer_key(writer, "name");

    buffer_add(name, TEXT("\"Device "));
    buffer_add(name, bare);
    buffer_add(name, TEXT(" memory\""));
    writer_string(writer, "series", series);
    writer_string(writer, "unit", "bytes");
    writer_json(writer, "device", device);
}

void allocations_free(struct allocations *allocations)
{
    for (size_t i = 0; i < allocations->devices.count; i++)
        intmap_free(&allocations->pools[i].live);
    intern_free(&allocations->devices);
    free(allocations->pools);
}
