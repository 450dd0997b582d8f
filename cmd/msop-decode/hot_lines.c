#include "hot_lines.h"

#include <math.h>

#include "base/alloc.h"
#include "links.h"

/* Where lines nest and nothing says how, one with this share is taken to enclose the others. */
#define ENCLOSES_AT 0.9

struct gauge {
    enum heat heat; /* HEAT_NONE for the stalls of `reason` */
    size_t reason;
};

static double heat_of(const struct site *site, struct gauge gauge)
{
    if (gauge.heat != HEAT_NONE)
        return site_heat(site, gauge.heat);
    return site_stalls(site) ? (double)site_stalls(site)->of[gauge.reason] : 0;
}

static bool is_users(const struct site *line)
{
    return line->line > 0 && !line->file->is_toolchain;
}

/*
 * Of two lines that hold one instruction, whether the first has the better claim to it. The user's
 * goes before a header's, which the user cannot change. Then the inner goes first: it is the one
 * that the instruction names, or else its range lies within the other's.
 */
static bool claims_before(const struct link *a, const struct link *b, struct gauge gauge)
{
    if (is_users(a->line) != is_users(b->line))
        return is_users(a->line);
    if ((a->line->line > 0) != (b->line->line > 0))
        return a->line->line > 0;
    if (a->is_exact != b->is_exact)
        return a->is_exact;
    if (a->range_size != b->range_size)
        return a->range_size < b->range_size;
    return heat_of(a->line, gauge) < heat_of(b->line, gauge);
}

/* `lines` has an item for each line of the listing. False if no line has any instruction. */
static bool subtract_inlined(struct hot_line *lines, const struct code *code, struct gauge gauge)
{
    struct links links = links_find(code);
    const struct link *end = links.count ? links.items + links.count : links.items;
    const struct link **owners = alloc_zeroed(code->instructions.count + 1, sizeof(struct link *));
    bool has_ranges = false;

    for (const struct link *link = links.items; link != end; link++) {
        const struct link **owner = &owners[link->instruction->index];

        if (link->line != link->instruction && (!*owner || claims_before(link, *owner, gauge)))
            *owner = link;
    }
    for (const struct link *link = links.items; link != end; link++) {
        has_ranges |= link->by_range;
        if (link->by_range && owners[link->instruction->index] != link)
            lines[link->line->index].own -= heat_of(link->instruction, gauge);
    }
    free((void *)owners);
    free(links.items);
    return has_ranges;
}

/*
 * For lines without addresses, as in the simulator's CSV files. If the user's lines add up to more
 * than the kernel they nest. Those that hold nearly everything then enclose one another, and the
 * innermost of them may enclose all the rest.
 */
static void guess_enclosing(struct hot_lines *ranking, size_t count)
{
    struct hot_line *end = ranking->items + count;
    double threshold = ENCLOSES_AT * ranking->total, innermost = INFINITY, sum = 0, rest = 0;

    for (struct hot_line *item = ranking->items; item < end; item++) {
        if (!is_users(item->line))
            item->own = 0;
        else if (item->heat < threshold)
            rest += item->heat;
        else
            innermost = fmin(innermost, item->heat);
        sum += item->own;
    }
    if (ranking->total == 0 || ENCLOSES_AT * sum <= ranking->total)
        return;
    for (struct hot_line *item = ranking->items; item < end; item++)
        if (item->own >= threshold)
            item->own = item->heat == innermost ? item->heat - rest : 0;
}

static int by_own_heat(const void *left, const void *right)
{
    const struct hot_line *a = left, *b = right;

    if (a->own != b->own)
        return COMPARE(b->own, a->own);
    if (a->heat != b->heat)
        return COMPARE(b->heat, a->heat);
    return COMPARE(a->line->index, b->line->index);
}

static struct hot_lines rank(const struct code *code, struct gauge gauge)
{
    size_t count = code->lines.count;
    struct hot_lines ranking = {alloc_zeroed(count + 1, sizeof *ranking.items)};

    for (size_t i = 0; i < code->instructions.count; i++)
        ranking.total += heat_of(code->instructions.sites[i], gauge);
    for (size_t i = 0; i < count; i++) {
        double heat = heat_of(code->lines.sites[i], gauge);

        ranking.items[i] = (struct hot_line){code->lines.sites[i], heat, heat};
        if (heat > ranking.total)
            ranking.total = 0;
    }

    bool is_linked = subtract_inlined(ranking.items, code, gauge);

    if (!is_linked)
        guess_enclosing(&ranking, count);
    for (size_t i = 0; i < count; i++) {
        ranking.items[i].own = fmax(ranking.items[i].own, 0);
        if (ranking.items[i].heat > 0)
            ranking.items[ranking.count++] = ranking.items[i];
    }
    qsort(ranking.items, ranking.count, sizeof *ranking.items, by_own_heat);
    for (size_t i = 0; i < ranking.count && !is_linked; i++)
        ranking.items[i].own = NAN;
    return ranking;
}

struct hot_lines hot_lines_rank(const struct code *code, enum heat heat)
{
    return rank(code, (struct gauge){heat});
}

struct hot_lines hot_lines_rank_stalls(const struct code *code, size_t reason)
{
    return rank(code, (struct gauge){HEAT_NONE, reason});
}
