/* The rows of a report by trace-diff or fuse-diff, and which of its sides is trace1. */
#ifndef REPORT_H
#define REPORT_H

#include "base/intern.h"
#include "stream/reader.h"

#define EACH_TABLE(X)                                                                              \
    X(SIDES, "sides", NULL)                                                                        \
    X(OPERATIONS, "operations", NULL)                                                              \
    X(LAYERS, "layers", NULL)                                                                      \
    X(KERNELS, "kernels", "operation")                                                             \
    X(STACKS, "stacks", "operation")                                                               \
    X(COMPARED, "compared", NULL)                                                                  \
    X(LAUNCHES, "launches", NULL)                                                                  \
    X(OPPORTUNITIES, "opportunities", NULL)                                                        \
    X(FUSIONS, "fusions", NULL)                                                                    \
    X(ALIGNMENT, "alignment", "finding")                                                           \
    X(VERDICT, "verdict", NULL)                                                                    \
    X(GATE, "gate", NULL)                                                                          \
    X(DURATIONS, "durations", NULL)                                                                \
    X(BLOCKS, "blocks", NULL)                                                                      \
    X(PIPES, "pipes", NULL)                                                                        \
    X(MEMORY_PATHS, "memory_paths", NULL)                                                          \
    X(CACHE, "cache", NULL)

#define AS_TABLE(symbol, id, filed_under) symbol,
enum table { EACH_TABLE(AS_TABLE) TABLE_COUNT };

/* A field can be asked for as it is named, or with the prefix of trace1's or trace2's side. */
enum trace { TRACE1, TRACE2, NO_TRACE };

struct row {
    const struct json *fields;
    const struct row *next;
    int64_t line_number;
};

struct report {
    const char *name; /* of the input, for messages */
    bool has[TABLE_COUNT];
    bool b_is_trace1;

    struct intern list_ids;
    struct row_list *lists;
    size_t list_capacity;
    struct arena arena;
    struct json_parser parser;
    struct buffer scratch;
    struct list notes;
};

/* Dies unless the input is one whole report. */
void report_read(struct report *report, struct list paths, bool partial);
void report_free(struct report *report);

const char *report_table_id(enum table table);

/* Writes its notes to standard error. */
void report_tell_notes(const struct report *report);

/* The first of a table's rows, or NULL. A table that is filed under a field has a list for each
 * value. */
const struct row *report_rows(const struct report *report, enum table table);
const struct row *report_rows_under(const struct report *report, enum table table,
                                    struct text value);

/* The row of a table that has one for each `side`. Dies if there is none. */
const struct row *report_side(const struct report *report, enum table table, enum trace trace);

/* Which trace a field that holds "a" or "b" means. */
enum trace row_trace(const struct report *report, const struct row *row, const char *field);

/* NULL if it is absent. */
const struct json *row_value(const struct report *report, const struct row *row, enum trace trace,
                             const char *field);

/* "" if it is absent. It lasts until the next call. */
struct text row_text(struct report *report, const struct row *row, enum trace trace,
                     const char *field);

/* A count or a time; 0 if it is absent. Dies if it is anything else. */
int64_t row_amount(const struct report *report, const struct row *row, enum trace trace,
                   const char *field);

#endif
