/* The source page: the hottest lines and instructions, then the whole listing. */
#include <inttypes.h>

#include "../read/code_replays.h"
#include "listings.h"
#include "ranking.h"
#include "section_writers.h"
#include "text/words.h"

enum { HOT_LIMIT = 5, NAMED_HOT_LIMIT = 20 };

/* Columns of the tables of figures, and here of their sums over the cores. */
static const struct column heat_columns[] = {
    [HEAT_SAMPLES] = {"samples", "Samples"},
    [HEAT_CYCLES] = {"cycles", "Cycles", .help = "over all cores"},
    [HEAT_EXECUTED] = {"executed", "Executed", .help = "over all cores"},
};

/* Returns the hottest line whose number is known, or NULL. */
static const struct site *write_hottest(struct section *section, const struct code *code,
                                        bool of_lines)
{
    enum { RANK, ADDRESS, PIPE, PLACE, PATH, LINE, OWN_SHARE, HEAT, SHARE, CONTENT };
    const struct listing *listing = of_lines ? &code->lines : &code->instructions;
    enum heat heat = listing_heat(listing);

    if (heat == HEAT_NONE)
        return NULL;

    struct column columns[] = {
        [RANK] = {"rank", "Rank", .key = true},
        [ADDRESS] = {of_lines ? NULL : "address", "Address"},
        [PIPE] = {of_lines ? NULL : "pipe", "Pipe"},
        [PLACE] = {"place", "Line"},
        [PATH] = {"file", "File", .detail = true},
        [LINE] = {"line", "Line number", .detail = true},
        [OWN_SHARE] = {of_lines ? "own_share" : NULL, "Own share", "share",
                       .help = "without the user's lines that it inlines"},
        [HEAT] = heat_columns[heat],
        [SHARE] = {"share", "Share", "share", .help = "of the total over all instructions"},
        [CONTENT] = {"text", of_lines ? "Text" : "Instruction"},
    };
    const struct table_spec spec = {of_lines ? "source_hot_lines" : "source_hot_instructions",
                                    of_lines ? "Hottest lines" : "Hottest instructions", columns,
                                    COUNT_OF(columns)};
    struct ranking ranking = rank_sites(code, listing, heat);
    struct table table;

    ranking.count = size_min(ranking.count, section->is_named ? NAMED_HOT_LIMIT : HOT_LIMIT);
    columns[HEAT].overlaps = columns[SHARE].overlaps = of_lines;
    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < ranking.count; i++) {
        const struct hot_site *hot = &ranking.items[i];

        table_int(&table, RANK, (int64_t)i + 1);
        put_address(&table, ADDRESS, hot->site->address);
        table_text_if_any(&table, PIPE, hot->site->pipe);
        put_place(&table, PLACE, hot->site);
        put_file_and_line(&table, PATH, hot->site);
        if (ranking.total > 0 && hot->own >= 0)
            table_real(&table, OWN_SHARE, seven_digits(hot->own / ranking.total));
        table_real(&table, HEAT, round(hot->heat)); /* Old files have fractions of a cycle. */
        put_share(&table, SHARE, site_heat_share(hot->site, heat, ranking.total));
        table_text_if_any(&table, CONTENT,
                          of_lines ? site_source_text(hot->site) : hot->site->text);
        table_row(&table);
    }
    table_finish(&table);
    section_view(section, "table", spec.title, spec.id, "");

    const struct hot_site *hottest = hottest_line(&ranking);
    const struct site *line = hottest ? hottest->site : NULL;

    free(ranking.items);
    return line;
}

static void explain_refusal(const struct fusion *fusion, struct buffer *out)
{
    static const char *const nouns[] = {"lines", "addresses", "instructions"};

    for (size_t i = 0; i < OVERLAPS; i++)
        if (fusion->overlaps[i] < FUSION_THRESHOLD)
            buffer_printf(out, "%s%s of their %s", out->size ? ", " : "they share only ",
                          words_share(floor(1000 * fusion->overlaps[i] + 1e-9) / 1000).text,
                          nouns[i]);
    buffer_printf(out, ", and %s is needed", words_share(FUSION_THRESHOLD).text);
}

static void write_fusion(struct section *section, const struct fusion *fusion)
{
    enum { OUTCOME, REASON, DELTA, VOTES, FIRST_OVERLAP, UNPLACED = FIRST_OVERLAP + OVERLAPS };
    static const struct column columns[] = {
        [OUTCOME] = {"outcome", "Outcome"},
        [REASON] = {"reason", "Reason"},
        [DELTA] = {"delta", "Relocation", .help = "sampled address less source address"},
        [VOTES] = {"votes", "Votes", .help = "instructions that agree on the relocation"},
        [FIRST_OVERLAP] = {"line_overlap", "Shared lines", "share"},
        {"address_overlap", "Shared addresses", "share"},
        {"signature_overlap", "Shared instructions", "share"},
        [UNPLACED] = {"unplaced_samples", "Samples not placed"},
    };
    const struct table_spec spec = {"source_fusion", "The Source and PCSampling runs", columns,
                                    COUNT_OF(columns), .layout = "card"};
    bool is_negative = fusion->delta > INT64_MAX;
    struct buffer text = {0};
    struct table table;

    table_open(&table, &spec, section->writer);
    table_text(&table, OUTCOME, text_of(fusion->is_accepted ? "fused" : "left apart"));
    if (!fusion->is_accepted)
        explain_refusal(fusion, &text);
    table_say(&table, REASON, &text);
    buffer_printf(&text, "%c0x%" PRIx64, is_negative ? '-' : '+',
                  is_negative ? -fusion->delta : fusion->delta);
    table_text(&table, DELTA, buffer_text(&text));
    table_int(&table, VOTES, fusion->votes);
    for (size_t i = 0; i < OVERLAPS; i++)
        table_real(&table, FIRST_OVERLAP + i, seven_digits(fusion->overlaps[i]));
    if (fusion->unplaced)
        table_int(&table, UNPLACED, fusion->unplaced);
    table_row(&table);
    table_finish(&table);
    section_view(section, "cards", spec.title, spec.id, "");
    buffer_free(&text);
}

struct candidate {
    const struct site *line;
    double merits[6]; /* the earlier counts for more */
};

static bool is_better(const struct candidate *a, const struct candidate *b)
{
    if (!b->line)
        return true;
    if (a->line->file != b->line->file)
        return b->line->file->is_toolchain && !a->line->file->is_toolchain;
    for (size_t i = 0; i < COUNT_OF(a->merits); i++)
        if (a->merits[i] != b->merits[i])
            return a->merits[i] > b->merits[i];
    return false;
}

/* The line to open at: the best of the first mapped file, and the user's files come first. Or NULL.
 */
static const struct site *choose_opening(const struct code *code, const struct links *links,
                                         const struct site *hottest)
{
    struct candidate best = {0};
    size_t next = 0;

    for (size_t i = 0; i < code->lines.count; i++) {
        const struct site *line = code->lines.sites[i];
        double related = 0;

        for (; next < links->count && site_compare_places(links->items[next].line, line) <= 0;
             next++)
            related += links->items[next].line == line;

        struct candidate candidate = {line,
                                      {hottest && line->index == hottest->index,
                                       site_heat(line, HEAT_SAMPLES), site_heat(line, HEAT_STALLS),
                                       line->cycles, related, line->executed}};

        if (line->line > 0 && is_better(&candidate, &best))
            best = candidate;
    }
    return best.line || links->count == 0 ? best.line : links->items[0].line;
}

static void write_view(struct listings *listings, const struct site *hottest)
{
    const struct code *code = listings->code;
    const struct site *opening = choose_opening(code, &listings->links, hottest);
    enum heat line_heat = listing_heat(&code->lines);
    enum heat instruction_heat = listing_heat(&code->instructions);
    struct writer *writer = listings->section->writer;

    section_start_view(listings->section, "source", "Source and instructions",
                       buffer_string(&listings->ids), buffer_string(&listings->roles));
    if (line_heat != HEAT_NONE)
        writer_string(writer, "line_heat", heat_columns[line_heat].name);
    if (instruction_heat != HEAT_NONE)
        writer_string(writer, "instruction_heat", heat_columns[instruction_heat].name);
    if (opening) {
        writer_text(writer, "open_file", opening->file->path);
        writer_int(writer, "open_line", opening->line);
    }
    writer_finish(writer);
}

static void warn_of_conflicts(struct section *section, const struct code *code)
{
    const struct source_file *first = NULL;
    int64_t count = 0;

    for (size_t i = 0; i < code->file_count; i++)
        if (code->files[i]->versions > 1 && count++ == 0)
            first = code->files[i];
    if (first)
        writer_warning(section->writer, "sources_differ",
                       "the snapshots of %" PRId64 " source file%s differ, first %.*s; the most "
                       "frequent is shown",
                       count, number_plural(count), TEXT_ARGS(first->path));
}

static void write_listings(struct section *section, const struct code *code,
                           const struct site *hottest)
{
    struct listings listings = {section, code, links_find(code)};
    int64_t files = 0;

    for (size_t i = 0; i < code->file_count; i++)
        files += file_is_listed(code->files[i]);
    listings_write(&listings);
    write_view(&listings, hottest);
    section_count(section, "files", files);
    section_count(section, "mapped_lines", (int64_t)code->lines.count);
    section_count(section, "instructions", (int64_t)code->instructions.count);
    section_count(section, "links", (int64_t)listings.links.count);
    free(listings.links.items);
    buffer_free(&listings.roles);
    buffer_free(&listings.ids);
}

void write_source(struct section *section)
{
    struct code_replays replays;

    code_replays_read(&replays, section->launch);

    const struct code *code = &replays.listed;

    if (code->lines.count || code->instructions.count) {
        section->replay = code->replay;

        const struct site *hottest = write_hottest(section, code, true);

        write_hottest(section, code, false);
        if (replays.fusion.is_tried)
            write_fusion(section, &replays.fusion);
        write_listings(section, code, hottest);
        warn_of_conflicts(section, code);
    }
    section_warn_of_skipped(section, "source", code->skipped + replays.other.skipped);
    code_replays_free(&replays);
}
