#include "highlights.h"

#include "hot_lines.h"

/* The first whose number is known, or NULL. */
static const struct hot_line *hottest(const struct hot_lines *ranking)
{
    for (size_t i = 0; i < ranking->count; i++)
        if (ranking->items[i].line->line > 0)
            return &ranking->items[i];
    return NULL;
}

static void add_stall(const struct runs *runs, struct buffer *out)
{
    size_t reason = samples_main_reason(&runs->stalls);
    struct hot_lines ranking = hot_lines_rank_stalls(runs->sampled, reason);
    const struct hot_line *worst = hottest(&ranking);

    buffer_printf(out, "%.*s causes %.0f%% of the stalls",
                  TEXT_BRIEF(reason_name(&runs->reasons, reason)),
                  100 * (double)runs->stalls.of[reason] / (double)runs->stalls.stalls);
    if (worst) {
        buffer_add_string(out, ", most at ");
        site_add_place(out, worst->line);
    }
    buffer_add_char(out, '.');
    free(ranking.items);
}

bool highlight_stall(struct launch *launch, struct buffer *out)
{
    struct runs runs;

    runs_read(&runs, launch);

    bool found = runs.stalls.stalls > 0;

    if (found)
        add_stall(&runs, out);
    runs_free(&runs);
    return found;
}

static void add_line(const struct hot_line *hot, enum heat heat, double total, struct buffer *out)
{
    static const char *const nouns[] = {"samples", "cycles", "executed instructions"};
    double share = site_heat_share(hot->line, heat, total);

    buffer_add_string(out, "The hottest line is ");
    site_add_place(out, hot->line);
    if (hot->own < hot->heat && total > 0) {
        buffer_printf(out, ", with %.0f%% of the %s, or %.0f%% with the lines that it inlines.",
                      100 * hot->own / total, nouns[heat], 100 * share);
        return;
    }
    if (share > 0)
        buffer_printf(out, ", with %.0f%% of the %s", 100 * share, nouns[heat]);
    else
        buffer_printf(out, ", with %.0f %s", hot->heat, nouns[heat]);
    buffer_add_string(out, hot->own == hot->heat ? "." : ", including any lines that it inlines.");
}

bool highlight_line(struct launch *launch, struct buffer *out)
{
    struct runs runs;

    runs_read(&runs, launch);

    enum heat heat = listing_heat(&runs.listed.lines);
    struct hot_lines ranking =
        heat == HEAT_NONE ? (struct hot_lines){0} : hot_lines_rank(&runs.listed, heat);
    const struct hot_line *hot = hottest(&ranking);
    bool found = hot != NULL;

    if (found)
        add_line(hot, heat, ranking.total, out);
    free(ranking.items);
    runs_free(&runs);
    return found;
}
