/*
 * Read-only access to an SQLite database that is not trusted: no SQL in its schema is run, and the
 * work that it can cause is bounded by its size. Profilers add and drop tables and columns between
 * versions, so these are looked up by name and may be absent. Every failure is fatal.
 */
#ifndef DECODE_DATABASE_H
#define DECODE_DATABASE_H

#include <sqlite3.h>

#include "base/text.h"
#include "io/input.h"

/* One connection, for one thread at a time. */
struct database {
    sqlite3 *handle;
    const char *name;   /* for messages */
    const char *remedy; /* for a damaged file, such as "record the run again" */
    int64_t steps_left; /* of SQLite's virtual machine */
};

/*
 * Opens `count` connections to the database that `input` has just opened. SQLite needs a real file,
 * so a pipe or gzip data is first copied to TMPDIR.
 */
void database_open(struct database *connections, size_t count, struct input *input,
                   const char *remedy);
void database_close(struct database *database);

/* Whether changes to the database at `path` wait in a write-ahead log or a journal. */
bool database_has_log(const char *path);

/* Dies if the name is that of a view, or of anything else that would have to be computed. */
bool database_has_table(struct database *database, const char *table);

/* Refuses a database that lacks the table. */
void database_require(struct database *database, const char *table);

/* Makes a look-up by `column` quick, even in a table that lost its key when it was copied. */
void database_ensure_key(struct database *database, const char *table, const char *column);

/* Prepares a statement. database_step() is true for a row and false at the end. */
sqlite3_stmt *database_prepare(struct database *database, const char *sql);
bool database_step(struct database *database, sqlite3_stmt *statement);

/* About how many rows a table has, at no cost; 0 if it is absent. */
int64_t database_estimate_rows(struct database *database, const char *table);

/* A column's value in the first row; 0 if there is none. */
int64_t database_first_int(struct database *database, const char *table, const char *column);

struct sql_row {
    sqlite3_value **values;
    const char *const *columns;
    const struct database *database;
    const char *table;
    int64_t number; /* from 1 */
};

typedef void row_visitor(void *context, const struct sql_row *row);

/*
 * Visits each row in the table's own order. An absent table has no rows. A column that is absent,
 * or whose name is NULL, reads as NULL.
 */
void database_scan(struct database *database, const char *table, const char *const *columns,
                   size_t count, row_visitor *visit, void *context);

/* The same, with the names of the columns as the last arguments. */
#define DATABASE_SCAN(database, table, visit, context, ...)                                        \
    database_scan(database, table, (const char *[]){__VA_ARGS__},                                  \
                  COUNT_OF(((const char *[]){__VA_ARGS__})), visit, context)

/* A table whose `id` is in a column of the scanned one. */
struct sql_link {
    const char *table, *column;
    size_t column_count; /* so many of the scan's columns, the first, are this table's */
};

/* The rows up to a rowid, or those after it. A `cut` of 0 leaves the table whole. */
struct sql_part {
    int64_t cut;
    bool is_after;
};

/* As database_scan(). The linked columns are NULL where that table has no such row. */
void database_scan_linked(struct database *database, const char *table, struct sql_part part,
                          struct sql_link link, const char *const *columns, size_t count,
                          row_visitor *visit, void *context);

_Noreturn void sql_die(const struct sql_row *row, size_t column, const char *fault);

static inline bool sql_has(const struct sql_row *row, size_t column)
{
    return sqlite3_value_type(row->values[column]) != SQLITE_NULL;
}

/* False for NULL. Anything else that is not an integer is fatal. */
static inline bool sql_find_int(const struct sql_row *row, size_t column, int64_t *result)
{
    int type = sqlite3_value_type(row->values[column]);

    if (type == SQLITE_NULL)
        return false;
    if (type != SQLITE_INTEGER)
        sql_die(row, column, "is not an integer");
    *result = sqlite3_value_int64(row->values[column]);
    return true;
}

static inline int64_t sql_int_or(const struct sql_row *row, size_t column, int64_t fallback)
{
    sql_find_int(row, column, &fallback);
    return fallback;
}

static inline int64_t sql_int(const struct sql_row *row, size_t column)
{
    int64_t result;

    if (!sql_find_int(row, column, &result))
        sql_die(row, column, "is missing");
    return result;
}

/* "" for NULL. Valid during the visit. */
struct text sql_text(const struct sql_row *row, size_t column);

#endif
