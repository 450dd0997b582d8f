/* npu-decode: decodes the databases of torch_npu and msprof into streams of events. */
#include "base/error.h"
#include "cli/options.h"
#include "decode/ascend.h"
#include "decode/formats.h"
#include "decode/operands.h"
#include "decode/range_names.h"
#include "host.h"
#include "io/progress.h"
#include "stream/lacks.h"
#include "stream/notes.h"
#include "tasks.h"

static struct settings settings = {.memory = DEFAULT_MEMORY};
static const char *output;

static const struct option options[] = {
    OPTION_FLAG(0, "shapes", &settings.shapes, "give operators the shapes that PyTorch recorded"),
    OPTION_FLAG(0, "python", &settings.python, "decode Python frames too"),
    OPTION_FLAG(0, "api", &settings.api, "decode calls to CANN and the task queue too"),
    OPTION_RAW_NAMES(&settings.raw_names),
    OPTION_MEMORY(&settings.memory),
    OPTION_OUTPUT(&output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "npu-decode",
    .operands = "[DATABASE...]",
    .summary = "Decode operators, MSTX ranges, kernels and collectives from the SQLite database of "
               "torch_npu or msprof, plain or gzipped.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "npu-decode ascend_pytorch_profiler_0.db | kern-attr | fmt-table\n"
                "npu-decode --shapes ascend_pytorch_profiler_0.db -o run.ndjson",
};

/* A session that was not stopped has no end. */
static void visit_session(void *context, const struct sql_row *row)
{
    for (size_t column = 0; column < 2; column++)
        if (sql_int_or(row, column, 0) > 0)
            profile_time(context, row, column);
}

/* A database of several ranks is that of none. */
static void visit_rank(void *context, const struct sql_row *row)
{
    int64_t *rank = context, found = sql_int_or(row, 0, -1);

    *rank = row->number == 1 || *rank == found ? found : -1;
}

struct chip {
    int64_t device;
    struct buffer name;
};

static void visit_chip(void *context, const struct sql_row *row)
{
    struct chip *chip = context;

    if (sql_int_or(row, 0, -1) == chip->device && chip->name.size == 0)
        buffer_add(&chip->name, sql_text(row, 1));
}

/* torch_npu's database is msprof's with the framework's tables, of which it omits empty ones. */
static const char *producer_of(struct database *database)
{
    return database_has_table(database, "PYTORCH_API") || database_has_table(database, "STEP_TIME")
               ? "torch_npu"
               : "msprof";
}

static void write_metadata(struct profile *profile, struct writer *writer)
{
    int64_t rank = -1;

    DATABASE_SCAN(&profile->database, "RANK_DEVICE_MAP", visit_rank, &rank, "rankId");
    writer_start(writer, KIND_PROFILE);
    writer_string(writer, "type", producer_of(&profile->database));
    writer_int(writer, "origin_ns", profile->first_ns);
    writer_int(writer, "dur_ns", profile->last_ns - profile->first_ns);
    if (rank >= 0)
        writer_int(writer, "rank", rank);
    writer_string(writer, "vendor", "Ascend");
    writer_unit(writer, "NPU");
    if (profile->has_frames)
        writer_true(writer, "python_frames");
    lacks_write(writer, profile->has_shapes, false);
    writer_finish(writer);

    for (uint32_t i = 0; i < profile->devices.count; i++) {
        struct chip chip = {id_of_number(&profile->devices, i)};

        DATABASE_SCAN(&profile->database, "NPU_INFO", visit_chip, &chip, "id", "name");
        writer_start(writer, KIND_DEVICE);
        writer_int(writer, "id", chip.device);
        if (chip.name.size)
            writer_text(writer, "name", buffer_text(&chip.name));
        writer_string(writer, "vendor", "Ascend");
        writer_finish(writer);
        buffer_free(&chip.name);
    }
}

static void write_notes(const struct profile *profile, struct writer *writer)
{
    ascend_note_not_work(writer, profile->not_work);
    event_writer_note_no_launch(&profile->events, writer);
    warn_of_count(writer, "unnamed_kernels", profile->unnamed_kernels,
                  "left out: %lld computing task%s, since the database has no COMPUTE_TASK_INFO to "
                  "tell which are kernels; record again at Level1");
    warn_of_count(writer, "missing_names", profile->strings.misses,
                  "%lld missing name%s, which the table STRING_IDS lacks");
}

static void name_thread(void *context, const struct event *event, struct writer *writer)
{
    const struct profile *profile = context;
    uint64_t id = (uint64_t)id_of_number(&profile->threads, event->thread);

    writer_int(writer, "pid", (int64_t)(id >> 32));
    writer_int(writer, "tid", (uint32_t)id);
}

static void describe(void *context, const struct event *event, struct text members,
                     struct writer *writer)
{
    (void)context, (void)event;
    writer_members(writer, members);
}

static void open_database(struct database *database, const char *path)
{
    struct input input;

    input_open(&input, path);

    struct sniffed found = sniff(&input);

    if (found.format != FORMAT_SQLITE)
        sniff_refuse(&input, "a database of torch_npu or msprof",
                     "name an ascend_pytorch_profiler*.db or msprof_*.db");
    database_open(database, 1, &input, "export the profile again");
    input_close(&input);
    if (!database_has_table(database, "STRING_IDS") && !database_has_table(database, "CANN_API"))
        die("%s: is %s, and has no table STRING_IDS; give it to prof-decode, or name an "
            "ascend_pytorch_profiler*.db or msprof_*.db",
            input.name, found.description);
}

static void decode(const char *path, struct writer *writer)
{
    static const struct event_hooks hooks = {NULL, name_thread, describe};
    struct profile profile = {&settings, .first_ns = TIME_LIMIT};
    struct database *database = &profile.database;

    writer_begin(writer, text_of(input_name_of(path)));
    open_database(database, path);
    string_table_init(&profile.strings, database, "STRING_IDS", "value");
    event_writer_init(&profile.events, (size_t)settings.memory / 4 * 3);
    profile.events.only_unjoined_calls = true;

    progress_begin("reading", database->name,
                   database_estimate_rows(database, "TASK") +
                       database_estimate_rows(database, "PYTORCH_API") +
                       database_estimate_rows(database, "CANN_API"));
    DATABASE_SCAN(database, "SESSION_TIME_INFO", visit_session, &profile, "startTimeNs",
                  "endTimeNs");
    tasks_read(&profile);
    host_read(&profile);
    event_writer_join(&profile.events, NULL, NULL);

    profile.first_ns = profile.events.origin_ns = number_min(profile.first_ns, profile.last_ns);
    write_metadata(&profile, writer);
    write_notes(&profile, writer);
    event_writer_emit(&profile.events, database->name, &hooks, &profile, writer);

    event_writer_free(&profile.events);
    string_table_free(&profile.strings);
    intern_free(&profile.threads);
    intern_free(&profile.devices);
    buffer_free(&profile.members);
    buffer_free(&profile.scratch);
    database_close(database);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    decode_operands(paths, output, decode);
    return 0;
}
