/*
 * One imaginary launch of an Ascend kernel, in no file format. Everything follows from how long the
 * pipes of each unit were busy, so all the files that describe a launch agree.
 */
#ifndef GEN_OPERATOR_H
#define GEN_OPERATOR_H

enum chip { CHIP_910B, CHIP_310P, CHIP_950 };

/* A 310P has no sub-cores: its one unit has every pipe, and one block stands for all. */
enum op_type { OP_MIX, OP_VECTOR, OP_CUBE, OP_WHOLE_CORE };

enum pipe { SCALAR, VECTOR, CUBE, MTE1, MTE2, MTE3, FIXP, PIPE_COUNT };

/* Loads and stores pass through L2, and those that miss it are fetched from or evicted to GM. */
enum traffic { LOADED, STORED, FETCHED, EVICTED, STAGED, OPERANDS, RESULTS, TRAFFIC_COUNT };

enum { MAX_UNITS = 3, MAX_POINTS = 8, L2_REQUEST_BYTES = 128, CYCLES_PER_INSTRUCTION = 96 };
enum { PROGRAM_SIZE = 8, PROGRAM_ADDRESS = 0x1269f000, INSTRUCTION_BYTES = 4, TILES = 3 };

struct chip_facts {
    const char *soc, *family;
    int64_t mhz, cores;
};

struct unit {
    const char *name; /* "cube0", "vector0" or "vector1" */
    bool is_cube;
    int64_t start_ns, dur_ns, cycles;
    int64_t busy[PIPE_COUNT]; /* cycles; 0 for a pipe that it lacks */
    int64_t bytes[TRAFFIC_COUNT];
};

struct block {
    struct unit units[MAX_UNITS];
};

struct path {
    int id;
    const char *from, *to;
    const char *unit; /* NULL for all */
    enum traffic traffic;
    int percent; /* of that traffic */
};

struct point {
    const char *chart, *name;
    double bandwidth, computility, x, y, ratio;
    bool is_compute_bound;
};

/* Of the simulated program. */
struct instruction {
    const char *name, *detail;
    enum pipe pipe;
    int line;
    int64_t typical_cycles;
};

struct slice {
    size_t core, instruction;
    int64_t start_ns, dur_ns;
};

struct simulated_core {
    char name[40];
    int64_t cycles[PROGRAM_SIZE]; /* by instruction, over all its executions */
};

struct launch {
    /* Given. */
    const char *kernel;
    enum op_type type;
    enum chip chip;
    int64_t device, number, block_dim;

    /* From operator_run(). */
    int64_t dur_ns;
    struct block *blocks;
    size_t block_count, unit_count, core_count;
    struct point points[MAX_POINTS];
    size_t point_count;
    const char *verdict;

    /* From operator_simulate(): a vector core for each block. Slices are in order of core. */
    struct simulated_core *simulated;
    struct slice *slices;
    size_t slice_count;
};

extern const struct chip_facts chips[];
extern const char *const op_type_names[], *const pipe_names[];
extern const struct instruction program[PROGRAM_SIZE];
extern const char program_path[], program_text[];

void operator_run(struct launch *launch, uint64_t *random);
void operator_simulate(struct launch *launch, uint64_t *random);
void operator_free(struct launch *launch);

/* The path after `previous` that this launch has, or NULL. Start with NULL. */
const struct path *path_next(const struct launch *launch, const struct path *previous);
int64_t path_bytes(const struct launch *launch, const struct block *block, const struct path *path);
int64_t path_requests(const struct launch *launch, const struct block *block,
                      const struct path *path);

struct lookups {
    int64_t hits, misses;
};

enum access { ACCESS_READ = 1, ACCESS_WRITE, ACCESS_ANY };

struct lookups l2_lookups(const struct unit *units, size_t count, enum access access);

static inline int64_t pipe_wait_cycles(const struct unit *unit, int pipe)
{
    return unit->busy[pipe] > 0 ? (unit->cycles - unit->busy[pipe]) / 2 : 0;
}

static inline size_t instruction_address(size_t instruction)
{
    return PROGRAM_ADDRESS + instruction * INSTRUCTION_BYTES;
}

#endif
