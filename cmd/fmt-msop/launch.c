#include "launch.h"

#include "stream/shown_note.h"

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

void launch_read(struct launch *launch, struct reader *reader, struct html_page *page)
{
    *launch = (struct launch){.tables.store = &launch->store};
    buffer_add(&launch->source, buffer_text(&reader->source));
    store_init(&launch->store);
    if (page)
        html_begin_source(page);
    for (const struct record *record; (record = reader_next(reader));) {
        if (record->kind == KIND_ROW || record->kind == KIND_TABLE)
            add_to_tables(launch, reader, record);
        else if (record->kind == KIND_VIEW)
            json_list_add(&launch->views, record_json(record));
        else if (record_shows_as_note(record))
            json_list_add(&launch->notes, record_json(record));
        else if (record->kind == KIND_PROFILE)
            json_list_add(&launch->profiles, record_json(record));
        if (page)
            html_add(page, record);
    }
    if (!table_set_find(&launch->tables, "pages") || launch->profiles.count == 0)
        reader_die(reader, "the source is no kernel launch from msop-decode; use fmt-html for it");
    if (page)
        html_end_source(page, buffer_text(&reader->source));
    store_seal(&launch->store);
}

void launch_drop_tables(struct launch *launch)
{
    json_list_free(&launch->views);
    json_list_free(&launch->headers);
    table_set_free(&launch->tables);
    store_free(&launch->store);
}
