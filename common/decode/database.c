#include "decode/database.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/big_endian.h"
#include "base/buffer.h"
#include "base/error.h"
#include "io/progress.h"
#include "io/temporary.h"

enum { HEADER_SIZE = 100, PROGRESS_ROWS = 4096 };

/* At six bytes for each, a text this long still fits on a line of a stream. */
enum { TEXT_LIMIT = 8 << 20 };

/* A sound database takes under one step for each of its bytes. */
enum { STEPS_PER_BYTE = 8, FREE_STEPS = 20000000, STEPS_PER_CHECK = 10000 };

static _Noreturn void fail(const struct database *database)
{
    if (sqlite3_errcode(database->handle) == SQLITE_NOMEM)
        die("out of memory");
    if (sqlite3_errcode(database->handle) == SQLITE_TOOBIG)
        die("%s: a text is longer than the limit of %d MiB; shorten it, or %s", database->name,
            TEXT_LIMIT >> 20, database->remedy);
    if (database->steps_left < 0)
        die("%s: takes far more work to read than its size explains, so it is damaged; %s",
            database->name, database->remedy);
    die("%s: cannot read the database (%s); copy or export it again", database->name,
        sqlite3_errmsg(database->handle));
}

/* The least size that the file can have, by its own header. */
static int64_t promised_size(struct text header)
{
    if (header.size < HEADER_SIZE)
        return HEADER_SIZE;

    int64_t page_size = big_endian(header, 16, 2), pages = big_endian(header, 28, 4);
    bool count_is_current = big_endian(header, 24, 4) == big_endian(header, 92, 4);

    return (page_size == 1 ? 65536 : page_size) * (count_is_current ? pages : 1);
}

static char *copy_to_temporary(struct input *input)
{
    char *path;
    int fd = temporary_create(".sqlite", &path);

    do {
        temporary_write(fd, input_window(input));
        input_consume(input, input_window(input).size);
    } while (input_fill(input));
    close(fd);
    return path;
}

static bool has_sibling(const char *path, const char *suffix)
{
    char *sibling = alloc_printf("%s%s", path, suffix);
    struct stat status;
    bool found = stat(sibling, &status) == 0 && status.st_size > 0;

    free(sibling);
    return found;
}

bool database_has_log(const char *path)
{
    /* SQLite keeps a log beside the file itself, not beside a symbolic link to it. */
    char *file = realpath(path, NULL);
    bool found =
        has_sibling(file ? file : path, "-wal") || has_sibling(file ? file : path, "-journal");

    free(file);
    return found;
}

/* "Immutable" takes no locks and makes no files, but would overlook changes that wait in a log. */
static char *uri_of(const char *path)
{
    struct buffer uri = {0};

    buffer_add_string(&uri, path[0] == '/' ? "file://" : "file:./");
    for (const char *at = path; *at; at++)
        buffer_printf(&uri, isalnum((unsigned char)*at) || *at == '/' ? "%c" : "%%%02X",
                      (unsigned char)*at);
    if (!database_has_log(path))
        buffer_add_string(&uri, "?immutable=1");
    return buffer_string(&uri);
}

/* The first value that a query yields, or 0. It frees `sql`. */
static int64_t query_int(struct database *database, char *sql)
{
    sqlite3_stmt *statement = database_prepare(database, sql);
    int64_t result = database_step(database, statement) ? sqlite3_column_int64(statement, 0) : 0;

    sqlite3_finalize(statement);
    free(sql);
    return result;
}

static int is_out_of_steps(void *context)
{
    struct database *database = context;

    return (database->steps_left -= STEPS_PER_CHECK) < 0;
}

/* Pages that are linked more than once can make a small table all but endless. */
static void limit_work(struct database *database)
{
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, TEXT_LIMIT);
    sqlite3_progress_handler(database->handle, STEPS_PER_CHECK, is_out_of_steps, database);

    int64_t pages = query_int(database, alloc_string("PRAGMA page_count"));
    int64_t page_size = query_int(database, alloc_string("PRAGMA page_size"));

    database->steps_left += STEPS_PER_BYTE * pages * page_size;
}

static void connect_to(struct database *database, const char *path)
{
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI;
    char *uri = uri_of(path);

    if (sqlite3_open_v2(uri, &database->handle, flags, NULL) != SQLITE_OK)
        fail(database);
    free(uri);
    /* The database is somebody else's file: nothing in its schema may run. */
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_drop_modules(database->handle, NULL);
    limit_work(database);
    /* A scan reads each page once, so a larger cache would only push the processor's out. */
    query_int(database, alloc_string("PRAGMA main.cache_size = -256"));
}

void database_open(struct database *connections, size_t count, struct input *input,
                   const char *remedy)
{
    int64_t promised = promised_size(input_peek(input, HEADER_SIZE));
    char *copy = input_is_plain_file(input) ? NULL : copy_to_temporary(input);
    int64_t size = copy ? input->offset : input->file_size;

    if (size < promised)
        die("%s: byte %lld: the database is cut short, from %lld bytes; copy or export it again",
            input->name, (long long)size, (long long)promised);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* Its lock would make the threads queue. */
    for (size_t i = 0; i < count; i++) {
        connections[i] =
            (struct database){.name = input->name, .remedy = remedy, .steps_left = FREE_STEPS};
        connect_to(&connections[i], copy ? copy : input->name);
    }
    if (copy)
        temporary_remove(copy);
}

void database_close(struct database *database)
{
    sqlite3_close(database->handle);
}

sqlite3_stmt *database_prepare(struct database *database, const char *sql)
{
    sqlite3_stmt *statement;

    if (sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL) != SQLITE_OK)
        fail(database);
    return statement;
}

bool database_step(struct database *database, sqlite3_stmt *statement)
{
    int status = sqlite3_step(statement);

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        fail(database);
    return status == SQLITE_ROW;
}

static bool has_computed_column(struct database *database, const char *table)
{
    enum { HIDDEN = 6 };
    char *sql = alloc_printf("PRAGMA table_xinfo(%s)", table);
    sqlite3_stmt *columns = database_prepare(database, sql);
    bool found = false;

    while (!found && database_step(database, columns))
        found = sqlite3_column_int(columns, HIDDEN) != 0;
    sqlite3_finalize(columns);
    free(sql);
    return found;
}

/* Table and column names are this program's own, so they can be written into SQL. */
bool database_has_table(struct database *database, const char *table)
{
    enum { ABSENT, STORED, COMPUTED };
    int64_t kind =
        query_int(database, alloc_printf("SELECT CASE WHEN rootpage > 0 THEN %d ELSE %d END FROM "
                                         "sqlite_master WHERE name = '%s' COLLATE NOCASE AND "
                                         "lower(type) IN ('table', 'view')",
                                         STORED, COMPUTED, table));

    if (kind == COMPUTED || (kind == STORED && has_computed_column(database, table)))
        die("%s: %s is a view, is virtual or has a generated column, and no SQL in a profile is "
            "run; %s, or copy the rows into a plain table",
            database->name, table, database->remedy);
    return kind == STORED;
}

void database_require(struct database *database, const char *table)
{
    if (!database_has_table(database, table))
        die("%s: lacks the table %s; %s", database->name, table, database->remedy);
}

static bool has_column(struct database *database, const char *table, const char *column)
{
    int status = sqlite3_table_column_metadata(database->handle, NULL, table, column, NULL, NULL,
                                               NULL, NULL, NULL);

    if (status != SQLITE_OK && status != SQLITE_ERROR)
        fail(database);
    return status == SQLITE_OK;
}

/* A temporary table hides the database's own table of the same name. */
void database_ensure_key(struct database *database, const char *table, const char *column)
{
    int is_key = 0;

    sqlite3_table_column_metadata(database->handle, NULL, table, column, NULL, NULL, NULL, &is_key,
                                  NULL);
    if (is_key)
        return;
    query_int(database, alloc_printf("CREATE TEMP TABLE IF NOT EXISTS %s AS SELECT * FROM main.%s",
                                     table, table));
    query_int(database, alloc_printf("CREATE INDEX IF NOT EXISTS temp.key_of_%s ON %s (%s)", table,
                                     table, column));
}

int64_t database_estimate_rows(struct database *database, const char *table)
{
    if (!database_has_table(database, table) || !has_column(database, table, "rowid"))
        return 0;
    return number_min(query_int(database, alloc_printf("SELECT max(rowid) FROM %s", table)),
                      INT32_MAX);
}

int64_t database_first_int(struct database *database, const char *table, const char *column)
{
    if (!database_has_table(database, table) || !has_column(database, table, column))
        return 0;
    return query_int(database, alloc_printf("SELECT [%s] FROM %s LIMIT 1", column, table));
}

struct visitor {
    struct sql_row row;
    row_visitor *visit;
    void *context;
};

static void visit_row(sqlite3_context *call, int count, sqlite3_value **values)
{
    struct visitor *visitor = sqlite3_user_data(call);

    (void)count;
    visitor->row.values = values;
    if (++visitor->row.number % PROGRESS_ROWS == 0)
        progress_advance(PROGRESS_ROWS);
    visitor->visit(visitor->context, &visitor->row);
}

static void visit_nothing(sqlite3_context *call)
{
    (void)call;
}

/* Rows arrive through an aggregate function, which is twice as fast as stepping through them. */
void database_scan_linked(struct database *database, const char *table, struct sql_part part,
                          struct sql_link link, const char *const *columns, size_t count,
                          row_visitor *visit, void *context)
{
    struct visitor visitor = {
        {NULL, columns, database, table, part.is_after ? part.cut : 0}, visit, context};
    struct buffer sql = {0};

    if (!database_has_table(database, table))
        return;

    bool is_linked = link.table && database_has_table(database, link.table) &&
                     has_column(database, table, link.column);

    if (is_linked)
        database_ensure_key(database, link.table, "id");
    for (size_t i = 0; i < count; i++) {
        bool is_own = i >= link.column_count;

        buffer_add_string(&sql, i ? ", " : "SELECT visit(");
        if (columns[i] && (is_own || is_linked) &&
            has_column(database, is_own ? table : link.table, columns[i]))
            buffer_printf(&sql, "%s.[%s]", is_own ? "own" : "linked", columns[i]);
        else
            buffer_add_string(&sql, "NULL");
    }
    buffer_printf(&sql, ") FROM %s AS own NOT INDEXED", table);
    if (is_linked)
        buffer_printf(&sql, " LEFT JOIN %s AS linked ON linked.id = own.[%s]", link.table,
                      link.column);
    if (part.cut)
        buffer_printf(&sql, " WHERE own.rowid %s %lld",
                      part.is_after ? ">" : "<=", (long long)part.cut);
    if (sqlite3_create_function(database->handle, "visit", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                &visitor, NULL, visit_row, visit_nothing) != SQLITE_OK)
        fail(database);
    query_int(database, buffer_string(&sql));
}

void database_scan(struct database *database, const char *table, const char *const *columns,
                   size_t count, row_visitor *visit, void *context)
{
    database_scan_linked(database, table, (struct sql_part){0}, (struct sql_link){0}, columns,
                         count, visit, context);
}

void sql_die(const struct sql_row *row, size_t column, const char *fault)
{
    die("%s: table %s, row %lld: %s %s; %s", row->database->name, row->table,
        (long long)row->number, row->columns[column], fault, row->database->remedy);
}

struct text sql_text(const struct sql_row *row, size_t column)
{
    /* As a blob, since a terminator would cost a copy. */
    const char *bytes = sqlite3_value_blob(row->values[column]);

    return bytes ? (struct text){bytes, (size_t)sqlite3_value_bytes(row->values[column])}
                 : TEXT("");
}
