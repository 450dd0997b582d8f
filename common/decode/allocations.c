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

bool allocations_admit(struct allocations *allocations, const struct allocation *allocation)
{
    struct allocation_pool *pool = &allocations->pools[allocation->pool];

    if (!allocation->is_reserve)
        return true;
    if (pool->has_reserved && pool->reserved == allocation->level)
        return false;
    pool->has_reserved = true;
    pool->reserved = allocation->level;
    return true;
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

void allocations_describe(struct allocations *allocations, const struct allocation *allocation,
                          struct text device, struct writer *writer)
{
    struct allocation_pool *pool = &allocations->pools[allocation->pool];
    struct text bare = device;

    /* Viewers tell the counters of a process apart by name and series alone. */
    if (text_take(&bare, TEXT("\"")))
        bare.size--;

    struct buffer *name = writer_key(writer, "name");

    buffer_add(name, TEXT("\"Device "));
    buffer_add(name, bare);
    buffer_add(name, TEXT(" memory\""));
    writer_string(writer, "series", allocation->is_reserve ? "reserved" : "allocated");
    writer_string(writer, "unit", "bytes");
    writer_json(writer, "device", device);
    number_add(&pool->change, allocation->bytes);
    writer_int(writer, "value", allocation->has_level ? allocation->level : pool->change);
    if (allocation->is_reserve)
        return;
    writer_int(writer, "bytes", allocation->bytes);
    if (allocation->has_address)
        writer_int(writer, "id", serial_number(allocations, allocation));
    if (!allocation->has_level)
        writer_true(writer, "relative");
}

void allocations_free(struct allocations *allocations)
{
    for (size_t i = 0; i < allocations->devices.count; i++)
        intmap_free(&allocations->pools[i].live);
    intern_free(&allocations->devices);
    free(allocations->pools);
}
