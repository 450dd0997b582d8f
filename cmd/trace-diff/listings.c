#include "listings.h"

#include "ranges/path.h"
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

/* The stack for a person, with the innermost frame first. */
static void set_frames(struct table *table, struct text stack, bool all)
{
    struct arena memory = {0};
    struct list frames = {0};
    struct buffer text = {0};

    for (bool more = true; more;) {
        more = path_take_name(&stack, &text);
        list_add(&frames, arena_copy(&memory, buffer_text(&text)).data);
    }

    size_t shown = all ? frames.count : size_min(frames.count, FRAMES_SHOWN);

    text.size = 0;
    for (size_t i = 0; i < shown; i++)
        buffer_printf(&text, "%s%s", i ? " ← " : "", frames.items[frames.count - 1 - i]);
    buffer_add_string(&text, shown < frames.count ? " ← …" : "");
    table_say(table, FRAMES, &text);
    buffer_free(&text);
    list_free(&frames);
    arena_free(&memory);
}

static void write_entry(struct table *table, struct text operation, size_t side, struct entry entry,
                        const struct comparison *comparison)
{
    table_text(table, OPERATION, operation);
    table_text(table, SIDE, side_letter(side));
    table_text_if_any(table, LABEL, text_of(comparison_label(comparison, side)));
    table_text_if_any(table, NAME, entry.name);
    table_int(table, NS, entry.amount.ns);
    table_int(table, NET, amount_net(entry.amount));
    table_int(table, COUNT, entry.amount.count);
    table_quotient(table, MEAN, (double)entry.amount.ns, (double)entry.amount.count);
    if (table->spec->columns[FRAMES].name)
        set_frames(table, entry.name, comparison->all);
    table_row(table);
}

/* Kernels beyond the limit are folded into one row. Stacks are only samples, and are not. */
static void write_entries(struct table *table, const struct listing *listing, struct text operation,
                          size_t side, struct entries entries, const struct comparison *comparison)
{
    size_t limit = listing->per_side && !comparison->all ? listing->per_side : SIZE_MAX;
    struct amount rest = {0};
    char name[NUMBER_SIZE];

    for (size_t i = 0; i < entries.count; i++) {
        if (i < limit)
            write_entry(table, operation, side, entries.items[i], comparison);
        else
            amount_add(&rest, entries.items[i].amount);
    }
    if (rest.count && !listing->of_stacks) {
        snprintf(name, sizeof name, "(%zu more)", entries.count - limit);
        write_entry(table, operation, side, (struct entry){.name = text_of(name), .amount = rest},
                    comparison);
    }
}

static void write_listing(const struct breakdown *operations, struct comparison *comparison,
                          const struct ranking *ranking, const struct listing *listing)
{
    struct table_spec spec = listing->spec;
    size_t listed = 0, limit = listing->operations ? listing->operations : SIZE_MAX;
    struct table table;

    spec.optional = true;

    struct column *shown = comparison_open_table(comparison, &table, &spec);

    shown[comparison_shows_net(comparison) ? MEAN : NET].detail = true;
    if (listing->of_stacks)
        shown[NAME] = (struct column){"stack", "Stack", .key = true};
    if (listing->of_stacks && listing->per_side) {
        shown[NAME].detail = shown[MEAN].detail = true;
        shown[FRAMES] = (struct column){"frames", "Frames"};
    }
    for (size_t i = 0; i < operations->count && listed < limit; i++) {
        const struct gap_row *row = &operations->rows[i];

        if (!ranking_has_row(ranking, i) || (listing->only_gaps && !gap_is_notable(row)))
            continue;
        listed++;
        for (size_t side = 0; side < SIDE_COUNT; side++)
            write_entries(&table, listing, row->key, side, ranking_of(ranking, i, side),
                          comparison);
    }
    table_finish(&table);
}

static void write_both(const struct breakdown *operations, struct comparison *comparison,
                       enum trait trait, const struct listing listings[2])
{
    struct ranking ranking = ranking_make(operations, comparison, trait, false);

    write_listing(operations, comparison, &ranking, &listings[0]);
    write_listing(operations, comparison, &ranking, &listings[1]);
    ranking_free(&ranking);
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
