#include "diff/tables.h"

#include "base/alloc.h"

struct column *twins_open(struct table *table, const struct table_spec *spec,
                          const struct sides *sides, struct writer *writer)
{
    struct column *columns = table_open_copy(table, spec, writer);

    for (struct column *column = columns; column < columns + spec->column_count; column++) {
        const char *name = column->name, *title = column->title;

        if (!sides || !name || (name[0] != 'a' && name[0] != 'b') || name[1] != '_')
            continue;

        const char *at = strchr(title, '@');

        column->title =
            at ? arena_printf(&table->memory, "%.*s%c%s", (int)(at - title), title, name[0], at + 1)
               : arena_printf(&table->memory, "%s %s", sides->of[name[0] - 'a'].label, title);
    }
    return columns;
}

void listed_row(struct listed_table *listed, const struct listed_cell *cells, size_t count)
{
    if (!listed->table.spec) {
        struct column *columns = alloc_zeroed(count, sizeof *columns);

        for (size_t i = 0; i < count; i++)
            columns[i] = cells[i].column;
        listed->spec.columns = columns;
        listed->spec.column_count = count;
        twins_open(&listed->table, &listed->spec, listed->sides, listed->writer);
        free(columns);
    }
    for (size_t i = 0; i < count; i++)
        table_cell(&listed->table, i, cells[i].cell);
    table_row(&listed->table);
}

void listed_finish(struct listed_table *listed)
{
    if (listed->table.spec)
        table_finish(&listed->table);
}
