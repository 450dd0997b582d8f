/*
 * Each process has its own tables, rocpd_NAME_UUID, and ids count within those. The plain names are
 * views over them, which are never run. A merged database has the tables of several processes.
 */
#include <ctype.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/tasks.h"
#include "decode/string_table.h"
#include "io/progress.h"
#include "readers.h"
#include "rows.h"
#include "json/json.h"

#define DISPATCHES "rocpd_kernel_dispatch"

enum { PROCESS_LIMIT = 1024, SUFFIX_LIMIT = 64, KNOWN_SITES = 256 };

/* A scan begins with these columns of `event`. Its correlation_id is the program's, and no key. */
enum { STACK, CATEGORY, EXTDATA, EVENT_COLUMN_COUNT };
#define EVENT_COLUMNS "stack_id", "category_id", "extdata"

/* The ids that the events of one function on one thread share, and what they stand for. */
struct site {
    struct site_ids {
        int64_t category, name, pid, tid;
    } ids;
    bool is_known, has_message;
    struct host_event event;
};

/* A call or range that the GPU's side has read, for the host's side to add as a launch. */
struct late_launch {
    struct site_ids ids;
    struct interval time;
    struct sort_key correlation;
};

/* Reads the tables that have one suffix, on one connection. */
struct reader {
    struct recording *recording;
    struct database *database;
    const char *suffix;
    int64_t number; /* of the suffix */
    enum side side;
    int64_t cut; /* the regions after this row are the GPU side's; 0 if none are */
    struct spool late_launches;
    struct intmap pids, tids, devices;
    struct string_table strings, symbols;
    struct site sites[KNOWN_SITES];
    struct lookup tracks;
    struct json_parser parser;
    struct buffer table, scratch;
};

/* What must be the same in all processes. */
struct origin {
    bool has_node;
    int64_t node;
    struct intern guids; /* of the current tables */
};

/* Valid until the next call. */
static const char *table(struct reader *reader, const char *name)
{
    reader->table.size = 0;
    buffer_printf(&reader->table, "rocpd_%s%s", name, reader->suffix);
    return buffer_string(&reader->table);
}

static int64_t mapped(const struct intmap *map, int64_t id, int64_t fallback)
{
    const int64_t *found = intmap_find(map, (uint64_t)id);

    return found ? *found : fallback;
}

static const struct json *parse_extdata(struct reader *reader, struct text text)
{
    return json_parse(&reader->parser, text, &(struct json_error){0});
}

static void visit_process(void *context, const struct sql_row *row)
{
    struct reader *reader = context;

    *intmap_add(&reader->pids, (uint64_t)sql_int(row, 0)) = sql_int_or(row, 1, sql_int(row, 0));
}

static void visit_thread(void *context, const struct sql_row *row)
{
    enum { ID, PID, TID, NAME };
    struct reader *reader = context;
    int64_t pid = sql_int_or(row, PID, 0), tid = sql_int_or(row, TID, sql_int(row, ID));

    *intmap_add(&reader->tids, (uint64_t)sql_int(row, ID)) = tid;
    if (reader->side == HOST_SIDE && sql_text(row, NAME).size)
        recording_name_thread(reader->recording, mapped(&reader->pids, pid, pid), tid,
                              sql_text(row, NAME));
}

/* Visits each row with the first `event_columns` columns from its event. */
static void scan_events(struct reader *reader, const char *name, int64_t cut, size_t event_columns,
                        const char *const *columns, size_t count, row_visitor *visit)
{
    char *events = alloc_string(table(reader, "event"));

    database_scan_linked(
        reader->database, table(reader, name), (struct sql_part){cut, reader->side == GPU_SIDE},
        (struct sql_link){events, "event_id", event_columns}, columns, count, visit, reader);
    free(events);
}

static struct sort_key correlation_of(const struct reader *reader, const struct sql_row *row,
                                      int64_t pid)
{
    return (struct sort_key){sql_int_or(row, STACK, 0), reader->number << 32 | (uint32_t)pid};
}

/* Empty if there is none. Most are a lone member with no escapes, and need no parser. */
static struct text message_of(struct reader *reader, struct text extdata)
{
    struct text rest = extdata;

    if (text_take(&rest, TEXT("{\"message\": \"")) || text_take(&rest, TEXT("{\"message\":\""))) {
        const char *end = json_plain_end(rest.data, text_end(rest));

        if (text_is(text_between(end, text_end(rest)), "\"}"))
            return text_between(rest.data, end);
    }
    return json_text(json_member(parse_extdata(reader, extdata), "message"), &reader->scratch);
}

static bool is_roctx_function(struct text name)
{
    return text_is(name, "roctxThreadRangeA") || text_is(name, "roctxProcessRangeA") ||
           text_is(name, "roctxMarkA");
}

static void learn_site(struct reader *reader, struct site *site, struct site_ids ids)
{
    enum host_sort sort = host_sort_of(string_table_text(&reader->strings, ids.category));
    struct text name = string_table_text(&reader->strings, ids.name);

    *site = (struct site){ids, true, is_roctx_function(name), {sort}};
    site->event.thread =
        recording_thread(reader->recording, reader->side, mapped(&reader->pids, ids.pid, ids.pid),
                         mapped(&reader->tids, ids.tid, ids.tid));
    if (reader->side == HOST_SIDE && !host_sort_is_range(sort))
        site->event.call = recording_call(reader->recording, name);
}

static ALWAYS_INLINE const struct site *find_site(struct reader *reader, struct site_ids ids)
{
    struct site *site = &reader->sites[((uint64_t)ids.name + (uint64_t)ids.tid * 37) % KNOWN_SITES];

    if (!site->is_known || site->ids.category != ids.category || site->ids.name != ids.name ||
        site->ids.pid != ids.pid || site->ids.tid != ids.tid)
        learn_site(reader, site, ids);
    return site;
}

/* A range's label is the message and its name is the function, or the other way round. */
static ALWAYS_INLINE void add_host(struct reader *reader, const struct sql_row *row,
                                   struct site_ids ids, struct interval time, bool is_sample)
{
    const struct site *site = find_site(reader, ids);
    struct host_event event = site->event;
    bool has_message = event.sort == HOST_RANGE && (is_sample || site->has_message);

    if (has_message)
        event.name = message_of(reader, sql_text(row, EXTDATA));
    if (has_message ? is_roctx_function(event.name) : host_sort_is_range(event.sort))
        event.name = string_table_text(&reader->strings, ids.name);
    event.time = time;
    event.correlation = correlation_of(reader, row, ids.pid);
    if (host_sort_is_range(event.sort))
        recording_add_range(reader->recording, reader->side, &event);
    if (!recording_may_be_launch(reader->recording, &event))
        return;
    if (reader->side == HOST_SIDE)
        recording_add_launch(reader->recording, &event);
    else
        *(struct late_launch *)spool_add(&reader->late_launches, sizeof(struct late_launch)) =
            (struct late_launch){ids, time, event.correlation};
}

static void add_late_launches(struct reader *host, struct spool *launches)
{
    spool_rewind(launches);
    for (const struct spool_item *item; (item = spool_next(launches));) {
        const struct late_launch *late = (const void *)item->bytes;
        struct host_event event = find_site(host, late->ids)->event;

        event.time = late->time;
        event.correlation = late->correlation;
        recording_add_launch(host->recording, &event);
    }
    spool_free(launches);
}

static void visit_region(void *context, const struct sql_row *row)
{
    enum { PID = EVENT_COLUMN_COUNT, TID, START, END, NAME };
    struct interval time = interval_of_row(row, START, END);
    struct site_ids ids = {sql_int_or(row, CATEGORY, -1), sql_int_or(row, NAME, -1)};

    ids.pid = sql_int(row, PID);
    ids.tid = sql_int(row, TID);
    add_host(context, row, ids, time, false);
}

/* A mark, or a call that took no time. */
static void visit_sample(void *context, const struct sql_row *row)
{
    enum { TRACK = EVENT_COLUMN_COUNT, TIME };
    enum { PID = 1, TID, NAME };
    struct reader *reader = context;
    const struct lookup *track = &reader->tracks;
    struct interval time = interval_of_row(row, TIME, TIME);

    if (!lookup_find(&reader->tracks, sql_int(row, TRACK)))
        sql_die(row, TRACK, "names no track");
    add_host(reader, row,
             (struct site_ids){sql_int_or(row, CATEGORY, -1), lookup_int_or(track, NAME, -1),
                               lookup_int_or(track, PID, 0), lookup_int_or(track, TID, 0)},
             time, true);
}

static void read_regions(struct reader *reader)
{
    static const char *const region[] = {EVENT_COLUMNS, "pid", "tid", "start", "end", "name_id"};
    struct database *database = reader->database;

    DATABASE_SCAN(database, table(reader, "info_process"), visit_process, reader, "id", "pid");
    DATABASE_SCAN(database, table(reader, "info_thread"), visit_thread, reader, "id", "pid", "tid",
                  "name");
    scan_events(reader, "region", reader->cut, EVENT_COLUMN_COUNT, region, COUNT_OF(region),
                visit_region);
}

static void *read_host(void *context)
{
    static const char *const sample[] = {EVENT_COLUMNS, "track_id", "timestamp"};
    struct reader *reader = context;

    read_regions(reader);
    lookup_init(&reader->tracks, reader->database, table(reader, "track"), "id",
                "pid, tid, name_id");
    scan_events(reader, "sample", 0, EVENT_COLUMN_COUNT, sample, COUNT_OF(sample), visit_sample);
    lookup_free(&reader->tracks);
    return NULL;
}

static void visit_agent(void *context, const struct sql_row *row)
{
    enum { ID, TYPE, TYPE_INDEX, NAME, PRODUCT, DETAILS };
    struct reader *reader = context;
    bool is_gpu = text_is(sql_text(row, TYPE), "GPU"), is_counted = sql_has(row, TYPE_INDEX);
    int64_t index = is_gpu
                        ? recording_device(reader->recording,
                                           sql_int(row, is_counted ? TYPE_INDEX : ID), is_counted)
                        : -1;

    *intmap_add(&reader->devices, (uint64_t)sql_int(row, ID)) = index;
    if (!is_gpu)
        return;

    struct device *device = &reader->recording->gpu.devices[index];
    const struct json *details = parse_extdata(reader, sql_text(row, DETAILS));

    recording_name_device(reader->recording, index, sql_text(row, PRODUCT), sql_text(row, NAME));
    json_int(json_member(details, "cu_count"), &device->compute_units);
    json_int(json_member(details, "wave_front_size"), &device->wave_size);
    JSON_EACH_ITEM (bank, json_member(details, "mem_banks"))
        if (json_int(json_member(bank, "size_in_bytes"), &device->memory_bytes))
            break;
}

/* Negative for a CPU, and for none. */
static int64_t device_of(struct reader *reader, const struct sql_row *row, size_t column)
{
    if (!sql_has(row, column))
        return -1;

    const int64_t *known = intmap_find(&reader->devices, (uint64_t)sql_int(row, column));

    return known ? *known : recording_device(reader->recording, sql_int(row, column), false);
}

/* Both tables of work have these columns, and then their own. */
enum { WORK_PID = STACK + 1, WORK_START, WORK_END, WORK_STREAM, WORK_GRAPH, OWN };
#define WORK_COLUMNS "stack_id", "pid", "start", "end", "stream_id", "graph_exec_id"

static ALWAYS_INLINE struct work work_of_row(struct reader *reader, const struct sql_row *row)
{
    struct interval time = interval_of_row(row, WORK_START, WORK_END);
    struct sort_key correlation = correlation_of(reader, row, sql_int(row, WORK_PID));
    int64_t stream = sql_int_or(row, WORK_STREAM, -1);

    return (struct work){KIND_KERNEL,      sql_int_or(row, WORK_GRAPH, 0) != 0,
                         .time = time,     correlation,
                         .stream = stream, .bytes = -1};
}

enum { AGENT = OWN, SYMBOL, GRID, BLOCK = GRID + 3 };

static void visit_kernel(void *context, const struct sql_row *row)
{
    struct reader *reader = context;
    struct work work = work_of_row(reader, row);
    struct work_size size = {.counts_threads = true};
    bool has_size = settings.grid && sql_has(row, GRID);

    work.device = device_of(reader, row, AGENT);
    work.name = string_table_text(&reader->symbols, sql_int_or(row, SYMBOL, -1));
    for (size_t i = 0; has_size && i < 3; i++) {
        size.grid[i] = sql_int_or(row, GRID + i, 1);
        size.block[i] = sql_int_or(row, BLOCK + i, 1);
    }
    recording_add_work(reader->recording, &work, has_size ? &size : NULL);
}

static void visit_copy(void *context, const struct sql_row *row)
{
    enum { NAME = OWN, FROM, TO, SIZE };
    struct reader *reader = context;
    struct work work = work_of_row(reader, row);
    int64_t from = device_of(reader, row, FROM), to = device_of(reader, row, TO);

    work_set_copy(&work, string_table_text(&reader->strings, sql_int_or(row, NAME, -1)), from, to);
    work.bytes = sql_int_or(row, SIZE, -1);
    recording_add_work(reader->recording, &work, NULL);
}

static void *read_gpu(void *context)
{
    static const char *const kernel[] = {
        WORK_COLUMNS,  "agent_id",         "kernel_id",        "grid_size_x",     "grid_size_y",
        "grid_size_z", "workgroup_size_x", "workgroup_size_y", "workgroup_size_z"};
    static const char *const copy[] = {WORK_COLUMNS, "name_id", "src_agent_id", "dst_agent_id",
                                       "size"};
    struct reader *reader = context;
    struct database *database = reader->database;

    DATABASE_SCAN(database, table(reader, "info_agent"), visit_agent, reader, "id", "type",
                  "type_index", "name", "product_name", "extdata");
    scan_events(reader, "kernel_dispatch", 0, WORK_PID, kernel,
                settings.grid ? COUNT_OF(kernel) : GRID, visit_kernel);
    scan_events(reader, "memory_copy", 0, WORK_PID, copy, COUNT_OF(copy), visit_copy);
    reader->recording->has_all_work = true;
    if (reader->cut)
        read_regions(reader);
    return NULL;
}

static void open_tables(struct reader *reader)
{
    string_table_init(&reader->strings, reader->database, table(reader, "string"), "string");
    string_table_init(&reader->symbols, reader->database, table(reader, "info_kernel_symbol"),
                      "display_name");
}

static void close_tables(struct reader *reader)
{
    intmap_free(&reader->pids);
    intmap_free(&reader->tids);
    intmap_free(&reader->devices);
    string_table_free(&reader->strings);
    string_table_free(&reader->symbols);
    json_parser_free(&reader->parser);
    buffer_free(&reader->table);
    buffer_free(&reader->scratch);
}

static void check_origin(void *context, const struct sql_row *row)
{
    enum { GUID, NODE };
    struct origin *origin = context;
    int64_t node = sql_int_or(row, NODE, 0);

    if (origin->has_node && node != origin->node)
        die("%s: holds the processes of several hosts, whose clocks cannot be aligned; name the "
            "databases that it was merged from",
            row->database->name);
    if (intern_add(&origin->guids, 0, sql_text(row, GUID)) > 0)
        die("%s: table %s mixes several recordings, whose ids collide; name the databases that it "
            "was merged from",
            row->database->name, row->table);
    origin->has_node = true;
    origin->node = node;
}

static void read_tables(struct reader host, struct origin *origin)
{
    /* rocprofv3 makes every table, even one that stays empty. */
    static const char *const needed[] = {"event", "region", "memory_copy"};
    struct reader gpu = host;
    struct database *database = host.database;

    require_known_schema(database, table(&host, "metadata"));
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        database_require(database, table(&host, needed[i]));
    DATABASE_SCAN(database, table(&host, "info_process"), check_origin, origin, "guid", "nid");
    intern_free(&origin->guids);
    host.recording->has_counters |= database_estimate_rows(database, table(&host, "pmc_event")) > 0;

    int64_t regions = database_estimate_rows(database, table(&host, "region"));
    int64_t rows = regions + database_estimate_rows(database, table(&host, "kernel_dispatch"));

    progress_begin("reading", database->name, rows);
    /* Each side reads half of the rows, if the regions are the greater part. */
    host.cut = gpu.cut = rows / 2 < regions ? rows / 2 : 0;
    gpu.side = GPU_SIDE;
    gpu.database++;
    spool_init(&gpu.late_launches, (size_t)settings.memory / 16);
    open_tables(&host);
    open_tables(&gpu);

    host.recording->has_all_work = false;
    tasks_run_both((struct task){read_gpu, &gpu}, (struct task){read_host, &host},
                   settings.threads);
    add_late_launches(&host, &gpu.late_launches);
    close_tables(&host);
    close_tables(&gpu);
}

/* A suffix becomes part of SQL, so only letters, digits and underscores may pass. */
static void find_suffixes(struct database *database, struct intern *suffixes)
{
    sqlite3_stmt *names = database_prepare(
        database, "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB '" DISPATCHES
                  "*' ORDER BY name");

    while (database_step(database, names)) {
        const char *name = (const char *)sqlite3_column_text(names, 0);
        struct text suffix = text_of(name ? name : "");
        bool is_plain = text_take(&suffix, TEXT(DISPATCHES)) && suffix.size <= SUFFIX_LIMIT;

        for (size_t i = 0; i < suffix.size; i++)
            is_plain &= isalnum((unsigned char)suffix.data[i]) || suffix.data[i] == '_';
        if (!is_plain)
            die("%s: the table " DISPATCHES "%.*s is not named as rocprofv3 names it; %s",
                database->name, TEXT_BRIEF(suffix), database->remedy);
        if (intern_add(suffixes, 0, suffix) >= PROCESS_LIMIT)
            die("%s: holds more than the limit of %d processes; name the databases that it was "
                "merged from",
                database->name, PROCESS_LIMIT);
    }
    sqlite3_finalize(names);
}

void rocpd_read(struct recording *recording, struct database *connections)
{
    struct intern suffixes = {0};
    struct origin origin = {0};

    recording->type = "rocprofv3";
    find_suffixes(connections, &suffixes);
    if (suffixes.count == 0)
        die("%s: is an SQLite database, but has neither a table " DISPATCHES
            " nor rocpd_op; " RECORD_ALL,
            connections->name);
    for (uint32_t i = 0; i < suffixes.count; i++)
        read_tables((struct reader){recording, connections, intern_text(&suffixes, i).data, i},
                    &origin);
    intern_free(&suffixes);
}
