#include "code_readers.h"

#include "values.h"

enum dtype { DTYPE_HIDDEN = 0, DTYPE_PERCENT = 4 };

#define ALL_SAMPLES "Stall Sampling(All Samples)"
#define NOT_ISSUE "Stall Sampling(Not Issue)"
#define REGISTERS "GPR Status"

struct listing_reader {
    struct code *code;
    struct listing *listing;
    const char *const *identity; /* the columns that say what a row is, and measure nothing */
    struct intern declared;      /* empty if the file declares nothing */
    struct json_parser row;
};

static bool is_measure(const struct listing_reader *reader, struct text name)
{
    static const char *const special[] = {ALL_SAMPLES, NOT_ISSUE, REGISTERS, NULL};

    return !name_is_among(name, reader->identity) && !name_is_among(name, special);
}

static void read_heading(struct listing_reader *reader, const struct json *cores,
                         const struct json *dtypes)
{
    struct listing *listing = reader->listing;
    struct buffer *scratch = &reader->code->scratch;

    JSON_EACH_ITEM (core, cores) {
        struct buffer name = {0};

        buffer_add(&name, json_text(core, scratch));
        while (intern_find(&listing->cores, 0, buffer_text(&name)) != INTERN_NONE)
            buffer_printf(&name, "#%zu", listing->cores.count + 1);
        intern_add(&listing->cores, 0, buffer_text(&name));
        buffer_free(&name);
    }
    if (listing->cores.count == 0)
        intern_add(&listing->cores, 0, TEXT("ALL"));
    JSON_EACH_KEY (key, dtypes) {
        struct text name = json_text(key, scratch);
        int64_t dtype;

        if (!json_int(json_value_of(key), &dtype))
            dtype = -1;
        intern_add(&reader->declared, 0, name);
        if (is_measure(reader, name))
            measures_add(&listing->measures, name, dtype == DTYPE_PERCENT, dtype == DTYPE_HIDDEN);
    }
}

static bool is_by_core(const struct json *value)
{
    if (!json_is(value, JSON_ARRAY))
        return false;
    JSON_EACH_ITEM (item, value)
        if (json_is(item, JSON_ARRAY) || json_is(item, JSON_OBJECT))
            return false;
    return true;
}

/* A nested value is kept as its JSON text. */
static void read_series(struct listing_reader *reader, struct site *site, uint32_t measure,
                        const struct json *value)
{
    struct code *code = reader->code;
    size_t cores = reader->listing->cores.count, count = 0;

    if (!is_by_core(value)) {
        struct series *series = series_add(&site->figures, &code->arena, measure, 1);

        series->is_shared = true;
        series->values[0] = value_text(value, &code->arena);
        return;
    }

    struct series *series =
        series_add(&site->figures, &code->arena, measure, size_min(value->count, cores));

    code->skipped += value->count != cores && value->count > 0;
    JSON_EACH_ITEM (item, value)
        if (count < series->count)
            series->values[count++] = value_text(item, &code->arena);
}

static const struct samples *read_cell(struct code *code, const struct json *cell)
{
    struct samples samples = {0};

    code->skipped += samples_read_cell(&samples, code->reasons, cell);
    if (samples.total == 0)
        return NULL;
    return memcpy(arena_alloc(&code->arena, sizeof samples), &samples, sizeof samples);
}

static void read_registers(struct code *code, struct site *site, const struct json *list)
{
    static const char *const statuses[] = {"blank", "read", "write", "both", "live"};

    code->skipped += json_is(list, JSON_OBJECT);
    site->registers = arena_alloc(&code->arena, (size_t)item_count(list) * sizeof *site->registers);
    site->register_count = 0;
    JSON_EACH_ITEM (entry, list) {
        const struct json *name = json_member(entry, "regIndex");
        int64_t status;

        if (name && json_int(json_member(entry, "regStatus"), &status) &&
            (uint64_t)status < COUNT_OF(statuses))
            site->registers[site->register_count++] =
                (struct register_use){value_text(name, &code->arena), statuses[status],
                                      value_cell(value_of(json_member(entry, "survivalTime")))};
        else
            code->skipped++;
    }
}

static void read_figures(struct listing_reader *reader, struct site *site, const struct json *row)
{
    struct code *code = reader->code;

    JSON_EACH_KEY (key, row) {
        struct text name = json_text(key, &code->scratch);
        const struct json *value = json_value_of(key);

        /* A column that the file does not declare was not measured. */
        if (reader->declared.count && intern_find(&reader->declared, 0, name) == INTERN_NONE)
            continue;
        if (is_measure(reader, name)) {
            uint32_t measure = measures_add(&reader->listing->measures, name, false, false);

            if (measure == INTERN_NONE)
                code->skipped++;
            else
                read_series(reader, site, measure, value);
        } else if (text_is(name, ALL_SAMPLES)) {
            site->all = read_cell(code, value);
        } else if (text_is(name, NOT_ISSUE)) {
            site->stalled = read_cell(code, value);
        } else if (text_is(name, REGISTERS)) {
            read_registers(code, site, value);
        }
    }
    if (site->stalled && site->stalled->stalls == 0)
        site->stalled = NULL;
}

static int by_low_end(const void *left, const void *right)
{
    const struct address_range *a = left, *b = right;

    return COMPARE(a->low, b->low);
}

static void read_ranges(struct code *code, struct site *site, const struct json *ranges)
{
    site->ranges = arena_alloc(&code->arena, (size_t)item_count(ranges) * sizeof *site->ranges);
    JSON_EACH_ITEM (pair, ranges) {
        struct address_range *range = &site->ranges[site->range_count];

        if (item_count(pair) == 2 && value_address(value_of(pair + 1), &range->low) &&
            value_address(value_of(pair + 2), &range->high) && range->low <= range->high)
            site->range_count++;
        else
            code->skipped++;
    }
    qsort(site->ranges, site->range_count, sizeof *site->ranges, by_low_end);
}

static void read_line(struct listing_reader *reader, const struct source_file *file,
                      const struct json *row)
{
    struct code *code = reader->code;
    size_t known = code->lines.count;
    struct site *site = NULL;
    int64_t line;

    if (json_int(json_member(row, "Line"), &line) && line >= 0)
        site = code_add_line(code, file, line);
    if (!site || code->lines.count == known) {
        code->skipped++;
        return;
    }
    read_ranges(code, site, member_array(row, "Address Range", &code->skipped));
    read_figures(reader, site, row);
}

static void read_lines(struct code *code, const struct json *root)
{
    static const char *const identity[] = {"Line", "Address Range", NULL};
    struct listing_reader reader = {code, &code->lines, identity};
    const struct json *files = member_array(root, "Files", &code->skipped);

    read_heading(&reader, member_array(root, "Cores", &code->skipped),
                 json_member(json_member(root, "Files Dtype"), "Lines"));
    JSON_EACH_ITEM (entry, files) {
        const struct json *path = json_member(entry, "Source");
        const struct json *rows = member_array(entry, "Lines", &code->skipped);

        if (!json_is(path, JSON_STRING)) {
            code->skipped++;
            continue;
        }

        const struct source_file *file = code_add_file(code, json_text(path, &code->scratch));

        JSON_EACH_UNFOLDED (row, rows, &reader.row)
            read_line(&reader, file, row);
    }
    json_parser_free(&reader.row);
    intern_free(&reader.declared);
}

static void read_instruction(struct listing_reader *reader, const struct json *row)
{
    struct code *code = reader->code;
    uint64_t address;

    if (!value_address(value_of(json_member(row, "Address")), &address)) {
        code->skipped++;
        return;
    }

    struct site *site = code_add_site(code, &code->instructions);
    struct text location = value_text(json_member(row, "AscendC Inner Code"), &code->arena), path;
    int64_t line;

    site->address = address;
    site->pipe = value_text(json_member(row, "Pipe"), &code->arena);
    site->text = value_text(json_member(row, "Source"), &code->arena);
    if (location_parse(location, &path, &line)) {
        site->file = code_add_file(code, path);
        site->line = line;
    } else {
        code->skipped += !value_is_missing(location);
    }
    read_figures(reader, site, row);
}

static void read_instructions(struct code *code, const struct json *root)
{
    static const char *const identity[] = {"Address", "Pipe", "Source", "AscendC Inner Code", NULL};
    struct listing_reader reader = {code, &code->instructions, identity};
    const struct json *rows = member_array(root, "Instructions", &code->skipped);

    read_heading(&reader, member_array(root, "Cores", &code->skipped),
                 json_member(json_member(root, "Instructions Dtype"), "Instructions"));
    JSON_EACH_UNFOLDED (row, rows, &reader.row)
        read_instruction(&reader, row);
    json_parser_free(&reader.row);
    intern_free(&reader.declared);
}

void code_read_frames(struct code *code, struct frames *frames)
{
    code_add_snapshots(code, frames);
    read_lines(code, frames_json(frames, FRAME_LINES));
    frames_page_out(frames);
    read_instructions(code, frames_json(frames, FRAME_INSTRUCTIONS));
    frames_page_out(frames);
}
