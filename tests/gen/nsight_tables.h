/* The tables of an Nsight Systems export, as the exporter of a given year lays them out. */
#ifndef GEN_NSIGHT_TABLES_H
#define GEN_NSIGHT_TABLES_H

#include <sqlite3.h>

enum nsight_table {
    TABLE_STRINGS,
    TABLE_NVTX,
    TABLE_CALLS,
    TABLE_KERNELS,
    TABLE_COPIES,
    TABLE_FILLS,
    TABLE_GRAPHS,
    TABLE_THREADS,
    TABLE_PROCESSES,
    TABLE_GPUS,
    TABLE_GPUS_2020,
    TABLE_METADATA,
    TABLE_METADATA_2022,
    TABLE_CAPTURE,
    TABLE_START_TIME,
    TABLE_COUNT
};

/* Text if it has any, otherwise a number unless it is null. */
struct cell {
    int64_t number;
    const char *text;
    bool is_null;
};

struct nsight_tables {
    const char *path;
    char *temporary;
    int year;
    sqlite3 *database;
    sqlite3_stmt *inserts[TABLE_COUNT];
};

/* The file appears at `path`, which is borrowed, when it is closed. Every failure is fatal. */
void nsight_tables_open(struct nsight_tables *tables, const char *path, int year);
void nsight_tables_close(struct nsight_tables *tables);

/*
 * Takes a cell for each column that nsight_tables.c marks GIVEN, in order. Tables and columns that
 * the year lacks are passed over, so callers need not know the year.
 */
void nsight_tables_insert(struct nsight_tables *tables, enum nsight_table table,
                          const struct cell *cells);

#endif
