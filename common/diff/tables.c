#include "diff/tables.h"

static void complete_title(struct column *column, const struct sides *sides, struct arena *arena)
{
    const char *name = column->name, *title = column->title;

    if (!name || (name[0] != 'a' && name[0] != 'b') || name[1] != '_')
        return;

    const char *at = strchr(title, '@');

    column->title = at ? arena_printf(arena, "%.*s%c%s", (int)(at - title), title, name[0], at + 1)
                       : arena_printf(arena, "%s %s", sides->of[name[0] - 'a'].label, title);
}

struct column *twins_open(struct table *table, const struct table_spec *spec,
                          const struct sides *sides, struct writer *writer)
{
    struct column *columns = table_open_copy(table, spec, writer);

    for (size_t i = 0; i < spec->column_count; i++)
        complete_title(&columns[i], sides, &table->memory);
    return columns;
}

void twins_put(struct rows *rows, const struct sides *sides, const struct cell cells[SIDE_COUNT],
               struct column columns[SIDE_COUNT])
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (rows->count == 0)
            complete_title(&columns[side], sides, &rows->arena);
        rows_put(rows, cells[side], &columns[side]);
    }
}
