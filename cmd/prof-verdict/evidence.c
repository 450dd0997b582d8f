#include "evidence.h"

#include <math.h>

#include "base/alloc.h"
#include "stream/selection.h"
#include "table/row.h"

/* 0 for what is absent, or is no length or count. */
static int64_t amount(struct row row, const char *column)
{
    return number_max(row_int(row, column, 0), 0);
}

static void set_entry(struct entry *entry, struct text name, int64_t ns)
{
    entry->name.size = 0;
    buffer_add(&entry->name, name);
    entry->ns = ns;
}

/* A row whose `key` is NULL or absent counts only in the total. */
static void rank(struct ranking *ranking, struct row row, const char *key, int64_t ns,
                 int64_t count)
{
    struct entry *leaders = ranking->leaders;

    number_add(&ranking->total_ns, ns);
    if (!key || !row_has(row, key) || ns <= leaders[LEADERS - 1].ns)
        return;

    struct entry entry = leaders[LEADERS - 1];
    size_t at = LEADERS - 1;

    for (; at > 0 && leaders[at - 1].ns < ns; at--)
        leaders[at] = leaders[at - 1];
    set_entry(&entry, row_text(row, key), ns);
    entry.count = count;
    entry.domain.size = 0;
    buffer_add(&entry.domain, row_text(row, "domain"));
    leaders[at] = entry;
    ranking->count += ranking->count < LEADERS;
}

static void add_gpu(struct facts *facts, struct row row)
{
    struct gpus *gpus = row_has(row, "first_kernel_ns") ? &facts->computing : &facts->copying;
    double busy = share_of(amount(row, "busy_ns"), amount(row, "span_ns"));
    int64_t first_kernel_ns = amount(row, "first_kernel_ns");
    struct load load = {amount(row, "device"), amount(row, "compute_ns")};

    if (gpus->count == 0 || load.compute_ns < gpus->lightest.compute_ns)
        gpus->lightest = load;
    if (gpus->count == 0 || load.compute_ns > gpus->heaviest.compute_ns)
        gpus->heaviest = load;
    if (gpus->count++ == 0) {
        gpus->least_busy = busy;
        gpus->first_kernel_ns = first_kernel_ns;
    }
    gpus->least_busy = fmin(gpus->least_busy, busy);
    gpus->most_busy = fmax(gpus->most_busy, busy);
    gpus->first_kernel_ns = number_min(gpus->first_kernel_ns, first_kernel_ns);
    number_add(&gpus->span_ns, amount(row, "span_ns"));
    number_add(&gpus->busy_ns, amount(row, "busy_ns"));
    number_add(&gpus->idle_ns, amount(row, "idle_ns"));
    number_add(&gpus->host_ns, amount(row, "host_ns"));
    number_add(&gpus->kernel_busy_ns, amount(row, "kernel_busy_ns"));
    number_add(&gpus->collective_ns, amount(row, "collective_ns"));
    number_add(&gpus->exposed_ns, amount(row, "exposed_ns"));
}

static void add_step(struct facts *facts, struct row row)
{
    int64_t ns = amount(row, "busy_ns");

    number_add(&ns, amount(row, "idle_ns"));
    if (ns == 0)
        return;
    ALLOC_GROW(facts->step_ns, facts->step_capacity, facts->step_count + 1);
    facts->step_ns[facts->step_count++] = (double)ns;
    if (ns > facts->longest_step_ns) {
        facts->longest_step_ns = ns;
        facts->longest_step = amount(row, "step");
    }
}

static void add_cause(struct facts *facts, struct row row)
{
    struct cause *cause = row_is(row, "cause", "not launched yet") ? &facts->late
                          : row_is(row, "cause", "queued")         ? &facts->queued
                                                                   : &facts->unlaunched;

    *cause = (struct cause){amount(row, "gaps"), amount(row, "idle_ns"), amount(row, "stall_ns"),
                            amount(row, "longest_ns")};
}

/* Of two with the same time, the later began later, and is the narrower. */
static void add_holder(struct facts *facts, struct text name, int64_t under_ns)
{
    struct entry *holders = facts->holders;

    if (holders[1].ns && under_ns > holders[1].ns)
        return;
    set_entry(&holders[1], name, under_ns);
    if (holders[0].ns == 0 || under_ns <= holders[0].ns) {
        struct entry wider = holders[0];

        holders[0] = holders[1];
        holders[1] = wider;
    }
}

/* The causes come first, so the whole idle time is known. */
static void add_idle_range(struct facts *facts, struct row row)
{
    bool is_range = row_has(row, "domain");
    int64_t under_ns = amount(row, "under_ns");
    double launched_ns = (double)facts->late.idle_ns + (double)facts->queued.idle_ns;

    rank(&facts->idle_ranges, row, is_range ? "name" : NULL, amount(row, "idle_ns"), 0);
    if (!is_range)
        number_add(&facts->unranged_ns, amount(row, "idle_ns"));
    else if (2 * (double)under_ns > launched_ns)
        add_holder(facts, row_text(row, "name"), under_ns);
}

/* A device that starts after another's first kernel does not wait for the host alone. */
static void add_gap(struct facts *facts, struct row row)
{
    bool in_range = row_has(row, "range");
    int64_t dur_ns = amount(row, "dur_ns");

    if (in_range && row_is(row, "cause", "first") && dur_ns <= facts_gpus(facts)->first_kernel_ns)
        set_entry(&facts->lead_in, row_text(row, "range"), dur_ns);
    if (in_range && row_is(row, "cause", "none"))
        set_entry(&facts->lead_out, row_text(row, "range"), dur_ns);
}

/* A table that was saved without own time still has the summed durations. */
static int64_t own_time(struct row row, const char *summed)
{
    return amount(row, row_has(row, "own_ns") ? "own_ns" : summed);
}

static void add_class(struct facts *facts, struct row row)
{
    rank(&facts->classes, row, "class", own_time(row, "kernel_ns"), amount(row, "kernels"));
}

static void add_kernel(struct facts *facts, struct row row)
{
    rank(&facts->kernels, row, "name", own_time(row, "total_ns"), amount(row, "count"));
}

static void add_copy(struct facts *facts, struct row row)
{
    rank(&facts->copies, row, "name", amount(row, "total_ns"), amount(row, "count"));
}

static void add_range(struct facts *facts, struct row row)
{
    facts->launches_work |= amount(row, "kernel_ns") || amount(row, "copy_ns");
    rank(&facts->host_ranges, row, "name", amount(row, "self_ns"), amount(row, "count"));
}

static void add_selection(struct facts *facts, struct row row)
{
    number_add(&facts->dropped_ns, amount(row, "dropped_between_ns"));
}

static const struct {
    const char *table;
    void (*add)(struct facts *facts, struct row row);
} readers[] = {
    {"gpu", add_gpu},           {"steps", add_step},
    {"idle_causes", add_cause}, {"idle_ranges", add_idle_range},
    {"classes", add_class},     {"kernels", add_kernel},
    {"copies", add_copy},       {"ranges", add_range},
    {"idle_gaps", add_gap},     {SELECTION_TABLE, add_selection},
};

void facts_add(struct facts *facts, const struct record *record)
{
    if (record->kind == KIND_PROFILE) {
        struct row profile = row_of_record(record, &facts->scratch);

        facts->recording_ns = amount(profile, "dur_ns");
        facts->python_frames = row_is(profile, "python_frames", "true");
    } else if (record->kind == KIND_TABLE) {
        facts->has_gpu_table |= record_is_table(record, "gpu");
    } else if (record->kind == KIND_ROW) {
        for (size_t i = 0; i < COUNT_OF(readers); i++)
            if (record_is_row(record, readers[i].table))
                readers[i].add(facts, row_of_record(record, &facts->scratch));
    }
}

static void forget_idle_time(struct gpus *gpus)
{
    gpus->span_ns = gpus->busy_ns;
    gpus->idle_ns = gpus->host_ns = 0;
}

void facts_settle(struct facts *facts)
{
    facts->idle_is_unknown = facts->dropped_ns > facts_gpus(facts)->idle_ns / 10;
    if (!facts->idle_is_unknown)
        return;
    forget_idle_time(&facts->computing);
    forget_idle_time(&facts->copying);
    facts->lead_in.ns = facts->lead_out.ns = facts->recording_ns = 0;
    facts->step_count = 0;
}

const struct entry *facts_holder(const struct facts *facts)
{
    const struct entry *narrow = &facts->holders[0], *wider = &facts->holders[1];
    bool is_named_anyway =
        text_equal(buffer_text(&narrow->name), buffer_text(&facts->idle_ranges.leaders[0].name));

    /* A range that adds next to nothing to the innermost is what the program calls it. */
    return is_named_anyway && wider->ns && share_of(narrow->ns, wider->ns) > 0.95 ? wider : narrow;
}

void facts_free(struct facts *facts)
{
    struct ranking *rankings[] = {&facts->idle_ranges, &facts->classes, &facts->kernels,
                                  &facts->copies, &facts->host_ranges};

    for (size_t i = 0; i < COUNT_OF(rankings); i++)
        for (size_t j = 0; j < LEADERS; j++) {
            buffer_free(&rankings[i]->leaders[j].name);
            buffer_free(&rankings[i]->leaders[j].domain);
        }
    buffer_free(&facts->holders[0].name);
    buffer_free(&facts->holders[1].name);
    buffer_free(&facts->lead_in.name);
    buffer_free(&facts->lead_out.name);
    buffer_free(&facts->scratch);
    free(facts->step_ns);
}
