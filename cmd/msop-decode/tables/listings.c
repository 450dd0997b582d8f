#include "listings.h"

#include "base/alloc.h"
#include "cells.h"
#include "ranking.h"

#define NUMBER_HELP "its place in order of address, from 1"

static struct table *open_listing(struct listings *listings, struct table_spec spec)
{
    spec.detail = !listings->section->is_named;
    spec.optional = true;
    table_open_copy(&listings->table, &spec, listings->section->writer);
    return &listings->table;
}

/* The view names each table that has rows, in a field that is its id without "source_". */
static void finish_listing(struct listings *listings)
{
    const char *id = listings->table.spec->id;

    if (!listings->table.is_deferred) {
        buffer_printf(&listings->ids, "%s%s", listings->ids.size ? " " : "", id);
        buffer_printf(&listings->roles, " %s=%s", id + strlen("source_"), id);
    }
    table_finish(&listings->table);
}

static void write_files(struct listings *listings)
{
    enum { PATH, ORIGIN, LINES, MAPPED, COPIES, CONFLICT };
    static const struct column columns[] = {
        [PATH] = {"file", "File", .key = true},
        [ORIGIN] = {"origin", "Origin"},
        [LINES] = {"lines", "Lines", .help = "absent if the profile does not hold its text"},
        [MAPPED] = {"mapped_lines", "Mapped", .merge = "sum"},
        [COPIES] = {"copies", "Copies", .help = "of the snapshot that is shown", .detail = true},
        [CONFLICT] = {"conflict", "Conflict", .help = "whether its snapshots differ"},
    };
    const struct code *code = listings->code;
    struct table *table = open_listing(
        listings, (struct table_spec){"source_files", "Source files", columns, COUNT_OF(columns)});

    for (size_t i = 0; i < code->file_count; i++) {
        const struct source_file *file = code->files[i];

        if (!file_is_listed(file))
            continue;
        table_text(table, PATH, file->path);
        table_text(table, ORIGIN, text_of(file->is_toolchain ? "toolchain" : "user"));
        table_int(table, MAPPED, file->mapped);
        if (file->versions) {
            table_int(table, LINES, (int64_t)file->line_count);
            table_int(table, COPIES, file->copies);
        }
        table_truth(table, CONFLICT, file->versions > 1);
        table_row(table);
    }
    finish_listing(listings);
}

static void add_text(struct table *table, const struct source_file *file, int64_t line)
{
    enum { PATH, LINE, CONTENT, MISSING };
    bool is_missing = (uint64_t)line > file->line_count;

    table_text(table, PATH, file->path);
    table_int(table, LINE, line);
    table_text(table, CONTENT, is_missing ? TEXT("") : file->lines[line - 1]);
    if (is_missing)
        table_truth(table, MISSING, true);
    table_row(table);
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
    static const struct column columns[] = {
        {"file", "File", .key = true},
        {"line", "Line", .key = true},
        {"text", "Text"},
        {"missing", "Missing", .help = "the profile does not hold this line's text"},
    };
    struct table *table = open_listing(
        listings, (struct table_spec){"source_text", "Source text", columns, COUNT_OF(columns)});
    size_t line = 0, link = 0;

    for (size_t i = 0; i < listings->code->file_count; i++) {
        const struct source_file *file = listings->code->files[i];
        int64_t last = 0;

        while ((size_t)last < file->line_count)
            add_text(table, file, ++last);
        for (const struct site *place; (place = take_place(listings, file, &line, &link));)
            if (place->line > last)
                add_text(table, file, last = place->line);
    }
    finish_listing(listings);
}

static void write_instructions(struct listings *listings)
{
    enum { NUMBER, ADDRESS, PIPE, CONTENT, PATH, LINE };
    static const struct column columns[] = {
        [NUMBER] = {"instruction", "No.", .help = NUMBER_HELP, .key = true},
        [ADDRESS] = {"address", "Address"},
        [PIPE] = {"pipe", "Pipe"},
        [CONTENT] = {"text", "Instruction"},
        [PATH] = {"file", "File"},
        [LINE] = {"line", "Line"},
    };
    struct table *table =
        open_listing(listings, (struct table_spec){"source_instructions", "Instructions", columns,
                                                   COUNT_OF(columns)});

    for (size_t i = 0; i < listings->code->instructions.count; i++) {
        const struct site *site = listings->code->instructions.sites[i];

        table_int(table, NUMBER, (int64_t)i + 1);
        put_address(table, ADDRESS, site->address);
        table_text_if_any(table, PIPE, site->pipe);
        table_text_if_any(table, CONTENT, site->text);
        put_file_and_line(table, PATH, site);
        table_row(table);
    }
    finish_listing(listings);
}

static void write_registers(struct listings *listings)
{
    enum { NUMBER, POSITION, REGISTER, STATUS, SURVIVAL };
    static const struct column columns[] = {
        [NUMBER] = {"instruction", "No.", .help = NUMBER_HELP, .key = true},
        [POSITION] = {"position", "Position", .key = true},
        [REGISTER] = {"register", "Register"},
        [STATUS] = {"status", "Status"},
        [SURVIVAL] = {"survival_time", "Survival time"},
    };
    struct table *table =
        open_listing(listings, (struct table_spec){"source_registers", "Register status", columns,
                                                   COUNT_OF(columns)});

    for (size_t i = 0; i < listings->code->instructions.count; i++) {
        const struct site *site = listings->code->instructions.sites[i];

        for (size_t j = 0; j < site->register_count; j++) {
            table_int(table, NUMBER, (int64_t)i + 1);
            table_int(table, POSITION, (int64_t)j + 1);
            table_text(table, REGISTER, site->registers[j].name);
            put_string(table, STATUS, site->registers[j].status);
            table_cell(table, SURVIVAL, site->registers[j].survival_time);
            table_row(table);
        }
    }
    finish_listing(listings);
}

static void write_links(struct listings *listings)
{
    enum { PATH, LINE, NUMBER, ADDRESS, BY_RANGE, EXACT };
    static const struct column columns[] = {
        [PATH] = {"file", "File", .key = true},
        [LINE] = {"line", "Line", .key = true},
        [NUMBER] = {"instruction", "No.", .help = NUMBER_HELP, .key = true},
        [ADDRESS] = {"address", "Address"},
        [BY_RANGE] = {"address_range", "By range", .help = "the line's ranges hold the address"},
        [EXACT] = {"exact_location", "Exact", .help = "the instruction names the line"},
    };
    struct table *table =
        open_listing(listings, (struct table_spec){"source_links", "Instructions by line", columns,
                                                   COUNT_OF(columns)});

    for (size_t i = 0; i < listings->links.count; i++) {
        const struct link *link = &listings->links.items[i];

        put_file_and_line(table, PATH, link->line);
        table_int(table, NUMBER, (int64_t)link->instruction->index + 1);
        put_address(table, ADDRESS, link->instruction->address);
        table_truth(table, BY_RANGE, link->by_range);
        table_truth(table, EXACT, link->is_exact);
        table_row(table);
    }
    finish_listing(listings);
}

/* The first two columns of a table that may be about lines or about instructions. */
static void name_identity(struct column *columns, bool of_lines)
{
    static const struct column identities[][2] = {
        {{"instruction", "No.", .help = NUMBER_HELP, .key = true}, {"address", "Address"}},
        {{"file", "File", .key = true}, {"line", "Line", .key = true}}};

    memcpy(columns, identities[of_lines], sizeof identities[0]);
}

static void set_identity(struct table *table, const struct site *site, bool of_lines)
{
    if (of_lines) {
        put_file_and_line(table, 0, site);
    } else {
        table_int(table, 0, (int64_t)site->index + 1);
        put_address(table, 1, site->address);
    }
}

enum { CORE = 2, SAMPLES, SAMPLE_SHARE, STALLS, STALL_SHARE, FIRST_MEASURE };

static struct column *make_figure_columns(const struct listing *listing, bool of_lines,
                                          bool is_sampled)
{
    static const struct column sampled[] = {
        {"samples", "Samples", .help = "all samples, active ones included"},
        {"sample_share", "Of all samples", "share"},
        {"stalls", "Not issued"},
        {"stall_share", "Of all stalls", "share"},
    };
    size_t count = FIRST_MEASURE + listing->measures.count;
    struct column *columns = alloc_zeroed(count, sizeof *columns);

    name_identity(columns, of_lines);
    columns[CORE] = (struct column){"core", "Core", .key = true};
    if (is_sampled)
        memcpy(columns + SAMPLES, sampled, sizeof sampled);
    for (size_t i = 0; i < listing->measures.count; i++)
        columns[FIRST_MEASURE + i] = listing->measures.items[i].column;
    for (size_t i = SAMPLES; i < count; i++)
        columns[i].overlaps = of_lines;
    return columns;
}

static void write_figures(struct listings *listings, const char *id, const char *title,
                          bool of_lines)
{
    const struct code *code = listings->code;
    const struct listing *listing = of_lines ? &code->lines : &code->instructions;
    double samples = listing_total_heat(&code->instructions, HEAT_SAMPLES);
    double stalls = listing_total_heat(&code->instructions, HEAT_STALLS);
    bool is_sampled = listing_heat(listing) == HEAT_SAMPLES;
    struct column *columns = make_figure_columns(listing, of_lines, is_sampled);
    struct table *table = open_listing(
        listings, (struct table_spec){id, title, columns, FIRST_MEASURE + listing->measures.count});

    for (size_t i = 0; i < listing->count; i++) {
        const struct site *site = listing->sites[i];

        for (uint32_t core = 0; core < listing->cores.count; core++) {
            if (!is_sampled && !series_cover(site->figures, core))
                continue;
            set_identity(table, site, of_lines);
            table_text(table, CORE, intern_text(&listing->cores, core));
            if (is_sampled) {
                table_real(table, SAMPLES, site_heat(site, HEAT_SAMPLES));
                table_real(table, STALLS, site_heat(site, HEAT_STALLS));
                put_share(table, SAMPLE_SHARE, site_heat_share(site, HEAT_SAMPLES, samples));
                put_share(table, STALL_SHARE, site_heat_share(site, HEAT_STALLS, stalls));
            }
            for (const struct series *each = site->figures; each; each = each->next)
                table_cell(table, FIRST_MEASURE + each->measure,
                           series_cell(each, &listing->measures, core));
            table_row(table);
        }
    }
    finish_listing(listings);
    free(columns);
}

static void write_reasons(struct listings *listings, const char *id, const char *title,
                          bool of_lines)
{
    enum { REASON = 2, ALL, NOT_ISSUED };
    const struct code *code = listings->code;
    const struct listing *listing = of_lines ? &code->lines : &code->instructions;
    struct column columns[] = {
        [REASON] = {"reason", "Reason", .key = true},
        [ALL] = {"samples", "Samples", .merge = "sum", .overlaps = of_lines},
        [NOT_ISSUED] = {"stalls", "Not issued", .merge = "sum",
                        .help = "the same samples, less the active ones", .overlaps = of_lines},
    };

    name_identity(columns, of_lines);

    struct table *table =
        open_listing(listings, (struct table_spec){id, title, columns, COUNT_OF(columns)});

    for (size_t i = 0; i < listing->count; i++) {
        const struct site *site = listing->sites[i];
        const struct samples *all = site_samples(site);
        const struct samples *stalls = site_stalls(site);

        for (size_t reason = 0; all && reason < REASON_LIMIT; reason++) {
            int64_t stalled = stalls && reason != REASON_ACTIVE ? stalls->of[reason] : 0;

            if (all->of[reason] == 0 && stalled == 0)
                continue;
            set_identity(table, site, of_lines);
            table_text(table, REASON, reason_name(code->reasons, reason));
            table_int(table, ALL, all->of[reason]);
            table_int(table, NOT_ISSUED, stalled);
            table_row(table);
        }
    }
    finish_listing(listings);
}

void listings_write(struct listings *listings)
{
    write_files(listings);
    write_text(listings);
    write_figures(listings, "source_line_figures", "Figures by line", true);
    write_reasons(listings, "source_line_samples", "Samples by line", true);
    write_instructions(listings);
    write_figures(listings, "source_instruction_figures", "Figures by instruction", false);
    write_reasons(listings, "source_instruction_samples", "Samples by instruction", false);
    write_registers(listings);
    write_links(listings);
}
