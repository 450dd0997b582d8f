#include "request.h"

#include "base/alloc.h"
#include "base/error.h"
#include "stream/selection.h"

/* The sheets of every source. */
struct catalogue {
    const struct stored_table **sheets;
    size_t count;
};

static bool take_suffix(struct text *text, struct text suffix)
{
    if (!text_ends(*text, suffix))
        return false;
    text->size -= suffix.size;
    return true;
}

struct request request_of_columns(const char *item)
{
    const char *equals = strchr(item, '=');
    struct request request = {.name = text_trim((struct text){item, strcspn(item, "=")})};

    if (equals)
        request.title = text_trim(text_of(equals + 1));
    request.share = take_suffix(&request.name, TEXT("%"));
    return request;
}

struct request request_of_sort(const char *item)
{
    struct request request = {.name = text_of(item)};

    if (take_suffix(&request.name, TEXT(":asc")))
        request.direction = DIRECTION_UP;
    else if (take_suffix(&request.name, TEXT(":desc")))
        request.direction = DIRECTION_DOWN;
    request.share = take_suffix(&request.name, TEXT("%"));
    return request;
}

static size_t find_prefixed(const struct request *request, const struct stored_table *sheet)
{
    struct text name = request->name;

    return text_take(&name, sheet->schema.id) && text_take(&name, TEXT("."))
               ? schema_find(&sheet->schema, name)
               : NO_COLUMN;
}

size_t request_find(const struct request *request, const struct stored_table *sheet)
{
    size_t column = schema_find(&sheet->schema, request->name);

    return column != NO_COLUMN ? column : find_prefixed(request, sheet);
}

bool request_shows(const struct settings *settings, const struct stored_table *sheet)
{
    if (settings->tables.count)
        return list_has(&settings->tables, sheet->schema.id);
    return !sheet->schema.detail || !settings_for_people(settings);
}

static struct catalogue catalogue_of(const struct report *report)
{
    struct catalogue all = {0};
    size_t capacity = 0;

    for (size_t i = 0; i < report->source_count; i++) {
        for (size_t j = 0; j < report->sources[i].tables.count; j++) {
            ALLOC_GROW(all.sheets, capacity, all.count + 1);
            all.sheets[all.count++] = report->sources[i].tables.tables[j];
        }
    }
    return all;
}

static bool is_new(struct intern *seen, struct text name)
{
    size_t known = seen->count;

    return intern_add(seen, 0, name) == known;
}

static void check_table(struct catalogue all, const char *id)
{
    struct intern seen = {0};
    struct buffer valid = {0};

    for (size_t i = 0; i < all.count; i++)
        if (text_is(all.sheets[i]->schema.id, id))
            return;
    for (size_t i = 0; i < all.count; i++)
        if (is_new(&seen, all.sheets[i]->schema.id))
            buffer_printf(&valid, "%s%.*s", i ? ", " : "", TEXT_BRIEF(all.sheets[i]->schema.id));
    die("--table: no table '%s'; the input has %s", id, all.count ? buffer_string(&valid) : "none");
}

static _Noreturn void refuse_column(struct catalogue all, const struct settings *settings,
                                    const char *option, struct text name)
{
    struct intern seen = {0};
    struct buffer valid = {0};

    for (size_t i = 0; i < all.count; i++) {
        const struct stored_table *sheet = all.sheets[i];

        if (!request_shows(settings, sheet) || !is_new(&seen, sheet->schema.id))
            continue;
        buffer_printf(&valid, "; the table '%.*s' has", TEXT_BRIEF(sheet->schema.id));
        for (size_t j = 0; j < sheet->schema.column_count; j++)
            buffer_printf(&valid, "%s %.*s", j ? "," : "",
                          TEXT_BRIEF(sheet->schema.columns[j].name));
    }
    die("%s: no column '%.*s'%s", option, TEXT_BRIEF(name),
        valid.size ? buffer_string(&valid) : "; the input has no tables");
}

/* An item may name a table that --table leaves out, so that a script can fix one and vary the
 * other. */
static void check_column(struct catalogue all, const struct settings *settings, const char *option,
                         struct request request)
{
    bool applies = false;

    for (size_t i = 0; i < all.count; i++) {
        const struct stored_table *sheet = all.sheets[i];
        size_t column = request_shows(settings, sheet) ? request_find(&request, sheet)
                                                       : find_prefixed(&request, sheet);

        if (column == NO_COLUMN)
            continue;
        if (request.share && sheet->schema.columns[column].has_text)
            die("%s: the column '%.*s' holds text, which has no share; leave out the %%", option,
                TEXT_BRIEF(request.name));
        applies = true;
    }
    if (!applies)
        refuse_column(all, settings, option, request.name);
}

void request_check(const struct settings *settings, const struct report *report)
{
    struct catalogue all = catalogue_of(report);

    for (size_t i = 0; i < settings->tables.count; i++)
        check_table(all, settings->tables.items[i]);
    if (settings->format != AS_NDJSON) {
        for (size_t i = 0; i < settings->columns.count; i++)
            check_column(all, settings, "--columns",
                         request_of_columns(settings->columns.items[i]));
        for (size_t i = 0; i < settings->sort.count; i++)
            check_column(all, settings, "--sort", request_of_sort(settings->sort.items[i]));
    }
    free(all.sheets);
}

/* How well a sheet answers the command line. Earlier members weigh more. */
struct fit {
    size_t items; /* of --columns and --sort that apply to it */
    enum { COUNTS_EVENTS, DESCRIBES_SELECTION, IS_DETAIL, IS_RESULT, IS_ASKED_FOR } standing;
};

static size_t count_applying(const struct list *items, struct request (*parse)(const char *),
                             const struct stored_table *sheet)
{
    size_t count = 0;

    for (size_t i = 0; i < items->count; i++) {
        struct request request = parse(items->items[i]);

        count += request_find(&request, sheet) != NO_COLUMN;
    }
    return count;
}

static struct fit fit_of(const struct settings *settings, const struct source *source,
                         const struct stored_table *sheet)
{
    bool is_asked =
        settings->tables.count || (settings->events && text_is(sheet->schema.id, "events"));

    return (struct fit){
        count_applying(&settings->columns, request_of_columns, sheet) +
            count_applying(&settings->sort, request_of_sort, sheet),
        is_asked                                      ? IS_ASKED_FOR
        : source->only_events                         ? COUNTS_EVENTS
        : table_describes_selection(sheet->schema.id) ? DESCRIBES_SELECTION
        : sheet->schema.detail                        ? IS_DETAIL
                                                      : IS_RESULT,
    };
}

static int compare_fits(struct fit a, struct fit b)
{
    return a.items != b.items ? COMPARE(a.items, b.items) : COMPARE(a.standing, b.standing);
}

/* A table that repeats the one before it for other rows, as `copies` does `kernels`. */
static bool is_supplement(const struct stored_table *sheet, const struct stored_table *before)
{
    if (!before || before->row_count == 0 || text_equal(sheet->schema.id, before->schema.id))
        return false;
    for (size_t i = 0; i < before->schema.column_count; i++) {
        size_t twin = schema_find(&sheet->schema, before->schema.columns[i].name);

        if (before->schema.columns[i].key ? twin != i
                                          : twin == NO_COLUMN && !before->schema.columns[i].detail)
            return false;
    }
    for (size_t i = 0; i < sheet->schema.column_count; i++)
        if (sheet->schema.columns[i].key &&
            schema_find(&before->schema, sheet->schema.columns[i].name) != i)
            return false;
    return true;
}

struct text request_one_table(const struct settings *settings, const struct report *report)
{
    const struct stored_table *chosen = NULL;
    struct intern shown = {0};
    struct fit best = {0};
    struct buffer others = {0};

    for (const struct source *source = report->sources;
         source < report->sources + report->source_count; source++) {
        for (size_t i = 0; i < source->tables.count; i++) {
            const struct stored_table *sheet = source->tables.tables[i];
            struct fit fit = fit_of(settings, source, sheet);
            int order = compare_fits(fit, best);

            if (!request_shows(settings, sheet))
                continue;
            intern_add(&shown, 0, sheet->schema.id);
            /* Later stages refine earlier ones. */
            if (order > 0 || (order == 0 && !is_supplement(sheet, chosen))) {
                chosen = sheet;
                best = fit;
            }
        }
    }
    for (uint32_t i = 0; chosen && i < shown.count; i++)
        if (!text_equal(intern_text(&shown, i), chosen->schema.id))
            buffer_printf(&others, "%s%s", others.size ? ", " : "", intern_text(&shown, i).data);
    if (others.size)
        warn("CSV holds one table, so this is '%s'; --table chooses another: %s",
             chosen->schema.id.data, buffer_string(&others));
    buffer_free(&others);
    intern_free(&shown);
    return chosen ? chosen->schema.id : (struct text){0};
}
