/* A kernel that spends most of its time loading, on the device and in the simulator. */
#include "operator.h"

#include <math.h>

#include "base/alloc.h"
#include "base/number.h"
#include "random.h"

enum { LAUNCH_OVERHEAD_NS = 900, CUBE_OPS_PER_CYCLE = 8192, VECTOR_OPS_PER_CYCLE = 128 };

const struct chip_facts chips[] = {
    [CHIP_910B] = {"Ascend910B2", "910B", 1800, 24},
    [CHIP_310P] = {"Ascend310P3", "310P", 1060, 8},
    [CHIP_950] = {"Ascend950PR_9599", "910A5", 1650, 32},
};
const char *const op_type_names[] = {"mix", "vector", "cube", "AiCore"};
const char *const pipe_names[] = {"SCALAR", "VECTOR", "CUBE", "MTE1", "MTE2", "MTE3", "FIXP"};

static const struct path paths[] = {
    {0, "GM", "L2", NULL, FETCHED, 100},
    {1, "L2", "GM", NULL, EVICTED, 100},
    {2, "L2", "L1", "cube0", LOADED, 100},
    {3, "L1", "L2", "cube0", STORED, 0},
    {4, "GM or L1", "L0A", "cube0", STAGED, 60},
    {5, "GM or L1", "L0B", "cube0", STAGED, 40},
    {6, "L0A", "Cube", "cube0", OPERANDS, 60},
    {7, "L0B", "Cube", "cube0", OPERANDS, 40},
    {8, "Cube", "L0C", "cube0", RESULTS, 100},
    {9, "L0C", "L1", "cube0", STORED, 0},
    {10, "L0C", "L2", "cube0", STORED, 100},
    {11, "L0C", "Cube", "cube0", RESULTS, 75},
    {12, "L2", "UB", "vector0", LOADED, 100},
    {13, "UB", "L2", "vector0", STORED, 100},
    {14, "UB", "Vector", "vector0", OPERANDS, 100},
    {15, "Vector", "UB", "vector0", RESULTS, 100},
    {16, "L2", "UB Core1", "vector1", LOADED, 100},
    {17, "UB Core1", "L2", "vector1", STORED, 100},
    {18, "UB Core1", "Vector Core1", "vector1", OPERANDS, 100},
    {19, "Vector Core1", "UB Core1", "vector1", RESULTS, 100},
    {20, "L2 or UB", "L1", NULL, LOADED, 70},
    {21, "L1", "L0A", NULL, STAGED, 60},
    {22, "L2 or L1", "L0B", NULL, STAGED, 40},
    {23, "Vector", "L0C", NULL, RESULTS, 5},
    {24, "L0C", "Vector", NULL, RESULTS, 25},
    {25, "L2 or L1", "UB", NULL, LOADED, 30},
    {37, "L1", "L0A", "cube0", STAGED, 60},
    {38, "L1", "L0B", "cube0", STAGED, 40},
    {39, "L0C", "FixPipe", "cube0", STORED, 100},
    {40, "FixPipe", "L2", "cube0", STORED, 100},
    {41, "FixPipe", "L1", "cube0", STORED, 0},
    {42, "FixPipe", "UB", "vector0", RESULTS, 11},
    {43, "FixPipe", "UB Core1", "vector1", RESULTS, 11},
    {44, "L1", "UB", "vector0", RESULTS, 7},
    {46, "UB", "L1", "vector0", RESULTS, 5},
    {48, "L2", "DCache", "vector0", OPERANDS, 1},
    {49, "L2", "DCache Core1", "vector1", OPERANDS, 1},
    {52, "Vector", "DCache", "vector0", RESULTS, 3},
    {53, "Vector Core1", "DCache Core1", "vector1", RESULTS, 3},
    {54, "DCache", "Vector", "vector0", OPERANDS, 2},
    {55, "DCache Core1", "Vector Core1", "vector1", OPERANDS, 2},
};

#define IDS(first, last) ((UINT64_C(2) << (last)) - (UINT64_C(1) << (first)))

static const uint64_t chip_paths[] = {
    [CHIP_910B] = IDS(0, 19),
    [CHIP_310P] = IDS(0, 1) | IDS(6, 8) | IDS(13, 15) | IDS(20, 25),
    [CHIP_950] = IDS(0, 2) | IDS(6, 8) | IDS(12, 19) | IDS(37, 55),
};

static bool carries(const struct launch *launch, const struct unit *unit, const struct path *path)
{
    return !path->unit || launch->type == OP_WHOLE_CORE || strcmp(path->unit, unit->name) == 0;
}

const struct path *path_next(const struct launch *launch, const struct path *previous)
{
    for (const struct path *path = previous ? previous + 1 : paths; path < paths + COUNT_OF(paths);
         path++) {
        bool joins_units = path->id >= 42 && path->id <= 46;

        if ((chip_paths[launch->chip] >> path->id & 1) &&
            (launch->type == OP_MIX ||
             (!joins_units && carries(launch, &launch->blocks->units[0], path))))
            return path;
    }
    return NULL;
}

int64_t path_bytes(const struct launch *launch, const struct block *block, const struct path *path)
{
    int64_t bytes = 0;

    for (size_t i = 0; i < launch->unit_count; i++)
        bytes += carries(launch, &block->units[i], path) ? block->units[i].bytes[path->traffic] : 0;
    return bytes * path->percent / 100;
}

int64_t path_requests(const struct launch *launch, const struct block *block,
                      const struct path *path)
{
    return path_bytes(launch, block, path) / (path->traffic < STAGED ? L2_REQUEST_BYTES : 512);
}

struct lookups l2_lookups(const struct unit *units, size_t count, enum access access)
{
    int64_t all = 0, missed = 0;

    for (const struct unit *unit = units; unit < units + count; unit++) {
        all += access == ACCESS_WRITE ? 0 : unit->bytes[LOADED];
        all += access == ACCESS_READ ? 0 : unit->bytes[STORED];
        missed += access == ACCESS_WRITE ? 0 : unit->bytes[FETCHED];
        missed += access == ACCESS_READ ? 0 : unit->bytes[EVICTED];
    }
    return (struct lookups){(all - missed) / L2_REQUEST_BYTES, missed / L2_REQUEST_BYTES};
}

static int64_t whole_requests(int64_t bytes)
{
    return bytes - bytes % L2_REQUEST_BYTES;
}

static void run_unit(const struct launch *launch, struct unit *unit, uint64_t *random)
{
    static const int64_t percents[][PIPE_COUNT] = {
        [OP_VECTOR] = {[SCALAR] = 18, [VECTOR] = 31, [MTE2] = 64, [MTE3] = 22},
        [OP_CUBE] = {[SCALAR] = 24, [CUBE] = 38, [MTE1] = 29, [MTE2] = 91, [FIXP] = 12},
        [OP_WHOLE_CORE] = {21, 27, 35, 26, 88, 16},
    };
    enum op_type kind = launch->type != OP_MIX ? launch->type : unit->is_cube ? OP_CUBE : OP_VECTOR;

    /* A multiple of 100 ns is a whole number of cycles on every chip. */
    unit->dur_ns = 100 * random_draw(random, 410, 430);
    unit->cycles = unit->dur_ns * chips[launch->chip].mhz / 1000;
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        unit->busy[pipe] =
            unit->cycles * percents[kind][pipe] * random_draw(random, 97, 103) / 10000;
    unit->bytes[LOADED] = whole_requests(unit->busy[MTE2] * 57);
    unit->bytes[STORED] = whole_requests((unit->busy[MTE3] + unit->busy[FIXP]) * 44);
    unit->bytes[FETCHED] = whole_requests(unit->bytes[LOADED] * random_draw(random, 16, 20) / 100);
    unit->bytes[EVICTED] = whole_requests(unit->bytes[STORED] * random_draw(random, 5, 9) / 100);
    unit->bytes[STAGED] = unit->busy[MTE1] * 230;
    unit->bytes[OPERANDS] = (unit->busy[CUBE] + unit->busy[VECTOR]) * 384;
    unit->bytes[RESULTS] = unit->bytes[OPERANDS] / 2;
}

/* Blocks take their turns on the cores. */
static void run_blocks(struct launch *launch, uint64_t *random)
{
    static const char *const names[] = {"cube0", "vector0", "vector1"};
    int64_t *free_ns = alloc_zeroed(launch->core_count, sizeof *free_ns);

    for (size_t i = 0; i < launch->block_count; i++) {
        int64_t *core_ns = &free_ns[i % launch->core_count], start_ns = *core_ns;

        for (size_t k = 0; k < launch->unit_count; k++) {
            struct unit *unit = &launch->blocks[i].units[k];
            size_t place = k + (launch->type == OP_VECTOR);

            *unit = (struct unit){names[place], place == 0, start_ns};
            run_unit(launch, unit, random);
            *core_ns = number_max(*core_ns, start_ns + unit->dur_ns);
        }
        launch->dur_ns = number_max(launch->dur_ns, *core_ns + LAUNCH_OVERHEAD_NS);
    }
    free(free_ns);
}

struct roof {
    const char *chart, *name;
    enum pipe worker; /* the units that have this pipe count; all have SCALAR */
    enum traffic first, last;
    int bytes_per_cycle; /* of each unit */
};

/* The profiler's TB is 2^40 bytes, and its Tops 10^12 operations. */
static void add_point(struct launch *launch, const struct roof *roof)
{
    int64_t ops = 0, bytes = 0, peak_ops = 0, peak_bytes = 0;

    for (size_t i = 0; i < launch->block_count * launch->unit_count; i++) {
        const struct unit *unit =
            &launch->blocks[i / launch->unit_count].units[i % launch->unit_count];

        if (unit->busy[roof->worker] == 0)
            continue;
        ops += unit->busy[CUBE] * CUBE_OPS_PER_CYCLE + unit->busy[VECTOR] * VECTOR_OPS_PER_CYCLE;
        bytes +=
            unit->bytes[roof->first] + (roof->last == roof->first ? 0 : unit->bytes[roof->last]);
        if (unit->start_ns == 0) {
            peak_ops += unit->is_cube ? CUBE_OPS_PER_CYCLE : VECTOR_OPS_PER_CYCLE;
            peak_bytes += roof->bytes_per_cycle;
        }
    }
    if (bytes == 0)
        return;

    struct point *point = &launch->points[launch->point_count++];
    int64_t hertz = chips[launch->chip].mhz * 1000000;

    *point = (struct point){roof->chart,
                            roof->name,
                            (double)(peak_bytes * hertz) / 0x1p40,
                            (double)(peak_ops * hertz) / 1e12,
                            (double)ops / (double)bytes,
                            (double)ops / (double)launch->dur_ns / 1e3};
    point->is_compute_bound = point->x > point->computility / point->bandwidth;
    point->ratio = point->y / fmin(point->bandwidth * point->x, point->computility);
}

/* No unit nears its compute roof, and MTE2 is the busiest pipe: over 80% on a cube. */
static void judge(struct launch *launch)
{
    static const struct roof roofs[] = {
        {"GM/L2", "GM Read + Write", SCALAR, FETCHED, EVICTED, 20},
        {"GM/L2", "L2 Read + Write", SCALAR, LOADED, STORED, 96},
        {"Pipeline(Cube)", "MTE1", CUBE, STAGED, STAGED, 256},
        {"Pipeline(Cube)", "MTE2", CUBE, LOADED, LOADED, 64},
        {"Pipeline(Cube)", "FIXP", FIXP, STORED, STORED, 128},
        {"Pipeline(Vector)", "MTE2", VECTOR, LOADED, LOADED, 64},
        {"Pipeline(Vector)", "MTE3", VECTOR, STORED, STORED, 64},
    };

    launch->verdict =
        launch->type == OP_VECTOR ? "latency bound:pipeline caused" : "latency bound:memory caused";
    for (size_t i = 0; i < (launch->type == OP_WHOLE_CORE ? 2 : COUNT_OF(roofs)); i++)
        add_point(launch, &roofs[i]);
    for (size_t i = 0; i < launch->point_count; i++) {
        if (launch->points[i].ratio > 0.8)
            launch->verdict = "memory bound";
    }
}

void operator_run(struct launch *launch, uint64_t *random)
{
    if (launch->chip == CHIP_310P)
        launch->type = OP_WHOLE_CORE;
    launch->block_count = launch->type == OP_WHOLE_CORE ? 1 : (size_t)launch->block_dim;
    launch->unit_count = launch->type == OP_MIX ? MAX_UNITS : 1;
    launch->core_count = (size_t)chips[launch->chip].cores * (launch->type == OP_VECTOR ? 2 : 1);
    launch->blocks = alloc_zeroed(launch->block_count, sizeof *launch->blocks);
    run_blocks(launch, random);
    judge(launch);
}

const char program_path[] = "/synthetic/add.cpp";
const char program_text[] = "// Synthetic: no device ran this.\n"
                            "for (int i = 0; i < tiles; i++) {\n"
                            "    DataCopy(a, x[i * size], size);\n"
                            "    DataCopy(b, y[i * size], size);\n"
                            "    Add(c, a, b, size);\n"
                            "    DataCopy(z[i * size], c, size);\n"
                            "}\n";
const struct instruction program[] = {
    {"ADD_IMM", "dtype:S64,XD:X3,XN:X3,IMM:0x1,", SCALAR, 2, 4},
    {"MOV_OUT_TO_UB", "Src:OUT,Dst:UB,XD:X1,", MTE2, 3, 620},
    {"MOV_OUT_TO_UB", "Src:OUT,Dst:UB,XD:X2,", MTE2, 4, 580},
    {"SET_FLAG", "PIPE:MTE2,TRIGGERPIPE:VEC,FLAGID:0,", MTE2, 5, 4},
    {"WAIT_FLAG", "PIPE:MTE2,TRIGGERPIPE:VEC,FLAGID:0,", VECTOR, 5, 30},
    {"VADD", "Dtype:F16,XD:X4,XN:X1,XM:X2,", VECTOR, 5, 140},
    {"MOV_UB_TO_OUT", "Src:UB,Dst:OUT,XD:X5,", MTE3, 6, 390},
    {"JUMPC", "", SCALAR, 2, 8},
};

/* Within a tile each instruction follows the last. Tiles overlap as far as the pipes allow. */
static void simulate_core(struct launch *launch, size_t core, uint64_t *random)
{
    int64_t free_ns[PIPE_COUNT] = {0}, mhz = chips[launch->chip].mhz;
    struct simulated_core *totals = &launch->simulated[core];

    snprintf(totals->name, sizeof totals->name, "core%zu.veccore%zu", core / 2, core % 2);
    for (int tile = 0; tile < TILES; tile++) {
        int64_t now_ns = 0;

        for (size_t i = 0; i < PROGRAM_SIZE; i++) {
            int64_t typical = program[i].typical_cycles;
            int64_t cycles = random_draw(random, typical, typical + typical / 4);
            struct slice slice = {core, i, number_max(now_ns, free_ns[program[i].pipe]),
                                  (cycles * 1000 + mhz / 2) / mhz};

            now_ns = slice.start_ns + slice.dur_ns + 1;
            free_ns[program[i].pipe] = now_ns;
            totals->cycles[i] += cycles;
            launch->slices[launch->slice_count++] = slice;
        }
    }
}

void operator_simulate(struct launch *launch, uint64_t *random)
{
    launch->core_count = (size_t)launch->block_dim;
    launch->simulated = alloc_zeroed(launch->core_count, sizeof *launch->simulated);
    launch->slices =
        alloc_zeroed(launch->core_count * TILES * PROGRAM_SIZE, sizeof *launch->slices);
    for (size_t core = 0; core < launch->core_count; core++)
        simulate_core(launch, core, random);
}

void operator_free(struct launch *launch)
{
    free(launch->blocks);
    free(launch->simulated);
    free(launch->slices);
}
