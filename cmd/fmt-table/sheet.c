#include "sheet.h"

#include "base/alloc.h"

const char *const merge_names[] = {"", "sum", "min", "max", "ratio"};

static struct text keep(struct sheet *sheet, const struct json *value)
{
    struct buffer scratch = {0};
    struct text text = json_is(value, JSON_NULL) ? TEXT("") : json_text(value, &scratch);

    text = arena_copy(&sheet->memory, text);
    buffer_free(&scratch);
    return text;
}

size_t sheet_find(const struct sheet *sheet, struct text name)
{
    uint32_t id = intern_find(&sheet->names, 0, name);

    return id == INTERN_NONE ? NO_COLUMN : id;
}

static struct text unit_in_name(struct text name)
{
    if (text_ends(name, TEXT("_ns")))
        return TEXT("ns");
    return text_is(name, "bytes") || text_ends(name, TEXT("_bytes")) ? TEXT("bytes") : TEXT("");
}

/* Finds the column, or adds one that is known only by its name. */
static size_t column_named(struct sheet *sheet, const struct json *name,
                           const struct reader *reader)
{
    struct buffer scratch = {0};
    uint32_t id = intern_add(&sheet->names, 0, json_text(name, &scratch));

    buffer_free(&scratch);
    if (id < sheet->column_count)
        return id;
    if (id == COLUMN_LIMIT)
        reader_die(reader, "the table '%.*s' has more than the limit of %d columns; drop some",
                   TEXT_BRIEF(sheet->id), COLUMN_LIMIT);

    struct text kept = intern_text(&sheet->names, id);

    ALLOC_GROW(sheet->columns, sheet->column_capacity, id + 1);
    sheet->columns[sheet->column_count++] =
        (struct sheet_column){.name = kept, .title = kept, .unit = unit_in_name(kept)};
    return id;
}

static void declare_column(struct sheet *sheet, const struct json *spec,
                           const struct reader *reader)
{
    const struct json *name = json_member(spec, "name"), *of = json_member(spec, "of");

    if (!json_is(name, JSON_STRING))
        reader_die(reader, "a column of the table '%.*s' has no name; see profpipe-stream(5)",
                   TEXT_BRIEF(sheet->id));

    size_t index = column_named(sheet, name, reader), operands = 0;
    struct sheet_column *column = &sheet->columns[index];
    struct text title = keep(sheet, json_member(spec, "title"));
    struct text unit = keep(sheet, json_member(spec, "unit"));

    column->title = title.size ? title : column->title;
    column->unit = unit.size ? unit : column->unit;
    column->help = keep(sheet, json_member(spec, "help"));
    column->share = json_is(json_member(spec, "share"), JSON_TRUE);
    column->overlaps = json_is(json_member(spec, "overlaps"), JSON_TRUE);
    column->detail = json_is(json_member(spec, "detail"), JSON_TRUE);
    for (enum merge merge = MERGE_SUM; merge <= MERGE_RATIO; merge++)
        if (json_string_is(json_member(spec, "merge"), merge_names[merge]))
            column->merge = merge;
    JSON_EACH_ITEM (operand, of)
        if (operands < COUNT_OF(column->of))
            column->of[operands++] = keep(sheet, operand);
}

static void declare(struct sheet *sheet, const struct json *header, const struct reader *reader)
{
    const struct json *columns = json_member(header, "columns"), *key = json_member(header, "key");
    const struct json *sort = json_member(header, "sort"), *tree = json_member(header, "tree");
    struct text title = keep(sheet, json_member(header, "title"));
    int64_t top;

    sheet->title = title.size ? title : sheet->id;
    sheet->is_card = json_string_is(json_member(header, "layout"), "card");
    sheet->detail = json_is(json_member(header, "detail"), JSON_TRUE);
    if (json_int(json_member(header, "top"), &top) && top > 0)
        sheet->top = (size_t)top;
    JSON_EACH_ITEM (column, columns)
        declare_column(sheet, column, reader);
    JSON_EACH_ITEM (name, key) {
        size_t index = column_named(sheet, name, reader);

        sheet->columns[index].key = true;
    }
    sheet->sort = alloc_zeroed(sort ? sort->count : 0, sizeof *sheet->sort);
    JSON_EACH_ITEM (name, sort)
        sheet->sort[sheet->sort_count++] = keep(sheet, name);
    sheet->tree = json_is(tree, JSON_STRING) ? column_named(sheet, tree, reader) : NO_COLUMN;
}

struct sheet *sheet_new(struct text id, const struct json *header, const struct reader *reader,
                        struct store *store)
{
    struct sheet *sheet = alloc_zeroed(1, sizeof *sheet);

    sheet->store = store;
    sheet->id = arena_copy(&sheet->memory, id);
    declare(sheet, header, reader);
    return sheet;
}

void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        free(sheet->columns[i].cells);
    free(sheet->sort);
    free(sheet->columns);
    intern_free(&sheet->names);
    buffer_free(&sheet->scratch);
    arena_free(&sheet->memory);
    free(sheet);
}

/* Of the row that is being added. */
static void set_cell(struct sheet *sheet, struct sheet_column *column, struct cell cell)
{
    ALLOC_GROW(column->cells, column->cell_capacity, sheet->row_count + 1);
    column->cells[sheet->row_count] = store_pack(sheet->store, cell);
    column->has_numbers |= cell_is_number(cell);
    column->has_nonzero |= cell_number(cell) != 0;
    column->has_reals |= cell.type == CELL_REAL;
    column->has_text |= cell_is_text(cell);
}

void sheet_add_cells(struct sheet *sheet, const struct cell *cells)
{
    for (size_t i = 0; i < sheet->column_count; i++)
        set_cell(sheet, &sheet->columns[i], cells[i]);
    sheet->row_count++;
}

void sheet_add_record(struct sheet *sheet, const struct record *record, const struct reader *reader)
{
    const struct json *root = record_json(record);
    size_t next = 0; /* Members mostly come in the order of the columns. */

    JSON_EACH_KEY (key, root) {
        struct text name = json_text(key, &sheet->scratch);

        if (record->kind == KIND_ROW && !row_member_is_cell(name))
            continue;
        if (next == sheet->column_count || !text_equal(name, sheet->columns[next].name))
            next = column_named(sheet, key, reader);

        struct sheet_column *column = &sheet->columns[next++];

        set_cell(sheet, column,
                 cell_read(json_value_of(key), column_is_measured(column), &sheet->scratch));
    }
    sheet->row_count++;
}

/* Absent if the column holds anything but numbers, since a total of the rest would mislead. */
static struct cell combine(const struct sheet *sheet, size_t column, enum merge merge,
                           const bool *skipped)
{
    struct cell result = {0};

    if (column == NO_COLUMN || sheet->columns[column].has_text)
        return result;
    for (size_t row = 0; row < sheet->row_count; row++) {
        struct cell cell = sheet_cell(sheet, row, column);

        if (cell.type == CELL_ABSENT || (skipped && skipped[row]))
            continue;
        if (merge == MERGE_SUM || result.type == CELL_ABSENT)
            cell_add(&result, cell);
        else if ((cell_compare(cell, result) > 0) == (merge == MERGE_MAX))
            result = cell;
    }
    return result;
}

struct cell sheet_merge(const struct sheet *sheet, size_t column, const bool *skipped)
{
    const struct sheet_column *spec = &sheet->columns[column];

    if (spec->merge == MERGE_NONE || (spec->merge == MERGE_RATIO && !spec->of[1].size))
        return (struct cell){0};
    if (spec->merge != MERGE_RATIO)
        return combine(sheet, column, spec->merge, skipped);

    struct cell above = combine(sheet, sheet_find(sheet, spec->of[0]), MERGE_SUM, skipped);
    struct cell below = combine(sheet, sheet_find(sheet, spec->of[1]), MERGE_SUM, skipped);

    if (above.type == CELL_ABSENT || cell_number(below) == 0)
        return (struct cell){0};
    return cell_of_real(cell_number(above) / cell_number(below));
}
