/* Frame 8: traffic on each path between memories, and how busy the units at their ends are. */
#ifndef MSOP_DECODE_MEMORY_PATHS_H
#define MSOP_DECODE_MEMORY_PATHS_H

#include "compute_loads.h"

/* One path of one block. Here and in a node, what was not measured is NAN. */
struct traffic {
    int64_t block, path;
    double requests, bandwidth, peak, bytes;
    bool is_theoretical;
};

enum node_kind { NODE_L2, NODE_CUBE, NODE_VECTOR, NODE_VECTOR1, NODE_KINDS };

/* The L2 cache or a unit, of one block. */
struct memory_node {
    int64_t block;
    enum node_kind kind;
    double active, cycles, total_cycles, hit_rate, hits, misses;
};

struct memory_paths {
    struct traffic *paths;
    struct memory_node *nodes;
    size_t path_count, path_capacity, node_count, node_capacity;
    struct text family, op_type;
    bool is_early;    /* ratios are stored as fractions, and bandwidth has no known unit */
    enum basis basis; /* the time that a bandwidth is over */
    int64_t blocks, skipped;
};

/* The replay with the most blocks in frame 8 or 9, and then the most paths in use; or NULL. */
struct replay *memory_replay(struct launch *launch);

struct memory_paths memory_paths_read(const struct replay *replay);

/* Sets `basis`, and the bytes of each path. */
void memory_paths_find_bytes(struct memory_paths *memory, const struct replay *replay);

void memory_paths_free(struct memory_paths *memory);

#endif
