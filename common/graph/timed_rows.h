/*
 * A stable sort of rows of numbers by the first, which is a time. It is for rows that mostly come
 * in order, with other numbers that mostly fit in 32 bits. Such a row is stored once, at half size.
 */
#ifndef GRAPH_TIMED_ROWS_H
#define GRAPH_TIMED_ROWS_H

#include "io/bare_spool.h"
#include "io/sorter.h"

/* In place of the time since the row before: the numbers follow at full size. */
enum { WIDE_ROW = -1 };

/* A sorter gets this many times the memory of a spool, since it has runs to merge. */
enum { SORTING_TIMES = 4 };

struct timed_rows {
    struct bare_spool in_order;
    int64_t written_ns, read_ns; /* of the latest there */
    struct sorter *late;
    const struct sorted_item *next_late;
};

static inline void timed_rows_init(struct timed_rows *rows, size_t memory)
{
    *rows =
        (struct timed_rows){.written_ns = INT64_MIN, .late = sorter_new(SORTING_TIMES * memory)};
    bare_spool_init(&rows->in_order, memory);
}

/* All rows have the same `count`, which is even. */
static inline void timed_rows_add(struct timed_rows *rows, const int64_t *row, size_t count)
{
    uint64_t delay_ns = (uint64_t)row[0] - (uint64_t)rows->written_ns;
    size_t size = count * sizeof *row;
    bool fits = delay_ns <= INT32_MAX && rows->written_ns != INT64_MIN;

    if (row[0] < rows->written_ns) {
        memcpy(sorter_add(rows->late, (struct sort_key){row[0]}, size), row, size);
        return;
    }
    rows->written_ns = row[0];
    for (size_t i = 1; i < count; i++)
        fits &= row[i] == (int32_t)row[i];

    int32_t *stored = bare_spool_add(&rows->in_order, fits ? size / 2 : sizeof *row + size);

    stored[0] = fits ? (int32_t)delay_ns : WIDE_ROW;
    for (size_t i = 1; i < count; i++)
        stored[i] = (int32_t)row[i];
    if (!fits)
        memcpy(stored + 2, row, size);
}

/* Ends the adding. */
static inline void timed_rows_rewind(struct timed_rows *rows)
{
    bare_spool_rewind(&rows->in_order);
    rows->next_late = sorter_next(rows->late);
}

/* False at the end. */
static inline bool timed_rows_next(struct timed_rows *rows, int64_t *row, size_t count)
{
    const int32_t *stored = bare_spool_peek(&rows->in_order);
    size_t size = count * sizeof *row;

    if (!stored) /* Every late row is earlier than the last that came in order. */
        return false;
    if (stored[0] == WIDE_ROW) {
        memcpy(row, stored + 2, size);
    } else {
        row[0] = rows->read_ns + stored[0];
        for (size_t i = 1; i < count; i++)
            row[i] = stored[i];
    }
    if (rows->next_late && rows->next_late->key.major < row[0]) {
        memcpy(row, rows->next_late->bytes, size);
        rows->next_late = sorter_next(rows->late);
    } else {
        rows->read_ns = row[0];
        bare_spool_skip(&rows->in_order, stored[0] == WIDE_ROW ? sizeof *row + size : size / 2);
    }
    return true;
}

static inline void timed_rows_free(struct timed_rows *rows)
{
    bare_spool_free(&rows->in_order);
    sorter_free(rows->late);
    rows->late = NULL;
}

#endif
