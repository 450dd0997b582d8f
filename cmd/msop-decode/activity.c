#include "activity.h"

#include <ctype.h>
#include <math.h>

#include "base/alloc.h"
#include "blocks.h"
#include "durations.h"
#include "operation.h"
#include "pipe_names.h"
#include "readings.h"

/* One replay's figures on their way into an activity. */
struct reading {
    struct activity *activity;
    struct durations durations;
    int64_t block; /* whose figures are being read */
};

/* False if it is no figure. */
static bool add_share(struct activity *activity, enum core_kind core, struct text pipe,
                      double share)
{
    /* Some releases list these for vector cores, which have neither. */
    bool is_phantom =
        core == CORE_VECTOR && share == 0 && (text_is(pipe, "MTE1") || text_is(pipe, "FIXP"));

    if (is_phantom || isnan(share))
        return false;
    spreads_add(&activity->pipes, core, pipe, share);
    return true;
}

/* A share of the time of one sub-core of the current block, which gives a busy time too. */
static void add_own_share(struct reading *reading, struct text subcore, enum core_kind core,
                          struct text pipe, double share)
{
    double own_ns = durations_on(&reading->durations, reading->block, subcore);

    if (add_share(reading->activity, core, pipe, share) && !isnan(own_ns))
        spreads_add(&reading->activity->busy, core, pipe, share * own_ns);
}

static void add_frame_load(void *context, const struct load *load)
{
    struct reading *reading = context;

    reading->block = load->block;
    if (load->group == LOAD_PIPE)
        add_own_share(reading, load->subcore, core_kind_of(load->subcore), load->name, load->value);
}

static void add_csv_load(void *context, const struct load *load)
{
    struct activity *activity = context;

    if (load->busy_pipe)
        spreads_add(&activity->busy, core_kind_of(load->subcore), text_of(load->busy_pipe),
                    load->value);
    if (load->group == LOAD_PIPE) {
        add_share(activity, core_kind_of(load->subcore), load->name, load->value);
        activity->basis = load->basis;
    }
}

static void add_count(double *total, struct text text)
{
    double count;

    if (number_parse_real(text, &count) && count > 0)
        *total += count;
}

/* The first heading is that of the row's name. A short row, as on a 310P, lacks its last values. */
static struct text cell_under(const struct json *headings, const struct json *values,
                              const char *title)
{
    const struct json *heading = headings + 1;

    JSON_EACH_ITEM (value, values) {
        heading += heading->span;
        if (text_is(value_of(heading), title))
            return value_of(value);
    }
    return TEXT("");
}

static void read_native_table(struct reading *reading, const struct json *table,
                              enum core_kind op_type)
{
    struct activity *activity = reading->activity;
    const struct json *headings = json_member(table, "header_name"),
                      *rows = json_member(table, "row");
    struct text title = value_of(json_member(table, "table_name"));
    bool is_pipes = text_starts(title, TEXT("Pipe"));

    if (!is_pipes && !text_is(title, "Cache"))
        return;
    JSON_EACH_ITEM (row, rows) {
        const struct json *values = json_member(row, "value");
        struct text name = value_of(json_member(row, "name"));
        double percent;

        /* Early Pipe rows have a value too many, and none that is a share of the core's time. */
        if (!json_is(headings, JSON_ARRAY) || !json_is(values, JSON_ARRAY) ||
            values->count >= headings->count) {
            activity->odd += is_pipes;
        } else if (is_pipes &&
                   number_parse_real(cell_under(headings, values, "active rate(%)"), &percent)) {
            add_own_share(reading, title, text_is(title, "Pipe") ? op_type : core_kind_of(title),
                          name, percent / 100);
        } else if (text_is(name, "L2 Cache Total")) {
            add_count(&activity->l2_hits, cell_under(headings, values, "hit"));
            add_count(&activity->l2_misses, cell_under(headings, values, "miss"));
        }
    }
}

static void read_native_tables(struct reading *reading, const struct json *frame)
{
    const struct json *blocks = json_member(frame, "table_per_block");
    struct block_ids ids = {0};
    struct json_parser parser = {0};

    JSON_EACH_UNFOLDED (block, blocks, &parser) {
        const struct json *tables = json_member(block, "table_detail");
        enum core_kind op_type = core_kind_of(value_of(json_member(block, "table_op_type")));

        reading->block = block_of_entry(&ids, json_member(block, "block_id"));
        JSON_EACH_ITEM (table, tables)
            read_native_table(reading, table, op_type);
    }
    json_parser_free(&parser);
}

static void add_units(struct reading *reading, const struct json *block)
{
    static const char *const keys[] = {"Cube", "Vector", "Vector1"};
    bool is_whole = json_string_is(json_member(block, "soc"), "310P");
    double percent;

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_real(json_member(json_member(block, keys[i]), "ratio"), &percent))
            add_own_share(reading, text_of(keys[i]),
                          is_whole ? CORE_WHOLE
                          : i      ? CORE_VECTOR
                                   : CORE_CUBE,
                          i ? TEXT("Vector") : TEXT("Cube"), percent / 100);
}

/* Frame 8 repeats what frames 6 and 9 say, so it is read only for what they lack. */
static void read_frames(struct reading *reading, struct frames *frames)
{
    struct activity *activity = reading->activity;

    loads_of_frame(frames, FRAME_LOAD_SHARES, (struct load_visitor){add_frame_load, reading});

    bool needs_units = !activity->pipes.count;

    read_native_tables(reading, frames_json(frames, FRAME_TABLES));

    bool needs_cache = activity->l2_hits + activity->l2_misses == 0;
    const struct json *blocks =
        needs_units || needs_cache
            ? json_member(frames_json(frames, FRAME_PATHS), "core_memory_map")
            : NULL;
    struct block_ids ids = {0};
    struct json_parser parser = {0};

    JSON_EACH_UNFOLDED (block, blocks, &parser) {
        const struct json *cache = needs_cache ? json_member(block, "L2cache") : NULL;

        reading->block = block_of_entry(&ids, json_member(block, "core_no"));
        if (needs_units)
            add_units(reading, block);
        add_count(&activity->l2_hits, value_of(json_member(cache, "hit")));
        add_count(&activity->l2_misses, value_of(json_member(cache, "miss")));
    }
    json_parser_free(&parser);
}

/* Only a 910B's file has counts that divide into hits and misses. */
static void read_cache_csv(struct activity *activity, const struct csv *csv)
{
    for (size_t column = 0; csv && column < csv->column_count; column++) {
        struct text heading = csv_header(csv, column);
        double *total = text_take_ending(&heading, "_cache_hit")             ? &activity->l2_hits
                        : text_take_ending(&heading, "_cache_miss_allocate") ? &activity->l2_misses
                                                                             : NULL;

        for (size_t row = 0; total && row < csv->row_count; row++)
            add_count(total, csv_cell(csv, row, column));
    }
}

/* The simulator's cycles, for each core (in scope 0) and for its pipes (in its id plus one). */
struct cycles {
    struct intern names;
    double *of;
    size_t capacity;
};

static void add_cycles(struct cycles *cycles, struct text core, struct text pipe,
                       struct text instruction, struct text amount)
{
    if (slice_role_of(instruction) != SLICE_WORK || value_is_missing(pipe) ||
        value_is_missing(amount))
        return;

    uint32_t whole = intern_add(&cycles->names, 0, core);
    uint32_t part = intern_add(&cycles->names, whole + 1, pipe);

    ALLOC_GROW(cycles->of, cycles->capacity, cycles->names.count);
    add_count(&cycles->of[whole], amount);
    add_count(&cycles->of[part], amount);
}

static void read_instruction_csv(struct cycles *cycles, struct artifact *file)
{
    const struct csv *csv = artifact_csv(file);
    size_t pipe = csv_column(csv, "pipe"), name = csv_column(csv, "instr");
    size_t amount = csv_column(csv, "cycles");

    for (size_t row = 0; row < csv->row_count; row++)
        add_cycles(cycles, text_of(file->core ? file->core : ""), csv_cell(csv, row, pipe),
                   csv_cell(csv, row, name), csv_cell(csv, row, amount));
}

static void read_instruction_frame(struct cycles *cycles, const struct json *frame)
{
    const struct json *cores = json_member(frame, "Cores");
    const struct json *rows = json_member(frame, "Instructions");
    struct json_parser parser = {0};

    if (!json_is(cores, JSON_ARRAY) || !cores->count)
        return;
    JSON_EACH_UNFOLDED (row, rows, &parser) {
        const struct json *amounts = json_member(row, "Cycles"), *core = cores + 1;
        struct text pipe = value_of(json_member(row, "Pipe"));
        struct text name = value_of(json_member(row, "Source"));

        add_cycles(cycles, value_of(core), pipe, name, value_of(amounts)); /* if it is no array */
        JSON_EACH_ITEM (amount, amounts) {
            if (core == cores + cores->span)
                break;
            add_cycles(cycles, value_of(core), pipe, name, value_of(amount));
            core += core->span;
        }
    }
    json_parser_free(&parser);
}

static void read_simulator(struct activity *activity, struct launch *launch, struct replay *replay)
{
    struct cycles cycles = {0};

    for (size_t i = 0; i < replay->csvs.count; i++)
        if (strcmp(replay->csvs.items[i]->title, "instr_exe") == 0)
            read_instruction_csv(&cycles, replay->csvs.items[i]);
    if (!cycles.names.count)
        read_instruction_frame(&cycles, replay_json(launch, replay, FRAME_INSTRUCTIONS));
    for (uint32_t i = 0; i < cycles.names.count; i++) {
        uint32_t scope = intern_scope(&cycles.names, i);

        if (scope && cycles.of[i] > 0)
            add_share(activity, core_kind_of(intern_text(&cycles.names, scope - 1)),
                      intern_text(&cycles.names, i), cycles.of[i] / cycles.of[scope - 1]);
    }
    activity->basis = OF_CYCLES;
    if (activity->pipes.count || strcmp(launch->schema, "simulator") == 0)
        activity->simulated = replay;
    intern_free(&cycles.names);
    free(cycles.of);
}

/* Whether it holds more than the two units, which is all that frames 6 and 8 know. */
static bool has_pipes(const struct spreads *pipes)
{
    for (size_t i = 0; i < pipes->count; i++)
        if (!text_is(pipes->items[i].name, "Cube") && !text_is(pipes->items[i].name, "Vector"))
            return true;
    return false;
}

/* The profiler divides by the task's time cut to whole microseconds, which inflates its shares. */
static void share_out_task(struct activity *activity, double task_ns)
{
    for (size_t i = 0; i < activity->busy.count; i++) {
        const struct spread *busy = &activity->busy.items[i];
        uint32_t id = intern_find(&activity->pipes.names, busy->scope, busy->name);

        if (id == INTERN_NONE || activity->pipes.items[id].count != busy->count)
            continue;
        for (size_t row = 0; row < busy->count; row++)
            activity->pipes.items[id].values[row] = busy->values[row] / task_ns;
    }
}

static void prefer_csv(struct activity *activity, struct launch *launch,
                       const struct replay *replay)
{
    static const char *const titles[] = {"PipeUtilization", NULL};
    struct activity other = {0};
    int64_t task_ns;

    loads_of_csvs(launch, replay, titles, (struct load_visitor){add_csv_load, &other});
    if (other.pipes.count) {
        if (other.basis == OF_TASK && operation_duration(launch, replay, &task_ns) && task_ns > 0)
            share_out_task(&other, (double)task_ns);
        activity_free(activity);
        activity->pipes = other.pipes;
        activity->busy = other.busy;
        activity->basis = other.basis;
    } else {
        activity_free(&other);
    }
}

/* True if it had any pipes. Otherwise only its cache counts stay, until a later one has some. */
static bool try_replay(struct activity *activity, struct launch *launch, struct replay *replay)
{
    struct activity found = {.basis = OF_BLOCK};
    struct reading reading = {&found};

    if (!replay)
        return false;
    durations_read(&reading.durations, launch, replay);
    read_frames(&reading, replay_frames(launch, replay));
    durations_free(&reading.durations);
    if (found.l2_hits + found.l2_misses == 0)
        read_cache_csv(&found, replay_csv(replay, "L2Cache"));
    if (!has_pipes(&found.pipes))
        prefer_csv(&found, launch, replay);
    if (!found.pipes.count)
        read_simulator(&found, launch, replay);
    if (found.pipes.count || found.simulated || found.l2_hits + found.l2_misses > 0 || found.odd)
        *activity = found;
    return found.pipes.count > 0;
}

void activity_read(struct activity *activity, struct launch *launch)
{
    static const char *const blocks[] = {"raw_data", "roofline", "memory_detail", "details"};
    bool is_found = false;

    *activity = (struct activity){0};
    for (size_t i = 0; launch_is_collection(launch) && i < COUNT_OF(blocks) && !is_found; i++)
        is_found = try_replay(activity, launch, launch_replay(launch, blocks[i]));
    for (struct replay *replay = launch->replays; replay && !is_found; replay = replay->next)
        is_found = try_replay(activity, launch, replay);
}

void activity_free(struct activity *activity)
{
    spreads_free(&activity->pipes);
    spreads_free(&activity->busy);
}

void activity_add_simulated(struct activity *activity, struct text core, struct text pipe,
                            int64_t busy_ns)
{
    if (activity->basis == OF_CYCLES) {
        spreads_free(&activity->pipes);
        activity->pipes = (struct spreads){0};
        activity->basis = OF_SIMULATION;
    }
    add_share(activity, core_kind_of(core), pipe, (double)busy_ns / (double)activity->span_ns);
    spreads_add(&activity->busy, core_kind_of(core), pipe, (double)busy_ns);
}

static void set_busy(struct table *table, size_t column, const struct activity *activity,
                     const struct spread *pipe)
{
    uint32_t id = intern_find(&activity->busy.names, pipe->scope, pipe->name);

    if (id != INTERN_NONE)
        reading_put(table, column, round(spread_mean(&activity->busy.items[id])));
}

static void set_lower_case(struct table *table, size_t column, struct text text)
{
    struct buffer lower = {0};

    for (size_t i = 0; i < text.size; i++)
        buffer_add_char(&lower, (char)tolower((unsigned char)text.data[i]));
    table_text(table, column, buffer_text(&lower));
    buffer_free(&lower);
}

void activity_write(const struct activity *activity, struct writer *writer)
{
    enum { CORE, PIPE, MEDIAN, MIN, MAX, BUSY, COUNT, SHARE_OF, BASIS, PIPE_ID, SIMULATED };
    const struct column columns[] = {
        [CORE] = {"core", "Cores", .key = true},
        [PIPE] = {"pipe", "Pipe", .key = true},
        [MEDIAN] = {"median", "Median", "share"},
        [MIN] = {"min", "Least", "share"},
        [MAX] = {"max", "Most", "share"},
        [BUSY] = {"busy_ns", "Busy", "ns", .help = "the mean time on one sub-core of one block",
                  .overlaps = true},
        [COUNT] = {"measured", "Measured",
                   .help = "how many sub-cores of all blocks gave a figure"},
        [SHARE_OF] = {"share_of", "Of", .detail = true},
        [BASIS] = {"basis", "Basis", .detail = true},
        [PIPE_ID] = {"pipe_id", "Pipe id", .detail = true},
        [SIMULATED] = {activity->simulated ? "simulated" : NULL, "Simulated", .detail = true},
    };
    char *title = alloc_printf("Units and pipes: %s of %s",
                               activity->basis == OF_CYCLES ? "share" : "active share",
                               basis_phrases[activity->basis]);
    const struct table_spec spec = {"pipes", title, columns, COUNT_OF(columns)};
    struct table table;

    table_open(&table, &spec, writer);
    for (uint32_t core = 0; core < CORE_KINDS; core++) {
        for (size_t i = 0; i < activity->pipes.count; i++) {
            const struct spread *pipe = &activity->pipes.items[i];

            if (pipe->scope != core)
                continue;
            table_text(&table, CORE, text_of(core_kind_names[core]));
            table_text(&table, PIPE, pipe->name);
            table_real(&table, MEDIAN, seven_digits(pipe->median));
            table_real(&table, MIN, seven_digits(pipe->min));
            table_real(&table, MAX, seven_digits(pipe->max));
            set_busy(&table, BUSY, activity, pipe);
            table_int(&table, COUNT, (int64_t)pipe->count);
            table_text(&table, SHARE_OF, text_of(basis_phrases[activity->basis]));
            table_text(&table, BASIS, text_of(basis_names[activity->basis]));
            set_lower_case(&table, PIPE_ID, pipe->name);
            table_truth(&table, SIMULATED, true);
            table_row(&table);
        }
    }
    table_finish(&table);
    free(title);
}
