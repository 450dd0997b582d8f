/* The profiler's own tables about memory: one for each name, with the rows of all blocks. */
#include "../read/memory_tables.h"
#include "../read/column_names.h"
#include "section_writers.h"

enum { BLOCK, NAME, FIRST_VALUE };
enum { ROWS_SHOWN = 12 };

static struct column *make_columns(const struct memory_table *stored, struct identifiers *names,
                                   struct arena *arena)
{
    struct column *columns = arena_alloc(arena, (FIRST_VALUE + stored->width) * sizeof *columns);

    columns[BLOCK] =
        (struct column){identifiers_make(names, "", TEXT("block")), "Block", .key = true};
    columns[NAME] = (struct column){identifiers_make(names, "", TEXT("name")), "Name", .key = true};
    for (size_t i = 0; i < stored->width; i++) {
        const struct heading *heading = &stored->headings[i];
        const char *title = arena_copy(arena, heading->title).data;
        const char *name = arena_printf(arena, "%s%s", title, heading->scale > 1 ? " ns" : "");

        columns[FIRST_VALUE + i] =
            (struct column){identifiers_make(names, "", text_of(name)), title, heading->unit};
    }
    return columns;
}

static void write_row(void *context, const struct memory_row *row)
{
    struct table *table = context;

    table_int(table, BLOCK, row->block);
    table_text_if_any(table, NAME, row->name);
    for (size_t i = FIRST_VALUE; i < table->spec->column_count; i++) {
        struct cell value = row->values[i - FIRST_VALUE];

        table_cell(table, i, value.type == CELL_REAL ? cell_of_number(value.real) : value);
    }
    table_row(table);
}

static void write_table(struct section *section, struct memory_tables *tables,
                        const struct memory_table *stored, const char *id)
{
    struct identifiers names = {0};
    struct arena arena = {0};
    struct column *columns = make_columns(stored, &names, &arena);
    struct table_spec spec = {id,
                              stored->name.data,
                              columns,
                              FIRST_VALUE + stored->width,
                              .top = ROWS_SHOWN,
                              .detail = !section->is_named};
    struct table table;

    table_open(&table, &spec, section->writer);
    memory_table_visit(tables, stored, write_row, &table);
    table_finish(&table);
    arena_free(&arena);
    identifiers_free(&names);
}

void write_memory_tables(struct section *section)
{
    struct memory_tables tables;
    struct identifiers ids = {0};
    struct buffer list = {0};

    memory_tables_read(&tables, section->replay);
    for (size_t i = 0; i < tables.count; i++) {
        const char *id = identifiers_make(&ids, "memory_table", tables.items[i].name);

        write_table(section, &tables, &tables.items[i], id);
        buffer_printf(&list, "%s%s", i ? " " : "", id);
    }
    if (tables.count) {
        section_view(section, "table", "Memory tables", buffer_string(&list), "selector=block");
        section_count(section, "memory_tables", (int64_t)tables.count);
    }
    section_warn_of_skipped(section, "frame type 9", tables.skipped);
    memory_tables_free(&tables);
    identifiers_free(&ids);
    buffer_free(&list);
}
