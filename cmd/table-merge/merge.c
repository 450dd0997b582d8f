#include "merge.h"

#include "base/alloc.h"
#include "base/error.h"

/* Where the rows that name a table go. */
struct route {
    enum { TO_NOWHERE, TO_LEDGER, TO_NOTEBOOK } target;
    struct ledger *ledger;
    enum part part;
};

/* The state of reading one source. */
struct intake {
    struct merge *merge;
    const struct reader *reader; /* for messages */
    const struct merge_input *input;
    struct intern ids;
    struct route *routes; /* by id */
    size_t route_capacity;
    struct buffer scratch;
};

static struct ledger *ledger_named(struct merge *merge, struct text id)
{
    size_t known = merge->ids.count;
    uint32_t number = intern_add(&merge->ids, 0, id);

    if (number == known) {
        ALLOC_GROW(merge->ledgers, merge->ledger_capacity, known + 1);
        merge->ledgers[number] = alloc_zeroed(1, sizeof **merge->ledgers);
        merge->ledgers[number]->schema.id = intern_text(&merge->ids, number);
        merge->ledgers[number]->keeps_all = merge->by_source;
        merge->ledgers[number]->is_asked = merge->wanted.count > 0;
    }
    return merge->ledgers[number];
}

static struct route route_to_ledger(struct intake *intake, const struct json *header,
                                    enum part part)
{
    struct merge *merge = intake->merge;
    struct text id = json_text(json_member(header, "id"), &intake->scratch);

    if (merge->wanted.count && !list_has(&merge->wanted, id))
        return (struct route){TO_NOWHERE};
    if (merge->by_source && part == PART_TOTALS)
        reader_die(intake->reader,
                   "the table '%.*s' has been added up already; give --by source at every stage",
                   TEXT_BRIEF(id));

    struct ledger *ledger = ledger_named(merge, id);

    schema_declare(&ledger->schema, header, (int64_t)intake->ids.count, intake->reader);
    return (struct route){TO_LEDGER, ledger, part};
}

/* Of an earlier merge's own tables, the notes are its memory. The others are worked out afresh. */
static struct route route_of(struct intake *intake, const struct json *header)
{
    enum part part;
    const struct json *measured = input_measured_table(intake->input, header, &part);

    if (measured)
        return route_to_ledger(intake, measured, part);
    return (struct route){json_string_is(json_member(header, "id"), NOTEBOOK_TABLE) ? TO_NOTEBOOK
                                                                                    : TO_NOWHERE};
}

static void take_table(struct intake *intake, const struct record *record)
{
    uint32_t id = intern_add(&intake->ids, 0, record_table(record));

    ALLOC_GROW(intake->routes, intake->route_capacity, id + 1);
    intake->routes[id] = route_of(intake, record_json(record));
}

static void take_row(struct intake *intake, const struct record *record)
{
    struct text table = record_table(record);
    uint32_t id = intern_find(&intake->ids, 0, table);
    struct roster *roster = &intake->merge->roster;

    if (id == INTERN_NONE || !intake->routes)
        reader_die(intake->reader,
                   "a row of the table '%.*s' has no table record to say how it merges; keep that "
                   "record in front of it",
                   TEXT_BRIEF(table));

    const struct route *route = &intake->routes[id];
    const struct json *row = route->target == TO_NOWHERE ? NULL : record_json(record);

    if (route->target == TO_LEDGER)
        ledger_add(route->ledger, row, route->part,
                   route->part >= PART_KEPT ? roster_cited(roster, row) : intake->input->source,
                   intake->reader);
    else if (route->target == TO_NOTEBOOK)
        notebook_add_row(&intake->merge->notebook, row, roster_cited(roster, row));
}

static void take_record(struct intake *intake, const struct record *record)
{
    if (record->kind == KIND_ROW)
        take_row(intake, record);
    else if (record->kind == KIND_TABLE)
        take_table(intake, record);
    else if (record->kind == KIND_NOTE &&
             !(intake->input->is_merged && json_member(record_json(record), "merged")))
        notebook_add_record(&intake->merge->notebook, record_json(record));
}

static void note_absent_tables(struct intake *intake)
{
    const struct list *wanted = &intake->merge->wanted;
    struct notebook *notebook = &intake->merge->notebook;

    if (intake->ids.count == 0) {
        notebook_add(notebook, LEVEL_WARNING,
                     TEXT("no tables to merge; measure each profile first"));
        return;
    }
    for (size_t i = 0; i < wanted->count; i++) {
        if (intern_find(&intake->ids, 0, text_of(wanted->items[i])) == INTERN_NONE) {
            intake->scratch.size = 0;
            buffer_printf(&intake->scratch, "no table '%s'", wanted->items[i]);
            notebook_add(notebook, LEVEL_WARNING, buffer_text(&intake->scratch));
        }
    }
}

static void add_input(struct merge *merge, struct inputs *inputs, const struct merge_input *input)
{
    struct intake intake = {merge, &inputs->position, input};

    for (const struct record *record; (record = inputs_replay(inputs));)
        take_record(&intake, record);
    for (size_t i = 0; i < input->member_count; i++)
        roster_enrol(&merge->roster, inputs->members[input->first_member + i]);
    if (!input->is_merged)
        note_absent_tables(&intake);
    notebook_end_source(&merge->notebook, input->source);
    intern_free(&intake.ids);
    free(intake.routes);
    buffer_free(&intake.scratch);
}

void merge_read(struct merge *merge, struct inputs *inputs)
{
    for (const struct merge_input *input; (input = inputs_next_counted(inputs));)
        add_input(merge, inputs, input);
}

static int compare_ledgers(const void *first, const void *second)
{
    const struct schema *a = &(*(struct ledger *const *)first)->schema;
    const struct schema *b = &(*(struct ledger *const *)second)->schema;

    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return text_compare(a->id, b->id);
}

void merge_settle(struct merge *merge)
{
    for (size_t i = 0; i < merge->wanted.count; i++)
        if (intern_find(&merge->ids, 0, text_of(merge->wanted.items[i])) == INTERN_NONE)
            die("--table: no source has the table '%s'", merge->wanted.items[i]);
    roster_settle(&merge->roster);
    for (size_t i = 0; i < merge->ids.count; i++)
        ledger_settle(merge->ledgers[i]);
    if (merge->ids.count)
        qsort(merge->ledgers, merge->ids.count, sizeof *merge->ledgers, compare_ledgers);
}

void merge_free(struct merge *merge)
{
    for (size_t i = 0; i < merge->ids.count; i++) {
        ledger_free(merge->ledgers[i]);
        free(merge->ledgers[i]);
    }
    free(merge->ledgers);
    intern_free(&merge->ids);
    notebook_free(&merge->notebook);
    roster_free(&merge->roster);
}
