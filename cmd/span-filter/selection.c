/*
 * A range that straddles the start of a window comes before the window does, and so does the work
 * that it launched. So with windows the candidates are spooled, and judged once all are known.
 */
#include "selection.h"

#include "base/alloc.h"
#include "base/error.h"
#include "ranges/threads.h"
#include "tally.h"
#include "windows.h"

/* An event that has passed every test but those of time. When spooled, its line follows. */
struct candidate {
    int64_t host_ns, dur_ns;
    uint32_t thread;
    enum kind kind;
    bool timed;    /* host_ns is known */
    bool unplaced; /* GPU work without a launch, whose host_ns is only its own start */
};

struct selection {
    struct filter *filter;
    struct criteria *criteria;
    struct domain_choice domains, window_domains;
    struct windows windows;
    struct spool spool;
    struct threads threads;
    struct cover *kept; /* the kept ranges of each thread */
    size_t kept_capacity;
    struct tally tally;
    int64_t unplaced;
};

static struct candidate candidate_of(struct selection *selection, const struct record *event)
{
    struct sort_key key = {0};
    bool timed = record_order(event, &key);

    return (struct candidate){
        .host_ns = key.major,
        .dur_ns = record_time(event, FIELD_DUR),
        .thread = threads_find(&selection->threads, event),
        .kind = event->kind,
        .timed = timed,
        .unplaced = kind_is_gpu_work(event->kind) && !record_has(event, FIELD_LAUNCH),
    };
}

static bool is_in_time(struct selection *selection, const struct candidate *event)
{
    const struct criteria *criteria = selection->criteria;
    int64_t start = event->host_ns, end = start + (event->kind == KIND_RANGE ? event->dur_ns : 0);

    if (criteria_have_times(criteria) &&
        !(event->timed &&
          stretch_overlaps((struct stretch){criteria->from_ns, criteria->to_ns}, start, end)))
        return false;
    if (!criteria_have_windows(criteria))
        return true;
    selection->unplaced += event->unplaced;
    return !event->unplaced && windows_overlap(&selection->windows, start, end);
}

static bool judge(struct selection *selection, const struct candidate *event)
{
    ALLOC_GROW(selection->kept, selection->kept_capacity, event->thread + 1);

    struct cover *kept = &selection->kept[event->thread];
    bool in_kept_range = kind_is_gpu_work(event->kind) && !event->unplaced && kept->count > 0 &&
                         event->host_ns < kept->end;
    bool keep = in_kept_range || is_in_time(selection, event);

    if (keep && event->kind == KIND_RANGE)
        cover_add(kept, event->host_ns, event->host_ns + event->dur_ns);
    tally_add(&selection->tally, event->kind, event->host_ns, event->dur_ns, keep);
    return keep;
}

static void put_aside(struct selection *selection, const struct record *event)
{
    struct text line = selection->filter->no_events ? TEXT("") : event->line;
    struct candidate *candidate = spool_add(&selection->spool, sizeof *candidate + line.size);

    *candidate = candidate_of(selection, event);
    memcpy(candidate + 1, line.data, line.size);
}

static void consider(struct selection *selection, const struct record *event)
{
    if (!criteria_accept(selection->criteria, &selection->domains, event)) {
        tally_add(&selection->tally, event->kind, 0, record_time(event, FIELD_DUR), false);
    } else if (criteria_have_windows(selection->criteria)) {
        put_aside(selection, event);
    } else {
        struct candidate candidate = candidate_of(selection, event);

        if (judge(selection, &candidate))
            filter_pass(selection->filter, event);
    }
}

static void replay(struct selection *selection)
{
    spool_rewind(&selection->spool);
    for (const struct spool_item *item; (item = spool_next(&selection->spool));) {
        struct text line =
            text_after((struct text){item->bytes, item->size}, sizeof(struct candidate));

        if (judge(selection, (const void *)item->bytes) && line.size)
            writer_line(&selection->filter->writer, line);
    }
}

static void finish_windows(struct selection *selection)
{
    struct filter *filter = selection->filter;

    domain_choice_finish(&selection->window_domains, filter, true);
    if (selection->windows.count == 0) {
        struct buffer patterns = {0};

        name_choice_describe(&selection->criteria->windows, &patterns);
        die("%s: no window: no range's name matches %s; to see the names, pipe the stream to "
            "'cp-sweep | fmt-table'",
            filter_source(filter), buffer_string(&patterns));
    }
    replay(selection);
    if (selection->unplaced > 0)
        writer_warning(&filter->writer,
                       "left out of the windows: %lld GPU operation%s with no launch record",
                       (long long)selection->unplaced, number_plural(selection->unplaced));
}

/* Under a card that describes the filter, such a table would be taken for a filtered one. */
static void warn_if_measured(const struct record *record, struct writer *writer)
{
    struct text id = record_text(record, FIELD_ID);

    if (record->kind == KIND_TABLE && !text_is(id, TALLY_TABLE) && !text_is(id, WINDOWS_TABLE))
        writer_warning(writer,
                       "the table '%.*s' was measured before span-filter, and is not filtered; "
                       "select first, then measure",
                       TEXT_BRIEF(id));
}

void select_source(struct filter *filter, struct criteria *criteria, size_t memory)
{
    bool windowed = criteria_have_windows(criteria);
    struct selection selection = {.filter = filter,
                                  .criteria = criteria,
                                  .domains = {.wanted = &criteria->domains},
                                  .window_domains = {.wanted = &criteria->window_domains}};

    spool_init(&selection.spool, memory / 16); /* The rest is for the windows, which may be many. */
    for (const struct record *record; (record = filter_next(filter));) {
        if (windowed && domain_choice_takes(&selection.window_domains, record) &&
            name_choice_has(&criteria->windows, record_text(record, FIELD_NAME)))
            windows_add(&selection.windows, record);
        if (kind_is_event(record->kind)) {
            consider(&selection, record);
        } else {
            domain_choice_takes(&selection.domains, record);
            warn_if_measured(record, &filter->writer);
            filter_pass(filter, record);
        }
    }
    domain_choice_finish(&selection.domains, filter, true);
    if (windowed)
        finish_windows(&selection);
    tally_write(&selection.tally, criteria, &selection.windows.cover, &filter->writer);
    if (windowed)
        windows_write(&selection.windows, &filter->writer);

    windows_free(&selection.windows);
    spool_free(&selection.spool);
    threads_free(&selection.threads);
    free(selection.kept);
}
