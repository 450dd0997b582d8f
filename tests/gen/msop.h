/* Writes launches as the folders of Ascend's msOpProf. msop.c lays out what the others format. */
#ifndef GEN_MSOP_H
#define GEN_MSOP_H

#include "base/buffer.h"
#include "operator.h"

/* `cores` is the simulator's folder without its merged files, and without one core's trace. */
#define LAYOUT_CHOICES "single|kernels|devices|csv|collection|simulator|cores"
enum layout {
    LAYOUT_SINGLE,
    LAYOUT_KERNELS,
    LAYOUT_DEVICES,
    LAYOUT_CSV,
    LAYOUT_COLLECTION,
    LAYOUT_SIMULATOR,
    LAYOUT_CORES
};

struct msop_plan {
    int layout, chip;
    int64_t blocks;
    uint64_t random;
};

/* `root` must not exist yet. `truth_path` may be NULL. */
void msop_write(struct msop_plan *plan, const char *root, const char *truth_path);

/* msop_frames.c */
enum { WITH_OCCUPANCY = 1, WITH_ROOFLINE = 2 };
void frames_add_device(struct buffer *out, const struct launch *launch, unsigned extras);
void frame_add(struct buffer *out, int type, const char *source_path, struct text content);

/* msop_csv.c: a metric is an index of csv_titles. */
enum { CSV_COUNT = 8 };
extern const char *const csv_titles[CSV_COUNT];
void csv_add_metric(struct buffer *out, const struct launch *launch, size_t metric);

/* msop_traces.c */
void trace_add_pipes(struct buffer *out, const struct launch *launch);
void trace_add_merged(struct buffer *out, const struct launch *launch);
void trace_add_core(struct buffer *out, const struct launch *launch, size_t core);

/* msop_simulator.c */
void frames_add_simulator(struct buffer *out, const struct launch *launch);
void csv_add_instructions(struct buffer *out, const struct launch *launch, size_t core);
void csv_add_lines(struct buffer *out, const struct launch *launch, size_t core);

/* The profiler's GB is 2^30 bytes, and a mix kernel's rates are over the whole task. */
static inline double msop_bandwidth(const struct launch *launch, const struct unit *unit,
                                    int64_t bytes)
{
    return (double)bytes * 1e9 / 0x1p30 /
           (double)(launch->type == OP_MIX ? launch->dur_ns : unit->dur_ns);
}

static inline double percent_of(int64_t part, int64_t whole)
{
    return 100 * (double)part / (double)whole;
}

static inline double hit_percent(struct lookups lookups)
{
    return percent_of(lookups.hits, lookups.hits + lookups.misses);
}

static inline double micros(int64_t ns)
{
    return (double)ns / 1000;
}

#endif
