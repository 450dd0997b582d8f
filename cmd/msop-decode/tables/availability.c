#include "availability.h"

#include "cells.h"
#include "table/view.h"

/* The sections that were asked for and share a page. Their features are neighbours. */
struct page {
    struct section *first;
    const struct feature_spec *feature; /* of the first */
    const struct replay *replay;
    bool is_available;
};

static size_t gather_pages(struct section *sections, struct page *pages)
{
    size_t count = 0;

    for (enum feature feature = 0; feature < FEATURES; feature++) {
        struct section *section = &sections[feature];

        if (!section->launch)
            continue;
        if (count == 0 || strcmp(section->page, pages[count - 1].first->page) != 0)
            pages[count++] = (struct page){section, &feature_specs[feature]};
        pages[count - 1].is_available |= section->is_available;
        if (!pages[count - 1].replay && section->is_available)
            pages[count - 1].replay = section->replay;
    }
    for (struct page *page = pages; page < pages + count; page++)
        if (!page->replay)
            page->replay = launch_replay(page->first->launch, page->feature->block);
    return count;
}

/* Why a page has nothing to show, and what would give it something. */
static struct text explain(const struct page *page)
{
    const struct replay *replay = page->replay;
    struct buffer *reason = &page->first->reason;

    if (reason->size)
        return buffer_text(reason);
    if (replay && replay->absent)
        buffer_printf(reason, "the manifest names %s, which is missing or empty", replay->absent);
    else if (replay && replay->reason)
        buffer_printf(reason, "the collector says: %s", replay->reason);
    else
        buffer_printf(reason, "%s; it needs %s",
                      replay ? "the profile has no such data" : "it was not collected",
                      page->feature->requirement);
    return buffer_text(reason);
}

static void write_explanation(const struct page *page, struct writer *writer)
{
    writer_warning(writer, "unavailable", "%s is unavailable: %.*s", page->feature->name,
                   TEXT_ARGS(explain(page)));
    writer_start_view(writer, page->feature->page, "unavailable", page->feature->name, "");
    writer_text(writer, "reason", explain(page));
    writer_finish(writer);
}

static void write_pages(const struct page *pages, size_t count, bool is_shown, bool explains,
                        struct writer *writer)
{
    enum { PAGE, AVAILABLE, SHOWN, BLOCK, STATUS, METRIC, REASON };
    static const struct column columns[] = {
        [PAGE] = {"page", "Page", .key = true},
        [AVAILABLE] = {"available", "Available"},
        [SHOWN] = {"shown", "Shown", .detail = true},
        [BLOCK] = {"collector_block", "Block", .detail = true},
        [STATUS] = {"collector_status", "Status"},
        [METRIC] = {"metric", "Metric", .detail = true},
        [REASON] = {"reason", "Reason"},
    };
    const struct table_spec spec = {"pages", "Pages", columns, COUNT_OF(columns),
                                    .detail = !is_shown};
    struct table table;

    table_open(&table, &spec, writer);
    for (const struct page *page = pages; page < pages + count; page++) {
        const struct replay *replay = page->replay;

        put_string(&table, PAGE, page->feature->page);
        table_truth(&table, AVAILABLE, page->is_available);
        table_truth(&table, SHOWN, page->is_available || explains);
        put_string(&table, BLOCK, replay && *replay->block ? replay->block : page->feature->block);
        put_string(&table, STATUS, replay ? replay->status : "not-collected");
        put_string(&table, METRIC, replay ? replay->metric : NULL);
        if (!page->is_available)
            table_text(&table, REASON, explain(page));
        table_row(&table);
    }
    table_finish(&table);
}

static void write_evidence(const struct section *sections, struct writer *writer)
{
    enum { PAGE, NAME, COUNT };
    static const struct column columns[] = {[PAGE] = {"page", "Page", .key = true},
                                            [NAME] = {"name", "Found", .key = true},
                                            [COUNT] = {"count", "Count"}};
    static const struct table_spec spec = {"evidence", "What each page found", columns,
                                           COUNT_OF(columns), .detail = true};
    struct table table;

    table_open(&table, &spec, writer);
    for (const struct section *section = sections; section < sections + FEATURES; section++) {
        for (size_t i = 0; i < EVIDENCE_LIMIT && section->evidence[i].name; i++) {
            put_string(&table, PAGE, section->page);
            put_string(&table, NAME, section->evidence[i].name);
            table_int(&table, COUNT, section->evidence[i].count);
            table_row(&table);
        }
    }
    table_finish(&table);
}

void write_availability(struct section sections[FEATURES], const struct settings *settings,
                        struct writer *writer)
{
    bool explains = settings->policy == POLICY_EXPLAIN ||
                    (settings->policy == POLICY_AUTO && settings->features_were_named);
    bool is_all_there_is = !explains;
    struct page pages[FEATURES];
    size_t count = gather_pages(sections, pages);

    for (size_t i = 0; i < count; i++) {
        is_all_there_is &= !pages[i].is_available;
        if (explains && !pages[i].is_available)
            write_explanation(&pages[i], writer);
    }
    write_pages(pages, count, is_all_there_is, explains, writer);
    write_evidence(sections, writer);
    if (is_all_there_is) {
        writer_start_view(writer, "availability", "table", "No page has data", "pages");
        writer_finish(writer);
    }
}
