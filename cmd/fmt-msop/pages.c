#include "pages.h"

void pages_add(struct pages *pages, const struct launch *launch)
{
    struct walk rows = walk_rows(launch_table(launch, TEXT("pages")));
    struct buffer scratch = {0};

    for (const struct json *row; (row = walk_next(&rows));) {
        struct text page = json_text(json_member(row, "page"), &scratch);

        intern_add(&pages->requested, 0, page);
        if (json_is(json_member(row, "shown"), JSON_TRUE))
            intern_add(&pages->rendered, 0, page);
    }
    buffer_free(&scratch);
}

/* Writes the requested pages that are rendered, or those that are not. */
static void emit_some(const struct pages *pages, struct emitter *json, bool rendered)
{
    for (uint32_t i = 0; i < pages->requested.count; i++) {
        struct text page = intern_text(&pages->requested, i);

        if ((intern_find(&pages->rendered, 0, page) != INTERN_NONE) == rendered)
            emit_text(json, NULL, page);
    }
}

void pages_emit(const struct pages *pages, struct emitter *json, const char *rendered_key)
{
    emit_open(json, "requested_pages", '[');
    for (uint32_t i = 0; i < pages->requested.count; i++)
        emit_text(json, NULL, intern_text(&pages->requested, i));
    emit_close(json, ']');

    emit_open(json, rendered_key, '[');
    emit_some(pages, json, true);
    if (pages->rendered.count == 0)
        emit_string(json, NULL, "availability");
    emit_close(json, ']');

    emit_open(json, "omitted_modules", '[');
    emit_some(pages, json, false);
    emit_close(json, ']');
}

void pages_free(struct pages *pages)
{
    intern_free(&pages->requested);
    intern_free(&pages->rendered);
}

static void emit_evidence(const struct launch *launch, const char *page, struct emitter *json)
{
    struct walk rows = walk_rows(launch_table(launch, TEXT("evidence")));
    struct arena names = {0};
    struct buffer scratch = {0};

    emit_open(json, "evidence", '{');
    for (const struct json *row; (row = walk_next(&rows));)
        if (json_string_is(json_member(row, "page"), page))
            emit_copy(json, arena_copy(&names, json_text(json_member(row, "name"), &scratch)).data,
                      json_member(row, "count"));
    emit_close(json, '}');
    buffer_free(&scratch);
    arena_free(&names);
}

void pages_emit_status(const struct launch *launch, struct emitter *json)
{
    static const char *const keys[] = {"page",   "available", "collector_block", "collector_status",
                                       "metric", "reason"};
    struct walk rows = walk_rows(launch_table(launch, TEXT("pages")));
    struct arena names = {0};
    struct buffer scratch = {0};

    emit_open(json, "module_status", '[');
    for (const struct json *row; (row = walk_next(&rows));) {
        struct text page = arena_copy(&names, json_text(json_member(row, "page"), &scratch));

        emit_open(json, NULL, '{');
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            emit_copy(json, keys[i], json_member(row, keys[i]));
        emit_evidence(launch, page.data, json);
        emit_close(json, '}');
    }
    emit_close(json, ']');
    buffer_free(&scratch);
    arena_free(&names);
}
