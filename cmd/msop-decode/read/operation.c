#include "operation.h"

#include <ctype.h>

#include "durations.h"
#include "hardware_names.h"
#include "values.h"

/* The profiler's own threshold, as a share of the rated clock. */
#define THROTTLED_AT 0.95

static const struct {
    const char *key, *heading;
} places[OP_FIELDS] = {
    [OP_NAME] = {"name", "Op Name"},           [OP_SOC] = {"soc", "Soc"},
    [OP_TYPE] = {"op_type", "Op Type"},        [OP_DURATION] = {"duration", "Task Duration(us)"},
    [OP_BLOCKS] = {"block_dim", "Block Dim"},  [OP_MIX_BLOCKS] = {"mix_block_dim", "Mix Block Dim"},
    [OP_DEVICE] = {"device_id", "Device Id"},  [OP_PID] = {"pid", "Pid"},
    [OP_CLOCK] = {"cur_freq", "Current Freq"}, [OP_RATED] = {"rated_freq", "Rated Freq"},
};

/* Older frames lack some fields that the CSV file beside them has. */
static struct operation read_fields(const struct replay *replay, const struct json *frame)
{
    const struct csv *csv = replay_csv(replay, "OpBasicInfo");
    struct operation op = {0};

    for (size_t i = 0; i < OP_FIELDS; i++) {
        const struct json *stored = json_member(frame, places[i].key);
        struct text text = value_of(stored).size ? value_text(stored, replay->arena) : TEXT("");

        if (value_is_missing(text) && csv && csv->row_count)
            text = csv_cell(csv, 0, csv_column(csv, places[i].heading));
        op.fields[i] = value_is_missing(text) ? TEXT("") : text_trim(text);
        op.is_known |= op.fields[i].size > 0;
    }

    struct text type = op.fields[OP_TYPE];

    op.is_mix =
        type.size ? text_take_start(&type, "mix") : json_member(frame, "mix_block_detail") != NULL;
    op.has_duration = value_micros(op.fields[OP_DURATION], &op.dur_ns);
    op.dur_ns = op.has_duration ? op.dur_ns : 0;
    op.has_clock = number_parse_real(op.fields[OP_CLOCK], &op.clock_mhz) && op.clock_mhz > 0 &&
                   number_parse_real(op.fields[OP_RATED], &op.rated_mhz) && op.rated_mhz > 0;
    op.is_throttled = op.has_clock && op.clock_mhz <= THROTTLED_AT * op.rated_mhz;
    return op;
}

struct operation operation_read(const struct replay *replay)
{
    return read_fields(replay, replay_json(replay, FRAME_BASIC));
}

static int64_t has_frame(struct replay *replay)
{
    return replay_json(replay, FRAME_BASIC) != NULL;
}

struct operation operation_read_quickly(struct launch *launch)
{
    for (const struct replay *replay = launch->replays; replay; replay = replay->next) {
        struct operation operation = read_fields(replay, NULL);

        if (operation.is_known)
            return operation;
    }
    return operation_read(launch_best(launch, "details *", has_frame));
}

static int64_t score(struct replay *replay)
{
    struct durations durations;

    durations_read(&durations, replay);

    int64_t points = has_frame(replay) + 2 * (int64_t)durations.count;

    durations_free(&durations);
    return operation_read(replay).is_known ? points + INT32_MAX : points;
}

struct replay *operation_replay(struct launch *launch)
{
    return launch_best(launch, DETAILS_BLOCKS, score);
}

static bool is_ever_positive(const struct csv *csv, const char *heading)
{
    size_t column = csv ? csv_column(csv, heading) : NO_SUCH_COLUMN;
    double value;

    for (size_t row = 0; column != NO_SUCH_COLUMN && row < csv->row_count; row++)
        if (number_parse_real(csv_cell(csv, row, column), &value) && value > 0)
            return true;
    return false;
}

/* A 950 runs vector code in two ways, and only this CSV tells them apart. */
static const char *vector_kind(const struct replay *replay)
{
    const struct csv *csv = replay_csv(replay, "ArithmeticUtilization");
    bool is_simd = is_ever_positive(csv, "aiv_vec_vf_ratio");

    if (is_ever_positive(csv, "aiv_vec_simt_vf_ratio"))
        return is_simd ? "vector-hybrid" : "vector-simt";
    return is_simd ? "vector-simd" : "vector";
}

const char *operation_kind(const struct operation *operation, const struct replay *replay)
{
    enum core_kind core = core_kind_of(operation->fields[OP_TYPE]);

    if (operation->is_mix)
        return "mix";
    return core == CORE_VECTOR ? vector_kind(replay) : core == CORE_CUBE ? "cube" : NULL;
}

struct text kernel_stem(struct text name)
{
    enum { HASH_DIGITS = 32 };

    for (size_t i = 0, digits = 0; i <= name.size; i++) {
        if (i < name.size && isxdigit((unsigned char)name.data[i]))
            digits++;
        else if (digits == HASH_DIGITS && i > digits && name.data[i - digits - 1] == '_')
            return (struct text){name.data, i - digits - 1};
        else
            digits = 0;
    }
    return name;
}
