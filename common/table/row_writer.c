#include "table/row_writer.h"

#include "base/alloc.h"
#include "base/error.h"

void rows_put(struct rows *rows, struct cell cell, const struct column *column)
{
    if (!rows->spec.columns) {
        if (cell_is_text(cell))
            cell.data = arena_copy(&rows->arena, cell_text(cell)).data;
        ALLOC_GROW(rows->columns, rows->column_capacity, rows->place + 1);
        ALLOC_GROW(rows->first_cells, rows->cell_capacity, rows->place + 1);
        rows->columns[rows->place] = *column;
        rows->first_cells[rows->place] = cell;
    } else if (rows->place < rows->spec.column_count) {
        table_cell(&rows->table, rows->place, cell);
    }
    rows->place++;
    rows->text.size = 0;
}

void rows_declare(struct rows *rows)
{
    if (rows->spec.columns || rows->place == 0)
        return;
    rows->spec.columns = rows->columns;
    rows->spec.column_count = rows->place;
    table_open(&rows->table, &rows->spec, rows->writer);
    for (size_t i = 0; i < rows->place; i++)
        table_cell(&rows->table, i, rows->first_cells[i]);
}

void rows_next(struct rows *rows)
{
    rows_declare(rows);
    if (rows->place != rows->spec.column_count)
        BUG("a row has other columns than the first");
    table_row(&rows->table);
    rows->place = 0;
    rows->count++;
}

void rows_drop(struct rows *rows)
{
    rows_declare(rows);
    rows->place = 0;
}

void rows_finish(struct rows *rows)
{
    rows_declare(rows);
    if (rows->spec.columns)
        table_finish(&rows->table);
    free(rows->columns);
    free(rows->first_cells);
    buffer_free(&rows->text);
    arena_free(&rows->arena);
}

struct cell rows_printf(struct rows *rows, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&rows->text, format, arguments);
    va_end(arguments);
    return cell_of_text(buffer_text(&rows->text));
}
