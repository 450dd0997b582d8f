/* The CSV files of a run on a device. A column's name says what goes in it. */
#include "emit.h"
#include "msop.h"

const char *const csv_titles[] = {
    "ArithmeticUtilization", "L2Cache",    "Memory", "MemoryL0", "MemoryUB", "PipeUtilization",
    "ResourceConflictRatio", "OpBasicInfo"};

/* "C:" and "V:" start the cube's and the vector's columns, and "-:" those with no prefix. */
#define TIMES "time(us) total_cycles "
#define MAIN_MEMORY "main_mem_read_bw(GB/s) main_mem_write_bw(GB/s) "
#define MTE23 "mte2_instructions mte2_ratio mte3_instructions mte3_ratio "
#define L1 "l1_read_bw(GB/s) l1_write_bw(GB/s) "
#define UB_GM "ub_to_gm_bw(GB/s) gm_to_ub_bw(GB/s) "
#define MEMORY                                                                                     \
    "C: " TIMES L1 MAIN_MEMORY "mte1_instructions mte1_ratio " MTE23                               \
    "V: " TIMES UB_GM MAIN_MEMORY MTE23                                                            \
    "-: read_main_memory_datas(KB) write_main_memory_datas(KB) GM_to_L1_datas(KB) "                \
    "L0C_to_GM_datas(KB) GM_to_UB_datas(KB) UB_to_GM_datas(KB) "
#define L0                                                                                         \
    "l0a_read_bw(GB/s) l0a_write_bw(GB/s) l0b_read_bw(GB/s) l0b_write_bw(GB/s) "                   \
    "l0c_read_bw_cube(GB/s) l0c_write_bw_cube(GB/s) "
#define UB "ub_read_bw_vector(GB/s) ub_write_bw_vector(GB/s) "
#define PIPES                                                                                      \
    "scalar_time(us) scalar_ratio mte2_time(us) mte2_ratio mte3_time(us) mte3_ratio "              \
    "icache_miss_rate "
#define CUBE_PIPES "cube_time(us) cube_ratio mte1_time(us) mte1_ratio " PIPES
#define SUBCORE_PIPES                                                                              \
    "C: " TIMES CUBE_PIPES "fixpipe_time(us) fixpipe_ratio V: " TIMES                              \
    "vec_time(us) vec_ratio " PIPES
#define WAITS "mte2_wait_ratio mte3_wait_ratio "
#define CUBE_WAITS "C: " TIMES "cube_wait_ratio mte1_wait_ratio " WAITS
#define L2_910B                                                                                    \
    "write_cache_hit write_cache_miss_allocate r0_read_cache_hit r0_read_cache_miss_allocate "     \
    "r1_read_cache_hit r1_read_cache_miss_allocate write_hit_rate(%) read_hit_rate(%) "            \
    "total_hit_rate(%) "
#define L2_950                                                                                     \
    "read_close_hit read_close_miss read_far_hit read_far_miss read_hit_rate(%) write_close_hit "  \
    "write_close_miss write_far_hit write_far_miss write_hit_rate(%) "

/* Releases differ in their columns and in their order. These are most of each chip's. */
static const char *const headers[][CSV_COUNT - 1] = {
    [CHIP_910B] =
        {
            "C: " TIMES
            "cube_ratio cube_fp16_ratio cube_int8_ratio cube_total_instr_number V: " TIMES
            "vec_ratio vec_fp32_ratio vec_fp16_ratio vec_int32_ratio vec_misc_ratio ",
            "C: " TIMES L2_910B "V: " TIMES L2_910B,
            MEMORY,
            "C: " TIMES L0 "V: " TIMES,
            "C: " TIMES "V: " TIMES UB "ub_read_bw_scalar(GB/s) ub_write_bw_scalar(GB/s) ",
            SUBCORE_PIPES,
            CUBE_WAITS "V: " TIMES "vec_total_cflt_ratio vec_bank_cflt_ratio vec_wait_ratio " WAITS,
        },
    [CHIP_310P] =
        {
            "C: " TIMES "cube_ratio cube_fp16_ratio cube_int8_ratio cube_total_instr_number "
            "vec_ratio vec_fp32_ratio vec_fp16_ratio vec_int32_ratio vec_misc_ratio ",
            "C: l2_cache_hit_rate(%) ",
            "C: " TIMES L1 UB_GM MAIN_MEMORY "mte1_instructions mte1_ratio " MTE23,
            "C: " TIMES L0,
            "C: " TIMES UB "ub_read_bw_scalar(GB/s) ub_write_bw_scalar(GB/s) ",
            "C: " TIMES CUBE_PIPES "vec_time(us) vec_ratio ",
            CUBE_WAITS "vec_wait_ratio vec_total_cflt_ratio vec_bank_cflt_ratio ",
        },
    [CHIP_950] =
        {
            "C: " TIMES "cube_ratio cube_fp_ratio cube_int_ratio cube_total_instr_number V: " TIMES
            "vec_ratio vec_vf_ratio vec_sfu_ratio vec_simt_vf_ratio ",
            "C: " TIMES L2_950 "V: " TIMES L2_950,
            MEMORY,
            "C: " TIMES L0 "V: " TIMES,
            "C: " TIMES "V: " TIMES UB,
            SUBCORE_PIPES,
            CUBE_WAITS "V: " TIMES "vec_stu_cflt_ratio vec_ldu_cflt_ratio vec_wait_ratio " WAITS,
        },
};

/* Whether a name is one of some words, each of which has a space after it. */
static bool is_among(struct text name, const char *words)
{
    for (const char *end = strchr(words, ' '); end; words = end + 1, end = strchr(words, ' ')) {
        if (text_equal(name, text_between(words, end)))
            return true;
    }
    return false;
}

/* A mix kernel's ratios are of the task's duration, cut to whole microseconds. */
static bool add_pipe_cell(struct buffer *out, const struct launch *launch, const struct unit *unit,
                          struct text name)
{
    static const char *const prefixes[] = {"scalar_", "vec_",  "cube_",   "mte1_",
                                           "mte2_",   "mte3_", "fixpipe_"};
    int64_t mhz = chips[launch->chip].mhz;
    double whole = (double)(launch->type == OP_MIX ? launch->dur_ns / 1000 * mhz : unit->cycles);
    int pipe = 0;

    while (pipe < PIPE_COUNT && !text_take(&name, text_of(prefixes[pipe])))
        pipe++;
    if (pipe == PIPE_COUNT)
        return false;
    if (text_is(name, "time(us)"))
        emit(out, "%f,", (double)unit->busy[pipe] / (double)mhz);
    else if (is_among(name, "ratio fp16_ratio fp_ratio vf_ratio "))
        emit(out, "%f,", (double)unit->busy[pipe] / whole);
    else if (text_is(name, "wait_ratio"))
        emit(out, "%f,", (double)pipe_wait_cycles(unit, pipe) / whole);
    else if (is_among(name, "instructions total_instr_number "))
        emit(out, "%" PRId64 ",", unit->busy[pipe] / CYCLES_PER_INSTRUCTION);
    else
        return false;
    return true;
}

static bool add_traffic_cell(struct buffer *out, const struct launch *launch,
                             const struct unit *unit, struct text name)
{
    static const struct {
        const char *names;
        enum traffic traffic;
        int percent;
    } columns[] = {
        {"main_mem_read_bw(GB/s) l1_write_bw(GB/s) gm_to_ub_bw(GB/s) read_main_memory_datas(KB) "
         "GM_to_L1_datas(KB) GM_to_UB_datas(KB) ",
         LOADED, 100},
        {"main_mem_write_bw(GB/s) ub_to_gm_bw(GB/s) write_main_memory_datas(KB) "
         "L0C_to_GM_datas(KB) UB_to_GM_datas(KB) ",
         STORED, 100},
        {"l1_read_bw(GB/s) ", STAGED, 100},
        {"l0a_write_bw(GB/s) ", STAGED, 60},
        {"l0b_write_bw(GB/s) ", STAGED, 40},
        {"l0a_read_bw(GB/s) ", OPERANDS, 60},
        {"l0b_read_bw(GB/s) ", OPERANDS, 40},
        {"ub_read_bw_vector(GB/s) ", OPERANDS, 100},
        {"l0c_read_bw_cube(GB/s) ", RESULTS, 75},
        {"l0c_write_bw_cube(GB/s) ub_write_bw_vector(GB/s) ", RESULTS, 100},
    };

    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        int64_t bytes = unit->bytes[columns[i].traffic] * columns[i].percent / 100;

        if (is_among(name, columns[i].names)) {
            emit(out, "%f,",
                 text_ends(name, TEXT("(KB)")) ? (double)bytes / 1024
                                               : msop_bandwidth(launch, unit, bytes));
            return true;
        }
    }
    return false;
}

static bool add_cache_cell(struct buffer *out, const struct unit *unit, struct text name)
{
    enum access access = text_find(name, TEXT("read_"))    ? ACCESS_READ
                         : text_find(name, TEXT("write_")) ? ACCESS_WRITE
                                                           : ACCESS_ANY;
    struct lookups l2 = l2_lookups(unit, 1, access);

    if (text_ends(name, TEXT("hit_rate(%)")))
        emit(out, "%f,", hit_percent(l2));
    else if (text_starts(name, TEXT("r1_")) || text_find(name, TEXT("_far_")))
        emit(out, "0,");
    else if (text_ends(name, TEXT("_hit")))
        emit(out, "%" PRId64 ",", l2.hits);
    else if (text_ends(name, TEXT("_miss")) || text_ends(name, TEXT("_miss_allocate")))
        emit(out, "%" PRId64 ",", l2.misses);
    else
        return false;
    return true;
}

static void add_cell(struct buffer *out, const struct launch *launch, const struct unit *unit,
                     char group, struct text name)
{
    bool is_cubes = group == 'C' || (group == '-' && text_find(name, TEXT("L")));
    bool is_vectors = group == 'V' || (group == '-' && text_find(name, TEXT("UB")));

    if (unit->is_cube ? is_vectors : is_cubes)
        emit(out, "NA,");
    else if (text_is(name, "time(us)"))
        emit(out, "%f,", micros(unit->dur_ns));
    else if (text_is(name, "total_cycles"))
        emit(out, "%" PRId64 ",", unit->cycles);
    else if (!add_pipe_cell(out, launch, unit, name) &&
             !add_traffic_cell(out, launch, unit, name) && !add_cache_cell(out, unit, name))
        emit(out, "0.000000,");
}

/* With no unit, it is the header. Every line ends in a comma. */
static void add_row(struct buffer *out, const struct launch *launch, const struct unit *unit,
                    const char *words)
{
    char group = '-';

    for (const char *end = strchr(words, ' '); end; words = end + 1, end = strchr(words, ' ')) {
        struct text name = text_between(words, end);

        if (text_ends(name, TEXT(":")))
            group = name.data[0];
        else if (unit)
            add_cell(out, launch, unit, group, name);
        else
            emit(out, "%s%.*s,",
                 group == 'C'   ? "aic_"
                 : group == 'V' ? "aiv_"
                                : "",
                 TEXT_ARGS(name));
    }
    buffer_add_char(out, '\n');
}

static void add_basics(struct buffer *out, const struct launch *launch)
{
    int64_t mhz = chips[launch->chip].mhz;

    emit(out,
         "Op Name,Op Type,Task Duration(us),Block Dim,%sDevice Id,Pid,Current Freq,Rated Freq,\n",
         launch->chip == CHIP_310P ? "" : "Mix Block Dim,");
    emit(out, "%s,%s,%f,%" PRId64 ",", launch->kernel, op_type_names[launch->type],
         micros(launch->dur_ns), launch->block_dim);
    if (launch->type == OP_MIX)
        emit(out, "%" PRId64 ",", 2 * launch->block_dim);
    else if (launch->chip != CHIP_310P)
        emit(out, "NA,");
    emit(out, "%" PRId64 ",4242,%" PRId64 ",%" PRId64 ",\n", launch->device, mhz, mhz);
}

void csv_add_metric(struct buffer *out, const struct launch *launch, size_t metric)
{
    bool has_ids = launch->chip != CHIP_310P;

    if (metric >= COUNT_OF(headers[0])) {
        add_basics(out, launch);
        return;
    }
    buffer_add_string(out, has_ids ? "block_id,sub_block_id," : "");
    add_row(out, launch, NULL, headers[launch->chip][metric]);
    for (size_t i = 0; i < launch->block_count; i++) {
        for (size_t k = 0; k < launch->unit_count; k++) {
            if (has_ids)
                emit(out, "%zu,%s,", i, launch->blocks[i].units[k].name);
            add_row(out, launch, &launch->blocks[i].units[k], headers[launch->chip][metric]);
        }
    }
}
