/* The visualize_data.bin of a run on a device. */
#include "emit.h"
#include "msop.h"

enum { SOURCE_PATH_SIZE = 4096, WRAP = 256 };

void frame_add(struct buffer *out, int type, const char *source_path, struct text content)
{
    static const char zeros[SOURCE_PATH_SIZE];
    size_t padding = -content.size & 3;
    unsigned char header[12] = {
        [8] = (unsigned char)type, (unsigned char)padding, type == 4 ? 0 : 0x5a, 0x5a};

    for (int i = 0; i < 8; i++)
        header[i] = (unsigned char)((uint64_t)(content.size + padding) >> 8 * i);
    buffer_add_bytes(out, header, sizeof header);
    if (source_path) {
        buffer_add_string(out, source_path);
        buffer_add_bytes(out, zeros, SOURCE_PATH_SIZE - strlen(source_path));
    }
    buffer_add(out, content);
    buffer_add_bytes(out, zeros, padding);
}

/* The profiler holds a block's id in 8 bits. */
static void add_id(struct buffer *out, const struct launch *launch, const char *key, size_t block)
{
    if (launch->type == OP_WHOLE_CORE)
        emit(out, "'%s':'NA',", key);
    else
        emit(out, "'%s':'%zu',", key, block % WRAP);
}

static void add_durations(struct buffer *out, const struct launch *launch)
{
    bool is_mix = launch->type == OP_MIX, has_id = launch->type != OP_WHOLE_CORE;

    if (is_mix)
        emit(out, "'mix_block_detail':{'head_name':['Block ID','Cube0 Duration (μs)',"
                  "'Vector0 Duration (μs)','Vector1 Duration (μs)'],'row':[");
    else
        emit(out, "'block_detail':{'head_name':[%s'Core Type','Duration (μs)'],'row':[",
             has_id ? "\"Block ID\"," : "");
    for (size_t i = 0; i < launch->block_count; i++) {
        emit(out, "{'value':[");
        if (has_id)
            emit(out, "'%zu',", i);
        if (!is_mix)
            emit(out, "'%s',", op_type_names[launch->type]);
        for (size_t k = 0; k < launch->unit_count; k++)
            emit(out, "'%f',", micros(launch->blocks[i].units[k].dur_ns));
        emit(out, "]},");
    }
    emit(out, "],'size':[%zu,%d]},", launch->block_count + 1, 2 + has_id + is_mix);
}

static void add_basics(struct buffer *out, const struct launch *launch)
{
    const struct chip_facts *chip = &chips[launch->chip];

    emit(out, "{'advice':[],'block_dim':'%" PRId64 "','cur_freq':'%" PRId64 "',", launch->block_dim,
         chip->mhz);
    emit(out, "'device_id':'%" PRId64 "','duration':%.3f,", launch->device, micros(launch->dur_ns));
    add_durations(out, launch);
    if (launch->type == OP_MIX)
        emit(out, "'mix_block_dim':'%" PRId64 "',", 2 * launch->block_dim);
    else
        emit(out, "'mix_block_dim':'NA',");
    emit(out, "'name':'%s','op_type':'%s','pid':'4242','rated_freq':'%" PRId64 "','soc':'%s'}",
         launch->kernel, op_type_names[launch->type], chip->mhz, chip->soc);
}

static void add_load_row(struct buffer *out, const struct launch *launch, size_t block,
                         const struct unit *unit, enum pipe pipe, bool as_percent)
{
    bool is_mix = launch->type == OP_MIX;
    const char *suffix =
        as_percent && is_mix && pipe == VECTOR ? unit->name + strlen("vector") : "";
    int64_t busy = unit->busy[pipe];

    if (busy == 0)
        return;
    emit(out, "{");
    add_id(out, launch, "block_id", block);
    emit(out, "'block_type':'%s','name':'%s All Active%s',",
         is_mix ? unit->name : op_type_names[launch->type], pipe == CUBE ? "Cube" : "Vector",
         suffix);
    if (as_percent)
        emit(out, "'origin_value':%" PRId64 ".0,'unit':3,'value':%f},", busy,
             percent_of(busy, unit->cycles));
    else
        emit(out, "'unit':1,'value':'%" PRId64 "'},", busy / CYCLES_PER_INSTRUCTION);
}

static void add_load(struct buffer *out, const struct launch *launch, bool as_percent)
{
    emit(out, "{'advice':[],'subblock_detail':[");
    for (size_t i = 0; i < launch->block_count; i++) {
        for (size_t k = 0; k < launch->unit_count; k++) {
            add_load_row(out, launch, i, &launch->blocks[i].units[k], CUBE, as_percent);
            add_load_row(out, launch, i, &launch->blocks[i].units[k], VECTOR, as_percent);
        }
    }
    emit(out, "]}");
}

static void add_load_percents(struct buffer *out, const struct launch *launch)
{
    add_load(out, launch, true);
}

static void add_load_counts(struct buffer *out, const struct launch *launch)
{
    add_load(out, launch, false);
}

static void add_activity(struct buffer *out, const char *key, const struct unit *unit,
                         enum pipe pipe)
{
    if (unit->busy[pipe] > 0)
        emit(out, "'%s':{'cycle':%" PRId64 ",'ratio':%f,'total_cycles':%" PRId64 "},", key,
             unit->busy[pipe], percent_of(unit->busy[pipe], unit->cycles), unit->cycles);
}

static void add_paths(struct buffer *out, const struct launch *launch)
{
    emit(out, "{'core_memory_map':[");
    for (size_t i = 0; i < launch->block_count; i++) {
        const struct block *block = &launch->blocks[i];
        struct lookups l2 = l2_lookups(block->units, launch->unit_count, ACCESS_ANY);

        emit(out,
             "{'L2cache':{'hit':'%" PRId64 "','hit_ratio':'%f','miss':'%" PRId64
             "','total_request':'%" PRId64 "'},",
             l2.hits, hit_percent(l2), l2.misses, l2.hits + l2.misses);
        for (size_t k = 0; k < launch->unit_count; k++) {
            add_activity(out, "Cube", &block->units[k], CUBE);
            add_activity(out, k == 2 ? "Vector1" : "Vector", &block->units[k], VECTOR);
        }
        add_id(out, launch, "core_no", i);
        emit(out, "'advice':[],'memory_unit':[");
        for (const struct path *path = path_next(launch, NULL); path;
             path = path_next(launch, path))
            emit(out,
                 "{'bandwidth':'%f','display':1,'memory_path':%d,'peak_ratio':'NA','request':'"
                 "%" PRId64 "'},",
                 msop_bandwidth(launch, block->units, path_bytes(launch, block, path)), path->id,
                 path_requests(launch, block, path));
        emit(out, "],'op_type':'%s','soc':'%s'},", op_type_names[launch->type],
             chips[launch->chip].family);
    }
    emit(out, "]}");
}

static void add_cache_table(struct buffer *out, const struct launch *launch,
                            const struct block *block)
{
    static const char *const names[] = {[ACCESS_READ] = "Read", "Write", "Total"};
    enum access first = launch->chip == CHIP_310P ? ACCESS_ANY : ACCESS_READ;

    emit(out, "{'header_name':['','hit','miss','total','hit rate(%%)'],'row':[");
    for (enum access access = first; access <= ACCESS_ANY; access++) {
        struct lookups l2 = l2_lookups(block->units, launch->unit_count, access);

        emit(out,
             "{'name':'L2 Cache %s','value':['%" PRId64 "','%" PRId64 "','%" PRId64 "','%f']},",
             names[access], l2.hits, l2.misses, l2.hits + l2.misses, hit_percent(l2));
    }
    emit(out, "],'size':[%d,4],'table_name':'Cache'},", (int)(ACCESS_ANY - first + 1));
}

/* A 310P's rows lack the last value that their header promises. */
static void add_pipe_table(struct buffer *out, const struct launch *launch, const struct unit *unit,
                           const char *suffix)
{
    int count = 0;

    emit(out, "{'header_name':['','instructions','cycle','wait cycles','active rate(%%)','active "
              "bw(GB/s)'],'row':[");
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        int64_t busy = unit->busy[pipe];

        if (busy == 0 || pipe == CUBE || pipe == VECTOR)
            continue;
        emit(out, "{'name':'%s','value':['%" PRId64 "','%" PRId64 "','%" PRId64 "','%f'%s]},",
             pipe == SCALAR ? "Scalar" : pipe_names[pipe], busy / CYCLES_PER_INSTRUCTION, busy,
             pipe_wait_cycles(unit, pipe), percent_of(busy, unit->cycles),
             launch->chip == CHIP_310P ? "" : ",\"NA\"");
        count++;
    }
    emit(out, "],'size':[%d,5],'table_name':'Pipe%s'},", count, suffix);
}

static void add_gm_table(struct buffer *out, const struct launch *launch, const struct unit *unit,
                         const char *suffix)
{
    emit(out, "{'header_name':['','requests','throughput(GB/s)'],'row':[");
    for (int traffic = LOADED; traffic <= STORED; traffic++)
        emit(out, "{'name':'%s Main Memory','value':['%" PRId64 "','%f']},",
             traffic == LOADED ? "Read" : "Write", unit->bytes[traffic] / L2_REQUEST_BYTES,
             msop_bandwidth(launch, unit, unit->bytes[traffic]));
    emit(out, "],'size':[2,2],'table_name':'GM%s'},", suffix);
}

static void add_tables(struct buffer *out, const struct launch *launch)
{
    static const char *const suffixes[MAX_UNITS] = {" Cube", " Vector Core0", " Vector Core1"};

    emit(out, "{'table_per_block':[");
    for (size_t i = 0; i < launch->block_count; i++) {
        emit(out, "{'advice':['aicore MTE1 bandwidth utilization lower than 80%% when active'],");
        add_id(out, launch, "block_id", i);
        emit(out, "'table_detail':[");
        add_cache_table(out, launch, &launch->blocks[i]);
        for (size_t k = 0; k < launch->unit_count && k < MAX_UNITS; k++) {
            const char *suffix = launch->type == OP_MIX ? suffixes[k] : "";

            add_gm_table(out, launch, &launch->blocks[i].units[k], suffix);
            add_pipe_table(out, launch, &launch->blocks[i].units[k], suffix);
        }
        emit(out, "],'table_op_type':'%s'},", op_type_names[launch->type]);
    }
    emit(out, "]}");
}

/* Sums a unit over every `stride`th block. */
static void add_subcore(struct buffer *out, const struct launch *launch, size_t first,
                        size_t stride, size_t k)
{
    struct unit sum = {0};

    for (size_t i = first; i < launch->block_count; i += stride) {
        sum.cycles += launch->blocks[i].units[k].cycles;
        for (int traffic = 0; traffic < TRAFFIC_COUNT; traffic++)
            sum.bytes[traffic] += launch->blocks[i].units[k].bytes[traffic];
    }
    emit(out,
         "{'L2cache_hit_rate':'%f','cycles':'%" PRId64
         "','subcore_id':'%d','subcore_type':'%s','throughput':'%" PRId64 "'},",
         hit_percent(l2_lookups(&sum, 1, ACCESS_ANY)), sum.cycles, k == 2,
         launch->blocks[first].units[k].is_cube ? "cube" : "vector",
         sum.bytes[LOADED] + sum.bytes[STORED]);
}

/* A mix kernel has an entry for each block, and any other for each physical core. */
static void add_occupancy(struct buffer *out, const struct launch *launch)
{
    size_t stride = launch->type == OP_MIX ? launch->block_count : launch->core_count;

    emit(out, "{'advice':'','op_detail':[");
    for (size_t i = 0; i < stride && i < launch->block_count; i++) {
        emit(out, "{'core_detail':[");
        for (size_t k = 0; k < launch->unit_count; k++)
            add_subcore(out, launch, i, stride, k);
        emit(out, "],'core_id':%zu},", i % WRAP);
    }
    emit(out, "],'op_type':'%s','soc':'%s'}", op_type_names[launch->type], chips[launch->chip].soc);
}

static void add_roofline(struct buffer *out, const struct launch *launch)
{
    const struct point *end = launch->points + launch->point_count;

    emit(out, "{'advice':'%s','multiple_rooflines':[", launch->verdict);
    for (const struct point *point = launch->points; point < end;) {
        const char *chart = point->chart;
        bool is_vector = launch->type == OP_VECTOR || strstr(chart, "Vector");

        emit(out, "{'rooflines':[");
        for (; point < end && strcmp(point->chart, chart) == 0; point++)
            emit(out,
                 "{'bw':%.7g,'bw_name':'%s','computility':%.7g,'computility_name':'%s(100.000000%%)"
                 "','point':[%.7g,%.7g],'ratio':'%f'},",
                 point->bandwidth, point->name, point->computility,
                 is_vector ? "Vec_FP16" : "Cube_FP", point->x, point->y, point->ratio);
        emit(out, "],'title':'%s'},", chart);
    }
    emit(out, "]}");
}

void frames_add_device(struct buffer *out, const struct launch *launch, unsigned extras)
{
    static const struct {
        int type;
        unsigned extra;
        void (*add)(struct buffer *out, const struct launch *launch);
    } frames[] = {
        {5, 0, add_basics},
        {6, 0, add_load_percents},
        {7, 0, add_load_counts},
        {8, 0, add_paths},
        {9, 0, add_tables},
        {12, WITH_OCCUPANCY, add_occupancy},
        {13, WITH_ROOFLINE, add_roofline},
    };
    struct buffer content = {0};

    if (launch->type == OP_WHOLE_CORE)
        extras &= WITH_ROOFLINE;
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        if (frames[i].extra & ~extras)
            continue;
        content.size = 0;
        frames[i].add(&content, launch);
        frame_add(out, frames[i].type, NULL, buffer_text(&content));
    }
    buffer_free(&content);
}
