#include "nsight_tables.h"

#include <unistd.h>

#include "base/buffer.h"
#include "base/error.h"
#include "io/temporary.h"

#define GIVEN "?"

struct column {
    const char *definition;
    const char *value; /* GIVEN, or the SQL constant that every row has */
    int since;         /* the year that brought it, or 0 */
};

/* The columns that no program reads are here too, since they decide what a scan costs. */
static const struct column strings[] = {
    {"id INTEGER PRIMARY KEY", GIVEN},
    {"value TEXT", GIVEN},
};

static const struct column nvtx[] = {
    {"start INTEGER", GIVEN},
    {"end INTEGER", GIVEN},
    {"eventType INTEGER", GIVEN},
    {"rangeId INTEGER", GIVEN},
    {"category INTEGER", "NULL"},
    {"color INTEGER", "NULL"},
    {"text TEXT", GIVEN},
    {"globalTid INTEGER", GIVEN},
    {"endGlobalTid INTEGER", GIVEN},
    {"textId INTEGER", GIVEN},
    {"domainId INTEGER", GIVEN},
    {"uint64Value INTEGER", GIVEN},
    {"int64Value INTEGER", "NULL"},
    {"doubleValue REAL", "NULL"},
    {"uint32Value INTEGER", "NULL"},
    {"int32Value INTEGER", "NULL"},
    {"floatValue REAL", "NULL"},
    {"jsonTextId INTEGER", "NULL"},
    {"jsonText TEXT", "NULL"},
    {"binaryData TEXT", "NULL", 2026},
};

static const struct column calls[] = {
    {"start INTEGER", GIVEN},         {"end INTEGER", GIVEN},
    {"eventClass INTEGER", GIVEN},    {"globalTid INTEGER", GIVEN},
    {"correlationId INTEGER", GIVEN}, {"nameId INTEGER", GIVEN},
    {"returnValue INTEGER", "0"},     {"callchainId INTEGER", "NULL", 2022},
};

static const struct column kernels[] = {
    {"start INTEGER", GIVEN},
    {"end INTEGER", GIVEN},
    {"deviceId INTEGER", GIVEN},
    {"contextId INTEGER", "1"},
    {"greenContextId INTEGER", "NULL", 2026},
    {"streamId INTEGER", "7"},
    {"correlationId INTEGER", GIVEN},
    {"globalPid INTEGER", GIVEN},
    {"demangledName INTEGER", GIVEN},
    {"shortName INTEGER", GIVEN},
    {"mangledName INTEGER", "NULL", 2022},
    {"launchType INTEGER", "1"},
    {"cacheConfig INTEGER", "1"},
    {"registersPerThread INTEGER", "64"},
    {"gridX INTEGER", "1024"},
    {"gridY INTEGER", "1"},
    {"gridZ INTEGER", "1"},
    {"blockX INTEGER", "128"},
    {"blockY INTEGER", "1"},
    {"blockZ INTEGER", "1"},
    {"staticSharedMemory INTEGER", "0"},
    {"dynamicSharedMemory INTEGER", "16384"},
    {"localMemoryPerThread INTEGER", "0"},
    {"localMemoryTotal INTEGER", "205258752"},
    {"gridId INTEGER", GIVEN},
    {"sharedMemoryExecuted INTEGER", "32768"},
    {"graphNodeId INTEGER", GIVEN},
    {"sharedMemoryLimitConfig INTEGER", "0", 2022},
    {"qmdBulkReleaseDone INTEGER", "NULL", 2026},
    {"qmdPreexitDone INTEGER", "NULL", 2026},
    {"qmdLastCtaDone INTEGER", "NULL", 2026},
    {"graphId INTEGER", GIVEN, 2026},
    {"clusterX INTEGER", "NULL", 2026},
    {"clusterY INTEGER", "NULL", 2026},
    {"clusterZ INTEGER", "NULL", 2026},
    {"clusterSchedulingPolicy INTEGER", "NULL", 2026},
    {"maxPotentialClusterSize INTEGER", "NULL", 2026},
    {"maxActiveClusters INTEGER", "NULL", 2026},
    {"sharedMemoryRequestedPercentage INTEGER", "NULL", 2026},
};

static const struct column copies[] = {
    {"start INTEGER", GIVEN},
    {"end INTEGER", GIVEN},
    {"deviceId INTEGER", GIVEN},
    {"contextId INTEGER", "1"},
    {"greenContextId INTEGER", "NULL", 2026},
    {"streamId INTEGER", "7"},
    {"correlationId INTEGER", GIVEN},
    {"globalPid INTEGER", GIVEN},
    {"bytes INTEGER", GIVEN},
    {"copyKind INTEGER", GIVEN},
    {"deprecatedSrcId INTEGER", "NULL"},
    {"srcKind INTEGER", GIVEN},
    {"dstKind INTEGER", GIVEN},
    {"srcDeviceId INTEGER", "NULL"},
    {"srcContextId INTEGER", "NULL"},
    {"dstDeviceId INTEGER", "NULL"},
    {"dstContextId INTEGER", "NULL"},
    {"migrationCause INTEGER", "NULL"},
    {"graphNodeId INTEGER", "NULL"},
    {"virtualAddress INTEGER", "NULL", 2022},
    {"copyCount INTEGER", "1", 2026},
};

static const struct column fills[] = {
    {"start INTEGER", GIVEN},
    {"end INTEGER", GIVEN},
    {"deviceId INTEGER", GIVEN},
    {"contextId INTEGER", "1"},
    {"greenContextId INTEGER", "NULL", 2026},
    {"streamId INTEGER", "7"},
    {"correlationId INTEGER", GIVEN},
    {"globalPid INTEGER", GIVEN},
    {"value INTEGER", "0"},
    {"bytes INTEGER", GIVEN},
    {"graphNodeId INTEGER", "NULL"},
    {"memKind INTEGER", "2"},
};

static const struct column graphs[] = {
    {"start INTEGER", GIVEN},
    {"end INTEGER", GIVEN},
    {"deviceId INTEGER", GIVEN},
    {"contextId INTEGER", "1"},
    {"greenContextId INTEGER", "NULL", 2026},
    {"streamId INTEGER", "7"},
    {"correlationId INTEGER", GIVEN},
    {"globalPid INTEGER", GIVEN},
    {"graphId INTEGER", "2"},
    {"graphExecId INTEGER", "3"},
};

static const struct column threads[] = {
    {"nameId INTEGER", GIVEN},
    {"priority INTEGER", "20"},
    {"globalTid INTEGER", GIVEN},
};

static const struct column processes[] = {
    {"globalPid INTEGER", GIVEN},
    {"pid INTEGER", GIVEN},
    {"name TEXT", GIVEN},
};

static const struct column gpus[] = {
    {"vmId INTEGER", "0"},
    {"id INTEGER", GIVEN},
    {"name TEXT", GIVEN},
    {"isDiscrete INTEGER", "1"},
    {"totalMemory INTEGER", "85899345920"},
    {"smCount INTEGER", "128"},
    {"threadsPerWarp INTEGER", "32"},
    {"computeMajor INTEGER", "9"},
    {"computeMinor INTEGER", "0"},
};

static const struct column gpus_2020[] = {
    {"vmId INTEGER", "0"},
    {"deviceId INTEGER", GIVEN},
    {"name TEXT", GIVEN},
    {"isDiscrete INTEGER", "1"},
};

static const struct column metadata[] = {
    {"name TEXT", GIVEN},
    {"value TEXT", GIVEN},
};

static const struct column capture[] = {
    {"globalVid INTEGER", GIVEN},
    {"duration INTEGER", GIVEN},
    {"startTime INTEGER", GIVEN},
    {"stopTime INTEGER", GIVEN},
};

static const struct column start_time[] = {
    {"utcEpochNs INTEGER", "1767225600000000000"},
    {"utcTime TEXT", "'2026-01-01T00:00:00'"},
    {"localTime TEXT", "'2026-01-01T00:00:00'"},
};

#define COLUMNS(array) array, COUNT_OF(array)

/* Old exporters knew no whole graphs. Every year has that table, so that all have one truth. */
static const struct layout {
    const char *name;
    const struct column *columns;
    size_t column_count;
    int since, until; /* years, or 0 for no limit */
} layouts[TABLE_COUNT] = {
    [TABLE_STRINGS] = {"StringIds", COLUMNS(strings)},
    [TABLE_NVTX] = {"NVTX_EVENTS", COLUMNS(nvtx)},
    [TABLE_CALLS] = {"CUPTI_ACTIVITY_KIND_RUNTIME", COLUMNS(calls)},
    [TABLE_KERNELS] = {"CUPTI_ACTIVITY_KIND_KERNEL", COLUMNS(kernels)},
    [TABLE_COPIES] = {"CUPTI_ACTIVITY_KIND_MEMCPY", COLUMNS(copies)},
    [TABLE_FILLS] = {"CUPTI_ACTIVITY_KIND_MEMSET", COLUMNS(fills)},
    [TABLE_GRAPHS] = {"CUPTI_ACTIVITY_KIND_GRAPH_TRACE", COLUMNS(graphs)},
    [TABLE_THREADS] = {"ThreadNames", COLUMNS(threads)},
    [TABLE_PROCESSES] = {"PROCESSES", COLUMNS(processes), 2022},
    [TABLE_GPUS] = {"TARGET_INFO_GPU", COLUMNS(gpus), 2022},
    [TABLE_GPUS_2020] = {"TARGET_INFO_GPU", COLUMNS(gpus_2020), 2020, 2020},
    [TABLE_METADATA] = {"META_DATA_EXPORT", COLUMNS(metadata), 2026},
    [TABLE_METADATA_2022] = {"EXPORT_META_DATA", COLUMNS(metadata), 2022, 2022},
    [TABLE_CAPTURE] = {"ANALYSIS_DETAILS", COLUMNS(capture), 2022},
    [TABLE_START_TIME] = {"TARGET_INFO_SESSION_START_TIME", COLUMNS(start_time), 2022},
};

static void check(const struct nsight_tables *tables, bool succeeded)
{
    if (!succeeded)
        die("%s: %s", tables->path, sqlite3_errmsg(tables->database));
}

static void execute(const struct nsight_tables *tables, const char *sql)
{
    check(tables, sqlite3_exec(tables->database, sql, NULL, NULL, NULL) == SQLITE_OK);
}

static bool year_has(int year, const struct layout *layout)
{
    return year >= layout->since && (layout->until == 0 || year <= layout->until);
}

/* A given cell is the parameter of its own number, whichever columns the year leaves out. */
static void create(struct nsight_tables *tables, enum nsight_table table)
{
    const struct layout *layout = &layouts[table];
    struct buffer definition = {0}, insert = {0};
    int cell = 0;

    buffer_printf(&definition, "CREATE TABLE %s (", layout->name);
    buffer_printf(&insert, "INSERT INTO %s VALUES (", layout->name);
    for (size_t i = 0; i < layout->column_count; i++) {
        const struct column *column = &layout->columns[i];
        bool is_given = strcmp(column->value, GIVEN) == 0;

        cell += is_given;
        if (tables->year < column->since)
            continue;
        buffer_printf(&definition, "%s%s", i > 0 ? ", " : "", column->definition);
        buffer_printf(&insert, "%s%s", i > 0 ? ", " : "", column->value);
        if (is_given)
            buffer_add_int(&insert, cell);
    }
    buffer_add_char(&definition, ')');
    buffer_add_char(&insert, ')');
    execute(tables, buffer_string(&definition));
    check(tables, sqlite3_prepare_v2(tables->database, buffer_string(&insert), -1,
                                     &tables->inserts[table], NULL) == SQLITE_OK);
    buffer_free(&definition);
    buffer_free(&insert);
}

void nsight_tables_open(struct nsight_tables *tables, const char *path, int year)
{
    int fd, flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;

    *tables = (struct nsight_tables){.path = path, .year = year};
    fd = temporary_create_beside(path, ".sqlite", &tables->temporary);
    if (fd < 0)
        die_errno("%s", path);
    close(fd);
    check(tables, sqlite3_open_v2(tables->temporary, &tables->database, flags, NULL) == SQLITE_OK);
    execute(tables, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");

    /* The other exporters create a table only when it gets a row. */
    for (enum nsight_table table = 0; year == 2022 && table < TABLE_COUNT; table++) {
        if (year_has(year, &layouts[table]))
            create(tables, table);
    }
}

static int bind_cell(sqlite3_stmt *insert, int parameter, const struct cell *cell)
{
    if (cell->text)
        return sqlite3_bind_text(insert, parameter, cell->text, -1, SQLITE_STATIC);
    if (cell->is_null)
        return sqlite3_bind_null(insert, parameter);
    return sqlite3_bind_int64(insert, parameter, cell->number);
}

void nsight_tables_insert(struct nsight_tables *tables, enum nsight_table table,
                          const struct cell *cells)
{
    sqlite3_stmt *insert;

    if (!year_has(tables->year, &layouts[table]))
        return;
    if (!tables->inserts[table])
        create(tables, table);
    insert = tables->inserts[table];
    for (int i = sqlite3_bind_parameter_count(insert); i > 0; i--)
        check(tables, bind_cell(insert, i, &cells[i - 1]) == SQLITE_OK);
    check(tables, sqlite3_step(insert) == SQLITE_DONE);
    sqlite3_reset(insert);
}

void nsight_tables_close(struct nsight_tables *tables)
{
    for (size_t i = 0; i < TABLE_COUNT; i++)
        sqlite3_finalize(tables->inserts[i]);
    execute(tables, "COMMIT");
    check(tables, sqlite3_close(tables->database) == SQLITE_OK);
    if (!temporary_keep(tables->temporary, tables->path))
        die_errno("%s", tables->path);
}
