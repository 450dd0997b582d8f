#include "view.h"

#include "base/alloc.h"
#include "figure.h"
#include "request.h"
#include "text/display.h"
#include "text/quantity.h"
#include "text/shorten.h"
#include "tree.h"

static struct view_column *add_column(struct view *view, size_t index, bool is_share)
{
    const struct stored_table *sheet = view->sheet;

    ALLOC_GROW(view->columns, view->column_capacity, view->column_count + 1);

    struct view_column *column = &view->columns[view->column_count++];

    *column =
        (struct view_column){.spec = &sheet->schema.columns[index], index, .is_share = is_share};
    if (!is_share)
        column->title = column->spec->title;
    for (size_t row = 0; is_share && row < sheet->row_count; row++)
        column->whole += cell_number(stored_cell(sheet, row, index));
    return column;
}

static void add_asked_columns(struct view *view)
{
    const struct list *items = &view->settings->columns;

    for (size_t i = 0; i < items->count; i++) {
        struct request request = request_of_columns(items->items[i]);
        size_t index = request_find(&request, view->sheet);

        if (index == NO_COLUMN)
            continue;

        struct view_column *column = add_column(view, index, request.share);

        column->is_asked = true;
        if (request.title.data)
            column->title = request.title;
    }
}

static bool is_worth_showing(const struct view *view, size_t index)
{
    const struct schema_column *spec = &view->sheet->schema.columns[index];
    bool zero_says_something = view->sheet->schema.is_card || spec->key;

    if (spec->detail || (index == view->tree_twin && !view->sheet->schema.is_card))
        return false;
    return spec->has_text || spec->has_nonzero || (spec->has_numbers && zero_says_something) ||
           index == view->sheet->schema.tree;
}

/* The text that every row with a value in this column has there; absent if they differ. */
static struct cell common_text(const struct stored_table *sheet, size_t index)
{
    struct cell common = {0};

    for (size_t row = 0; row < sheet->row_count; row++) {
        struct cell cell = stored_cell(sheet, row, index);

        if (cell.type == CELL_ABSENT)
            continue;
        if (cell.type != CELL_TEXT || (common.type && cell_compare(common, cell) != 0))
            return (struct cell){0};
        common = cell;
    }
    return common;
}

static void add_name_to_title(struct view *view, struct text name)
{
    enum { LONGEST = 40 };
    struct buffer whole = {0};

    display_name(&whole, name);
    shorten(&view->title, buffer_text(&whole), view->settings->wide ? SIZE_MAX : LONGEST);
    buffer_free(&whole);
}

static bool move_to_title(struct view *view, size_t index)
{
    const struct stored_table *sheet = view->sheet;
    struct cell common = common_text(sheet, index);

    if (common.type == CELL_ABSENT || index == sheet->schema.tree)
        return false;
    buffer_add_string(&view->title, " · ");
    display_escape(&view->title, sheet->schema.columns[index].title);
    buffer_add_string(&view->title, ": ");
    add_name_to_title(view, cell_text(common));
    return true;
}

static void add_usual_columns(struct view *view)
{
    const struct stored_table *sheet = view->sheet;
    size_t keys_left = 0; /* The last one stays, to name the rows. */

    for (size_t i = 0; i < sheet->schema.column_count; i++)
        keys_left += sheet->schema.columns[i].key && is_worth_showing(view, i);
    for (size_t i = 0; i < sheet->schema.column_count; i++) {
        const struct schema_column *spec = &sheet->schema.columns[i];

        if (!is_worth_showing(view, i))
            continue;
        if (spec->key && keys_left > 1 && !sheet->schema.is_card && move_to_title(view, i)) {
            keys_left--;
            continue;
        }

        struct view_column *column = add_column(view, i, false);

        if (i == sheet->schema.tree && view->tree_twin != NO_COLUMN && !sheet->schema.is_card)
            column->title = sheet->schema.columns[view->tree_twin].title;
        if (spec->share && !spec->has_text && sheet->row_count > 1 && !sheet->schema.is_card)
            add_column(view, i, true);
    }
}

static void choose_columns(struct view *view)
{
    add_asked_columns(view);
    if (view->column_count)
        return;
    if (settings_for_people(view->settings))
        add_usual_columns(view);
    if (view->column_count)
        return;
    for (size_t i = 0; i < view->sheet->schema.column_count; i++)
        add_column(view, i, false);
}

/* Rows form a tree only if there is a column to draw it in: the path, or else its twin. */
static bool place_tree(struct view *view)
{
    const size_t candidates[] = {view->sheet->schema.tree, view->tree_twin};

    for (size_t i = 0; i < COUNT_OF(candidates) && !view->sheet->schema.is_card; i++) {
        for (size_t j = 0; j < view->column_count; j++) {
            if (view->columns[j].index == candidates[i] && !view->columns[j].is_share) {
                view->columns[j].shows_tree = true;
                return true;
            }
        }
    }
    return false;
}

void view_add_line(struct view *view, struct line line)
{
    ALLOC_GROW(view->lines, view->line_capacity, view->line_count + 1);
    view->lines[view->line_count++] = line;
}

static void add_rows(struct view *view)
{
    const struct settings *settings = view->settings;
    bool is_hinted =
        view->sheet->schema.top && settings->top_is_implied && settings_for_people(settings);
    size_t top = is_hinted ? view->sheet->schema.top : settings->top,
           count = view->sheet->row_count;
    size_t limit = top && top < count ? top : count;

    view->omitted_rows = count - limit;
    if (place_tree(view)) {
        tree_add_lines(view, limit);
        return;
    }

    size_t *rows = order_rows(&view->order, view->sheet, limit);

    for (size_t i = 0; i < limit; i++)
        view_add_line(view, (struct line){.type = LINE_ROW, .row = rows[i]});
    free(rows);
}

/* The first column holds the labels of the summary lines, so it must have no totals itself. */
static void make_room_for_labels(struct view *view)
{
    static const struct schema_column blank = {0};

    if (view->column_count && !view->columns[0].total.type && !view->columns[0].rest.type)
        return;
    ALLOC_GROW(view->columns, view->column_capacity, view->column_count + 1);
    memmove(view->columns + 1, view->columns, view->column_count++ * sizeof *view->columns);
    view->columns[0] = (struct view_column){&blank, NO_COLUMN, TEXT(""), .is_asked = true};
}

static void add_summaries(struct view *view)
{
    const struct stored_table *sheet = view->sheet;
    bool *shown = alloc_zeroed(sheet->row_count, sizeof *shown), has_total = false;

    for (size_t i = 0; i < view->line_count; i++)
        if (view->lines[i].type == LINE_ROW)
            shown[view->lines[i].row] = true;
    for (size_t i = 0; i < view->column_count; i++) {
        struct view_column *column = &view->columns[i];

        if ((column->spec->overlaps && !column->is_asked) ||
            (column->is_share && column->spec->merge != MERGE_SUM))
            continue;
        column->total = stored_merge(sheet, column->index, NULL);
        column->rest = stored_merge(sheet, column->index, shown);
        has_total |= column->total.type != CELL_ABSENT;
    }
    if (view->omitted_rows)
        view_add_line(view, (struct line){.type = LINE_REST});
    if (has_total)
        view_add_line(view, (struct line){.type = LINE_TOTAL});
    make_room_for_labels(view);
    free(shown);
}

static void build(struct view *view, const struct stored_table *sheet,
                  const struct settings *settings)
{
    *view = (struct view){.sheet = sheet, .settings = settings, .tree_twin = tree_find_twin(sheet)};
    display_escape(&view->title, sheet->schema.title);
    order_init(&view->order, sheet, settings);
    choose_columns(view);
    add_rows(view);
    if (settings_for_people(settings) && !sheet->schema.is_card && sheet->row_count > 1)
        add_summaries(view);
}

void views_build(struct report *report, const struct settings *settings)
{
    for (size_t i = 0; i < report->source_count; i++) {
        struct source *source = &report->sources[i];

        source->views = alloc_zeroed(source->tables.count, sizeof *source->views);
        for (size_t j = 0; j < source->tables.count; j++)
            if (request_shows(settings, source->tables.tables[j]))
                build(&source->views[source->view_count++], source->tables.tables[j], settings);
    }
}

void views_free(struct report *report)
{
    for (size_t i = 0; i < report->source_count; i++) {
        struct source *source = &report->sources[i];

        for (size_t j = 0; j < source->view_count; j++) {
            struct view *view = &source->views[j];

            order_free(&view->order);
            free(view->columns);
            free(view->lines);
            buffer_free(&view->title);
            intern_free(&view->branches);
        }
        free(source->views);
    }
}

struct cell view_cell(const struct view *view, const struct line *line, size_t column)
{
    const struct view_column *shown = &view->columns[column];
    struct cell cell = {0};

    if (line->type == LINE_ROW)
        cell = stored_cell(view->sheet, line->row, shown->index);
    else if (line->type != LINE_BRANCH)
        cell = line->type == LINE_REST ? shown->rest : shown->total;
    if (!shown->is_share)
        return cell;
    return cell_is_number(cell) && shown->whole != 0
               ? cell_of_real(cell_number(cell) / shown->whole)
               : (struct cell){0};
}

void view_write_cell(struct buffer *out, const struct view *view, const struct line *line,
                     size_t column)
{
    const struct view_column *shown = &view->columns[column];
    struct cell cell = view_cell(view, line, column);

    if (column == 0 && line->type == LINE_TOTAL) {
        buffer_add_string(out, "Total");
    } else if (column == 0 && line->type == LINE_REST) {
        buffer_add_char(out, '(');
        quantity_write_count(out, (int64_t)view->omitted_rows);
        buffer_add_string(out, " more)");
    } else if (shown->shows_tree && line->name.data) {
        display_name(out, line->name);
        if (line->folded)
            buffer_printf(out, " (+%zu)", line->folded);
    } else if (cell_is_text(cell)) {
        display_name(out, cell_text(cell));
    } else if (cell_is_number(cell) && shown->is_share) {
        quantity_write_share(out, cell.real);
    } else if (cell_is_number(cell)) {
        figure_write(out, cell, shown->spec, view->settings->exact);
    }
}

void view_write_name(struct buffer *out, const struct view_column *column)
{
    buffer_add(out, column->spec->name);
    if (column->is_share)
        buffer_add_string(out, "_share");
}

void view_write_title(struct buffer *out, const struct view_column *column)
{
    display_escape(out, column->title.data ? column->title : column->spec->title);
    if (!column->title.data)
        buffer_add_string(out, " %");
}

bool view_explains(const struct view *view, size_t column)
{
    const struct view_column *shown = &view->columns[column];

    return view->settings->explain && view->sheet->row_count && !shown->is_share &&
           shown->spec->help.size;
}
