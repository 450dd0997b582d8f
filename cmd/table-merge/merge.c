#include "merge.h"

#include "base/alloc.h"
#include "base/error.h"

/* Where the rows that name a table go. */
struct route {
    enum { TO_NOWHERE, TO_TABLE, TO_NOTES } target;
    struct merged_table *table;
    enum part part;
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

static struct merged_table *table_named(struct merger *merge, struct text id)
{
    size_t known = merge->ids.count;
    uint32_t number = intern_add(&merge->ids, 0, id);

    if (number == known) {
        ALLOC_GROW(merge->tables, merge->table_capacity, known + 1);
        merge->tables[number] = alloc_zeroed(1, sizeof **merge->tables);
        merge->tables[number]->schema.id = intern_text(&merge->ids, number);
        merge->tables[number]->keeps_all = merge->by_source;
        merge->tables[number]->is_asked = merge->wanted.count > 0;
    }
    return merge->tables[number];
}

static struct route route_to_table(struct replay *replay, const struct json *header, enum part part)
{
    struct merger *merge = replay->merge;
    struct text id = json_text(json_member(header, "id"), &replay->scratch);

    if (merge->wanted.count && !list_has(&merge->wanted, id))
        return (struct route){TO_NOWHERE};
    if (merge->by_source && part == PART_TOTALS)
        reader_die(replay->reader,
                   "the table '%.*s' has been added up already; give --by source at every stage",
                   TEXT_BRIEF(id));

    struct merged_table *table = table_named(merge, id);

    merged_schema_declare(&table->schema, header, (int64_t)replay->ids.count, replay->reader);
    return (struct route){TO_TABLE, table, part};
}

/* Of the tables that an earlier merge made up itself, only `notes` is read here. */
static struct route route_of(struct replay *replay, const struct json *header)
{
    enum part part;
    const struct json *measured = input_measured_table(replay->input, header, &part);

    if (measured)
        return route_to_table(replay, measured, part);
    return (struct route){json_string_is(json_member(header, "id"), NOTES_TABLE) ? TO_NOTES
                                                                                 : TO_NOWHERE};
}

static void take_table(struct replay *replay, const struct record *record)
{
    uint32_t id = intern_add(&replay->ids, 0, record_table(record));

    ALLOC_GROW(replay->routes, replay->route_capacity, id + 1);
    replay->routes[id] = route_of(replay, record_json(record));
}

static void take_row(struct replay *replay, const struct record *record)
{
    struct text name = record_table(record);
    uint32_t id = intern_find(&replay->ids, 0, name);
    struct source_list *sources = &replay->merge->sources;

    if (id == INTERN_NONE || !replay->routes)
        reader_die(replay->reader,
                   "a row of the table '%.*s' has no table record to say how it merges; keep that "
                   "record in front of it",
                   TEXT_BRIEF(name));

    const struct route *route = &replay->routes[id];
    const struct json *row = route->target == TO_NOWHERE ? NULL : record_json(record);

    if (route->target == TO_TABLE)
        merged_table_add(route->table, row, route->part,
                         route->part >= PART_KEPT ? source_list_cited(sources, row)
                                                  : replay->input->source,
                         replay->reader);
    else if (route->target == TO_NOTES)
        notes_add_row(&replay->merge->notes, row, source_list_cited(sources, row));
}

static void take_record(struct replay *replay, const struct record *record)
{
    if (record->kind == KIND_ROW)
        take_row(replay, record);
    else if (record->kind == KIND_TABLE)
        take_table(replay, record);
    else if (!(replay->input->is_merged && json_member(record_json(record), "merged")))
        notes_add_record(&replay->merge->notes, record_json(record), replay->input->source);
}

static void note_absent_tables(struct replay *replay)
{
    const struct list *wanted = &replay->merge->wanted;
    struct merged_notes *notes = &replay->merge->notes;

    if (replay->ids.count == 0) {
        notes_warn(notes, "no_tables", "no tables to merge; measure each profile first",
                   replay->input->source);
        return;
    }
    for (size_t i = 0; i < wanted->count; i++) {
        if (intern_find(&replay->ids, 0, text_of(wanted->items[i])) == INTERN_NONE) {
            replay->scratch.size = 0;
            buffer_printf(&replay->scratch, "no table '%s'", wanted->items[i]);
            notes_warn(notes, "table_absent", buffer_string(&replay->scratch),
                       replay->input->source);
        }
    }
}

static void add_input(struct merger *merge, struct inputs *inputs, const struct merge_input *input)
{
    struct replay replay = {merge, &inputs->position, input};

    for (const struct record *record; (record = inputs_replay(inputs));)
        take_record(&replay, record);
    for (size_t i = 0; i < input->member_count; i++)
        source_list_add(&merge->sources, inputs->members[input->first_member + i]);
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

    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return text_compare(a->id, b->id);
}

void merge_read(struct merger *merge, struct inputs *inputs)
{
    for (const struct merge_input *input; (input = inputs_next_counted(inputs));)
        add_input(merge, inputs, input);
    for (size_t i = 0; i < merge->wanted.count; i++)
        if (intern_find(&merge->ids, 0, text_of(merge->wanted.items[i])) == INTERN_NONE)
            die("--table: no source has the table '%s'", merge->wanted.items[i]);
    source_list_settle(&merge->sources);
    for (size_t i = 0; i < merge->ids.count; i++)
        merged_table_settle(merge->tables[i], &inputs->position);
    if (merge->ids.count)
        qsort(merge->tables, merge->ids.count, sizeof *merge->tables, compare_tables);
}

void merge_free(struct merger *merge)
{
    for (size_t i = 0; i < merge->ids.count; i++) {
        merged_table_free(merge->tables[i]);
        free(merge->tables[i]);
    }
    free(merge->tables);
    intern_free(&merge->ids);
    notes_free(&merge->notes);
    source_list_free(&merge->sources);
}
