#include "highlights.h"

#include "runs.h"

/* Of equals the first, which is the user's line rather than the header's that it inlines. */
static const struct site *worst_line_for(const struct listing *lines, size_t reason)
{
    const struct site *worst = NULL;
    int64_t most = 0;

    for (size_t i = 0; i < lines->count; i++) {
        const struct samples *stalls = site_stalls(lines->sites[i]);

        if (stalls && lines->sites[i]->line > 0 && stalls->of[reason] > most) {
            worst = lines->sites[i];
            most = stalls->of[reason];
        }
    }
    return worst;
}

static void add_stall(const struct runs *runs, struct buffer *out)
{
    size_t reason = samples_main_reason(&runs->stalls);
    const struct site *line = worst_line_for(&runs->sampled->lines, reason);

    buffer_printf(out, "%.*s causes %.0f%% of the stalls",
                  TEXT_BRIEF(reason_name(&runs->reasons, reason)),
                  100 * (double)runs->stalls.of[reason] / (double)runs->stalls.stalls);
    if (line) {
        buffer_add_string(out, ", most at ");
        site_add_place(out, line);
    }
    buffer_add_char(out, '.');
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

static void add_line(const struct code *code, const struct site *line, enum heat heat,
                     struct buffer *out)
{
    static const char *const nouns[] = {"samples", "cycles", "executed instructions"};
    double share = site_heat_share(line, heat, listing_total_heat(&code->instructions, heat));

    buffer_add_string(out, "The hottest line is ");
    site_add_place(out, line);
    if (share > 0)
        buffer_printf(out, ", with %.0f%% of the %s.", 100 * share, nouns[heat]);
    else
        buffer_printf(out, ", with %.0f %s.", site_heat(line, heat), nouns[heat]);
}

bool highlight_line(struct launch *launch, struct buffer *out)
{
    struct runs runs;

    runs_read(&runs, launch);

    enum heat heat = listing_heat(&runs.listed.lines);
    struct ranking ranking = listing_rank(&runs.listed.lines, heat);
    size_t first = 0;

    while (first < ranking.count && ranking.items[first].site->line == 0)
        first++;
    if (first < ranking.count)
        add_line(&runs.listed, ranking.items[first].site, heat, out);
    free(ranking.items);
    runs_free(&runs);
    return first < ranking.count;
}
