#include "sources.h"

#include "base/alloc.h"
#include "stream/shown_note.h"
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
struct reading {
    struct sources *sources;
    struct source *source;
    const struct reader *reader;
    struct stored_table *events;
    int64_t counts[KIND_UNKNOWN];
};

static struct stored_table *start_built_in(struct reading *reading, const char *id,
                                           const char *header)
{
    static struct json_parser parser;
    struct json_error error;

    return table_set_start(&reading->source->tables, text_of(id),
                           json_parse(&parser, text_of(header), &error), reading->reader);
}

static void take_record(struct reading *reading, const struct record *record)
{
    struct source *source = reading->source;

    if (kind_is_event(record->kind) && reading->events)
        stored_add_record(reading->events, record, reading->reader);
    else if (kind_is_event(record->kind))
        reading->counts[record->kind]++;
    else if (record->kind == KIND_TABLE || record->kind == KIND_ROW)
        table_set_add(&source->tables, record, reading->reader);
    else if (record_shows_as_note(record))
        json_list_add(&source->notes, record_json(record));
    else if (record->kind == KIND_PROFILE)
        json_list_add(&source->profiles, record_json(record));
    else if (record->kind == KIND_DEVICE)
        json_list_add(&source->devices, record_json(record));
}

static void add_event_counts(struct reading *reading)
{
    struct stored_table *table = NULL;

    for (enum kind kind = 0; kind_is_event(kind); kind++) {
        int64_t count = reading->counts[kind] + reading->reader->skipped[kind];
        struct cell cells[] = {cell_of_text(kind_names[kind]), cell_of_int(count)};

        if (count == 0)
            continue;
        if (!table) {
            table = start_built_in(reading, "event_counts", counts_header);
            reading->source->only_events = true;
        }
        stored_add_cells(table, cells);
    }
}

static bool is_passed(struct reading *reading, const struct record *record)
{
    const struct list *tables = &settings.tables;

    if (kind_is_event(record->kind))
        return reading->events && (!tables->count || list_has(tables, reading->events->schema.id));
    if (record->kind != KIND_TABLE && record->kind != KIND_ROW)
        return true;
    /* An empty table stands for these lines, so that --table can be checked. */
    if (intern_find(&reading->source->tables.ids, 0, record_table(record)) == INTERN_NONE)
        table_set_add(&reading->source->tables, record, reading->reader);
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
static void copy_source(struct reading *reading, struct reader *reader)
{
    struct spool *lines = &reading->sources->records, front;
    const struct record *record;

    if (!reader->framed)
        writer_make_begin(&reader->begin, reading->source->name);
    spool_init(&front, RECORDS_MEMORY);
    while ((record = reader_next(reader)) && !kind_is_event(record->kind))
        if (is_passed(reading, record))
            hold_line(&front, record->line);
    if (record && !is_passed(reading, record) && !reader->lost_events)
        writer_mark_no_events(&reader->begin);
    hold_line(lines, buffer_text(&reader->begin));
    spool_rewind(&front);
    for (const struct spool_item *line; (line = spool_next(&front));)
        memcpy(spool_add(lines, line->size), line->bytes, line->size);
    spool_free(&front);
    for (; record; record = reader_next(reader))
        if (is_passed(reading, record))
            hold_line(lines, record->line);
    hold_line(lines, TEXT("{\"kind\":\"end\"}"));
}

static void read_source(struct sources *sources, struct reader *reader)
{
    ALLOC_GROW(sources->items, sources->capacity, sources->count + 1);

    struct source *source = &sources->items[sources->count++];
    struct reading reading = {sources, source, reader};

    source->name = arena_copy(&sources->memory, buffer_text(&reader->source));
    source->tables.store = &sources->store;
    if (settings.events)
        reading.events = start_built_in(&reading, "events", events_header);
    if (settings.format == AS_NDJSON)
        copy_source(&reading, reader);
    else
        for (const struct record *record; (record = reader_next(reader));
             reader_skip_like(reader, DROP_THEM))
            take_record(&reading, record);
    if (reading.events) { /* It was started first, and is shown last. */
        struct stored_table **tables = source->tables.tables;

        memmove(tables, tables + 1, (source->tables.count - 1) * sizeof *tables);
        tables[source->tables.count - 1] = reading.events;
    }
    if (source->tables.count == 0)
        add_event_counts(&reading);
}

void sources_read(struct sources *sources, struct list paths)
{
    struct reader reader;

    store_init(&sources->store);
    spool_init(&sources->records, RECORDS_MEMORY);
    reader_open(&reader, paths);
    reader.hides_homes = true;
    reader.keeps_models = !settings.events;
    reader.partial = settings.partial;
    while (reader_next_source(&reader))
        read_source(sources, &reader);
    reader_close(&reader);
    store_seal(&sources->store);
    spool_rewind(&sources->records);
}

const struct json *source_next_note(const struct source *source, size_t *place)
{
    size_t count = source->notes.count;

    while (*place < 2 * count) {
        bool is_first_pass = *place < count;
        const struct json *note = source->notes.items[(*place)++ % count];

        if (note_is_warning(note) == is_first_pass)
            return note;
    }
    return NULL;
}
