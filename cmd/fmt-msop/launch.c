#include "launch.h"

#include "stream/shown_note.h"

void launch_init(struct launch *launch, struct text source)
{
    *launch = (struct launch){.tables.store = &launch->store};
    buffer_add(&launch->source, source);
    store_init(&launch->store);
}

static void add_to_tables(struct launch *launch, const struct reader *reader,
                          const struct record *record)
{
    struct text id = table_set_add(&launch->tables, record, reader)->schema.id;

    if (record->kind == KIND_TABLE)
        json_list_add(&launch->headers, record_json(record));
    if (launch->tables.count > launch->tables.ids.count)
        reader_die(reader, "a second table '%.*s'; give one run of msop-decode to a source",
                   TEXT_BRIEF(id));
    if (launch->tables.count > launch->headers.count)
        reader_die(reader, "a row comes before its table '%.*s'; see profpipe-stream(5)",
                   TEXT_BRIEF(id));
}

void launch_add(struct launch *launch, const struct reader *reader, const struct record *record)
{
    if (record->kind == KIND_ROW || record->kind == KIND_TABLE)
        add_to_tables(launch, reader, record);
    else if (record->kind == KIND_VIEW)
        json_list_add(&launch->views, record_json(record));
    else if (record_shows_as_note(record))
        json_list_add(&launch->notes, record_json(record));
    else if (record->kind == KIND_PROFILE)
        json_list_add(&launch->profiles, record_json(record));
}

void launch_drop_tables(struct launch *launch)
{
    json_list_free(&launch->views);
    json_list_free(&launch->headers);
    table_set_free(&launch->tables);
    store_free(&launch->store);
}

void launch_free(struct launch *launch)
{
    buffer_free(&launch->source);
    json_list_free(&launch->profiles);
    json_list_free(&launch->notes);
}
