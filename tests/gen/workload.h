/*
 * What happened in an imaginary run, in no file format. A scenario plays it one step at a time, and
 * the writers and the truth each see a step and then forget it. No range outlasts its step, and no
 * two steps share a moment of host time.
 *
 * C leaves open the order in which arguments and initializers are evaluated, so a statement draws
 * at most one random number: a seed then gives the same run under every compiler.
 */
#ifndef GEN_WORKLOAD_H
#define GEN_WORKLOAD_H

#include "base/intern.h"

enum { MAX_PROCESSES = 4, MAX_THREADS = 8, MAX_DOMAINS = 4 };

#define DEFAULT_DOMAIN "default"

/* Each process has a GPU of its own, whose number is the process's index. */
struct process {
    int pid;
    const char *name;
    const char *domains[MAX_DOMAINS]; /* in order of creation */
};

struct thread {
    size_t process;
    int tid;
    const char *name;
    bool serves_first; /* it runs the backward pass for the first thread, which waits */
};

struct range {
    size_t thread, end_thread;
    int64_t start_ns, end_ns;
    const char *domain, *name;
    const char *shape, *types; /* an operator's inputs, as JSON; or NULL */
    int64_t sequence, op_id;   /* PyTorch's numbers for an operator call, or 0 */
    int64_t payload;           /* or 0 */
    bool is_read;              /* the payload is bytes that this range transferred */
    bool may_cross;            /* it is on no stack */
    bool registered;           /* the program registered the name beforehand */
};

enum api { API_LAUNCH, API_DRIVER_LAUNCH, API_GRAPH_LAUNCH, API_COPY, API_FILL, API_SYNCHRONIZE };

struct call {
    size_t thread;
    int64_t start_ns, end_ns, correlation;
    enum api api;
    bool backtraced;
};

struct kernel {
    const char *name, *short_name;
    int64_t typical_ns;
};

enum work_kind { WORK_KERNEL, WORK_GRAPH, WORK_COPY_IN, WORK_COPY_OUT, WORK_FILL };

struct work {
    enum work_kind kind;
    size_t process;
    int64_t start_ns, end_ns, correlation;
    bool has_launch; /* whether the call was recorded */
    size_t launch_thread;
    int64_t launch_ns;
    const struct kernel *kernel;
    int64_t bytes;
    int64_t graph_node; /* or 0 */
    int64_t layer;      /* counting from 1; or 0 */
};

enum vendor { VENDOR_NVIDIA, VENDOR_AMD };

/* What a scenario may vary. */
struct variant {
    int vendor;
    int64_t layers;
    bool fused;
};

struct workload {
    const struct scenario *scenario;
    struct variant variant;
    int64_t step, step_count;

    /* The current step. */
    struct range *ranges;
    struct call *calls;
    struct work *work;
    size_t range_count, call_count, work_count;
    size_t range_capacity, call_capacity, work_capacity;

    /* What carries over to the next. */
    uint64_t random;
    int64_t thread_ns[MAX_THREADS], gpu_ns[MAX_PROCESSES];
    int64_t correlation[MAX_PROCESSES];
    int64_t sequence, op_id;
    int64_t layer; /* for the work that is queued next */
    struct intern names;
};

struct scenario {
    const struct process *processes;
    size_t process_count;
    const struct thread *threads;
    size_t thread_count;
    void (*play_step)(struct workload *run);
    bool shuffled;  /* each step's events are put in a random order */
    bool is_marked; /* a step's first range is its annotation, and its work has layers */
};

extern const struct scenario training_scenario, polars_scenario, chaos_scenario,
    transformer_scenario;

/* Replaces the current step with the next, or returns false after the last. Start at step -1. */
bool workload_next_step(struct workload *run);
void workload_free(struct workload *run);

/* The rest is for scenarios. Both bounds are possible results. */
int64_t random_between(struct workload *run, int64_t low, int64_t high);
size_t random_index(struct workload *run, size_t count);
bool random_one_in(struct workload *run, int64_t times);

/* A name with a number after it, which lasts as long as the run. */
const char *name_numbered(struct workload *run, const char *name, int64_t number);

/* Each thread has a clock. These move it on by about `typical_ns`, or up to a given time. */
void thread_spend(struct workload *run, size_t thread, int64_t typical_ns);
void thread_wait_until(struct workload *run, size_t thread, int64_t time_ns);

/* A range from the thread's present until it is closed. The result indexes `ranges`. */
size_t range_open(struct workload *run, size_t thread, const char *domain, const char *name);
void range_close(struct workload *run, size_t range);

/* An API call at the thread's present. The result indexes `calls`. */
size_t call_make(struct workload *run, size_t thread, enum api api);

/* Queues work on the GPU of the call's process. The caller gives its kind and its details. */
void work_queue(struct workload *run, size_t call, struct work work, int64_t typical_ns);

/* A call and its work together. */
void launch_kernel(struct workload *run, size_t thread, enum api api, const struct kernel *kernel);
void launch_transfer(struct workload *run, size_t thread, enum work_kind kind, int64_t bytes);

/* Blocks the thread until its GPU is idle. */
void gpu_synchronize(struct workload *run, size_t thread);

/* Drops the latest call from the record, and leaves its work without a launch. */
void call_forget(struct workload *run);

#endif
