/*
 * What the readers of AMD's formats have in common: they add ranges, calls and GPU work here, in
 * any order, and it is written as a stream. One thread may add to the host's side while another
 * adds work, and ranges, to the GPU's.
 */
#ifndef ROCPROF_DECODE_RECORDING_H
#define ROCPROF_DECODE_RECORDING_H

#include <stdatomic.h>

#include "decode/event_writer.h"
#include "decode/range_labels.h"

#define LATEST_NS INT64_C(4000000000000000000)
#define RECORD_ALL "record with 'rocprofv3 --runtime-trace'"

extern struct settings {
    bool raw_names, shapes, grid;
    int64_t memory, threads;
} settings;

/* Both lie between 0 and LATEST_NS. */
struct interval {
    int64_t start, end;
};

/* Of all the events on one side. */
struct extent {
    int64_t first, last;
    int64_t backwards; /* events that end before they start */
};

enum side { HOST_SIDE, GPU_SIDE };

enum host_sort { HOST_RANGE, HOST_RCCL_CALL, HOST_HIP_CALL, HOST_OTHER };

struct host_event {
    enum host_sort sort;
    uint32_t thread;  /* from recording_thread() */
    uint16_t call;    /* from recording_call(), unless it is a range */
    struct text name; /* of a range */
    struct interval time;
    struct sort_key correlation; /* the id or 0, and then whatever tells processes apart */
};

static inline bool host_sort_is_range(enum host_sort sort)
{
    return sort == HOST_RANGE || sort == HOST_RCCL_CALL;
}

struct work_size {
    bool counts_threads; /* the grid counts threads, and not blocks */
    int64_t grid[3], block[3];
};

/* A negative number is unknown. */
struct work {
    enum kind kind;
    bool is_replayed;
    struct text name;
    struct interval time;
    struct sort_key correlation;
    int64_t device; /* from recording_device() */
    int64_t stream, bytes;
};

struct device {
    struct text id, name; /* the id is JSON */
    int64_t compute_units, memory_bytes, wave_size;
    bool is_used;
};

struct recording {
    const char *type; /* for the `profile` record */
    bool has_counters;
    struct event_writer events;
    struct intern thread_names; /* each a whole record */
    uint64_t *work_ids; /* a bit for the correlation of each piece of work; ids may share one */
    atomic_bool has_all_work; /* set while no more work will come for the host's events */
    struct side_events {
        _Alignas(CACHE_LINE) struct extent extent;
        struct intern threads;
        struct range_labels labels;
        struct buffer members;
    } sides[2];
    _Alignas(CACHE_LINE) struct {
        int64_t calls, skipped;
    } host;
    _Alignas(CACHE_LINE) struct {
        struct intern names, device_ids;
        struct intern_guesses name_guesses;
        struct text *json_names;
        struct device *devices;
        size_t name_capacity, device_capacity;
        struct arena text;
        int64_t unnamed, skipped, launched_by_range;
    } gpu;
};

void recording_init(struct recording *recording);
void recording_free(struct recording *recording);

/* By rocprofv3's name for a kind of event, such as HIP_RUNTIME_API_EXT. */
enum host_sort host_sort_of(struct text category);

/* Each side numbers threads for itself. */
uint32_t recording_thread(struct recording *recording, enum side side, int64_t pid, int64_t tid);
uint16_t recording_call(struct recording *recording, struct text name);

/* A range of no length is a mark. */
void recording_add_range(struct recording *recording, enum side side,
                         const struct host_event *range);

/* Work has the id of the innermost traced call or range, so each of those may be a launch. */
bool recording_may_be_launch(const struct recording *recording, const struct host_event *event);
void recording_add_launch(struct recording *recording, const struct host_event *event);

/* Does all three, on the host's side. */
void recording_add_host(struct recording *recording, const struct host_event *event);
void recording_name_thread(struct recording *recording, int64_t pid, int64_t tid, struct text name);

/* The index in `gpu.devices` of the GPU with that number, or else of "Agent NUMBER". */
int64_t recording_device(struct recording *recording, int64_t number, bool counts_gpus);

/* Takes the product's name if there is one, and adds the architecture where that says little. */
void recording_name_device(struct recording *recording, int64_t device, struct text product,
                           struct text architecture);

/* Sets the name and the device of a copy. `direction` is such as MEMORY_COPY_HOST_TO_DEVICE. */
void work_set_copy(struct work *work, struct text direction, int64_t from, int64_t to);

/* `size` may be NULL. */
void recording_add_work(struct recording *recording, const struct work *work,
                        const struct work_size *size);

/* `name` is the input's, for the line of progress. */
void recording_write(struct recording *recording, const char *name, struct writer *writer);

#endif
