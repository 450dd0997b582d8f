/* The CSV files of one process share the start of their names. A header says what a file holds. */
#include "base/alloc.h"
#include "base/error.h"
#include "base/intmap.h"
#include "decode/csv.h"
#include "decode/formats.h"
#include "io/progress.h"
#include "readers.h"

#define USE_ORIGINAL "use the file as rocprofv3 wrote it"

/* clang-format off */
enum column {
    GUID, CORRELATION, START, END, CATEGORY, FUNCTION, PID, TID, KERNEL, AGENT, QUEUE, STREAM, GRID,
    GRID_Y, GRID_Z, BLOCK, BLOCK_Y, BLOCK_Z, DIRECTION, FROM, TO, NODE, LOGICAL_NODE, AGENT_TYPE,
    NAME, PRODUCT, UNITS, WAVE, COUNTER, CALLS, COLUMN_COUNT
};
/* clang-format on */

static const char *const headings[COLUMN_COUNT] = {
    [GUID] = "Guid",
    [CORRELATION] = "Correlation_Id",
    [START] = "Start_Timestamp",
    [END] = "End_Timestamp",
    [CATEGORY] = "Domain",
    [FUNCTION] = "Function",
    [PID] = "Process_Id",
    [TID] = "Thread_Id",
    [KERNEL] = "Kernel_Name",
    [AGENT] = "Agent_Id",
    [QUEUE] = "Queue_Id",
    [STREAM] = "Stream_Id",
    [GRID] = "Grid_Size_X",
    [GRID_Y] = "Grid_Size_Y",
    [GRID_Z] = "Grid_Size_Z",
    [BLOCK] = "Workgroup_Size_X",
    [BLOCK_Y] = "Workgroup_Size_Y",
    [BLOCK_Z] = "Workgroup_Size_Z",
    [DIRECTION] = "Direction",
    [FROM] = "Source_Agent_Id",
    [TO] = "Destination_Agent_Id",
    [NODE] = "Node_Id",
    [LOGICAL_NODE] = "Logical_Node_Id",
    [AGENT_TYPE] = "Agent_Type",
    [NAME] = "Name",
    [PRODUCT] = "Product_Name",
    [UNITS] = "Cu_Count",
    [WAVE] = "Wave_Front_Size",
    [COUNTER] = "Counter_Name",
    [CALLS] = "Calls",
};

/* A spreadsheet keeps 15 digits. So many longer times would hardly all end in 0 by chance. */
#define SIXTEEN_DIGITS INT64_C(1000000000000000)
enum { TELLING_TIMES = 6, PROGRESS_ROWS = 4096 };

struct reader {
    struct recording *recording;
    struct intern guids;      /* `rocpd convert` can put several processes in one file */
    struct intmap pids, gpus; /* by the number of a guid: its process, and its count of GPUs */
    struct intmap logical_nodes, nodes; /* to devices; negative for a CPU */
    bool has_trace;

    /* Of the current file. */
    struct csv_rows rows;
    size_t places[COLUMN_COUNT];
    int64_t long_times, round_times;
};

static bool has(const struct reader *reader, enum column column)
{
    return reader->places[column] != NO_SUCH_COLUMN;
}

static struct text cell(const struct reader *reader, enum column column)
{
    return has(reader, column) ? reader->rows.cells[reader->places[column]] : TEXT("");
}

static _Noreturn void refuse_cell(const struct reader *reader, enum column column,
                                  const char *fault)
{
    const char *path = reader->rows.input->name;

    if (!has(reader, column))
        die("%s: has no column %s; " USE_ORIGINAL, path, headings[column]);
    die("%s: line %lld: %s '%.*s' %s; " USE_ORIGINAL, path, (long long)reader->rows.line,
        headings[column], TEXT_BRIEF(cell(reader, column)), fault);
}

static int64_t number(const struct reader *reader, enum column column)
{
    struct text text = text_trim(cell(reader, column));
    int64_t value;
    double real;

    if (text_all_digits(text) && number_parse_int(text, &value) && value <= LATEST_NS)
        return value;
    if (text_find(text, TEXT("E+")) ||
        (text_find(text, TEXT("e")) && number_parse_real(text, &real)))
        refuse_cell(reader, column, "was rounded, as a spreadsheet does");
    refuse_cell(reader, column, "is not a whole number up to 4e18, in digits without separators");
}

static int64_t number_or(const struct reader *reader, enum column column, int64_t fallback)
{
    return cell(reader, column).size ? number(reader, column) : fallback;
}

static struct interval interval_of_cells(struct reader *reader)
{
    int64_t start = number(reader, START), end = number(reader, END);

    if (end < start / 9)
        refuse_cell(reader, END, "is cut short");
    if (start >= SIXTEEN_DIGITS) {
        reader->long_times += 2;
        reader->round_times += (start % 10 == 0) + (end % 10 == 0);
    }
    return (struct interval){start, end};
}

static uint32_t process_of_row(struct reader *reader)
{
    return intern_add(&reader->guids, 0, cell(reader, GUID));
}

static struct sort_key correlation_of_row(struct reader *reader)
{
    return (struct sort_key){number(reader, CORRELATION), process_of_row(reader)};
}

static void read_agent(struct reader *reader)
{
    struct text type = cell(reader, AGENT_TYPE);
    int64_t index = -1;

    if (text_take_start(&type, "GPU")) {
        index = recording_device(reader->recording,
                                 (*intmap_add(&reader->gpus, process_of_row(reader)))++, true);
        recording_name_device(reader->recording, index, cell(reader, PRODUCT), cell(reader, NAME));
        reader->recording->gpu.devices[index].compute_units = number_or(reader, UNITS, 0);
        reader->recording->gpu.devices[index].wave_size = number_or(reader, WAVE, 0);
    }
    *intmap_add(&reader->nodes, (uint64_t)number(reader, NODE)) = index;
    *intmap_add(&reader->logical_nodes, (uint64_t)number(reader, LOGICAL_NODE)) = index;
}

/* "GPU 0" counts GPUs. "Agent 2" and "2" are a logical node, or else a node; CPUs come first. */
static int64_t device_of(struct reader *reader, enum column column)
{
    struct text text = text_trim(cell(reader, column));
    bool counts_gpus = text_take_start(&text, "GPU");
    int64_t id;

    if (text_take_start(&text, "CPU"))
        return -1;
    text_take_start(&text, "Agent");
    if (!number_parse_int(text_trim(text), &id))
        refuse_cell(reader, column, "is not an agent");

    const int64_t *known = intmap_find(&reader->logical_nodes, (uint64_t)id);

    if (!known)
        known = intmap_find(&reader->nodes, (uint64_t)id);
    return known && !counts_gpus ? *known : recording_device(reader->recording, id, counts_gpus);
}

/* The older layout has no streams, and a hardware queue is the nearest thing. */
static struct work work_of_row(struct reader *reader)
{
    struct work work = {KIND_KERNEL, .time = interval_of_cells(reader), .bytes = -1};

    work.correlation = correlation_of_row(reader);
    work.stream = number_or(reader, has(reader, STREAM) ? STREAM : QUEUE, -1);
    return work;
}

static void read_kernel(struct reader *reader)
{
    struct work work = work_of_row(reader);
    struct work_size size = {.counts_threads = true};
    bool has_size = settings.grid && has(reader, GRID);

    work.name = cell(reader, KERNEL);
    work.device = device_of(reader, AGENT);
    for (enum column i = 0; has_size && i < 3; i++) {
        size.grid[i] = number_or(reader, GRID + i, 1);
        size.block[i] = number_or(reader, BLOCK + i, 1);
    }
    recording_add_work(reader->recording, &work, has_size ? &size : NULL);
}

static void read_copy(struct reader *reader)
{
    struct work work = work_of_row(reader);
    int64_t from = device_of(reader, FROM), to = device_of(reader, TO);

    work_set_copy(&work, cell(reader, DIRECTION), from, to);
    recording_add_work(reader->recording, &work, NULL);
}

static void read_call(struct reader *reader)
{
    struct host_event event = {host_sort_of(text_trim(cell(reader, CATEGORY))),
                               .name = cell(reader, FUNCTION)};
    int64_t pid = number(reader, PID), *known = intmap_add(&reader->pids, process_of_row(reader));

    if (*known && *known != pid)
        refuse_cell(reader, PID, "is a second process, and ids are unique only within one");
    *known = pid;
    if (event.sort != HOST_RANGE)
        event.name = text_trim(event.name);
    if (!host_sort_is_range(event.sort))
        event.call = recording_call(reader->recording, event.name);
    event.thread = recording_thread(reader->recording, HOST_SIDE, pid, number(reader, TID));
    event.time = interval_of_cells(reader);
    event.correlation = correlation_of_row(reader);
    recording_add_host(reader->recording, &event);
}

typedef void row_reader(struct reader *reader);

/* NULL for a file that has nothing for a stream, such as a summary. */
static row_reader *choose_reader(const struct reader *reader)
{
    if (has(reader, COUNTER))
        return NULL;
    if (has(reader, AGENT_TYPE))
        return read_agent;
    if (has(reader, CATEGORY) && has(reader, FUNCTION))
        return read_call;
    return has(reader, KERNEL) ? read_kernel : has(reader, DIRECTION) ? read_copy : NULL;
}

/* Closes the input. */
static void read_file(struct reader *reader, struct input *input)
{
    csv_rows_open(&reader->rows, input);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        reader->places[i] = csv_rows_column(&reader->rows, headings[i]);

    row_reader *read_row = choose_reader(reader);

    if (!read_row && !has(reader, COUNTER) && !has(reader, CALLS))
        die("%s: its first line does not name the columns of a trace that is read; remove any "
            "lines above the header, or " USE_ORIGINAL,
            input->name);
    reader->has_trace |= read_row && read_row != read_agent;
    reader->recording->has_counters |= has(reader, COUNTER);
    reader->long_times = reader->round_times = 0;
    progress_begin("reading", input->name, 0);
    while (read_row && csv_rows_next(&reader->rows)) {
        read_row(reader);
        if (reader->rows.line % PROGRESS_ROWS == 0)
            progress_advance(PROGRESS_ROWS);
    }
    progress_end();
    if (reader->long_times >= TELLING_TIMES && reader->round_times == reader->long_times)
        die("%s: every time was rounded to 15 digits, as a spreadsheet does; " USE_ORIGINAL,
            input->name);
    csv_rows_free(&reader->rows);
    input_close(input);
}

/* Reads the set's file with that ending, if it has one. The named file is preferred to its twin. */
static void read_member(struct reader *reader, struct text stem, const char *ending,
                        const char *named)
{
    char *plain = alloc_printf("%.*s%s", TEXT_ARGS(stem), ending);
    char *zipped = alloc_printf("%s.gz", plain);
    const char *path = strcmp(zipped, named) == 0 || access(plain, F_OK) != 0 ? zipped : plain;
    struct input input;

    if (access(path, F_OK) == 0) {
        input_open(&input, path);
        read_file(reader, &input);
    }
    free(plain);
    free(zipped);
}

void csv_set_read(struct recording *recording, struct input *named)
{
    /* Agents come first, since work refers to them. */
    static const char *const endings[] = {"agent_info.csv",        "kernel_trace.csv",
                                          "memory_copy_trace.csv", "hip_api_trace.csv",
                                          "marker_api_trace.csv",  "hsa_api_trace.csv",
                                          "rccl_api_trace.csv",    "counter_collection.csv"};
    struct reader reader = {recording};
    const char *path = named->name;
    struct text stem = output_plain_name(path);

    recording->type = "rocprofv3";
    if (take_rocprof_ending(&stem)) {
        input_close(named);
        for (size_t i = 0; i < COUNT_OF(endings); i++)
            read_member(&reader, stem, endings[i], path);
    } else {
        read_file(&reader, named);
    }
    if (!reader.has_trace)
        die("%s: holds no trace of kernels, copies, calls or ranges, and none lies beside "
            "it; " RECORD_ALL,
            path);
    intern_free(&reader.guids);
    intmap_free(&reader.pids);
    intmap_free(&reader.gpus);
    intmap_free(&reader.logical_nodes);
    intmap_free(&reader.nodes);
}
