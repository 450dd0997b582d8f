#include "report.h"

#include "base/alloc.h"
#include "base/error.h"
#include "fraction.h"

struct row_list {
    struct row *first, *last;
};

#define AS_ID(symbol, id, filed_under) {id, filed_under},
static const struct {
    const char *id, *filed_under;
} tables[] = {EACH_TABLE(AS_ID)};

static enum table table_named(struct text id)
{
    enum table table = 0;

    while (table < TABLE_COUNT && !text_is(id, tables[table].id))
        table++;
    return table;
}

const char *report_table_id(enum table table)
{
    return tables[table].id;
}

static const struct json *keep_fields(struct report *report, struct text line)
{
    struct json_error error;
    const struct json *fields =
        json_parse(&report->parser, arena_copy(&report->arena, line), &error);

    if (!fields)
        BUG("the reader passed a line that is not JSON");
    return memcpy(arena_alloc(&report->arena, fields->span * sizeof *fields), fields,
                  fields->span * sizeof *fields);
}

static void take_row(struct report *report, enum table table, struct text line, int64_t line_number)
{
    struct row *row = arena_alloc(&report->arena, sizeof *row);
    const char *field = tables[table].filed_under;

    *row = (struct row){keep_fields(report, line), NULL, line_number};

    uint32_t id = intern_add(&report->list_ids, table,
                             field ? row_text(report, row, NO_TRACE, field) : TEXT(""));

    ALLOC_GROW(report->lists, report->list_capacity, id + 1);
    if (report->lists[id].last)
        report->lists[id].last->next = row;
    else
        report->lists[id].first = row;
    report->lists[id].last = row;
}

static void take_note(struct report *report, const struct json *note)
{
    struct text text = json_text(json_member(note, "text"), &report->scratch);
    bool warns = json_string_is(json_member(note, "level"), "warning");

    list_add(&report->notes, alloc_printf("%s: %.*s", warns ? "warning" : "note", TEXT_ARGS(text)));
}

static void take_record(struct report *report, const struct record *record, int64_t line_number)
{
    enum table table = table_named(record_table(record));

    if (record->kind == KIND_NOTE)
        take_note(report, record_json(record));
    if ((record->kind != KIND_TABLE && record->kind != KIND_ROW) || table == TABLE_COUNT)
        return;
    report->has[table] = true;
    if (record->kind == KIND_ROW)
        take_row(report, table, record->line, line_number);
}

static bool is_from(const struct report *report, enum trace trace, const char *vendor)
{
    return json_string_is(json_member(report_side(report, SIDES, trace)->fields, "vendor"), vendor);
}

void report_read(struct report *report, struct list paths, bool partial)
{
    struct reader reader;

    *report = (struct report){.name = input_name_of(paths.count ? paths.items[0] : "-"),
                              .b_is_trace1 = true};
    reader_open(&reader, paths);
    reader.hides_homes = true;
    reader.partial = partial;
    for (int sources = 0; reader_next_source(&reader); sources++) {
        if (sources)
            reader_die(&reader, "a second source; give one report at a time");
        for (const struct record *record; (record = reader_next(&reader));)
            take_record(report, record, reader.line_number);
    }
    reader_close(&reader);
    if (!report->has[SIDES] ||
        (!report->has[OPERATIONS] && !report->has[LAUNCHES] && !report->has[DURATIONS]))
        die("%s: not a comparison; put trace-diff or fuse-diff in front", report->name);
    if (is_from(report, TRACE1, "NVIDIA") && is_from(report, TRACE2, "AMD"))
        report->b_is_trace1 = false;
}

void report_tell_notes(const struct report *report)
{
    for (size_t i = 0; i < report->notes.count; i++)
        warn("%s", report->notes.items[i]);
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->notes.count; i++)
        free((void *)report->notes.items[i]);
    list_free(&report->notes);
    intern_free(&report->list_ids);
    free(report->lists);
    arena_free(&report->arena);
    json_parser_free(&report->parser);
    buffer_free(&report->scratch);
}

const struct row *report_rows_under(const struct report *report, enum table table,
                                    struct text value)
{
    uint32_t id = intern_find(&report->list_ids, table, value);

    return id == INTERN_NONE ? NULL : report->lists[id].first;
}

const struct row *report_rows(const struct report *report, enum table table)
{
    return report_rows_under(report, table, TEXT(""));
}

static char side_of(const struct report *report, enum trace trace)
{
    return (trace == TRACE1) == report->b_is_trace1 ? 'b' : 'a';
}

const struct row *report_side(const struct report *report, enum table table, enum trace trace)
{
    for (const struct row *row = report_rows(report, table); row; row = row->next)
        if (row_trace(report, row, "side") == trace)
            return row;
    die("%s: table '%s' has no row for side %c; give the whole report", report->name,
        tables[table].id, side_of(report, trace));
}

enum trace row_trace(const struct report *report, const struct row *row, const char *field)
{
    const struct json *side = json_member(row->fields, field);

    if (!json_string_is(side, "a") && !json_string_is(side, "b"))
        die("%s: line %lld: %s is neither \"a\" nor \"b\"", report->name,
            (long long)row->line_number, field);
    return json_string_is(side, "b") == report->b_is_trace1 ? TRACE1 : TRACE2;
}

const struct json *row_value(const struct report *report, const struct row *row, enum trace trace,
                             const char *field)
{
    char twin[32];

    if (trace != NO_TRACE)
        snprintf(twin, sizeof twin, "%c_%s", side_of(report, trace), field);

    const struct json *value = json_member(row->fields, trace == NO_TRACE ? field : twin);

    return json_is(value, JSON_NULL) ? NULL : value;
}

struct text row_text(struct report *report, const struct row *row, enum trace trace,
                     const char *field)
{
    return json_text(row_value(report, row, trace, field), &report->scratch);
}

int64_t row_amount(const struct report *report, const struct row *row, enum trace trace,
                   const char *field)
{
    const struct json *value = row_value(report, row, trace, field);
    int64_t amount = 0;

    if (value && (!json_int(value, &amount) || amount < 0 || amount > LARGEST_AMOUNT))
        die("%s: line %lld: %.*s is no count or time, as %s must be", report->name,
            (long long)row->line_number, TEXT_BRIEF(value->raw), field);
    return amount;
}
