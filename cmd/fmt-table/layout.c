#include "layout.h"

#include "base/alloc.h"
#include "text/display.h"

enum {
    NAME_WIDTH = 24,       /* of names and keys, before any optional column gets room */
    TREE_WIDTH = 30,       /* the same for a tree, which is indented */
    WORD_WIDTH = 12,       /* the same for other text; also the least that names are squeezed to */
    AMPLE_NAME_WIDTH = 40, /* of names, before a bar gets room; the least if there is no page */
    LONGEST_TITLE = 40,
    LOOSE_PAGE = 120, /* with no page to fit, names grow until the table is this wide */
};

/* When not all columns fit, they are admitted in this order, and from the left within a rank. */
enum rank {
    RANK_REQUIRED,
    RANK_SORTED,
    RANK_MAIN_SHARE,
    RANK_TELLING, /* a word such as a status, or in a tree a figure for the whole subtree */
    RANK_ORDINARY,
    RANK_OTHER_SHARE,
    RANK_COUNT,
};

size_t layout_unit_width(struct text number)
{
    const char *space = text_find(number, TEXT(" "));

    return space ? display_width(text_between(space, text_end(number))) : 0;
}

static void measure_cells(struct slot *slot, const struct listing *listing, size_t column)
{
    const struct listing_column *shown = &listing->columns[column];
    size_t digits = 1;

    for (size_t i = 0; i < listing->line_count; i++) {
        const struct line *line = &listing->lines[i];
        struct text cell = listing_cell_text(listing, line, column);
        size_t width = display_width(cell);

        if (listing_is_numeric(shown) && cell_is_number(listing_cell(listing, line, column))) {
            size_t unit = layout_unit_width(cell);

            digits = size_max(digits, width - unit);
            slot->unit_width = size_max(slot->unit_width, unit);
        }
        if (shown->shows_tree)
            width += (size_t)TREE_INDENT * line->depth;
        slot->cell_width = size_max(slot->cell_width, width);
    }
    slot->cell_width = size_max(slot->cell_width, digits + slot->unit_width);
}

static bool follows_its_value(const struct listing *listing, size_t column)
{
    return column > 0 && listing->columns[column - 1].index == listing->columns[column].index;
}

static void set_title(struct slot *slot, const struct listing *listing, size_t column)
{
    if (!listing->columns[column].title.data && follows_its_value(listing, column))
        buffer_add_char(&slot->title, '%');
    else
        buffer_add(&slot->title, listing_title(&listing->columns[column]));
    slot->heading[0] = TEXT("");
    slot->heading[1] = buffer_text(&slot->title);
}

static size_t heading_width(const struct slot *slot)
{
    return size_max(display_width(slot->heading[0]), display_width(slot->heading[1]));
}

/* Breaks a title that is wider than its cells at the space that leaves it narrowest. */
static void fold_title(struct slot *slot)
{
    struct text title = buffer_text(&slot->title);

    for (size_t i = 0; i < size_min(title.size, LONGEST_TITLE); i++) {
        struct text upper = {title.data, i}, lower = text_after(title, i + 1);
        size_t width = size_max(display_width(upper), display_width(lower));

        if (title.data[i] == ' ' && size_max(width, slot->cell_width) < heading_width(slot)) {
            slot->heading[0] = upper;
            slot->heading[1] = lower;
        }
    }
}

/* The tree; else the widest text, preferring keys. */
static size_t find_names(const struct layout *layout)
{
    const struct listing *listing = layout->listing;
    size_t best = NO_COLUMN;

    for (size_t i = 0; i < listing->column_count; i++) {
        const struct listing_column *column = &listing->columns[i];

        if (column->shows_tree)
            return i;
        if (listing_is_numeric(column))
            continue;
        if (best == NO_COLUMN || column->spec->key > listing->columns[best].spec->key ||
            (column->spec->key == listing->columns[best].spec->key &&
             layout->slots[i].cell_width >= layout->slots[best].cell_width))
            best = i;
    }
    return best;
}

/* The share of the first sort key that has one, or else the first share. */
static size_t find_main_share(const struct listing *listing)
{
    for (size_t key = 0; key <= listing->order.count; key++)
        for (size_t i = 0; i < listing->column_count; i++)
            if (listing->columns[i].is_share &&
                (key == listing->order.count ||
                 listing->columns[i].index == listing->order.keys[key].column))
                return i;
    return NO_COLUMN;
}

static enum rank rank_of(const struct layout *layout, size_t i)
{
    const struct listing *listing = layout->listing;
    const struct listing_column *column = &listing->columns[i];
    bool in_tree = layout->names != NO_COLUMN && listing->columns[layout->names].shows_tree;

    if (i == 0 || i == layout->names || column->is_asked || column->spec->key)
        return RANK_REQUIRED;
    if (column->is_share)
        return i == layout->bar ? RANK_MAIN_SHARE : RANK_OTHER_SHARE;
    for (size_t key = 0; key < listing->order.count; key++)
        if (listing->order.keys[key].column == column->index)
            return key == 0 ? RANK_REQUIRED : RANK_SORTED;
    if (listing_is_numeric(column) ? in_tree && column->spec->overlaps
                                   : layout->slots[i].cell_width <= WORD_WIDTH)
        return RANK_TELLING;
    return RANK_ORDINARY;
}

/* Its width if text is shortened to `cap`. */
static size_t width_at(const struct layout *layout, size_t i, size_t cap)
{
    const struct slot *slot = &layout->slots[i];
    bool is_fixed = listing_is_numeric(&layout->listing->columns[i]);

    return size_max(heading_width(slot),
                    is_fixed ? slot->cell_width : size_min(slot->cell_width, cap));
}

static size_t used_width(const struct layout *layout)
{
    size_t width = 0;

    for (size_t i = 0; i < layout->listing->column_count; i++)
        if (layout->slots[i].shown)
            width += layout->slots[i].width + (i ? COLUMN_GAP : 0);
    return width;
}

static void show_all(struct layout *layout, size_t cap)
{
    for (size_t i = 0; i < layout->listing->column_count; i++) {
        layout->slots[i].shown = true;
        layout->slots[i].width = width_at(layout, i, cap);
    }
}

/* How much of its text a column may show before further columns are admitted. */
static size_t first_claim(const struct layout *layout, size_t i, size_t page)
{
    const struct listing_column *column = &layout->listing->columns[i];

    if (i == layout->names)
        return size_max(column->shows_tree ? TREE_WIDTH : NAME_WIDTH, page / 4);
    return column->spec->key ? NAME_WIDTH : WORD_WIDTH;
}

static void admit_columns(struct layout *layout, size_t page)
{
    const struct listing *listing = layout->listing;
    size_t used = 0;

    for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < listing->column_count; i++) {
            struct slot *slot = &layout->slots[i];

            if (rank_of(layout, i) != rank)
                continue;
            slot->width = width_at(layout, i, first_claim(layout, i, page));

            size_t needed = used + slot->width + (i ? COLUMN_GAP : 0);
            bool is_orphan = listing->columns[i].is_share && follows_its_value(listing, i) &&
                             !layout->slots[i - 1].shown;

            slot->shown = rank == RANK_REQUIRED || (needed <= page && !is_orphan);
            used = slot->shown ? needed : used;
        }
    }
}

/* Where even the required columns are too wide, the widest text columns shrink together. */
static void squeeze(struct layout *layout, size_t page)
{
    for (size_t cap = size_max(TREE_WIDTH, page / 4);
         cap >= WORD_WIDTH && used_width(layout) > page; cap--)
        for (size_t i = 0; i < layout->listing->column_count; i++)
            layout->slots[i].width = size_min(layout->slots[i].width, width_at(layout, i, cap));
}

/* Widens a text column towards `cap`, and returns what is left of `spare`. */
static size_t widen(struct layout *layout, size_t i, size_t cap, size_t spare)
{
    if (i == NO_COLUMN || !layout->slots[i].shown)
        return spare;

    struct slot *slot = &layout->slots[i];
    size_t extra = size_min(spare, size_max(width_at(layout, i, cap), slot->width) - slot->width);

    slot->width += extra;
    return spare - extra;
}

static void share_out_spare_width(struct layout *layout, size_t page)
{
    size_t spare = page - size_min(page, used_width(layout)), count = layout->listing->column_count;
    bool has_all = true;

    for (size_t i = 0; i < count; i++)
        has_all &= layout->slots[i].shown;
    spare = widen(layout, layout->names, AMPLE_NAME_WIDTH, spare);
    if (layout->bar != NO_COLUMN && settings.bars && has_all && spare > BAR_WIDTH)
        spare -= BAR_WIDTH + 1;
    else
        layout->bar = NO_COLUMN;
    for (size_t i = 0; i < count; i++)
        spare = widen(layout, i, NAME_WIDTH, spare);
    spare = widen(layout, layout->names, SIZE_MAX, spare);
    for (size_t i = 0; i < count; i++)
        spare = widen(layout, i, SIZE_MAX, spare);
}

static void fit(struct layout *layout, size_t page)
{
    layout->bar = find_main_share(layout->listing);
    show_all(layout, AMPLE_NAME_WIDTH);
    if (used_width(layout) > page)
        for (size_t i = 0; i < layout->listing->column_count; i++)
            fold_title(&layout->slots[i]);
    admit_columns(layout, page);
    squeeze(layout, page);
    share_out_spare_width(layout, page);
}

/* For a file or a pipe. Every column stays, and one long name does not stretch the whole table. */
static void fit_loosely(struct layout *layout)
{
    show_all(layout, AMPLE_NAME_WIDTH);

    size_t spare = LOOSE_PAGE - size_min(LOOSE_PAGE, used_width(layout));

    spare = widen(layout, layout->names, LABEL_CAP, spare);
    for (size_t i = 0; i < layout->listing->column_count; i++)
        spare = widen(layout, i, LABEL_CAP, spare);
}

/* Indentation stops where it would leave no room for the name, and the depth is written instead. */
static void write_indent(struct buffer *out, size_t depth, const struct slot *slot)
{
    size_t indent = TREE_INDENT * depth, limit = slot->width * 2 / 5;
    char mark[NUMBER_SIZE];

    if (indent <= limit || slot->cell_width <= slot->width) {
        display_repeat(out, " ", indent);
        return;
    }

    size_t size = number_format_int(mark, (int64_t)depth);

    display_repeat(out, " ", limit > size ? limit - size : 0);
    buffer_add_bytes(out, mark, size);
    buffer_add_string(out, "› ");
}

/* Starts `cell` with its indentation, and returns the room that is left. */
static size_t start_cell(struct layout *layout, const struct line *line, size_t column)
{
    const struct slot *slot = &layout->slots[column];

    layout->cell.size = 0;
    if (layout->listing->columns[column].shows_tree)
        write_indent(&layout->cell, line->depth, slot);
    return slot->width - size_min(slot->width, display_width(buffer_text(&layout->cell)));
}

static void shorten_batch(struct layout *layout, size_t first_line)
{
    const struct listing *listing = layout->listing;
    size_t end = size_min(first_line + LAYOUT_BATCH, listing->line_count);

    layout->first_line = first_line;
    for (size_t column = 0; column < listing->column_count; column++) {
        struct slot *slot = &layout->slots[column];

        if (!slot->shown || slot->cell_width <= slot->width)
            continue;
        short_names_free(&slot->labels);
        slot->labels = (struct short_names){0};
        for (size_t i = first_line; i < end; i++)
            short_names_add(&slot->labels, listing_cell_text(listing, &listing->lines[i], column),
                            start_cell(layout, &listing->lines[i], column));
        short_names_shorten(&slot->labels);
    }
}

struct text layout_cell(struct layout *layout, const struct line *line, size_t column)
{
    size_t index = (size_t)(line - layout->listing->lines);

    if (index - index % LAYOUT_BATCH != layout->first_line)
        shorten_batch(layout, index - index % LAYOUT_BATCH);

    struct text whole = listing_cell_text(layout->listing, line, column);
    size_t room = start_cell(layout, line, column);

    buffer_add(&layout->cell, short_names_get(&layout->slots[column].labels, whole, room));
    return buffer_text(&layout->cell);
}

void layout_init(struct layout *layout, const struct listing *listing)
{
    *layout = (struct layout){listing, alloc_zeroed(listing->column_count, sizeof *layout->slots)};
    for (size_t i = 0; i < listing->column_count; i++) {
        measure_cells(&layout->slots[i], listing, i);
        set_title(&layout->slots[i], listing, i);
    }
    layout->names = find_names(layout);
    layout->bar = NO_COLUMN;
    if (settings.wide)
        show_all(layout, SIZE_MAX);
    else if (settings.format != AS_PLAIN)
        show_all(layout, LABEL_CAP);
    else if (settings.width)
        fit(layout, settings.width);
    else
        fit_loosely(layout);
    shorten_batch(layout, 0);
}

void layout_free(struct layout *layout)
{
    for (size_t i = 0; i < layout->listing->column_count; i++) {
        buffer_free(&layout->slots[i].title);
        short_names_free(&layout->slots[i].labels);
    }
    buffer_free(&layout->cell);
    free(layout->slots);
}
