/*
 * The stall page. An inlined instruction counts in several lines, and its not-issue samples are
 * among all its samples too. So totals come from one cell of each instruction, and never from
 * lines.
 */
#include <inttypes.h>

#include "../read/code_replays.h"
#include "ranking.h"
#include "section_writers.h"

enum { SHOWN_LIMIT = 5, NAMED_SHOWN_LIMIT = 50 };

/* Fills `order` with the reasons that occur, commonest first, and returns their number. */
static size_t order_reasons(const struct samples *stalls, size_t *order)
{
    struct samples rest = *stalls;
    size_t count = 0;

    for (size_t reason; rest.of[reason = samples_main_reason(&rest)] > 0; rest.of[reason] = 0)
        order[count++] = reason;
    return count;
}

static void write_reasons(struct section *section, const struct code_replays *replays)
{
    enum { REASON, SAMPLES, SHARE };
    static const struct column columns[] = {
        [REASON] = {"reason", "Reason", .key = true},
        [SAMPLES] = {"samples", "Samples", .merge = "sum"},
        [SHARE] = {"share", "Share", "share"},
    };
    static const struct table_spec spec = {"stalls", "Why warps did not issue", columns,
                                           COUNT_OF(columns), .sort = {"samples"}};
    size_t order[REASON_LIMIT], count = order_reasons(&replays->stalls, order);
    struct table table;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < count; i++) {
        int64_t samples = replays->stalls.of[order[i]];

        table_text(&table, REASON, reason_name(&replays->reasons, order[i]));
        table_int(&table, SAMPLES, samples);
        put_share(&table, SHARE, (double)samples / (double)replays->stalls.stalls);
        table_row(&table);
    }
    table_finish(&table);
    section_view(section, "bars", spec.title, spec.id, "label=reason value=samples");
}

/* The stalled lines, or the stalled instructions. */
struct places {
    struct section *section;
    const struct code_replays *replays;
    bool of_lines;
    struct ranking ranking;
};

/* Once the runs are fused, an address is that of the source page. */
static uint64_t shown_address(const struct code_replays *replays, const struct site *site)
{
    bool is_moved = replays->fusion.is_accepted && replays->sampled != &replays->listed;

    return site->address - (is_moved ? replays->fusion.delta : 0);
}

static void write_ranking(const struct places *places, const char *id, const char *title)
{
    enum { RANK, ADDRESS, PIPE, PLACE, PATH, LINE, STALLS, SHARE, REASON, CONTENT };
    bool of_lines = places->of_lines, is_named = places->section->is_named;
    const struct column columns[] = {
        [RANK] = {"rank", "Rank", .key = true},
        [ADDRESS] = {of_lines ? NULL : "address", "Address"},
        [PIPE] = {of_lines ? NULL : "pipe", "Pipe", .detail = true},
        [PLACE] = {"place", "Line"},
        [PATH] = {"file", "File", .detail = true},
        [LINE] = {"line", "Line number", .detail = true},
        [STALLS] = {"stalls", "Stalls", .merge = "sum", .overlaps = of_lines},
        [SHARE] = {"share", "Share", "share", .help = "of the kernel's stalls",
                   .overlaps = of_lines},
        [REASON] = {"reason", "Main reason"},
        [CONTENT] = {"text", of_lines ? "Text" : "Instruction"},
    };
    const struct table_spec spec = {id,
                                    title,
                                    columns,
                                    COUNT_OF(columns),
                                    .sort = {"stalls"},
                                    .top = is_named ? NAMED_SHOWN_LIMIT : SHOWN_LIMIT};
    const struct code_replays *replays = places->replays;
    struct table table;

    table_open(&table, &spec, places->section->writer);
    for (size_t i = 0; i < places->ranking.count; i++) {
        const struct site *site = places->ranking.items[i].site;
        const struct samples *stalls = site_stalls(site);

        table_int(&table, RANK, (int64_t)i + 1);
        put_address(&table, ADDRESS, shown_address(replays, site));
        table_text_if_any(&table, PIPE, site->pipe);
        put_place(&table, PLACE, site);
        put_file_and_line(&table, PATH, site);
        table_int(&table, STALLS, stalls->stalls);
        put_share(&table, SHARE,
                  site_heat_share(site, HEAT_STALLS, (double)replays->stalls.stalls));
        table_text(&table, REASON, reason_name(&replays->reasons, samples_main_reason(stalls)));
        table_text_if_any(&table, CONTENT, of_lines ? site_source_text(site) : site->text);
        table_row(&table);
    }
    table_finish(&table);
}

static void write_breakdown(const struct places *places, const char *id, const char *title)
{
    enum { RANK, REASON, LABEL, STALLS };
    const struct column columns[] = {
        [RANK] = {"rank", "Rank", .key = true},
        [REASON] = {"reason", "Reason", .key = true},
        [LABEL] = places->of_lines ? (struct column){"place", "Line"}
                                   : (struct column){"address", "Address"},
        [STALLS] = {"stalls", "Stalls", .merge = "sum", .overlaps = places->of_lines},
    };
    const struct table_spec spec = {id, title, columns, COUNT_OF(columns),
                                    .detail = !places->section->is_named};
    struct writer *writer = places->section->writer;
    struct table table;

    table_open(&table, &spec, writer);
    for (size_t i = 0; i < places->ranking.count; i++) {
        const struct site *site = places->ranking.items[i].site;
        size_t order[REASON_LIMIT], count = order_reasons(site_stalls(site), order);

        for (size_t j = 0; j < count; j++) {
            table_int(&table, RANK, (int64_t)i + 1);
            table_text(&table, REASON, reason_name(&places->replays->reasons, order[j]));
            if (places->of_lines)
                put_place(&table, LABEL, site);
            else
                put_address(&table, LABEL, shown_address(places->replays, site));
            table_int(&table, STALLS, site_stalls(site)->of[order[j]]);
            table_row(&table);
        }
    }
    table_finish(&table);
    section_start_view(places->section, "stacked-bars", title, id, "bar=rank");
    writer_string(writer, "label", columns[LABEL].name);
    writer_string(writer, "series", "reason");
    writer_string(writer, "value", "stalls");
    writer_finish(writer);
}

static void write_places(struct section *section, const struct code_replays *replays, bool of_lines)
{
    static const struct {
        const char *id, *title, *breakdown_id, *breakdown_title;
    } names[] = {
        {"stall_addresses", "Stalls by address", "stall_address_reasons", "Reasons by address"},
        {"stall_lines", "Stalls by line, with what it inlines, ranked by its own",
         "stall_line_reasons", "Reasons by line"},
    };
    const struct code *code = replays->sampled;
    struct places places = {
        section, replays, of_lines,
        rank_sites(code, of_lines ? &code->lines : &code->instructions, HEAT_STALLS)};

    if (places.ranking.count) {
        write_ranking(&places, names[of_lines].id, names[of_lines].title);
        section_view(section, "table", names[of_lines].title, names[of_lines].id, "");
        write_breakdown(&places, names[of_lines].breakdown_id, names[of_lines].breakdown_title);
        section_count(section, names[of_lines].id, (int64_t)places.ranking.count);
    }
    free(places.ranking.items);
}

static void check_stored_totals(struct section *section, const struct code_replays *replays)
{
    if (replays->stalls_are_stored || replays->stored.total == 0)
        return;
    for (size_t reason = REASON_OTHERS; reason < REASON_LIMIT; reason++) {
        if (replays->stored.of[reason] == replays->stalls.of[reason])
            continue;
        writer_warning(section->writer, "stall_totals_differ",
                       "the stored stall totals disagree with the instructions, which are shown: "
                       "%" PRId64 " against %" PRId64 " for %.*s, and %" PRId64 " against %" PRId64
                       " in all",
                       replays->stored.of[reason], replays->stalls.of[reason],
                       TEXT_BRIEF(reason_name(&replays->reasons, reason)), replays->stored.stalls,
                       replays->stalls.stalls);
        return;
    }
}

void write_stalls(struct section *section)
{
    struct code_replays replays;

    code_replays_read(&replays, section->launch);
    if (replays.stalls.stalls) {
        write_reasons(section, &replays);
        check_stored_totals(section, &replays);
        section_count(section, "stalls", replays.stalls.stalls);
    }
    write_places(section, &replays, true);
    write_places(section, &replays, false);
    if (section->is_available)
        section->replay = replays.sampled->replay;

    /* The source page, if it was asked for, has warned of the lines and instructions. */
    bool has_warned = section->settings->features & FEATURE_BIT(FEATURE_SOURCE);

    section_warn_of_skipped(section, "warp-stall",
                            replays.stored_skipped + (has_warned ? 0 : replays.sampled->skipped));
    code_replays_free(&replays);
}
