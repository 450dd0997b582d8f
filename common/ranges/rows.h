/*
 * The rows of the table `ranges`, which cp-sweep and kern-attr fill between them: one for each
 * domain and name, or for each domain and path. They are numbered from 0 as they appear.
 */
#ifndef RANGES_ROWS_H
#define RANGES_ROWS_H

#include "ranges/names.h"
#include "ranges/nest.h"
#include "table/write.h"

/* Every row holds its whole path, so the output grows with the square of the depth. */
enum { PATH_DEPTH_LIMIT = 2000 };

struct row_options {
    bool by_path;
    const char *id; /* of the table; NULL for "ranges" */
    struct list folds;
};

#define ROW_OPTIONS(options)                                                                       \
    OPTION_FLAG(0, "path", &(options).by_path, "a row for each whole path, not for each name"),    \
        OPTION_STRING(0, "id", &(options).id, "NAME",                                              \
                      "the table's id, so that a stream can hold two (ranges)"),                   \
        OPTION_STRINGS(0, "fold", &(options).folds, "REGEX",                                       \
                       "write * for the numbers in these names, and of modules; may be repeated")

/* A filter's own columns follow these. */
enum { RANGES_DOMAIN, RANGES_NAME, RANGES_PATH, RANGES_KEY_COUNT };

struct range_rows {
    bool by_path;
    struct intern names;   /* by path, each is in the scope of its parent's number plus one */
    struct intern rows;    /* a domain, in the scope of a name */
    uint32_t *latest_rows; /* of each name, which seldom has two */
    size_t name_capacity;
    struct model_memo known; /* the latest row of a range */
    struct name_choice folds;
    struct buffer path, folded;
    struct table_spec spec;
    struct table table;
};

/* Fills in the key at the front of `columns`, which is borrowed. `rows` must not move. */
void range_rows_init(struct range_rows *rows, struct row_options options, struct column *columns,
                     size_t count);

/* Finishes the table too. */
void range_rows_free(struct range_rows *rows);

static inline size_t range_rows_count(const struct range_rows *rows)
{
    return rows->rows.count;
}

/*
 * Pushes the reader's latest record, a range, on its thread's nest, and returns its row. The path
 * of an outermost range goes on from that of `call`, a range of another thread, unless it is NULL.
 */
uint32_t range_rows_open(struct range_rows *rows, const struct reader *reader, struct nest *nest,
                         uint32_t thread, const struct open_range *call);

/* The row of a range that lies directly within `parent`, or within none if that is NULL. */
uint32_t range_rows_find(struct range_rows *rows, const struct open_range *parent,
                         struct text domain, struct text name);

static inline struct text range_rows_domain(const struct range_rows *rows, uint32_t row)
{
    return intern_text(&rows->rows, row);
}

struct text range_rows_name(const struct range_rows *rows, uint32_t row);

/* Valid until the next call. */
struct text range_rows_path(struct range_rows *rows, uint32_t row);

/* Set the key cells of the table's current row: for a range, or for a row such as "(no range)". */
void range_rows_set_key(struct range_rows *rows, uint32_t row);
void range_rows_set_remainder(struct range_rows *rows, const char *name);

#endif
