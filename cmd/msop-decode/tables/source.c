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
    const struct listing *listing = of_lines ? &code->lines : &code->instructions;
    enum heat heat = listing_heat(listing);

    if (heat == HEAT_NONE)
        return NULL;

    struct rows rows = {section->writer,
                        {of_lines ? "source_hot_lines" : "source_hot_instructions",
                         of_lines ? "Hottest lines" : "Hottest instructions"}};
    struct ranking ranking = rank_sites(code, listing, heat);
    struct column heat_column = heat_columns[heat];

    ranking.count = size_min(ranking.count, section->is_named ? NAMED_HOT_LIMIT : HOT_LIMIT);
    heat_column.overlaps = of_lines;
    for (size_t i = 0; i < ranking.count; i++) {
        const struct hot_site *hot = &ranking.items[i];
        struct cell own_share = cell_of_real(seven_digits(hot->own / ranking.total));

        PUT(&rows, cell_of_int((int64_t)i + 1), "rank", "Rank", .key = true);
        if (!of_lines) {
            PUT(&rows, rows_address(&rows, hot->site->address), "address", "Address");
            PUT(&rows, cell_if_any(hot->site->pipe), "pipe", "Pipe");
        }
        put_place(&rows, hot->site);
        if (of_lines)
            PUT(&rows, cell_if(ranking.total > 0 && hot->own >= 0, own_share), "own_share",
                "Own share", "share", .help = "without the user's lines that it inlines");
        /* Old files have fractions of a cycle. */
        rows_put(&rows, cell_of_real(round(hot->heat)), &heat_column);
        PUT(&rows, cell_of_share(site_heat_share(hot->site, heat, ranking.total)), "share", "Share",
            "share", .help = "of the total over all instructions", .overlaps = of_lines);
        PUT(&rows, cell_if_any(of_lines ? site_source_text(hot->site) : hot->site->text), "text",
            of_lines ? "Text" : "Instruction");
        rows_next(&rows);
    }
    rows_finish(&rows);
    section_view(section, "table", rows.spec.title, rows.spec.id, "");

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
    static const struct column overlaps[OVERLAPS] = {
        {"line_overlap", "Shared lines", "share"},
        {"address_overlap", "Shared addresses", "share"},
        {"signature_overlap", "Shared instructions", "share"},
    };
    struct rows rows = {section->writer,
                        {"source_fusion", "The Source and PCSampling runs", .layout = "card"}};
    bool is_negative = fusion->delta > INT64_MAX;
    uint64_t distance = is_negative ? -fusion->delta : fusion->delta;

    PUT(&rows, cell_of_string(fusion->is_accepted ? "fused" : "left apart"), "outcome", "Outcome");
    if (!fusion->is_accepted)
        explain_refusal(fusion, &rows.text);
    PUT(&rows, cell_if_any(buffer_text(&rows.text)), "reason", "Reason");
    PUT(&rows, rows_printf(&rows, "%c0x%" PRIx64, is_negative ? '-' : '+', distance), "delta",
        "Relocation", .help = "sampled address less source address");
    PUT(&rows, cell_of_int(fusion->votes), "votes", "Votes",
        .help = "instructions that agree on the relocation");
    for (size_t i = 0; i < OVERLAPS; i++)
        rows_put(&rows, cell_of_real(seven_digits(fusion->overlaps[i])), &overlaps[i]);
    PUT(&rows, cell_if(fusion->unplaced, cell_of_int(fusion->unplaced)), "unplaced_samples",
        "Samples not placed");
    rows_next(&rows);
    rows_finish(&rows);
    section_view(section, "cards", rows.spec.title, rows.spec.id, "");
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
