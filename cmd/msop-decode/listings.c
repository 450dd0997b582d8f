#include "listings.h"

#include "site_cells.h"

struct table *part_open(struct part *part)
{
    part->spec.detail = !part->listings->section->is_named;
    table_init(&part->table, &part->spec);
    return &part->table;
}

void part_add_row(struct part *part)
{
    struct listings *listings = part->listings;
    const char *id = part->spec.id;

    if (!part->table.writer) {
        table_start(&part->table, listings->section->writer);
        buffer_printf(&listings->ids, "%s%s", listings->ids.size ? " " : "", id);
        buffer_printf(&listings->members, ",\"%s\":\"%s\"", id + strlen("source_"), id);
    }
    table_row(&part->table);
}

static void write_files(struct listings *listings)
{
    enum { PATH, ORIGIN, LINES, MAPPED, COPIES, CONFLICT };
    static const struct column columns[] = {
        [PATH] = FILE_KEY,
        [ORIGIN] = {"origin", "Origin"},
        [LINES] = {"lines", "Lines", .help = "absent if the profile does not hold its text"},
        [MAPPED] = {"mapped_lines", "Mapped", .merge = "sum"},
        [COPIES] = {"copies", "Copies", .help = "of the snapshot that is shown", .detail = true},
        [CONFLICT] = {"conflict", "Conflict", .help = "whether its snapshots differ"},
    };
    const struct code *code = listings->code;
    struct part part = {listings, {"source_files", "Source files", columns, COUNT_OF(columns)}};
    struct table *table = part_open(&part);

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
        cell_truth(table, CONFLICT, file->versions > 1);
        part_add_row(&part);
    }
    table_finish(table);
}

static void add_text(struct part *part, const struct source_file *file, int64_t line)
{
    enum { PATH, LINE, CONTENT, MISSING };
    bool is_missing = (uint64_t)line > file->line_count;

    table_text(&part->table, PATH, file->path);
    table_int(&part->table, LINE, line);
    table_text(&part->table, CONTENT, is_missing ? TEXT("") : file->lines[line - 1]);
    if (is_missing)
        cell_truth(&part->table, MISSING, true);
    part_add_row(part);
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
        FILE_KEY,
        LINE_KEY,
        {"text", "Text"},
        {"missing", "Missing", .help = "the profile does not hold this line's text"},
    };
    struct part part = {listings, {"source_text", "Source text", columns, COUNT_OF(columns)}};
    size_t line = 0, link = 0;

    part_open(&part);
    for (size_t i = 0; i < listings->code->file_count; i++) {
        const struct source_file *file = listings->code->files[i];
        int64_t last = 0;

        while ((size_t)last < file->line_count)
            add_text(&part, file, ++last);
        for (const struct site *place; (place = take_place(listings, file, &line, &link));)
            if (place->line > last)
                add_text(&part, file, last = place->line);
    }
    table_finish(&part.table);
}

static void write_instructions(struct listings *listings)
{
    enum { NUMBER, ADDRESS, PIPE, CONTENT, PATH, LINE };
    static const struct column columns[] = {
        [NUMBER] = INSTRUCTION_KEY, [ADDRESS] = {"address", "Address"},
        [PIPE] = {"pipe", "Pipe"},  [CONTENT] = {"text", "Instruction"},
        [PATH] = {"file", "File"},  [LINE] = {"line", "Line"},
    };
    struct part part = {listings,
                        {"source_instructions", "Instructions", columns, COUNT_OF(columns)}};
    struct table *table = part_open(&part);

    for (size_t i = 0; i < listings->code->instructions.count; i++) {
        const struct site *site = listings->code->instructions.sites[i];

        table_int(table, NUMBER, (int64_t)i + 1);
        cell_address(table, ADDRESS, site->address);
        table_text_if_any(table, PIPE, site->pipe);
        table_text_if_any(table, CONTENT, site->text);
        cell_file_and_line(table, PATH, site);
        part_add_row(&part);
    }
    table_finish(table);
}

static void write_registers(struct listings *listings)
{
    enum { NUMBER, POSITION, REGISTER, STATUS, SURVIVAL };
    static const char *const statuses[] = {"blank", "read", "write", "both", "live"};
    static const struct column columns[] = {
        [NUMBER] = INSTRUCTION_KEY,
        [POSITION] = {"position", "Position", .key = true},
        [REGISTER] = {"register", "Register"},
        [STATUS] = {"status", "Status"},
        [SURVIVAL] = {"survival_time", "Survival time"},
    };
    struct part part = {listings,
                        {"source_registers", "Register status", columns, COUNT_OF(columns)}};
    struct table *table = part_open(&part);
    struct buffer scratch = {0};

    for (size_t i = 0; i < listings->code->instructions.count; i++) {
        const struct json *registers = listings->code->instructions.sites[i]->registers;
        int64_t position = 0, status;

        listings->oddities += json_is(registers, JSON_OBJECT);
        JSON_EACH_ITEM (entry, registers) {
            const struct json *name = json_member(entry, "regIndex");

            if (!name || !json_int(json_member(entry, "regStatus"), &status) ||
                (uint64_t)status >= COUNT_OF(statuses)) {
                listings->oddities++;
                continue;
            }
            table_int(table, NUMBER, (int64_t)i + 1);
            table_int(table, POSITION, ++position);
            table_text(table, REGISTER, json_text(name, &scratch));
            table_text(table, STATUS, text_of(statuses[status]));
            table_set_value(table, SURVIVAL, value_of(json_member(entry, "survivalTime")));
            part_add_row(&part);
        }
    }
    table_finish(table);
    buffer_free(&scratch);
}

static void write_links(struct listings *listings)
{
    enum { PATH, LINE, NUMBER, ADDRESS, BY_RANGE, EXACT };
    static const struct column columns[] = {
        [PATH] = FILE_KEY,
        [LINE] = LINE_KEY,
        [NUMBER] = INSTRUCTION_KEY,
        [ADDRESS] = {"address", "Address"},
        [BY_RANGE] = {"address_range", "By range", .help = "the line's ranges hold the address"},
        [EXACT] = {"exact_location", "Exact", .help = "the instruction names the line"},
    };
    struct part part = {listings,
                        {"source_links", "Instructions by line", columns, COUNT_OF(columns)}};
    struct table *table = part_open(&part);

    for (size_t i = 0; i < listings->links.count; i++) {
        const struct link *link = &listings->links.items[i];

        cell_file_and_line(table, PATH, link->line);
        table_int(table, NUMBER, (int64_t)link->instruction->index + 1);
        cell_address(table, ADDRESS, link->instruction->address);
        cell_truth(table, BY_RANGE, link->by_range);
        cell_truth(table, EXACT, link->is_exact);
        part_add_row(&part);
    }
    table_finish(table);
}

void listings_write(struct listings *listings)
{
    write_files(listings);
    write_text(listings);
    listings_write_line_figures(listings);
    write_instructions(listings);
    listings_write_instruction_figures(listings);
    write_registers(listings);
    write_links(listings);
}
