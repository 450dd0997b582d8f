#include "page_status.h"

void pages_add(struct pages *pages, const struct launch *launch)
{
    EACH_ROW (row, table_set_find(&launch->tables, "pages")) {
        intern_add(&pages->requested, 0, row_text(row, "page"));
        if (row_is(row, "shown", "true"))
            intern_add(&pages->rendered, 0, row_text(row, "page"));
    }
}

/* Writes the requested pages that are rendered, or those that are not. */
static void write_some(const struct pages *pages, struct document *json, bool rendered)
{
    for (uint32_t i = 0; i < pages->requested.count; i++) {
        struct text page = intern_text(&pages->requested, i);

        if ((intern_find(&pages->rendered, 0, page) != INTERN_NONE) == rendered)
            document_text(json, NULL, page);
    }
}

void pages_write(const struct pages *pages, struct document *json, const char *rendered_key)
{
    document_open(json, "requested_pages", '[');
    for (uint32_t i = 0; i < pages->requested.count; i++)
        document_text(json, NULL, intern_text(&pages->requested, i));
    document_close(json, ']');

    document_open(json, rendered_key, '[');
    write_some(pages, json, true);
    if (pages->rendered.count == 0)
        document_string(json, NULL, "availability");
    document_close(json, ']');

    document_open(json, "omitted_modules", '[');
    write_some(pages, json, false);
    document_close(json, ']');
}

static void write_evidence(const struct launch *launch, struct text page, struct document *json)
{
    document_open(json, "evidence", '{');
    EACH_ROW (row, table_set_find(&launch->tables, "evidence")) {
        if (text_equal(row_text(row, "page"), page)) {
            document_key(json, row_text(row, "name"));
            document_cell(json, NULL, row_cell(row, "count"));
        }
    }
    document_close(json, '}');
}

void pages_write_status(const struct launch *launch, struct document *json)
{
    static const char *const keys[] = {"page",   "available", "collector_block", "collector_status",
                                       "metric", "reason"};

    document_open(json, "module_status", '[');
    EACH_ROW (row, table_set_find(&launch->tables, "pages")) {
        document_open(json, NULL, '{');
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            document_cell(json, keys[i], row_cell(row, keys[i]));
        write_evidence(launch, row_text(row, "page"), json);
        document_close(json, '}');
    }
    document_close(json, ']');
}
