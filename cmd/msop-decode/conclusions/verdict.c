#include "verdict.h"

#include <math.h>

#include "../read/code_replays.h"
#include "../tables/ranking.h"
#include "balance.h"
#include "limit.h"
#include "table/links.h"
#include "table/verdict.h"
#include "table/view.h"
#include "text/words.h"

/* It is stored as "latency bound:pipeline caused". */
static void say_stored(struct buffer *out, struct text verdict)
{
    const char *colon = verdict.size ? memchr(verdict.data, ':', verdict.size) : NULL;

    if (colon) {
        buffer_add_string(out, "The stored verdict is ");
        buffer_add(out, text_between(verdict.data, colon));
        buffer_printf(out, " (%.*s).",
                      TEXT_ARGS(text_trim(text_between(colon + 1, text_end(verdict)))));
    } else if (verdict.size) {
        buffer_printf(out, "The stored verdict is %.*s.", TEXT_ARGS(verdict));
    }
}

static void say_best_point(struct buffer *out, const struct roofline *roofline)
{
    const struct roofline_point *best = roofline->best;
    size_t compute = 0, above = 0;

    for (size_t i = 0; i < roofline->count; i++) {
        const struct roofline_point *point = &roofline->points[i];

        compute += roofline_is_compute_bound(point);
        above += isnan(point->ratio) && point->y > point->roof;
    }
    if (best) {
        /* The side of the knee suggests a limit that a point far below its roof has not met. */
        bool misleads = best->ratio <= 0.8 && 2 * compute > roofline->count;

        buffer_printf(
            out,
            "The best point reaches %s of its roof, %s %zu of %zu points %s on the compute "
            "side. That point is %.*s, on the %.*s chart.",
            words_share(best->ratio).text, misleads ? "although" : "and", compute, roofline->count,
            compute == 1 ? "lies" : "lie", TEXT_ARGS(best->name), TEXT_ARGS(best->chart));
    }
    if (above)
        buffer_printf(out, "%s%zu point%s above the roof, and not rated.", best ? " " : "", above,
                      above == 1 ? " is" : "s are");
}

/* The busiest unit, or the busiest pipe, of a kind of core, other than `taken`; or NULL. */
static const struct distribution *busiest(const struct distributions *pipes, enum core_kind core,
                                          bool unit, const struct distribution *taken)
{
    const struct distribution *best = NULL;

    for (size_t i = 0; i < pipes->count; i++) {
        const struct distribution *pipe = &pipes->items[i];

        if (pipe->scope == core && pipe_is_unit(pipe->name) == unit && pipe != taken &&
            (!best || pipe->median > best->median))
            best = pipe;
    }
    return best;
}

/* The unit that does the arithmetic, against the pipe that is busiest, and then the next. */
static void say_cores(struct buffer *out, const struct activity *activity, enum core_kind core)
{
    const struct distribution *unit = busiest(&activity->pipes, core, true, NULL);
    const struct distribution *pipe = busiest(&activity->pipes, core, false, NULL);
    const struct distribution *next = busiest(&activity->pipes, core, false, pipe);
    const struct distribution *first = unit ? unit : pipe;

    if (!first)
        return;
    if (activity->basis == OF_CYCLES) {
        buffer_printf(out,
                      "Which pipe is busiest on the %s cores cannot be told, since the cycles of "
                      "instructions overlap; that needs the simulator's trace.json.",
                      core_kind_names[core]);
        return;
    }
    buffer_printf(out, "On the %s cores %s%.*s%s is active for a median %s", core_kind_names[core],
                  unit ? "the " : "", TEXT_ARGS(first->name), unit ? " unit" : "",
                  words_share(first->median).text);
    if (unit && pipe)
        buffer_printf(out, " and %.*s for %s", TEXT_ARGS(pipe->name),
                      words_share(pipe->median).text);
    buffer_printf(out, " of %s", basis_phrases[activity->basis]);
    if (next)
        buffer_printf(out, "; next is %.*s, with %s", TEXT_ARGS(next->name),
                      words_share(next->median).text);
    buffer_add_char(out, '.');
}

static void say_cache(struct buffer *out, const struct activity *activity)
{
    double requests = activity->l2_hits + activity->l2_misses;

    if (requests > 0)
        buffer_printf(out, "%s of the requests to L2 are hits.",
                      words_share(activity->l2_hits / requests).text);
}

static void say_clock(struct buffer *out, const struct operation *operation)
{
    if (operation->is_throttled)
        buffer_printf(out, "The chip is throttled to %g of its rated %g MHz.", operation->clock_mhz,
                      operation->rated_mhz);
}

/* A row of that table leads on to the source. */
static void say_site(struct buffer *out, struct buffer *links, const struct site *site,
                     const char *table)
{
    size_t start = out->size;

    site_add_place(out, site);

    struct text words = text_after(buffer_text(out), start);

    links_add(links, words, (struct place){"place", words, .table = table});
}

/* The commonest reason for a stall, its share, and the line where it is commonest. */
static void say_main_stall(struct verdict *verdict, const struct code_replays *replays)
{
    struct buffer *out = verdict_say(verdict, "stall", "Stalls");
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
        say_site(out, verdict_links(verdict), worst->site, "stall_lines");
    }
    buffer_add_char(out, '.');
    free(ranking.items);
}

static void say_line(struct buffer *out, struct buffer *links, const struct hot_site *hot,
                     enum heat heat, double total)
{
    static const char *const nouns[] = {"samples", "cycles", "executed instructions"};
    double share = site_heat_share(hot->site, heat, total);

    buffer_add_string(out, "The hottest line is ");
    say_site(out, links, hot->site, "source_hot_lines");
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

/* The source line with the most samples of its own, else cycles, else executions. */
static void say_hottest_line(struct verdict *verdict, const struct code *code)
{
    struct buffer *out = verdict_say(verdict, "line", "Source");
    enum heat heat = listing_heat(&code->lines);
    struct ranking ranking = rank_sites(code, &code->lines, heat);

    if (hottest_line(&ranking))
        say_line(out, verdict_links(verdict), hottest_line(&ranking), heat, ranking.total);
    free(ranking.items);
}

static void write_view(struct section *section, const char *limit_table)
{
    section_start_view(section, "verdict", "Verdict", VERDICT_TABLE, "");
    writer_strings(section->writer, "leads", (const char *[]){"finding", "advice"}, 2);
    buffer_printf(writer_key(section->writer, "evidence"),
                  "{\"finding\":[\"%s\"],\"stored\":[\"roofline\"],\"roofline\":[\"roofline\"],"
                  "\"cube\":[\"pipes\"],\"vector\":[\"pipes\"],\"cores\":[\"pipes\"],"
                  "\"balance\":[\"block_durations\"],\"cache\":[\"cache\",\"memory_table_cache\"],"
                  "\"clock\":[\"op\"],\"stall\":[\"stalls\"],\"line\":[\"source_hot_lines\"]}",
                  limit_table);
    writer_finish(section->writer);
}

void write_verdict(struct summary *summary)
{
    struct section *section = &summary->section;
    const struct activity *activity = &summary->activity;
    struct roofline roofline = roofline_read(section->launch);
    struct verdict verdict = {0};
    struct buffer *finding = verdict_say(&verdict, "finding", "Limit");
    struct buffer *finding_links = verdict_links(&verdict);
    struct buffer *advice = verdict_say(&verdict, "advice", "Try");
    struct code_replays code;
    struct durations durations;

    durations_read(&durations, summary->replay);
    code_replays_read(&code, section->launch);
    say_stored(verdict_say(&verdict, "stored", "Profiler"), roofline.verdict);
    say_best_point(verdict_say(&verdict, "roofline", "Roofline"), &roofline);
    say_cores(verdict_say(&verdict, "cube", "Cube"), activity, CORE_CUBE);
    say_cores(verdict_say(&verdict, "vector", "Vector"), activity, CORE_VECTOR);
    say_cores(verdict_say(&verdict, "cores", "Cores"), activity, CORE_WHOLE);

    struct buffer *balance = verdict_say(&verdict, "balance", "Balance");

    say_balance(balance, verdict_links(&verdict), &durations, (double)summary->operation.dur_ns);
    say_cache(verdict_say(&verdict, "cache", "Cache"), activity);
    say_clock(verdict_say(&verdict, "clock", "Clock"), &summary->operation);
    say_main_stall(&verdict, &code);
    say_hottest_line(&verdict, &code.listed);
    if (summary->operation.is_known || verdict_says_anything(&verdict)) {
        const char *table =
            say_limit(finding, finding_links, advice, summary, &durations, &roofline);

        verdict_write(&verdict, section->writer);
        write_view(section, table);
    }
    verdict_free(&verdict);
    code_replays_free(&code);
    durations_free(&durations);
    free(roofline.points);
}
