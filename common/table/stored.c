#include "table/stored.h"

#include "base/alloc.h"

struct stored_table *table_set_start(struct table_set *set, struct text id,
                                     const struct json *header, const struct reader *reader)
{
    struct stored_table *table = alloc_zeroed(1, sizeof *table);
    uint32_t slot = intern_add(&set->ids, 0, id);

    table->store = set->store;
    schema_read(&table->schema, id, header, reader);
    ALLOC_GROW(set->tables, set->capacity, set->count + 1);
    ALLOC_GROW(set->latest, set->latest_capacity, slot + 1);
    return set->latest[slot] = set->tables[set->count++] = table;
}

struct stored_table *table_set_add(struct table_set *set, const struct record *record,
                                   const struct reader *reader)
{
    struct text id = record_table(record).size ? record_table(record) : TEXT("rows");
    uint32_t slot = intern_find(&set->ids, 0, id);

    if (record->kind == KIND_TABLE)
        return table_set_start(set, id, record_json(record), reader);

    struct stored_table *table =
        slot == INTERN_NONE ? table_set_start(set, id, NULL, reader) : set->latest[slot];

    stored_add_record(table, record, reader);
    return table;
}

const struct stored_table *table_set_find(const struct table_set *set, const char *id)
{
    uint32_t slot = intern_find(&set->ids, 0, text_of(id));

    return slot == INTERN_NONE ? NULL : set->latest[slot];
}

void table_set_free(struct table_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        for (size_t column = 0; column < set->tables[i]->stored_capacity; column++)
            free(set->tables[i]->stored[column].cells);
        free(set->tables[i]->stored);
        schema_free(&set->tables[i]->schema);
        free(set->tables[i]);
    }
    free(set->tables);
    free(set->latest);
    intern_free(&set->ids);
}

/* Of the row that is being added. */
static void set_cell(struct stored_table *table, size_t index, struct cell cell)
{
    struct schema_column *column = &table->schema.columns[index];

    ALLOC_GROW(table->stored, table->stored_capacity, index + 1);
    ALLOC_GROW(table->stored[index].cells, table->stored[index].capacity, table->row_count + 1);
    table->stored[index].cells[table->row_count] = store_pack(table->store, cell);
    column->has_numbers |= cell_is_number(cell);
    column->has_nonzero |= cell_number(cell) != 0;
    column->has_reals |= cell.type == CELL_REAL;
    column->has_text |= cell_is_text(cell);
}

void stored_add_cells(struct stored_table *table, const struct cell *cells)
{
    for (size_t i = 0; i < table->schema.column_count; i++)
        set_cell(table, i, cells[i]);
    table->row_count++;
}

void stored_add_record(struct stored_table *table, const struct record *record,
                       const struct reader *reader)
{
    const struct json *root = record_json(record);
    size_t next = 0; /* Members mostly come in the order of the columns. */

    JSON_EACH_KEY (key, root) {
        struct text name = json_text(key, &table->schema.scratch);

        if (record->kind == KIND_ROW && !row_member_is_cell(name))
            continue;
        if (next == table->schema.column_count ||
            !text_equal(name, table->schema.columns[next].name))
            next = schema_add(&table->schema, name, reader);

        bool is_measured = column_is_measured(&table->schema.columns[next]);

        set_cell(table, next++, cell_read(json_value_of(key), is_measured, &table->schema.scratch));
    }
    table->row_count++;
}

/* Absent if the column holds anything but numbers, since a total of the rest would mislead. */
static struct cell combine(const struct stored_table *table, size_t column, enum merge merge,
                           const bool *skipped)
{
    struct cell result = {0};

    if (column == NO_COLUMN || table->schema.columns[column].has_text)
        return result;
    for (size_t row = 0; row < table->row_count; row++) {
        struct cell cell = stored_cell(table, row, column);

        if (cell.type == CELL_ABSENT || (skipped && skipped[row]))
            continue;
        if (merge == MERGE_SUM || result.type == CELL_ABSENT)
            cell_add(&result, cell);
        else if ((cell_compare(cell, result) > 0) == (merge == MERGE_MAX))
            result = cell;
    }
    return result;
}

struct cell stored_merge(const struct stored_table *table, size_t column, const bool *skipped)
{
    const struct schema_column *spec = &table->schema.columns[column];

    if (spec->merge == MERGE_NONE || (spec->merge == MERGE_RATIO && !spec->of[1].size))
        return (struct cell){0};
    if (spec->merge != MERGE_RATIO)
        return combine(table, column, spec->merge, skipped);

    struct cell above =
        combine(table, schema_find(&table->schema, spec->of[0]), MERGE_SUM, skipped);
    struct cell below =
        combine(table, schema_find(&table->schema, spec->of[1]), MERGE_SUM, skipped);

    if (above.type == CELL_ABSENT || cell_number(below) == 0)
        return (struct cell){0};
    return cell_of_real(cell_number(above) / cell_number(below));
}
