#include "listings.h"

#include "gap_table.h"
#include "ranking.h"

enum { FRAMES_SHOWN = 8 };
enum { OPERATION, SIDE, LABEL, NAME, NS, COUNT, MEAN, NET, FRAMES, COLUMN_COUNT };

struct listing {
    struct table_spec spec;
    bool of_stacks;
    bool only_gaps;              /* leave out operations that are similar */
    size_t operations, per_side; /* how many; 0 for all */
};

static const struct column columns[COLUMN_COUNT] = {
    [OPERATION] = {"operation", "Operation", .key = true},
    [SIDE] = {"side", "Side", .key = true, .detail = true},
    [LABEL] = {"label", "Side", .key = true},
    [NAME] = {"name", "Kernel", .key = true},
    [NS] = {"ns", "Total", "ns"},
    [COUNT] = {"count", "Count", NULL, "sum", .overlaps = true},
    [MEAN] = {"mean_ns", "Mean", "ns"},
    [NET] = {"net_ns", "Net", "ns", .help = NET_HELP},
};

/* Removes the last frame of a path, and returns it with its escapes. */
static struct text take_last_frame(struct text *path)
{
    struct text last = *path;

    for (size_t i = 0; i < path->size; i += path->data[i] == '\\' ? 2 : 1)
        if (path->data[i] == ';')
            last = text_after(*path, i + 1);
    path->size -= last.size + (last.size < path->size);
    return last;
}

static void set_frames(struct sheet *sheet, struct text stack)
{
    struct buffer frames = {0};

    for (size_t shown = 0; stack.size; shown++) {
        struct text frame = take_last_frame(&stack);

        if (shown)
            buffer_add_string(&frames, " ← ");
        if (shown == FRAMES_SHOWN && !sheet->comparison->all) {
            buffer_add_string(&frames, "…");
            break;
        }
        for (size_t i = 0; i < frame.size; i++) {
            i += frame.data[i] == '\\' && i + 1 < frame.size;
            buffer_add_char(&frames, frame.data[i]);
        }
    }
    table_text_if_any(&sheet->table, FRAMES, buffer_text(&frames));
    buffer_free(&frames);
}

static void write_entry(struct sheet *sheet, struct text operation, size_t side, struct entry entry)
{
    table_text(&sheet->table, OPERATION, operation);
    table_text(&sheet->table, SIDE, side_letter(side));
    table_text_if_any(&sheet->table, LABEL, text_of(comparison_label(sheet->comparison, side)));
    table_text_if_any(&sheet->table, NAME, entry.name);
    table_int(&sheet->table, NS, entry.amount.ns);
    table_int(&sheet->table, NET, amount_net(entry.amount));
    table_int(&sheet->table, COUNT, entry.amount.count);
    table_quotient(&sheet->table, MEAN, (double)entry.amount.ns, (double)entry.amount.count);
    if (sheet->columns[FRAMES].name)
        set_frames(sheet, entry.name);
    table_row(&sheet->table);
}

/* Kernels beyond the limit are folded into one row. Stacks are only samples, and are not. */
static void write_entries(struct sheet *sheet, const struct listing *listing, struct text operation,
                          size_t side, struct entries entries)
{
    size_t limit = listing->per_side && !sheet->comparison->all ? listing->per_side : SIZE_MAX;
    struct amount rest = {0};
    char name[NUMBER_SIZE];

    for (size_t i = 0; i < entries.count; i++) {
        if (i < limit)
            write_entry(sheet, operation, side, entries.items[i]);
        else
            amount_add(&rest, entries.items[i].amount);
    }
    if (rest.count && !listing->of_stacks) {
        snprintf(name, sizeof name, "(%zu more)", entries.count - limit);
        write_entry(sheet, operation, side, (struct entry){.name = text_of(name), .amount = rest});
    }
}

static void start(struct sheet *sheet, struct comparison *comparison, const struct listing *listing)
{
    sheet_init(sheet, comparison, listing->spec);
    sheet->columns[comparison_shows_net(comparison) ? MEAN : NET].detail = true;
    if (listing->of_stacks)
        sheet->columns[NAME] = (struct column){"stack", "Stack", .key = true};
    if (listing->of_stacks && listing->per_side) {
        sheet->columns[NAME].detail = sheet->columns[MEAN].detail = true;
        sheet->columns[FRAMES] = (struct column){"frames", "Frames"};
    }
    sheet_start(sheet);
}

static void write_listing(const struct breakdown *operations, struct comparison *comparison,
                          const struct ranking rankings[SIDE_COUNT], const struct listing *listing)
{
    struct sheet sheet;
    size_t listed = 0, limit = listing->operations ? listing->operations : SIZE_MAX;

    for (size_t i = 0; i < operations->count && listed < limit; i++) {
        const struct gap_row *row = &operations->rows[i];

        if (listing->only_gaps && !gap_is_notable(row))
            continue;
        if (!ranking_of(&rankings[SIDE_A], i).count && !ranking_of(&rankings[SIDE_B], i).count)
            continue;
        if (listed++ == 0)
            start(&sheet, comparison, listing);
        for (size_t side = 0; side < SIDE_COUNT; side++)
            write_entries(&sheet, listing, row->key, side, ranking_of(&rankings[side], i));
    }
    if (listed)
        sheet_finish(&sheet);
}

static void write_both(const struct breakdown *operations, struct comparison *comparison,
                       enum trait trait, const struct listing listings[2])
{
    struct ranking rankings[SIDE_COUNT];

    for (size_t side = 0; side < SIDE_COUNT; side++)
        ranking_make(&rankings[side], operations, comparison, side, trait, false);
    write_listing(operations, comparison, rankings, &listings[0]);
    write_listing(operations, comparison, rankings, &listings[1]);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        ranking_free(&rankings[side]);
}

void listings_write_kernels(const struct breakdown *operations, struct comparison *comparison)
{
    const char *title = comparison_shows_steps(comparison)
                            ? "Kernels behind the largest gaps (all steps)"
                            : "Kernels behind the largest gaps";
    const struct listing listings[] = {
        {{"gap_kernels", title, columns, COLUMN_COUNT},
         .only_gaps = true,
         .operations = 3,
         .per_side = 10},
        {{"kernels", "Kernels", columns, COLUMN_COUNT, .detail = true}},
    };

    write_both(operations, comparison, TRAIT_NAME, listings);
}

void listings_write_stacks(const struct breakdown *operations, struct comparison *comparison)
{
    static const struct listing listings[] = {
        {{"gap_stacks", "Python stacks, innermost frame first", columns, COLUMN_COUNT,
          .layout = "card"},
         .of_stacks = true,
         .operations = 10,
         .per_side = 3},
        {{"stacks", "Python stacks", columns, COLUMN_COUNT, .detail = true}, .of_stacks = true},
    };

    write_both(operations, comparison, TRAIT_STACK, listings);
}
