/* A table with a buffer for composing its sentences. */
#ifndef SHEET_H
#define SHEET_H

#include "diff/sides.h"
#include "table/write.h"

/* A column for each side, named a_NAME and b_NAME. Side b's follows side a's. */
#define TWIN_COLUMNS(name, title, ...)                                                             \
    {"a_" name, title " a", __VA_ARGS__},                                                          \
    {                                                                                              \
        "b_" name, title " b", __VA_ARGS__                                                         \
    }

struct sheet {
    struct table table;
    struct buffer phrase;
};

static inline struct table *sheet_start(struct sheet *sheet, const struct table_spec *spec,
                                        struct writer *writer)
{
    sheet->phrase = (struct buffer){0};
    table_open(&sheet->table, spec, writer);
    return &sheet->table;
}

static inline void sheet_say(struct sheet *sheet, size_t column)
{
    table_say(&sheet->table, column, &sheet->phrase);
}

static inline void sheet_finish(struct sheet *sheet)
{
    table_finish(&sheet->table);
    buffer_free(&sheet->phrase);
}

#endif
