#include "report.h"

#include "base/alloc.h"
#include "stream/writer.h"

enum { RECORDS_MEMORY = 16 << 20 };

static const char events_header[] =
    "{\"title\":\"Events\",\"columns\":[{\"name\":\"kind\"},{\"name\":\"ts_ns\"},"
    "{\"name\":\"dur_ns\",\"merge\":\"sum\",\"overlaps\":true},{\"name\":\"name\"}]}";

static const char counts_header[] =
    "{\"title\":\"Events by kind\",\"key\":[\"kind\"],\"sort\":[\"count\"],\"columns\":["
    "{\"name\":\"kind\",\"title\":\"Kind\"},"
    "{\"name\":\"count\",\"title\":\"Count\",\"merge\":\"sum\"}]}";

/* The state of reading one source. */
struct intake {
    struct report *report;
    struct source *source;
    const struct reader *reader;
    const struct settings *settings;
    struct stored_table *events;
    int64_t counts[KIND_UNKNOWN];
};

static struct stored_table *start_built_in(struct intake *intake, const char *id,
                                           const char *header)
{
    struct json_parser parser = {0};
    struct json_error error;
    struct stored_table *table =
        table_set_start(&intake->source->tables, text_of(id),
                        json_parse(&parser, text_of(header), &error), intake->reader);

    json_parser_free(&parser);
    return table;
}

static void add_object(struct intake *intake, struct objects *objects, const struct json *root)
{
    struct buffer object = {0};

    buffer_add_char(&object, '{');
    JSON_EACH_KEY (key, root) {
        if (json_string_is(key, "kind"))
            continue;
        if (object.size > 1)
            buffer_add_char(&object, ',');
        buffer_add(&object, json_member_raw(key));
    }
    buffer_add_char(&object, '}');
    ALLOC_GROW(objects->items, objects->capacity, objects->count + 1);
    objects->items[objects->count++] = arena_copy(&intake->report->memory, buffer_text(&object));
    buffer_free(&object);
}

static void add_note(struct intake *intake, const struct json *root)
{
    struct source *source = intake->source;
    struct buffer scratch = {0};

    add_object(intake, &source->raw_notes, root);
    ALLOC_GROW(source->notes, source->note_capacity, source->note_count + 1);
    source->notes[source->note_count++] = (struct note){
        arena_copy(&intake->report->memory, json_text(json_member(root, "text"), &scratch)),
        json_string_is(json_member(root, "level"), "warning"),
    };
    buffer_free(&scratch);
}

static void put_warnings_first(struct source *source)
{
    struct note *sorted = alloc_zeroed(source->note_count, sizeof *sorted), *next = sorted;

    for (int warnings = 1; warnings >= 0; warnings--)
        for (size_t i = 0; i < source->note_count; i++)
            if (source->notes[i].is_warning == warnings)
                *next++ = source->notes[i];
    free(source->notes);
    source->notes = sorted;
    source->note_capacity = source->note_count;
}

static void take_record(struct intake *intake, const struct record *record)
{
    switch (record->kind) {
    case KIND_PROFILE:
        add_object(intake, &intake->source->profiles, record_json(record));
        break;
    case KIND_DEVICE:
        add_object(intake, &intake->source->devices, record_json(record));
        break;
    case KIND_NOTE:
    case KIND_FINDING:
        add_note(intake, record_json(record));
        break;
    case KIND_TABLE:
    case KIND_ROW:
        table_set_add(&intake->source->tables, record, intake->reader);
        break;
    default:
        break;
    }
}

static void add_event_counts(struct intake *intake)
{
    struct stored_table *sheet = NULL;

    for (enum kind kind = 0; kind_is_event(kind); kind++) {
        struct cell cells[] = {cell_of_text(kind_names[kind]), cell_of_int(intake->counts[kind])};

        if (intake->counts[kind] == 0)
            continue;
        if (!sheet) {
            sheet = start_built_in(intake, "event_counts", counts_header);
            intake->source->only_events = true;
        }
        stored_add_cells(sheet, cells);
    }
}

static void gather_source(struct intake *intake, struct reader *reader)
{
    for (const struct record *record; (record = reader_next(reader));) {
        if (!kind_is_event(record->kind))
            take_record(intake, record);
        else if (intake->events)
            stored_add_record(intake->events, record, reader);
        else
            intake->counts[record->kind]++;
    }
}

static bool is_passed(struct intake *intake, const struct record *record)
{
    const struct list *tables = &intake->settings->tables;

    if (kind_is_event(record->kind))
        return intake->events && (!tables->count || list_has(tables, intake->events->schema.id));
    if (record->kind != KIND_TABLE && record->kind != KIND_ROW)
        return true;
    /* An empty table stands for these lines, so that --table can be checked. */
    if (intern_find(&intake->source->tables.ids, 0, record_table(record)) == INTERN_NONE)
        table_set_add(&intake->source->tables, record, intake->reader);
    return !tables->count || list_has(tables, record_table(record));
}

static void hold_line(struct spool *lines, struct text line)
{
    char *item = spool_add(lines, line.size + 1);

    memcpy(item, line.data, line.size);
    item[line.size] = '\n';
}

/*
 * As with the filters, an anonymous source gains a frame. Its `begin` waits for the first event,
 * since it must say whether events were dropped.
 */
static void copy_source(struct intake *intake, struct reader *reader)
{
    struct spool *lines = &intake->report->records, front;
    const struct record *record;

    if (!reader->framed)
        writer_make_begin(&reader->begin, intake->source->name);
    spool_init(&front, RECORDS_MEMORY);
    while ((record = reader_next(reader)) && !kind_is_event(record->kind))
        if (is_passed(intake, record))
            hold_line(&front, record->line);
    if (record && !is_passed(intake, record) && !reader->lost_events)
        writer_mark_no_events(&reader->begin);
    hold_line(lines, buffer_text(&reader->begin));
    spool_rewind(&front);
    for (const struct spool_item *line; (line = spool_next(&front));)
        memcpy(spool_add(lines, line->size), line->bytes, line->size);
    spool_free(&front);
    for (; record; record = reader_next(reader))
        if (is_passed(intake, record))
            hold_line(lines, record->line);
    hold_line(lines, TEXT("{\"kind\":\"end\"}"));
}

static void read_source(struct report *report, struct reader *reader,
                        const struct settings *settings)
{
    ALLOC_GROW(report->sources, report->source_capacity, report->source_count + 1);

    struct source *source = &report->sources[report->source_count++];
    struct intake intake = {report, source, reader, settings};

    source->name = arena_copy(&report->memory, buffer_text(&reader->source));
    source->tables.store = &report->store;
    if (settings->events)
        intake.events = start_built_in(&intake, "events", events_header);
    if (settings->format == AS_NDJSON)
        copy_source(&intake, reader);
    else
        gather_source(&intake, reader);
    if (intake.events) { /* It was started first, and is shown last. */
        struct stored_table **tables = source->tables.tables;

        memmove(tables, tables + 1, (source->tables.count - 1) * sizeof *tables);
        tables[source->tables.count - 1] = intake.events;
    }
    if (source->tables.count == 0)
        add_event_counts(&intake);
    put_warnings_first(source);
}

void report_read(struct report *report, struct list paths, const struct settings *settings)
{
    struct reader reader;

    *report = (struct report){0};
    store_init(&report->store);
    spool_init(&report->records, RECORDS_MEMORY);
    reader_open(&reader, paths);
    reader.hides_homes = true;
    reader.partial = settings->partial;
    while (reader_next_source(&reader))
        read_source(report, &reader, settings);
    reader_close(&reader);
    store_seal(&report->store);
    spool_rewind(&report->records);
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->source_count; i++) {
        struct source *source = &report->sources[i];

        table_set_free(&source->tables);
        free(source->notes);
        free(source->profiles.items);
        free(source->devices.items);
        free(source->raw_notes.items);
    }
    free(report->sources);
    store_free(&report->store);
    spool_free(&report->records);
    arena_free(&report->memory);
}
