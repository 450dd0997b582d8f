#include "arrange.h"

#include "base/alloc.h"
#include "text/display.h"
#include "text/shorten.h"
#include "tree.h"

static struct listing_column *add_column(struct listing *listing, size_t index, bool is_share)
{
    const struct stored_table *table = listing->table;

    ALLOC_GROW(listing->columns, listing->column_capacity, listing->column_count + 1);

    struct listing_column *column = &listing->columns[listing->column_count++];

    *column =
        (struct listing_column){.spec = &table->schema.columns[index], index, .is_share = is_share};
    if (!is_share)
        column->title = column->spec->title;
    for (size_t row = 0; is_share && row < table->row_count; row++)
        column->whole += cell_number(stored_cell(table, row, index));
    return column;
}

static void add_asked_columns(struct listing *listing)
{
    const struct list *items = &settings.columns;

    for (size_t i = 0; i < items->count; i++) {
        struct request request = request_of_columns(items->items[i]);
        size_t index = request_find(&request, listing->table);

        if (index == NO_COLUMN)
            continue;

        struct listing_column *column = add_column(listing, index, request.share);

        column->is_asked = true;
        if (request.title.data)
            column->title = request.title;
    }
}

static bool is_worth_showing(const struct listing *listing, size_t index)
{
    const struct schema_column *spec = &listing->table->schema.columns[index];
    bool zero_says_something = listing->table->schema.is_card || spec->key;

    if (spec->detail || (index == listing->name_column && !listing->table->schema.is_card))
        return false;
    return spec->has_text || spec->has_nonzero || (spec->has_numbers && zero_says_something) ||
           index == listing->table->schema.tree;
}

/* The text that every row with a value in this column has there; absent if they differ. */
static struct cell common_text(const struct stored_table *table, size_t index)
{
    struct cell common = {0};

    for (size_t row = 0; row < table->row_count; row++) {
        struct cell cell = stored_cell(table, row, index);

        if (cell.type == CELL_ABSENT)
            continue;
        if (cell.type != CELL_TEXT || (common.type && cell_compare(common, cell) != 0))
            return (struct cell){0};
        common = cell;
    }
    return common;
}

static void add_name_to_title(struct listing *listing, struct text name)
{
    enum { LONGEST = 40 };
    struct buffer whole = {0};

    display_name(&whole, name);
    shorten(&listing->title, buffer_text(&whole), settings.wide ? SIZE_MAX : LONGEST);
    buffer_free(&whole);
}

static bool move_to_title(struct listing *listing, size_t index)
{
    const struct stored_table *table = listing->table;
    struct cell common = common_text(table, index);

    if (common.type == CELL_ABSENT || index == table->schema.tree)
        return false;
    buffer_add_string(&listing->title, " · ");
    display_escape(&listing->title, table->schema.columns[index].title);
    buffer_add_string(&listing->title, ": ");
    add_name_to_title(listing, cell_text(common));
    return true;
}

static void add_usual_columns(struct listing *listing)
{
    const struct stored_table *table = listing->table;
    size_t keys_left = 0; /* The last one stays, to name the rows. */

    for (size_t i = 0; i < table->schema.column_count; i++)
        keys_left += table->schema.columns[i].key && is_worth_showing(listing, i);
    for (size_t i = 0; i < table->schema.column_count; i++) {
        const struct schema_column *spec = &table->schema.columns[i];

        if (!is_worth_showing(listing, i))
            continue;
        if (spec->key && keys_left > 1 && !table->schema.is_card && move_to_title(listing, i)) {
            keys_left--;
            continue;
        }

        struct listing_column *column = add_column(listing, i, false);

        if (i == table->schema.tree && listing->name_column != NO_COLUMN && !table->schema.is_card)
            column->title = table->schema.columns[listing->name_column].title;
        if (spec->share && !spec->has_text && table->row_count > 1 && !table->schema.is_card)
            add_column(listing, i, true);
    }
}

static void choose_columns(struct listing *listing)
{
    add_asked_columns(listing);
    if (listing->column_count)
        return;
    if (settings_for_people())
        add_usual_columns(listing);
    if (listing->column_count)
        return;
    for (size_t i = 0; i < listing->table->schema.column_count; i++)
        add_column(listing, i, false);
}

/* Rows form a tree only if there is a column to draw it in: the path, or else its last name. */
static bool place_tree(struct listing *listing)
{
    const size_t candidates[] = {listing->table->schema.tree, listing->name_column};

    for (size_t i = 0; i < COUNT_OF(candidates) && !listing->table->schema.is_card; i++) {
        for (size_t j = 0; j < listing->column_count; j++) {
            if (listing->columns[j].index == candidates[i] && !listing->columns[j].is_share) {
                listing->columns[j].shows_tree = true;
                return true;
            }
        }
    }
    return false;
}

static void add_rows(struct listing *listing)
{
    bool is_hinted = listing->table->schema.top && settings.top_is_implied && settings_for_people();
    size_t top = is_hinted ? listing->table->schema.top : settings.top,
           count = listing->table->row_count;
    size_t limit = top && top < count ? top : count;

    listing->omitted_rows = count - limit;
    if (place_tree(listing)) {
        tree_add_lines(listing, limit);
        return;
    }

    size_t *rows = order_rows(&listing->order, listing->table, limit);

    for (size_t i = 0; i < limit; i++)
        listing_add_line(listing, (struct line){.type = LINE_ROW, .row = rows[i]});
    free(rows);
}

/* The first column holds the labels of the summary lines, so it must have no totals itself. */
static void make_room_for_labels(struct listing *listing)
{
    static const struct schema_column blank = {0};

    if (listing->column_count && !listing->columns[0].total.type && !listing->columns[0].rest.type)
        return;
    ALLOC_GROW(listing->columns, listing->column_capacity, listing->column_count + 1);
    memmove(listing->columns + 1, listing->columns,
            listing->column_count++ * sizeof *listing->columns);
    listing->columns[0] = (struct listing_column){&blank, NO_COLUMN, TEXT(""), .is_asked = true};
}

static void add_summaries(struct listing *listing)
{
    const struct stored_table *table = listing->table;
    bool *shown = alloc_zeroed(table->row_count, sizeof *shown), has_total = false;

    for (size_t i = 0; i < listing->line_count; i++)
        if (listing->lines[i].type == LINE_ROW)
            shown[listing->lines[i].row] = true;
    for (size_t i = 0; i < listing->column_count; i++) {
        struct listing_column *column = &listing->columns[i];

        if ((column->spec->overlaps && !column->is_asked) ||
            (column->is_share && column->spec->merge != MERGE_SUM))
            continue;
        column->total = stored_merge(table, column->index, NULL);
        column->rest = stored_merge(table, column->index, shown);
        has_total |= column->total.type != CELL_ABSENT;
    }
    if (listing->omitted_rows)
        listing_add_line(listing, (struct line){.type = LINE_REST});
    if (has_total)
        listing_add_line(listing, (struct line){.type = LINE_TOTAL});
    make_room_for_labels(listing);
    free(shown);
}

static void build(struct listing *listing, const struct stored_table *table)
{
    *listing = (struct listing){.table = table, .name_column = tree_find_name_column(table)};
    display_escape(&listing->title, table->schema.title);
    order_init(&listing->order, table);
    choose_columns(listing);
    add_rows(listing);
    if (settings_for_people() && !table->schema.is_card && table->row_count > 1)
        add_summaries(listing);
}

void arrange_tables(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        struct source *source = &sources->items[i];

        source->listings = alloc_zeroed(source->tables.count, sizeof *source->listings);
        for (size_t j = 0; j < source->tables.count; j++)
            if (settings_show(source->tables.tables[j]))
                build(&source->listings[source->listing_count++], source->tables.tables[j]);
    }
}
