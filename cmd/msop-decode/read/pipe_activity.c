#include "pipe_activity.h"

#include "base/alloc.h"
#include "block_ids.h"
#include "durations.h"
#include "hardware_names.h"
#include "memory_paths.h"
#include "memory_tables.h"
#include "operation.h"
#include "values.h"

/* One replay's figures on their way into an activity. */
struct activity_reader {
    struct activity *activity;
    struct durations durations;
    int64_t block; /* whose figures are being read */
};

/* False if it is no figure. */
static bool add_share(struct activity *activity, enum core_kind core, struct text pipe,
                      double share)
{
    /* Some releases list these for vector cores, which have neither. */
    bool is_absent =
        core == CORE_VECTOR && share == 0 && (text_is(pipe, "MTE1") || text_is(pipe, "FIXP"));

    if (is_absent || isnan(share))
        return false;
    distributions_add(&activity->pipes, core, pipe, share);
    return true;
}

/* A share of the time of one sub-core of the current block, which gives a busy time too. */
static void add_own_share(struct activity_reader *reader, struct text subcore, enum core_kind core,
                          struct text pipe, double share)
{
    double own_ns = durations_on(&reader->durations, reader->block, subcore);

    if (add_share(reader->activity, core, pipe, share) && !isnan(own_ns))
        distributions_add(&reader->activity->busy, core, pipe, share * own_ns);
}

static void add_frame_load(void *context, const struct load *load)
{
    struct activity_reader *reader = context;

    reader->block = load->block;
    if (load->group == LOAD_PIPE)
        add_own_share(reader, load->subcore, core_kind_of(load->subcore), load->name, load->value);
}

static void add_csv_load(void *context, const struct load *load)
{
    struct activity *activity = context;

    if (load->busy_pipe)
        distributions_add(&activity->busy, core_kind_of(load->subcore), text_of(load->busy_pipe),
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

static void read_memory_table(struct activity_reader *reader, const struct json *table,
                              enum core_kind op_type)
{
    struct activity *activity = reader->activity;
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
            activity->skipped += is_pipes;
        } else if (is_pipes &&
                   number_parse_real(value_of(value_under(headings, values, "active rate(%)")),
                                     &percent)) {
            add_own_share(reader, title, text_is(title, "Pipe") ? op_type : core_kind_of(title),
                          name, percent / 100);
        } else if (text_is(name, "L2 Cache Total")) {
            add_count(&activity->l2_hits, value_of(value_under(headings, values, "hit")));
            add_count(&activity->l2_misses, value_of(value_under(headings, values, "miss")));
        }
    }
}

static void read_memory_tables(struct activity_reader *reader, const struct replay *replay)
{
    int64_t ignored = 0; /* The memory page warns of these. */

    for (struct blocks each = blocks_of(replay, FRAME_TABLES, &ignored); blocks_next(&each);) {
        const struct json *tables = json_member(each.entry, "table_detail");
        enum core_kind op_type = core_kind_of(value_of(json_member(each.entry, "table_op_type")));

        reader->block = each.id;
        JSON_EACH_ITEM (table, tables)
            read_memory_table(reader, table, op_type);
    }
}

static void add_unit(struct activity_reader *reader, const struct memory_node *unit,
                     struct text family)
{
    struct text name = unit->kind == NODE_CUBE ? TEXT("Cube") : TEXT("Vector");

    reader->block = unit->block;
    add_own_share(reader, unit->kind == NODE_VECTOR1 ? TEXT("Vector1") : name,
                  text_is(family, "310P") ? CORE_WHOLE : core_kind_of(name), name, unit->active);
}

/* Frame 8 repeats what frames 6 and 9 say, so it is read only for what they lack. */
static void read_frames(struct activity_reader *reader, const struct replay *replay)
{
    struct activity *activity = reader->activity;

    loads_of_frame(replay_frames(replay), FRAME_LOAD_SHARES,
                   (struct load_visitor){add_frame_load, reader});

    bool needs_units = !activity->pipes.count;

    read_memory_tables(reader, replay);

    bool needs_cache = activity->l2_hits + activity->l2_misses == 0;
    struct memory_paths memory = memory_paths_read(needs_units || needs_cache ? replay : NULL);

    for (size_t i = 0; i < memory.node_count; i++) {
        const struct memory_node *node = &memory.nodes[i];

        if (needs_units && node->kind != NODE_L2)
            add_unit(reader, node, memory.family);
        activity->l2_hits += needs_cache ? fmax(node->hits, 0) : 0;
        activity->l2_misses += needs_cache ? fmax(node->misses, 0) : 0;
    }
    memory_paths_free(&memory);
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
        read_instruction_frame(&cycles, replay_json(replay, FRAME_INSTRUCTIONS));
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

bool pipe_is_unit(struct text pipe)
{
    return (text_take_start(&pipe, "cube") || text_take_start(&pipe, "vector")) && pipe.size == 0;
}

bool activity_has(const struct activity *activity, bool unit)
{
    for (size_t i = 0; i < activity->pipes.count; i++)
        if (pipe_is_unit(activity->pipes.items[i].name) == unit)
            return true;
    return false;
}

/* The profiler divides by the task's time cut to whole microseconds, which inflates its shares. */
static void correct_task_shares(struct activity *activity, double task_ns)
{
    for (size_t i = 0; i < activity->busy.count; i++) {
        const struct distribution *busy = &activity->busy.items[i];
        uint32_t id = intern_find(&activity->pipes.names, busy->scope, busy->name);

        if (id == INTERN_NONE || activity->pipes.items[id].count != busy->count)
            continue;
        for (size_t row = 0; row < busy->count; row++)
            activity->pipes.items[id].values[row] = busy->values[row] / task_ns;
    }
}

static void prefer_csv(struct activity *activity, const struct replay *replay)
{
    static const char *const titles[] = {"PipeUtilization", NULL};
    struct activity other = {0};
    int64_t task_ns = operation_read(replay).dur_ns;

    loads_of_csvs(replay, titles, (struct load_visitor){add_csv_load, &other});
    if (other.pipes.count) {
        if (other.basis == OF_TASK && task_ns > 0)
            correct_task_shares(&other, (double)task_ns);
        activity_free(activity);
        activity->pipes = other.pipes;
        activity->busy = other.busy;
        activity->basis = other.basis;
    } else {
        activity_free(&other);
    }
}

/* True if the replay has pipes. If not, its cache counts stay until a later replay has some. */
static bool try_replay(struct activity *activity, struct launch *launch, struct replay *replay)
{
    struct activity found = {.basis = OF_BLOCK};
    struct activity_reader reader = {&found};

    if (!replay)
        return false;
    durations_read(&reader.durations, replay);
    read_frames(&reader, replay);
    durations_free(&reader.durations);
    if (found.l2_hits + found.l2_misses == 0)
        read_cache_csv(&found, replay_csv(replay, "L2Cache"));
    if (!activity_has(&found, false))
        prefer_csv(&found, replay);
    if (!found.pipes.count)
        read_simulator(&found, launch, replay);
    if (found.pipes.count || found.simulated || found.l2_hits + found.l2_misses > 0 ||
        found.skipped)
        *activity = found;
    return found.pipes.count > 0;
}

void activity_read(struct activity *activity, struct launch *launch)
{
    static const char *const blocks[] = {"raw_data", "roofline", "memory_detail", "details"};
    bool is_found = false;

    *activity = (struct activity){0};
    for (size_t i = 0; launch_is_collection(launch) && i < COUNT_OF(blocks) && !is_found; i++)
        is_found = try_replay(activity, launch, launch_replay(launch, text_of(blocks[i])));
    for (struct replay *replay = launch->replays; replay && !is_found; replay = replay->next)
        is_found = try_replay(activity, launch, replay);
}

void activity_free(struct activity *activity)
{
    distributions_free(&activity->pipes);
    distributions_free(&activity->busy);
}

void activity_add_simulated(struct activity *activity, struct text core, struct text pipe,
                            int64_t busy_ns)
{
    if (activity->basis == OF_CYCLES) {
        distributions_free(&activity->pipes);
        activity->basis = OF_SIMULATION;
    }
    add_share(activity, core_kind_of(core), pipe, (double)busy_ns / (double)activity->span_ns);
    distributions_add(&activity->busy, core_kind_of(core), pipe, (double)busy_ns);
}
