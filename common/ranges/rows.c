#include "ranges/rows.h"

#include "ranges/frame.h"

void range_rows_init(struct range_rows *rows, struct row_options options, struct column *columns,
                     size_t count)
{
    bool by_path = options.by_path;

    columns[RANGES_DOMAIN] = (struct column){"domain", "Domain", .key = true, .event = "domain"};
    columns[RANGES_NAME] = (struct column){"name", "Range", .key = true, .event = "name"};
    columns[RANGES_PATH] = (struct column){by_path ? "path" : NULL, "Path", .key = true};
    *rows = (struct range_rows){
        .by_path = by_path,
        .spec = {.id = options.id ? options.id : "ranges",
                 .title = by_path && options.id ? "Time per path" : "Time per range",
                 .columns = columns,
                 .column_count = count,
                 .sort = {by_path ? "gpu_ns" : "kernel_ns", "self_ns"},
                 .tree = by_path ? "path" : NULL,
                 .remedy = "give --path to both cp-sweep and kern-attr, or to neither"},
    };
    for (size_t i = 0; i < options.folds.count; i++)
        list_add(&rows->folds.sources, options.folds.items[i]);
    name_choice_compile(&rows->folds, false, "--fold");
    table_init(&rows->table, &rows->spec);
}

void range_rows_free(struct range_rows *rows)
{
    table_finish(&rows->table);
    intern_free(&rows->names);
    intern_free(&rows->rows);
    free(rows->latest_rows);
    name_choice_free(&rows->folds);
    buffer_free(&rows->path);
    buffer_free(&rows->folded);
}

static uint32_t name_of(const struct range_rows *rows, uint32_t row)
{
    return intern_scope(&rows->rows, row);
}

/* Valid until the next call. */
static struct text fold(struct range_rows *rows, struct text domain, struct text name)
{
    bool in_number = false;

    if (name_choice_is_empty(&rows->folds))
        return name;
    rows->folded.size = 0;
    /* Only the instance number goes, so that Conv1d and Conv2d stay apart. */
    if (text_is(domain, "module") && frame_module_class(name).size < name.size) {
        buffer_add(&rows->folded, frame_module_class(name));
        buffer_add_string(&rows->folded, "_*");
        return buffer_text(&rows->folded);
    }
    if (!name_choice_has(&rows->folds, name))
        return name;
    for (size_t i = 0; i < name.size; i++) {
        bool is_digit = name.data[i] >= '0' && name.data[i] <= '9';

        if (!is_digit)
            buffer_add_char(&rows->folded, name.data[i]);
        else if (!in_number)
            buffer_add_char(&rows->folded, '*');
        in_number = is_digit;
    }
    return buffer_text(&rows->folded);
}

static uint32_t scope_within(const struct range_rows *rows, const struct open_range *parent)
{
    return rows->by_path && parent ? name_of(rows, parent->row) + 1 : 0;
}

uint32_t range_rows_find(struct range_rows *rows, const struct open_range *parent,
                         struct text domain, struct text name)
{
    uint32_t id = intern_add(&rows->names, scope_within(rows, parent), fold(rows, domain, name));

    ALLOC_GROW(rows->latest_rows, rows->name_capacity, id + 1);
    return intern_add_guessed(&rows->rows, id, domain, &rows->latest_rows[id]);
}

uint32_t range_rows_open(struct range_rows *rows, const struct reader *reader, struct nest *nest,
                         uint32_t thread, const struct open_range *call)
{
    const struct record *range = &reader->record;
    int64_t end = record_end(range);
    const struct open_range *parent = nest_parent(nest, record_time(range, FIELD_TS), end);
    uint32_t *row =
        model_memo_find(&rows->known, range, FIELD_BIT(FIELD_DOMAIN) | FIELD_BIT(FIELD_NAME));

    parent = parent ? parent : call;
    if (*row == MEMO_NONE || (rows->by_path && intern_scope(&rows->names, name_of(rows, *row)) !=
                                                   scope_within(rows, parent)))
        *row = range_rows_find(rows, parent, record_domain(range), record_text(range, FIELD_NAME));
    if (rows->by_path && nest->depth == PATH_DEPTH_LIMIT)
        reader_die(reader,
                   "ranges nest deeper than %d, the limit for paths; leave out --path, or select "
                   "fewer ranges with span-filter",
                   PATH_DEPTH_LIMIT);
    nest_push(nest, (struct open_range){end, *row, thread});
    return *row;
}

struct text range_rows_name(const struct range_rows *rows, uint32_t row)
{
    return intern_text(&rows->names, name_of(rows, row));
}

static void add_path(struct range_rows *rows, uint32_t name)
{
    uint32_t scope = intern_scope(&rows->names, name);

    if (scope > 0) {
        add_path(rows, scope - 1);
        buffer_add_char(&rows->path, ';');
    }
    path_add_name(&rows->path, intern_text(&rows->names, name));
}

struct text range_rows_path(struct range_rows *rows, uint32_t row)
{
    rows->path.size = 0;
    add_path(rows, name_of(rows, row));
    return buffer_text(&rows->path);
}

void range_rows_set_key(struct range_rows *rows, uint32_t row)
{
    table_text(&rows->table, RANGES_DOMAIN, range_rows_domain(rows, row));
    table_text(&rows->table, RANGES_NAME, range_rows_name(rows, row));
    if (rows->by_path)
        table_text(&rows->table, RANGES_PATH, range_rows_path(rows, row));
}

void range_rows_set_remainder(struct range_rows *rows, const char *name)
{
    table_text(&rows->table, RANGES_NAME, text_of(name));
    table_text(&rows->table, RANGES_PATH, text_of(name));
}
