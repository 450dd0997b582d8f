#include "merge.h"

#include "base/alloc.h"
#include "base/error.h"
#include "ranks/records.h"
#include "ranks/skew_report.h"

/* Where the rows that name a table go. */
struct route {
    struct merged_table *table; /* or NULL */
    enum part part;
    bool is_notes;
};

/* The state of reading one source. */
struct replay {
    struct merger *merge;
    const struct reader *reader; /* for messages */
    const struct merge_input *input;
    struct intern ids;
    struct route *routes; /* by id */
    size_t route_capacity;
    struct buffer scratch;
};

static struct route route_to_table(struct replay *replay, const struct json *header, enum part part)
{
    struct merger *merge = replay->merge;
    struct text id = json_text(json_member(header, "id"), &replay->scratch);

    if (merge->wanted.count && !list_has(&merge->wanted, id))
        return (struct route){0};
    if (merge->by_source && part == PART_TOTALS)
        reader_die(replay->reader,
                   "the table '%.*s' has been added up already; give --by source at every stage",
                   TEXT_BRIEF(id));

    size_t known = merge->ids.count;
    uint32_t number = intern_add(&merge->ids, 0, id);

    if (number == known) {
        ALLOC_GROW(merge->tables, merge->table_capacity, known + 1);
        merge->tables[number] = alloc_bytes(sizeof **merge->tables);
        *merge->tables[number] =
            (struct merged_table){{intern_text(&merge->ids, number), replay->reader},
                                  .keeps_all = merge->by_source,
                                  .is_asked = merge->wanted.count > 0};
    }
    merged_schema_declare(&merge->tables[number]->schema, header, (int64_t)replay->ids.count,
                          replay->input->is_merged ? text_of(replay->input->file)
                                                   : replay->input->source->name);
    return (struct route){merge->tables[number], part};
}

/* Of the tables that an earlier merge made up itself, only `notes` is read here. */
static void take_table(struct replay *replay, const struct record *record)
{
    uint32_t id = intern_add(&replay->ids, 0, record_table(record));
    enum part part;
    const struct json *measured = input_measured_table(replay->input, record_json(record), &part);

    ALLOC_GROW(replay->routes, replay->route_capacity, id + 1);
    replay->routes[id] = measured
                             ? route_to_table(replay, measured, part)
                             : (struct route){.is_notes = record_is_table(record, NOTES_TABLE)};
}

static void take_row(struct replay *replay, const struct record *record)
{
    struct text name = record_table(record);
    uint32_t id = intern_find(&replay->ids, 0, name);

    if (id == INTERN_NONE || !replay->routes)
        reader_die(replay->reader,
                   "a row of the table '%.*s' has no table record to say how it merges; keep that "
                   "record in front of it",
                   TEXT_BRIEF(name));

    const struct route *route = &replay->routes[id];
    const struct json *row = route->table || route->is_notes ? record_json(record) : NULL;
    int64_t count = 1;

    if (route->table) {
        merged_table_add(route->table, row, route->part,
                         route->part >= PART_KEPT ? source_cited(row) : replay->input->source);
    } else if (route->is_notes) {
        json_int(json_member(row, "count"), &count);
        notes_add(row, count, source_cited(row));
    }
}

static bool is_made_of_calls(const char *id)
{
    return strcmp(id, WAITS_TABLE) == 0 || strcmp(id, MATCHED_RATES_TABLE) == 0;
}

static void note_absent_tables(struct replay *replay)
{
    const struct list *wanted = &replay->merge->wanted;

    if (replay->ids.count == 0) {
        notes_warn("no_tables", "no tables to merge; measure each profile first",
                   replay->input->source);
        return;
    }
    for (size_t i = 0; i < wanted->count; i++) {
        if (intern_find(&replay->ids, 0, text_of(wanted->items[i])) == INTERN_NONE &&
            !is_made_of_calls(wanted->items[i])) {
            replay->scratch.size = 0;
            buffer_printf(&replay->scratch, "no table '%s'", wanted->items[i]);
            notes_warn("table_absent", buffer_string(&replay->scratch), replay->input->source);
        }
    }
}

static void add_input(struct merger *merge, struct inputs *inputs, const struct merge_input *input)
{
    struct replay replay = {merge, &inputs->position, input};

    for (size_t i = 0; i < input->record_count; i++) {
        const struct record *record = inputs_replay(inputs, input);

        if (record->kind == KIND_ROW)
            take_row(&replay, record);
        else if (record->kind == KIND_TABLE)
            take_table(&replay, record);
        else if (record_is_of_rank(record))
            job_read_record(&merge->job, record, replay.reader);
        else if (!(input->is_merged && json_member(record_json(record), "merged")))
            notes_add(record_json(record), 1, input->source);
    }
    for (size_t i = 0; i < input->sources.count; i++)
        source_list_add(&sources, input->sources.members[i]);
    if (!input->is_merged)
        note_absent_tables(&replay);
    intern_free(&replay.ids);
    free(replay.routes);
    buffer_free(&replay.scratch);
}

static int compare_tables(const void *first, const void *second)
{
    const struct merged_schema *a = &(*(struct merged_table *const *)first)->schema;
    const struct merged_schema *b = &(*(struct merged_table *const *)second)->schema;

    return a->place != b->place ? COMPARE(a->place, b->place) : text_compare(a->id, b->id);
}

void merge_read(struct merger *merge, struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].is_counted)
            add_input(merge, inputs, &inputs->items[i]);
        else
            for (size_t skipped = 0; skipped < inputs->items[i].record_count; skipped++)
                spool_next(&inputs->records);
    }
    for (size_t i = 0; i < merge->wanted.count; i++)
        if (intern_find(&merge->ids, 0, text_of(merge->wanted.items[i])) == INTERN_NONE &&
            !is_made_of_calls(merge->wanted.items[i]))
            die("--table: no source has the table '%s'", merge->wanted.items[i]);
    sources_settle();
    job_settle(&merge->job);
    for (size_t i = 0; i < merge->ids.count; i++)
        merged_table_settle(merge->tables[i]);
    if (merge->ids.count)
        qsort(merge->tables, merge->ids.count, sizeof *merge->tables, compare_tables);
}

const struct merged_table *merge_find(const struct merger *merge, const char *id)
{
    for (size_t i = 0; i < merge->ids.count; i++)
        if (text_is(merge->tables[i]->schema.id, id))
            return merge->tables[i];
    return NULL;
}
