/* The tables `pages` and `evidence`, and what stands in for a page that has no data. */
#include "section_writers.h"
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
            page->replay = launch_replay(page->first->launch, text_of(page->feature->block));
    return count;
}

/* Why a page has nothing to show, and what would give it something. */
static const char *explain(const struct page *page)
{
    const struct replay *replay = page->replay;
    struct arena *arena = page->first->launch->arena;

    if (page->first->reason)
        return page->first->reason;
    if (replay && replay->absent)
        return arena_printf(arena, "the manifest names %s, which is missing or empty",
                            replay->absent);
    if (replay && replay->reason)
        return arena_printf(arena, "the collector says: %s", replay->reason);
    return arena_printf(arena, "%s; it needs %s",
                        replay ? "the profile has no such data" : "it was not collected",
                        page->feature->requirement);
}

static void write_explanation(const struct page *page, struct writer *writer)
{
    writer_warning(writer, "unavailable", "%s is unavailable: %s", page->feature->name,
                   explain(page));
    writer_start_view(writer, page->feature->page, "unavailable", page->feature->name, "");
    writer_string(writer, "reason", explain(page));
    writer_finish(writer);
}

static void put_page(struct rows *rows, const struct page *page, bool explains)
{
    const struct replay *replay = page->replay;
    const char *block = replay && *replay->block ? replay->block : page->feature->block;

    PUT(rows, cell_of_string(page->feature->page), "page", "Page", .key = true);
    PUT(rows, cell_of_bool(page->is_available), "available", "Available");
    PUT(rows, cell_of_bool(page->is_available || explains), "shown", "Shown", .detail = true);
    PUT(rows, cell_of_string(block), "collector_block", "Block", .detail = true);
    PUT(rows, cell_of_string(replay ? replay->status : "not-collected"), "collector_status",
        "Status");
    PUT(rows, cell_of_string(replay ? replay->metric : NULL), "metric", "Metric", .detail = true);
    PUT(rows, cell_of_string(page->is_available ? NULL : explain(page)), "reason", "Reason");
}

static void put_evidence(struct rows *rows, const char *page, struct evidence evidence)
{
    PUT(rows, cell_of_string(page), "page", "Page", .key = true);
    PUT(rows, cell_of_string(evidence.name), "name", "Found", .key = true);
    PUT(rows, cell_of_int(evidence.count), "count", "Count");
}

static void write_evidence(const struct section *sections, struct writer *writer)
{
    struct rows rows = {writer, {"evidence", "What each page found", .detail = true}};

    for (const struct section *section = sections; section < sections + FEATURES; section++) {
        for (size_t i = 0; i < section->evidence_count; i++) {
            put_evidence(&rows, section->page, section->evidence[i]);
            rows_next(&rows);
        }
    }
    put_evidence(&rows, NULL, (struct evidence){0}); /* The table is written even if empty. */
    rows_finish(&rows);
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

    struct rows rows = {writer, {"pages", "Pages", .detail = !is_all_there_is}};

    for (size_t i = 0; i < count; i++) {
        put_page(&rows, &pages[i], explains);
        rows_next(&rows);
    }
    rows_finish(&rows);
    write_evidence(sections, writer);
    if (is_all_there_is) {
        writer_start_view(writer, "availability", "table", "No page has data", "pages");
        writer_finish(writer);
    }
}
