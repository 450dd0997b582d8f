#include "compute_loads.h"

#include "base/alloc.h"
#include "block_ids.h"
#include "operation.h"
#include "values.h"

/* An unmeasured figure is written as 0, of about 2^64 cycles. */
#define UNMEASURED_CYCLES 1e19

enum stored_unit { UNIT_MICROS, UNIT_INSTRUCTIONS, UNIT_BYTES, UNIT_PERCENT, UNIT_OPERATIONS };

const char *const basis_names[] = {"block", "task", "simulation", "cycles"};
const char *const basis_phrases[] = {"the core's own time", "the task's time", "the simulated time",
                                     "the core's instruction cycles"};

static enum load_group group_of_share(struct text name)
{
    if (name_mentions(name, "wait"))
        return LOAD_WAIT;
    return name_mentions(name, "cflt") || name_mentions(name, "conflict") ? LOAD_CONFLICT
                                                                          : LOAD_BREAKDOWN;
}

/* False only for a text that is neither a number nor a way of saying that there is none. */
static bool read_figure(struct text text, double *figure)
{
    *figure = NAN;
    return value_is_missing(text) || number_parse_real(text_trim(text), figure);
}

/* The profiler's shares can pass 1, but one far above it is a percentage, or damage. */
static bool is_possible(const struct load *load)
{
    enum { MOST_SHARE = 4 };

    return load->group == LOAD_COUNTER || !(load->value < 0 || load->value > MOST_SHARE);
}

static void make_share(struct load *load, double whole, double cycles)
{
    load->value = cycles > UNMEASURED_CYCLES ? NAN : load->value / whole;
    load->cycles = cycles > UNMEASURED_CYCLES ? NAN : cycles;
    load->basis = OF_BLOCK;
    load->group = group_of_share(load->name);
    if (name_mentions(load->name, "all active") || name_mentions(load->name, "all_active")) {
        enum core_kind unit = core_kind_of(load->name);

        if (unit == CORE_WHOLE) /* Early names leave it to the sub-core. */
            unit = core_kind_of(load->subcore);
        load->name = unit == CORE_CUBE ? TEXT("Cube") : TEXT("Vector");
        load->group = LOAD_PIPE;
    }
}

static void make_counter(struct load *load, int64_t unit)
{
    static const char *const names[] = {[UNIT_MICROS] = "ns",
                                        [UNIT_INSTRUCTIONS] = "instructions",
                                        [UNIT_BYTES] = "bytes",
                                        [UNIT_OPERATIONS] = "operations"};

    load->group = LOAD_COUNTER;
    load->unit = unit >= 0 && unit < (int64_t)COUNT_OF(names) ? names[unit] : NULL;
    if (unit == UNIT_MICROS)
        load->value = round(load->value * 1000);
}

static bool read_row(const struct json *row, enum frame_type type, struct load *load,
                     struct buffer *scratch)
{
    const struct json *nested = json_member(row, "data_detail"), *figure = nested ? nested : row;
    double cycles = NAN;
    int64_t unit;

    load->name = json_text(json_member(figure, "name"), scratch);
    load->subcore = value_of(json_member(row, "block_type"));
    if (!load->name.size || !json_int(json_member(figure, "unit"), &unit) ||
        !read_figure(value_of(json_member(figure, "value")), &load->value) ||
        !read_figure(value_of(json_member(row, "origin_value")), &cycles))
        return false;
    if (unit == UNIT_PERCENT)
        make_share(load, 100, cycles);
    else if (nested && type == FRAME_LOAD_SHARES) /* The earliest label a fraction as a count. */
        make_share(load, 1, cycles);
    else
        make_counter(load, unit);
    return is_possible(load);
}

int64_t loads_of_frame(struct frames *frames, enum frame_type type, struct load_visitor visitor)
{
    const struct json *rows = json_member(frames_json(frames, type), "subblock_detail");
    struct block_ids ids = {0};
    struct buffer scratch = {0};
    struct json_parser parser = {0};
    int64_t skipped = 0;

    JSON_EACH_UNFOLDED (row, rows, &parser) {
        struct load load = {.cycles = NAN};

        if (read_row(row, type, &load, &scratch)) {
            load.block = block_of_row(&ids, json_member(row, "block_id"));
            visitor.visit(visitor.context, &load);
        } else {
            skipped++;
        }
    }
    json_parser_free(&parser);
    buffer_free(&scratch);
    return skipped;
}

static bool ends_in(struct text text, const char *ending)
{
    return text_take_ending(&text, ending);
}

/* The name that the frames have for a unit or pipe, or NULL. */
static const char *pipe_named(struct text stem)
{
    static const char *const names[][2] = {
        {"cube", "Cube"}, {"vec", "Vector"}, {"scalar", "Scalar"}, {"mte1", "MTE1"},
        {"mte2", "MTE2"}, {"mte3", "MTE3"},  {"fixpipe", "FIXP"}};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (stem.size == strlen(names[i][0]) && ends_in(stem, names[i][0]))
            return names[i][1];
    return NULL;
}

/* Fills in what a column's figures have in common. Without a name, it holds none. */
static struct load describe_column(struct text header, enum basis basis)
{
    struct load load = {.name = header, .group = LOAD_COUNTER, .cycles = NAN};

    if (!text_take_start(&load.name, "aic_") && !text_take_start(&load.name, "aiv_")) {
        load.name.size = 0;
    } else if (text_take_ending(&load.name, "_ratio")) {
        const char *pipe = pipe_named(load.name);

        load.group = pipe ? LOAD_PIPE : group_of_share(load.name);
        load.name = pipe ? text_of(pipe) : load.name;
        load.basis = basis;
    } else {
        struct text stem = load.name;

        load.unit = text_take_ending(&load.name, "(us)")     ? "ns"
                    : text_take_ending(&load.name, "(GB/s)") ? "GiB/s"
                    : ends_in(header, "_rate")               ? "share"
                    : ends_in(header, "_cycles")             ? "cycles"
                    : ends_in(header, "_fops")               ? "operations"
                    : ends_in(header, "instr_number")        ? "instructions"
                                                             : NULL;
        load.busy_pipe = text_take_ending(&stem, "_time(us)") ? pipe_named(stem) : NULL;
    }
    return load;
}

static int64_t visit_rows(const struct csv *csv, const struct load *columns,
                          struct load_visitor visitor)
{
    size_t block = csv_column(csv, "block_id"), subcore = csv_column(csv, "sub_block_id");
    int64_t skipped = 0;

    for (size_t row = 0; row < csv->row_count; row++) {
        for (size_t column = 0; column < csv->column_count; column++) {
            struct load load = columns[column];

            if (!load.name.size)
                continue;
            if (!read_figure(csv_cell(csv, row, column), &load.value) || !is_possible(&load)) {
                skipped++;
            } else if (!isnan(load.value)) {
                if (ends_in(csv_header(csv, column), "(us)"))
                    load.value = round(load.value * 1000);
                if (!number_parse_int(csv_cell(csv, row, block), &load.block))
                    load.block = (int64_t)row;
                load.subcore = csv_cell(csv, row, subcore);
                visitor.visit(visitor.context, &load);
            }
        }
    }
    return skipped;
}

static bool has_both_kinds(const struct csv *csv)
{
    size_t subcore = csv_column(csv, "sub_block_id");
    bool has[CORE_KINDS] = {false};

    for (size_t row = 0; row < csv->row_count && !(has[CORE_CUBE] && has[CORE_VECTOR]); row++)
        has[core_kind_of(csv_cell(csv, row, subcore))] = true;
    return has[CORE_CUBE] && has[CORE_VECTOR];
}

int64_t loads_of_csvs(const struct replay *replay, const char *const *titles,
                      struct load_visitor visitor)
{
    struct intern seen = {0};
    int64_t skipped = 0;

    for (; *titles; titles++) {
        const struct csv *csv = replay_csv(replay, *titles);

        if (!csv || !csv->row_count)
            continue;

        /* For a mix kernel, and no other, the profiler divides by the whole task. */
        bool is_mix = has_both_kinds(csv) || operation_read(replay).is_mix;
        struct load *columns = alloc_zeroed(csv->column_count, sizeof *columns);

        for (size_t i = 0; i < csv->column_count; i++)
            if (is_first_time(&seen, csv_header(csv, i)))
                columns[i] = describe_column(csv_header(csv, i), is_mix ? OF_TASK : OF_BLOCK);
        skipped += visit_rows(csv, columns, visitor);
        free(columns);
    }
    intern_free(&seen);
    return skipped;
}

int64_t loads_visit(struct load_source source, struct load_visitor visitor)
{
    static const char *const titles[] = {"PipeUtilization", "ArithmeticUtilization",
                                         "ResourceConflictRatio", NULL};

    if (source.uses_csvs)
        return loads_of_csvs(source.replay, titles, visitor);

    struct frames *frames = replay_frames(source.replay);
    int64_t skipped = loads_of_frame(frames, FRAME_LOAD_SHARES, visitor);

    return skipped + loads_of_frame(frames, FRAME_LOAD_COUNTS, visitor);
}

static void count_load(void *count, const struct load *load)
{
    (void)load;
    ++*(int64_t *)count;
}

/* Figures that make no sense count a little, so that they are warned of if there are no others. */
static int64_t score(struct load_source source)
{
    int64_t count = 0, skipped = loads_visit(source, (struct load_visitor){count_load, &count});

    return 2 * count + (skipped > 0);
}

static int64_t score_csvs(struct replay *replay)
{
    return score((struct load_source){replay, true});
}

static int64_t score_frames(struct replay *replay)
{
    return score((struct load_source){replay, false});
}

struct load_source loads_choose(struct launch *launch)
{
    struct replay *replay = launch_best(launch, DETAILS_BLOCKS, score_csvs);

    if (replay)
        return (struct load_source){replay, true};
    return (struct load_source){launch_best(launch, DETAILS_BLOCKS, score_frames)};
}
