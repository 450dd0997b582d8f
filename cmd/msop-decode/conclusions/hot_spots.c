#include "hot_spots.h"

#include "../tables/ranking.h"
#include "text/words.h"

void say_main_stall(struct buffer *out, const struct code_replays *replays)
{
    const struct samples *stalls = &replays->stalls;

    if (stalls->stalls == 0)
        return;

    size_t reason = samples_main_reason(stalls);
    struct ranking ranking = rank_stalled_lines(replays->sampled, reason);
    const struct hot_site *worst = hottest_line(&ranking);

    buffer_printf(out, "%.*s causes %s of the stalls",
                  TEXT_BRIEF(reason_name(&replays->reasons, reason)),
                  words_share((double)stalls->of[reason] / (double)stalls->stalls).text);
    if (worst) {
        buffer_add_string(out, ", most at ");
        site_add_place(out, worst->site);
    }
    buffer_add_char(out, '.');
    free(ranking.items);
}

static void say_line(struct buffer *out, const struct hot_site *hot, enum heat heat, double total)
{
    static const char *const nouns[] = {"samples", "cycles", "executed instructions"};
    double share = site_heat_share(hot->site, heat, total);

    buffer_add_string(out, "The hottest line is ");
    site_add_place(out, hot->site);
    if (hot->own < hot->heat && total > 0) {
        buffer_printf(out, ", with %s of the %s, or %s with the lines that it inlines.",
                      words_share(hot->own / total).text, nouns[heat], words_share(share).text);
        return;
    }
    if (share > 0)
        buffer_printf(out, ", with %s of the %s", words_share(share).text, nouns[heat]);
    else
        buffer_printf(out, ", with %.0f %s", hot->heat, nouns[heat]);
    buffer_add_string(out, hot->own == hot->heat ? "." : ", including any lines that it inlines.");
}

void say_hottest_line(struct buffer *out, const struct code *code)
{
    enum heat heat = listing_heat(&code->lines);
    struct ranking ranking = rank_sites(code, &code->lines, heat);

    if (hottest_line(&ranking))
        say_line(out, hottest_line(&ranking), heat, ranking.total);
    free(ranking.items);
}
