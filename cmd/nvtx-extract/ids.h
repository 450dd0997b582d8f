/*
 * nsys packs a thread into 64 bits: 24 for the thread, 24 for the process, and 16 for the machine.
 * The same number with the thread's bits cleared is the process.
 */
#ifndef NVTX_EXTRACT_IDS_H
#define NVTX_EXTRACT_IDS_H

#include "base/buffer.h"
#include "base/intern.h"

enum { ID_BITS = 24, ID_MASK = (1 << ID_BITS) - 1 };

static inline int64_t process_of(int64_t global_id)
{
    return global_id & ~(int64_t)ID_MASK;
}

static inline int pid_of(int64_t global_id)
{
    return (int)(global_id >> ID_BITS & ID_MASK);
}

/* Appends the member "pid". It is "MACHINE:PID" on any machine but the first. */
static inline void add_pid(struct buffer *out, int64_t global_id)
{
    int machine = (int)((uint64_t)global_id >> 2 * ID_BITS), pid = pid_of(global_id);

    buffer_add(out, TEXT(",\"pid\":"));
    if (machine > 1)
        buffer_printf(out, "\"%d:%d\"", machine, pid);
    else
        buffer_add_int(out, pid);
}

static inline void add_pid_and_tid(struct buffer *out, int64_t global_id)
{
    add_pid(out, global_id);
    buffer_add(out, TEXT(",\"tid\":"));
    buffer_add_int(out, global_id & ID_MASK);
}

/* So that an intern set can number ids, or tuples of them. */
#define BYTES_OF(object) ((struct text){(const char *)&(object), sizeof(object)})

static inline int64_t id_at(const struct intern *set, uint32_t index)
{
    int64_t id;

    memcpy(&id, intern_text(set, index).data, sizeof id);
    return id;
}

#endif
