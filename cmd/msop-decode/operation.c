#include "operation.h"

#include <ctype.h>
#include <strings.h>

#include "durations.h"
#include "loads.h"

/* The profiler's own threshold, as a share of the rated clock. */
#define THROTTLED_AT 0.95

enum {
    NAME,
    SOC,
    TYPE,
    KIND,
    DURATION,
    BLOCKS,
    MIX_BLOCKS,
    DEVICE,
    PID,
    CLOCK,
    RATED,
    THROTTLED,
    STEM,
    CORE_TYPE,
    SIMULATED
};

static const struct {
    const char *key, *heading;
} places[] = {
    [NAME] = {"name", "Op Name"},           [SOC] = {"soc", "Soc"},
    [TYPE] = {"op_type", "Op Type"},        [DURATION] = {"duration", "Task Duration(us)"},
    [BLOCKS] = {"block_dim", "Block Dim"},  [MIX_BLOCKS] = {"mix_block_dim", "Mix Block Dim"},
    [DEVICE] = {"device_id", "Device Id"},  [PID] = {"pid", "Pid"},
    [CLOCK] = {"cur_freq", "Current Freq"}, [RATED] = {"rated_freq", "Rated Freq"},
};

/* Either may be NULL. Older frames lack some facts that the CSV beside them has. */
struct origin {
    const struct json *frame;
    const struct csv *csv;
};

static struct origin origin_of(struct launch *launch, const struct replay *replay)
{
    const struct csv *csv = replay_csv(replay, "OpBasicInfo");

    return (struct origin){replay_json(launch, replay, FRAME_BASIC),
                           csv && csv->row_count ? csv : NULL};
}

static struct text fact(struct origin origin, size_t which)
{
    struct text text = value_of(json_member(origin.frame, places[which].key));

    if (value_is_missing(text) && origin.csv)
        text = csv_cell(origin.csv, 0, csv_column(origin.csv, places[which].heading));
    return value_is_missing(text) ? TEXT("") : text_trim(text);
}

bool operation_is_known(struct launch *launch, const struct replay *replay)
{
    struct origin origin = origin_of(launch, replay);

    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (places[i].key && fact(origin, i).size)
            return true;
    return false;
}

static int64_t score(struct launch *launch, struct replay *replay)
{
    struct durations durations;
    int64_t points = replay_json(launch, replay, FRAME_BASIC) != NULL;

    durations_read(&durations, launch, replay);
    points += 2 * (int64_t)durations.count;
    durations_free(&durations);
    return operation_is_known(launch, replay) ? points + INT32_MAX : points;
}

struct replay *operation_replay(struct launch *launch)
{
    return launch_best(launch, DETAILS_BLOCKS, score);
}

bool operation_is_mix(struct launch *launch, const struct replay *replay)
{
    struct origin origin = origin_of(launch, replay);
    struct text type = fact(origin, TYPE);

    if (!type.size)
        return json_member(origin.frame, "mix_block_detail") != NULL;
    return type.size >= 3 && strncasecmp(type.data, "mix", 3) == 0;
}

bool operation_duration(struct launch *launch, const struct replay *replay, int64_t *nanos)
{
    return value_micros(fact(origin_of(launch, replay), DURATION), nanos);
}

bool operation_clock(struct launch *launch, const struct replay *replay, struct clock_rate *clock)
{
    struct origin origin = origin_of(launch, replay);

    if (!number_parse_real(fact(origin, CLOCK), &clock->current_mhz) ||
        !number_parse_real(fact(origin, RATED), &clock->rated_mhz))
        return false;
    clock->is_throttled = clock->current_mhz <= THROTTLED_AT * clock->rated_mhz;
    return clock->current_mhz > 0 && clock->rated_mhz > 0;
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

static const char *kernel_kind(struct launch *launch, const struct replay *replay, struct text type)
{
    enum core_kind core = core_kind_of(type);

    if (operation_is_mix(launch, replay))
        return "mix";
    return core == CORE_VECTOR ? vector_kind(replay) : core == CORE_CUBE ? "cube" : NULL;
}

/* The compiler names a kernel NAME_HASH_TILING, and a rebuild can change all but the NAME. */
static struct text stem_of(struct text name)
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

static void set_facts(struct table *table, struct origin origin, const char *folder_kernel)
{
    struct buffer scratch = {0};
    int64_t nanos;

    for (size_t i = NAME; i <= TYPE; i++) {
        const struct json *stored = json_member(origin.frame, places[i].key);
        struct text text =
            value_is_missing(value_of(stored)) ? fact(origin, i) : json_text(stored, &scratch);

        if (i == NAME) {
            text = text.size || !folder_kernel ? text : text_of(folder_kernel);
            table_text_if_any(table, STEM, stem_of(text));
        }
        table_text_if_any(table, i, text);
    }
    if (value_micros(fact(origin, DURATION), &nanos))
        table_int(table, DURATION, nanos);
    else if (fact(origin, DURATION).size)
        writer_warning(table->writer, "odd_values",
                       "the task's duration, '%.*s', is no time and is left out",
                       TEXT_BRIEF(fact(origin, DURATION)));
    for (size_t i = BLOCKS; i <= RATED; i++)
        if (!text_is(fact(origin, i), "-1"))
            table_set_value(table, i, fact(origin, i));
    buffer_free(&scratch);
}

void operation_write(const struct section *section, const struct replay *replay,
                     const struct activity *activity)
{
    struct origin origin = origin_of(section->launch, replay);
    const char *kind = kernel_kind(section->launch, replay, fact(origin, TYPE));
    struct clock_rate clock;
    bool has_clock = operation_clock(section->launch, replay, &clock);
    const struct column columns[] = {
        [NAME] = {"name", "Kernel", .key = true},
        [SOC] = {"soc", "Chip"},
        [TYPE] = {"op_type", "Type"},
        [KIND] = {"kernel_kind", "Kind", .detail = !kind || text_is(fact(origin, TYPE), kind)},
        [DURATION] = {"dur_ns", "Duration", "ns"},
        [BLOCKS] = {"block_dim", "Blocks"},
        [MIX_BLOCKS] = {"mix_block_dim", "Vector blocks"},
        [DEVICE] = {"device", "Device"},
        [PID] = {"process", "Process", .detail = true},
        [CLOCK] = {"clock_mhz", "Clock", "MHz"},
        [RATED] = {"rated_mhz", "Rated clock", "MHz"},
        [THROTTLED] = {"throttled", "Throttled", .help = "the clock is at most 95% of its rating",
                       .detail = true},
        [STEM] = {"stem", "Stem", .help = "the name without what a rebuild changes",
                  .detail = true},
        [CORE_TYPE] = {"core_type", "Cores", .detail = true},
        [SIMULATED] = {activity->simulated ? "simulated" : NULL, "Simulated"},
    };
    const struct table_spec spec = {"op", "Operator", columns, COUNT_OF(columns), .layout = "card"};
    struct table table;

    table_open(&table, &spec, section->writer);
    if (activity->span_ns > 0)
        table_int(&table, DURATION, activity->span_ns);
    set_facts(&table, origin, section->launch->kernel);
    if (kind)
        table_text(&table, KIND, text_of(kind));
    table_text_if_any(&table, CORE_TYPE,
                      kind ? (struct text){kind, strcspn(kind, "-")} : fact(origin, TYPE));
    if (has_clock)
        table_truth(&table, THROTTLED, clock.is_throttled);
    table_truth(&table, SIMULATED, true);
    table_row(&table);
    table_finish(&table);
}
