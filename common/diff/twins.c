#include "diff/twins.h"

void twins_open(struct table *table, const struct table_spec *spec, const struct sides *sides,
                struct writer *writer)
{
    struct arena memory = {0};
    struct column *columns = arena_alloc(&memory, spec->column_count * sizeof *columns);
    struct table_spec labelled = *spec;
    struct buffer title = {0};

    for (size_t i = 0; i < spec->column_count; i++) {
        const char *name = spec->columns[i].name;

        columns[i] = spec->columns[i];
        if (name && (name[0] == 'a' || name[0] == 'b') && name[1] == '_') {
            title.size = 0;
            buffer_printf(&title, "%s %s", sides->of[name[0] - 'a'].label, columns[i].title);
            columns[i].title = arena_copy(&memory, buffer_text(&title)).data;
        }
    }
    labelled.columns = columns;
    table_open(table, &labelled, writer);
    table->spec = spec; /* Only the header has titles. */
    buffer_free(&title);
    arena_free(&memory);
}
