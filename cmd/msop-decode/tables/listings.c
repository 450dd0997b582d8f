/* The long tables of the source page, and the view that draws a source explorer from them. */
#include "../read/line_links.h"
#include "ranking.h"
#include "section_writers.h"

struct listings {
    struct section *section;
    const struct code *code;
    struct links links;
    struct rows rows;         /* of the table being written */
    struct buffer ids, roles; /* of those written, for the view */
};

static struct rows *open_listing(struct listings *listings, const char *id, const char *title)
{
    const struct section *section = listings->section;

    listings->rows = (struct rows){section->writer, {id, title, .detail = !section->is_named}};
    return &listings->rows;
}

/* The view names each table that has rows, in a field that is its id without "source_". */
static void finish_listing(struct listings *listings)
{
    const char *id = listings->rows.spec.id;

    if (listings->rows.count) {
        buffer_printf(&listings->ids, "%s%s", listings->ids.size ? " " : "", id);
        buffer_printf(&listings->roles, " %s=%s", id + strlen("source_"), id);
    }
    rows_finish(&listings->rows);
}

static void put_line(struct rows *rows, const struct source_file *file, int64_t line)
{
    PUT(rows, cell_of_text(file->path), "file", "File", .key = true);
    PUT(rows, cell_of_int(line), "line", "Line", .key = true);
}

static void put_instruction_number(struct rows *rows, const struct site *site)
{
    PUT(rows, cell_of_int((int64_t)site->index + 1), "instruction", "No.", .key = true,
        .help = "its place in order of address, from 1");
}

/* The two columns that say which line or which instruction a row is about. */
static void put_site(struct rows *rows, const struct site *site, bool is_line)
{
    if (is_line) {
        put_line(rows, site->file, site->line);
    } else {
        put_instruction_number(rows, site);
        PUT(rows, rows_address(rows, site->address), "address", "Address");
    }
}

static void write_files(struct listings *listings)
{
    struct rows *rows = open_listing(listings, "source_files", "Source files");

    for (size_t i = 0; i < listings->code->file_count; i++) {
        const struct source_file *file = listings->code->files[i];

        if (!file_is_listed(file))
            continue;
        PUT(rows, cell_of_text(file->path), "file", "File", .key = true);
        PUT(rows, cell_of_string(file->is_toolchain ? "toolchain" : "user"), "origin", "Origin");
        PUT(rows, cell_if(file->versions, cell_of_int((int64_t)file->line_count)), "lines", "Lines",
            .help = "absent if the profile does not hold its text");
        PUT(rows, cell_of_int(file->mapped), "mapped_lines", "Mapped", .merge = "sum");
        PUT(rows, cell_if(file->versions, cell_of_int(file->copies)), "copies", "Copies",
            .help = "of the snapshot that is shown", .detail = true);
        PUT(rows, cell_of_bool(file->versions > 1), "conflict", "Conflict",
            .help = "whether its snapshots differ");
        rows_next(rows);
    }
    finish_listing(listings);
}

static void add_text(struct rows *rows, const struct source_file *file, int64_t line)
{
    bool is_missing = (uint64_t)line > file->line_count;

    put_line(rows, file, line);
    PUT(rows, cell_of_text(is_missing ? TEXT("") : file->lines[line - 1]), "text", "Text");
    PUT(rows, cell_if(is_missing, cell_of_bool(true)), "missing", "Missing",
        .help = "the profile does not hold this line's text");
    rows_next(rows);
}

/* Takes the next of a file's lines that is mapped or linked, from two lists that are in order. */
static const struct site *take_place(const struct listings *listings,
                                     const struct source_file *file, size_t *line, size_t *link)
{
    const struct listing *lines = &listings->code->lines;
    const struct site *mapped = *line < lines->count ? lines->sites[*line] : NULL;
    const struct site *linked =
        *link < listings->links.count ? listings->links.items[*link].line : NULL;
    bool is_mapped = mapped && (!linked || site_compare_places(mapped, linked) <= 0);
    const struct site *next = is_mapped ? mapped : linked;

    if (!next || next->file != file)
        return NULL;
    ++*(is_mapped ? line : link);
    return next;
}

static void write_text(struct listings *listings)
{
    struct rows *rows = open_listing(listings, "source_text", "Source text");
    size_t line = 0, link = 0;

    for (size_t i = 0; i < listings->code->file_count; i++) {
        const struct source_file *file = listings->code->files[i];
        int64_t last = 0;

        while ((size_t)last < file->line_count)
            add_text(rows, file, ++last);
        for (const struct site *place; (place = take_place(listings, file, &line, &link));)
            if (place->line > last)
                add_text(rows, file, last = place->line);
    }
    finish_listing(listings);
}

static void write_instructions(struct listings *listings)
{
    struct rows *rows = open_listing(listings, "source_instructions", "Instructions");

    for (size_t i = 0; i < listings->code->instructions.count; i++) {
        const struct site *site = listings->code->instructions.sites[i];

        put_site(rows, site, false);
        PUT(rows, cell_if_any(site->pipe), "pipe", "Pipe");
        PUT(rows, cell_if_any(site->text), "text", "Instruction");
        PUT(rows, site->file ? cell_of_text(site->file->path) : (struct cell){0}, "file", "File");
        PUT(rows, cell_if(site->file, cell_of_int(site->line)), "line", "Line");
        rows_next(rows);
    }
    finish_listing(listings);
}

static void write_registers(struct listings *listings)
{
    struct rows *rows = open_listing(listings, "source_registers", "Register status");

    for (size_t i = 0; i < listings->code->instructions.count; i++) {
        const struct site *site = listings->code->instructions.sites[i];

        for (size_t j = 0; j < site->register_count; j++) {
            put_instruction_number(rows, site);
            PUT(rows, cell_of_int((int64_t)j + 1), "position", "Position", .key = true);
            PUT(rows, cell_of_text(site->registers[j].name), "register", "Register");
            PUT(rows, cell_of_string(site->registers[j].status), "status", "Status");
            PUT(rows, site->registers[j].survival_time, "survival_time", "Survival time");
            rows_next(rows);
        }
    }
    finish_listing(listings);
}

static void write_links(struct listings *listings)
{
    struct rows *rows = open_listing(listings, "source_links", "Instructions by line");

    for (size_t i = 0; i < listings->links.count; i++) {
        const struct link *link = &listings->links.items[i];

        put_site(rows, link->line, true);
        put_site(rows, link->instruction, false);
        PUT(rows, cell_of_bool(link->by_range), "address_range", "By range",
            .help = "the line's ranges hold the address");
        PUT(rows, cell_of_bool(link->is_exact), "exact_location", "Exact",
            .help = "the instruction names the line");
        rows_next(rows);
    }
    finish_listing(listings);
}

static void put_measures(struct rows *rows, const struct measures *measures,
                         const struct site *site, uint32_t core, bool overlaps)
{
    struct cell cells[MEASURE_LIMIT];

    memset(cells, 0, measures->count * sizeof *cells);
    for (const struct series *each = site->figures; each; each = each->next)
        cells[each->measure] = series_cell(each, measures, core);
    for (size_t i = 0; i < measures->count; i++) {
        struct column column = measures->items[i].column;

        column.overlaps = overlaps;
        rows_put(rows, cells[i], &column);
    }
}

static void write_figures(struct listings *listings, const char *id, const char *title,
                          bool of_lines)
{
    const struct code *code = listings->code;
    const struct listing *listing = of_lines ? &code->lines : &code->instructions;
    double samples = listing_total_heat(&code->instructions, HEAT_SAMPLES);
    double stalls = listing_total_heat(&code->instructions, HEAT_STALLS);
    bool is_sampled = listing_heat(listing) == HEAT_SAMPLES;
    struct rows *rows = open_listing(listings, id, title);

    for (size_t i = 0; i < listing->count; i++) {
        const struct site *site = listing->sites[i];

        for (uint32_t core = 0; core < listing->cores.count; core++) {
            if (!is_sampled && !series_cover(site->figures, core))
                continue;
            put_site(rows, site, of_lines);
            PUT(rows, cell_of_text(intern_text(&listing->cores, core)), "core", "Core",
                .key = true);
            if (is_sampled) {
                PUT(rows, cell_of_real(site_heat(site, HEAT_SAMPLES)), "samples", "Samples",
                    .help = "all samples, active ones included", .overlaps = of_lines);
                PUT(rows, cell_of_share(site_heat_share(site, HEAT_SAMPLES, samples)),
                    "sample_share", "Of all samples", "share", .overlaps = of_lines);
                PUT(rows, cell_of_real(site_heat(site, HEAT_STALLS)), "stalls", "Not issued",
                    .overlaps = of_lines);
                PUT(rows, cell_of_share(site_heat_share(site, HEAT_STALLS, stalls)), "stall_share",
                    "Of all stalls", "share", .overlaps = of_lines);
            }
            put_measures(rows, &listing->measures, site, core, of_lines);
            rows_next(rows);
        }
    }
    finish_listing(listings);
}

static void write_reasons(struct listings *listings, const char *id, const char *title,
                          bool of_lines)
{
    const struct code *code = listings->code;
    const struct listing *listing = of_lines ? &code->lines : &code->instructions;
    struct rows *rows = open_listing(listings, id, title);

    for (size_t i = 0; i < listing->count; i++) {
        const struct site *site = listing->sites[i];
        const struct samples *all = site_samples(site), *stalls = site_stalls(site);

        for (size_t reason = 0; all && reason < REASON_LIMIT; reason++) {
            int64_t stalled = stalls && reason != REASON_ACTIVE ? stalls->of[reason] : 0;

            if (all->of[reason] == 0 && stalled == 0)
                continue;
            put_site(rows, site, of_lines);
            PUT(rows, cell_of_text(reason_name(code->reasons, reason)), "reason", "Reason",
                .key = true);
            PUT(rows, cell_of_int(all->of[reason]), "samples", "Samples", .merge = "sum",
                .overlaps = of_lines);
            PUT(rows, cell_of_int(stalled), "stalls", "Not issued", .merge = "sum",
                .help = "the same samples, less the active ones", .overlaps = of_lines);
            rows_next(rows);
        }
    }
    finish_listing(listings);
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

void write_listings(struct section *section, const struct code *code, const struct site *hottest)
{
    struct listings listings = {section, code, links_find(code)};
    int64_t files = 0;

    for (size_t i = 0; i < code->file_count; i++)
        files += file_is_listed(code->files[i]);
    write_files(&listings);
    write_text(&listings);
    write_figures(&listings, "source_line_figures", "Figures by line", true);
    write_reasons(&listings, "source_line_samples", "Samples by line", true);
    write_instructions(&listings);
    write_figures(&listings, "source_instruction_figures", "Figures by instruction", false);
    write_reasons(&listings, "source_instruction_samples", "Samples by instruction", false);
    write_registers(&listings);
    write_links(&listings);
    write_view(&listings, hottest);
    section_count(section, "files", files);
    section_count(section, "mapped_lines", (int64_t)code->lines.count);
    section_count(section, "instructions", (int64_t)code->instructions.count);
    section_count(section, "links", (int64_t)listings.links.count);
    free(listings.links.items);
    buffer_free(&listings.roles);
    buffer_free(&listings.ids);
}
