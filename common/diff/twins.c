#include "diff/twins.h"

struct column *twins_open(struct table *table, const struct table_spec *spec,
                          const struct sides *sides, struct writer *writer)
{
    struct column *columns = table_open_copy(table, spec, writer);

    for (struct column *column = columns; column < columns + spec->column_count; column++) {
        const char *name = column->name, *title = column->title;

        if (!name || (name[0] != 'a' && name[0] != 'b') || name[1] != '_')
            continue;

        const char *at = strchr(title, '@');

        column->title =
            at ? arena_printf(&table->memory, "%.*s%c%s", (int)(at - title), title, name[0], at + 1)
               : arena_printf(&table->memory, "%s %s", sides->of[name[0] - 'a'].label, title);
    }
    return columns;
}
